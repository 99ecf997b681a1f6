// The steps that need more of LLVM than its C interface has: inlining and optimising.
extern "C" {
#include "frontend/finish/steps.h"
#include "frontend/unrolled.h"
}

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using llvm::CallInst;
using llvm::Function;
using llvm::Loop;
using llvm::PreservedAnalyses;
using llvm::StringRef;

namespace {

constexpr StringRef CLEAN_UP = "sroa<modify-cfg>,early-cse,simplifycfg";

// LLVM's -O3 without what doesn't pay on a GPU or would hide the source's loops: nothing is
// vectorised, peeled, threaded or unswitched by copying, and a loop whose count is unknown is
// unrolled only where a pragma says so.
#define COMBINE "instcombine<no-verify-fixpoint>"
#define UNROLL                                                                                     \
    "loop(indvars,loop-deletion,plan-unrolling,loop-unroll-full),sroa<modify-cfg>,"                \
    "resolve-generic-pointers"
constexpr StringRef OPTIMISE =
    "sroa<modify-cfg>,resolve-generic-pointers,early-cse<memssa>,drop-zero-products,speculative-"
    "execution,"
    "correlated-propagation,simplifycfg<switch-range-to-icmp>," COMBINE ",aggressive-instcombine,"
    "reassociate-if-allowed,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,"
    "licm<allowspeculation>,simple-loop-unswitch<no-nontrivial;trivial>),"
    "simplifycfg," COMBINE "," UNROLL
    ",vector-combine,mldst-motion,gvn,sccp,drop-zero-products,bdce," COMBINE ","
    "correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm<allowspeculation>),"
    "simplifycfg<hoist-common-insts;sink-common-insts>," UNROLL ","
    "loop(plan-copies),loop-unroll<O3;no-partial;no-runtime;no-peeling>,loop(mark-copies),"
    "early-cse<memssa>," COMBINE ","
    "infer-alignment,div-rem-pairs,simplifycfg<switch-range-to-icmp>";

class PassRunner {
  public:
    explicit PassRunner(llvm::TargetMachine *machine = nullptr) : builder(machine) {
        builder.registerModuleAnalyses(modules);
        builder.registerCGSCCAnalyses(call_graphs);
        builder.registerFunctionAnalyses(functions);
        builder.registerLoopAnalyses(loops);
        builder.crossRegisterProxies(loops, functions, call_graphs, modules);
    }

    // Gives a name to what `add` puts in a pipeline.
    template <typename Manager>
    void define(StringRef name, const std::function<void(Manager &)> &add) {
        builder.registerPipelineParsingCallback(
            [=](StringRef found, Manager &passes,
                llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
                if (found == name)
                    add(passes);
                return found == name;
            });
    }

    void run(Function &function, StringRef pipeline) {
        llvm::FunctionPassManager passes;
        llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
        passes.run(function, functions);
        functions.clear();
    }

    void run(llvm::Module &module, StringRef pipeline) {
        llvm::ModulePassManager passes;
        llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
        passes.run(module, modules);
    }

  private:
    llvm::PassBuilder builder;
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graphs;
    llvm::ModuleAnalysisManager modules;
};

// LLVM's pass leaves volatile accesses alone, so it is not told which they are.
struct ResolveGenericPointers : llvm::PassInfoMixin<ResolveGenericPointers> {
    static void set_volatile(llvm::Value *access, bool is_volatile) {
        if (auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(access))
            load->setVolatile(is_volatile);
        else if (auto *store = llvm::dyn_cast_or_null<llvm::StoreInst>(access))
            store->setVolatile(is_volatile);
        else if (auto *update = llvm::dyn_cast_or_null<llvm::AtomicRMWInst>(access))
            update->setVolatile(is_volatile);
        else if (auto *exchange = llvm::dyn_cast_or_null<llvm::AtomicCmpXchgInst>(access))
            exchange->setVolatile(is_volatile);
    }

    static PreservedAnalyses run(Function &function, llvm::FunctionAnalysisManager &analyses) {
        llvm::SmallVector<llvm::WeakVH> accesses;
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (instruction.isVolatile()) {
                accesses.emplace_back(&instruction);
                set_volatile(&instruction, false);
            }
        PreservedAnalyses preserved = llvm::InferAddressSpacesPass(0).run(function, analyses);
        for (llvm::Value *access : accesses)
            set_volatile(access, true);
        return preserved;
    }
};

// Shader compilers take x * 0 for 0, even if x is infinite. LLVM would need to be told that there
// is no NaN, and would then drop every isnan().
struct DropZeroProducts : llvm::PassInfoMixin<DropZeroProducts> {
    static PreservedAnalyses run(Function &function, llvm::FunctionAnalysisManager &) {
        using namespace llvm::PatternMatch;
        for (llvm::Instruction &product : llvm::instructions(function)) {
            bool is_fused = match(&product, m_Intrinsic<llvm::Intrinsic::fmuladd>());
            if ((is_fused || product.getOpcode() == llvm::Instruction::FMul) &&
                product.hasAllowReassoc() &&
                (match(product.getOperand(0), m_AnyZeroFP()) ||
                 match(product.getOperand(1), m_AnyZeroFP())))
                product.replaceAllUsesWith(is_fused
                                               ? product.getOperand(2)
                                               : llvm::Constant::getNullValue(product.getType()));
        }
        return PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
    }
};

struct Failure {
    DiagnosticKind kind;
    Location location;
    std::string message;

    void reject(ModuleKernel &kernel) const {
        module_reject_kernel(&kernel, kind, location, "%s", message.c_str());
    }
};

// Inlines from the leaves up, so that each function is cleaned up once, before it is copied.
class Inliner {
  public:
    explicit Inliner(const Module &module) : module(module) {}

    // Before any work is done, since the code can double at each level of calls.
    std::optional<Failure> measure(Function &function) {
        if (sizes.contains(&function))
            return std::nullopt;
        active.insert(&function);
        size_t size = function.getInstructionCount();
        for (CallInst *call : calls_to_definitions(function)) {
            Function &callee = *call->getCalledFunction();
            if (active.contains(&callee))
                return failure_at(call, DIAGNOSTIC_ERROR,
                                  "'" + callee.getName() +
                                      "' is recursive, which a kernel can't be");
            if (std::optional<Failure> failure = measure(callee))
                return failure;
            size += sizes[&callee];
            if (size > MAX_INLINED_SIZE)
                return failure_at(call, DIAGNOSTIC_LIMIT,
                                  "with its calls inlined this function passes the limit of " +
                                      llvm::Twine(MAX_INLINED_SIZE) + " instructions");
        }
        active.erase(&function);
        sizes[&function] = size;
        return std::nullopt;
    }

    void flatten(Function &function) {
        if (!flattened.insert(&function).second)
            return;
        std::vector<CallInst *> calls = calls_to_definitions(function);
        // Last first: inlining moves what follows the call to a new block.
        for (CallInst *call : llvm::reverse(calls)) {
            flatten(*call->getCalledFunction());
            llvm::InlineFunctionInfo information;
            llvm::InlineFunction(*call, information, false, nullptr, /*InsertLifetime=*/false);
        }
        if (!calls.empty() || function.getSubprogram())
            runner.run(function, CLEAN_UP);
    }

  private:
    const Module &module;
    PassRunner runner;
    llvm::DenseMap<Function *, size_t> sizes;
    llvm::SmallPtrSet<Function *, 16> active, flattened;

    Failure failure_at(CallInst *call, DiagnosticKind kind, const llvm::Twine &message) {
        active.clear();
        return {kind, module_location(&module, llvm::wrap(call)), message.str()};
    }

    static std::vector<CallInst *> calls_to_definitions(Function &function) {
        std::vector<CallInst *> calls;
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (auto *call = llvm::dyn_cast<CallInst>(&instruction))
                if (call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
                    calls.push_back(call);
        return calls;
    }
};

// Has the unroller follow a pragma however long the loop, up to the limit, and keeps it from
// peeling.
struct PlanUnrolling : llvm::PassInfoMixin<PlanUnrolling> {
    const Module &module;
    std::optional<Failure> &failure;

    PlanUnrolling(const Module &module, std::optional<Failure> &failure)
        : module(module), failure(failure) {}

    static bool wants_all_copies(const Loop &loop) {
        return llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
               llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
    }

    static double copies(const Loop &loop, llvm::ScalarEvolution &evolution) {
        double trips = evolution.getSmallConstantTripCount(&loop);
        double count = llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1);
        if (trips == 0)
            return count;
        return wants_all_copies(loop) ? trips : std::min(trips, count);
    }

    static double unrolled_size(const Loop &loop, llvm::LoopStandardAnalysisResults &results) {
        double size = 0;
        for (const llvm::BasicBlock *block : loop.blocks())
            if (results.LI.getLoopFor(block) == &loop)
                size += static_cast<double>(block->size());
        for (const Loop *inner : loop)
            size += unrolled_size(*inner, results);
        return size * copies(loop, results.SE);
    }

    PreservedAnalyses run(Loop &loop, llvm::LoopAnalysisManager &,
                          llvm::LoopStandardAnalysisResults &results, llvm::LPMUpdater &) {
        llvm::addStringMetadataToLoop(&loop, "llvm.loop.peeled.count", INT16_MAX);
        if (!failure && copies(loop, results.SE) > 1 &&
            unrolled_size(loop, results) > MAX_UNROLLED_SIZE) {
            Location location =
                module_location(&module, llvm::wrap(loop.getHeader()->getTerminator()));
            if (llvm::DebugLoc start = loop.getStartLoc())
                location = {location.file, static_cast<int>(start.getLine()),
                            static_cast<int>(start.getCol())};
            failure = Failure{DIAGNOSTIC_LIMIT, location,
                              "unrolled as asked, this loop passes the limit of " +
                                  std::to_string(MAX_UNROLLED_SIZE) + " instructions"};
        }
        if (failure)
            for (Loop *nested : loop.getLoopsInPreorder())
                nested->setLoopAlreadyUnrolled();
        else if (wants_all_copies(loop) && results.SE.getSmallConstantTripCount(&loop))
            llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
        return PreservedAnalyses::all();
    }
};

constexpr const char *COPIES = "kanalyze.copies", *REST = "kanalyze.rest";

// Chooses how many copies of its body a loop that stays a loop gets. Unasked, as by AMD's compiler
// for GCN, that is a small innermost one, by a factor of its known count.
struct PlanCopies : llvm::PassInfoMixin<PlanCopies> {
    bool unasked;

    explicit PlanCopies(bool unasked) : unasked(unasked) {}

    static int fitting_copies(const Loop &loop, unsigned trips) {
        enum { MOST_COPIES = 32, MOST_INSTRUCTIONS = 150, COUNTING_INSTRUCTIONS = 3 };
        int size = -COUNTING_INSTRUCTIONS;
        for (const llvm::BasicBlock *block : loop.blocks())
            size += static_cast<int>(std::distance(block->getFirstNonPHIIt(), block->end()));
        int copies = std::min<int>(MOST_COPIES, MOST_INSTRUCTIONS / std::max(size, 1));
        while (copies > 1 && (trips % copies || trips / copies < 2))
            copies--;
        return copies;
    }

    // Gives the attributes of the loop that the unroller leaves for the trips that remain.
    static void name_the_rest(Loop &loop, int copies) {
        llvm::LLVMContext &context = loop.getHeader()->getContext();
        auto attribute = [&](StringRef name, int value) {
            return llvm::MDNode::get(context, {llvm::MDString::get(context, name),
                                               llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                                   llvm::Type::getInt32Ty(context), value))});
        };
        llvm::MDNode *rest = llvm::MDNode::get(
            context, {llvm::MDString::get(context, "llvm.loop.unroll.followup_remainder"),
                      attribute(COPIES, copies), attribute(REST, 1),
                      attribute("llvm.loop.unroll.disable", 1)});
        loop.setLoopID(llvm::makePostTransformationMetadata(context, loop.getLoopID(), {}, {rest}));
    }

    PreservedAnalyses run(Loop &loop, llvm::LoopAnalysisManager &,
                          llvm::LoopStandardAnalysisResults &results, llvm::LPMUpdater &) const {
        int copies = llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1);
        if (unasked && loop.isInnermost() && loop.getExitingBlock() && loop.getStartLoc() &&
            llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified)
            copies = fitting_copies(loop, results.SE.getSmallConstantTripCount(&loop));
        if (copies > 1) {
            llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
            llvm::addStringMetadataToLoop(&loop, COPIES, copies);
            name_the_rest(loop, copies);
        }
        return PreservedAnalyses::all();
    }
};

// Structuring drops a loop's metadata, so its instructions' places take the mark, as a
// discriminator.
struct MarkCopies : llvm::PassInfoMixin<MarkCopies> {
    static PreservedAnalyses run(Loop &loop, llvm::LoopAnalysisManager &,
                                 llvm::LoopStandardAnalysisResults &results, llvm::LPMUpdater &) {
        int copies = llvm::getIntLoopAttribute(&loop, COPIES, 1);
        if (copies == 1 || llvm::findOptionMDForLoop(&loop, "llvm.loop.unroll.count"))
            return PreservedAnalyses::all();
        bool is_rest = llvm::getBooleanLoopAttribute(&loop, REST);
        for (llvm::BasicBlock *block : loop.blocks())
            for (llvm::Instruction &instruction : *block)
                if (results.LI.getLoopFor(block) == &loop && instruction.getDebugLoc())
                    instruction.setDebugLoc(
                        instruction.getDebugLoc()->cloneWithDiscriminator(2 * copies + is_rest));
        return PreservedAnalyses::all();
    }
};

// One chip stands for each family, so that the module is the same for all of its members.
std::unique_ptr<llvm::TargetMachine> create_machine(const Target *target) {

    std::string error;
    const char *triple = module_triple(target);
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, arch_is_vliw(target->arch) ? "cypress" : "gfx900", "", {},
                                  std::nullopt));
}

void forbid_reassociation(Function &function) {
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (llvm::isa<llvm::FPMathOperator>(instruction))
            instruction.setHasAllowReassoc(false);
}

} // namespace

void inline_calls(Module *module) {
    Inliner inliner(*module);
    for (ModuleKernel &kernel :
         llvm::MutableArrayRef(module->kernels.items, module->kernels.count)) {
        if (!kernel.function)
            continue;
        Function &function = *llvm::unwrap<Function>(kernel.function);
        if (std::optional<Failure> failure = inliner.measure(function))
            failure->reject(kernel);
        else
            inliner.flatten(function);
    }
}

void optimise_kernels(Module *module, const Target *target, bool as_written) {
    std::unique_ptr<llvm::TargetMachine> machine = create_machine(target);
    PassRunner runner(machine.get());
    std::optional<Failure> failure;
    runner.define<llvm::FunctionPassManager>(
        "resolve-generic-pointers", [](auto &passes) { passes.addPass(ResolveGenericPointers()); });
    runner.define<llvm::FunctionPassManager>("drop-zero-products", [=](auto &passes) {
        if (language_is_shader(module->kernels.items[0].kernel.language))
            passes.addPass(DropZeroProducts());
    });
    runner.define<llvm::FunctionPassManager>("reassociate-if-allowed", [=](auto &passes) {
        if (!as_written)
            passes.addPass(llvm::ReassociatePass());
    });
    runner.define<llvm::LoopPassManager>(
        "plan-unrolling", [&](auto &passes) { passes.addPass(PlanUnrolling(*module, failure)); });
    runner.define<llvm::LoopPassManager>("plan-copies", [=](auto &passes) {
        passes.addPass(PlanCopies(!arch_is_vliw(target->arch)));
    });
    runner.define<llvm::LoopPassManager>("mark-copies",
                                         [](auto &passes) { passes.addPass(MarkCopies()); });

    for (ModuleKernel &kernel :
         llvm::MutableArrayRef(module->kernels.items, module->kernels.count)) {
        if (!kernel.function)
            continue;
        Function &function = *llvm::unwrap<Function>(kernel.function);
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        function.removeFnAttr(llvm::Attribute::OptimizeNone);
        if (as_written)
            forbid_reassociation(function);
        failure.reset();
        runner.run(function, OPTIMISE);
        if (failure)
            failure->reject(kernel);
    }
    runner.run(*llvm::unwrap(module->ir), "cgscc(function-attrs)");
}

Unrolling unrolling_of(LLVMValueRef instruction) {
    const llvm::DebugLoc &place = llvm::unwrap<llvm::Instruction>(instruction)->getDebugLoc();
    int mark = place ? static_cast<int>(place->getDiscriminator()) : 0;
    return {place ? std::max(mark / 2, 1) : 0, mark % 2 != 0};
}

void drop_unused(Module *module) {
    llvm::ModuleAnalysisManager analyses;
    llvm::GlobalDCEPass().run(*llvm::unwrap(module->ir), analyses);
}
