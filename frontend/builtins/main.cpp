// Makes the archive of built-ins (archive.h) at build time:
//
//     split_builtins ARCHIVE OURS.bc LIBCLC.bc LIBCLC_WITHOUT_FMA.bc
//
// Of libclc it keeps the scalar functions that we don't define and that hold nothing particular to
// a target. link.c builds the other overloads from those.
extern "C" {
#include "frontend/builtins/archive.h"
#include "frontend/builtins/signature.h"
}

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

namespace {

constexpr unsigned PRIVATE_ADDRESS_SPACE = 5;

using Archive = std::map<std::string, std::string>; // bitcode by key

// Brings into a function's own module the tables that it reads and the functions that it calls.
class Importer final : public ValueMaterializer {
  public:
    explicit Importer(Module &module) : module(module) {}

    Value *materialize(Value *value) override {
        if (auto *table = dyn_cast<GlobalVariable>(value)) {
            auto *copy = new GlobalVariable(
                module, table->getValueType(), true, GlobalValue::LinkOnceODRLinkage,
                table->getInitializer(), "library." + table->getName(), nullptr,
                GlobalValue::NotThreadLocal, table->getAddressSpace());
            copy->setAlignment(table->getAlign());
            return copy;
        }
        if (auto *callee = dyn_cast<Function>(value)) {
            std::string prefix = callee->getName().starts_with("_Z") ? LIBRARY_CALL_PREFIX : "";
            return Function::Create(callee->getFunctionType(), GlobalValue::ExternalLinkage,
                                    prefix + callee->getName(), module);
        }
        return nullptr;
    }

  private:
    Module &module;
};

bool is_approximate(StringRef key) {
    return key.starts_with("native_") || key.starts_with("half_") || key.starts_with("fast_") ||
           key.starts_with(RELAXED_PREFIX);
}

void make_neutral(Function &function) {
    function.setAttributes({});
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
        if (isa<FPMathOperator>(instruction) && is_approximate(function.getName())) {
            instruction.setHasApproxFunc(true);
            instruction.setHasAllowReciprocal(true);
            instruction.setHasAllowContract(true);
        }
        auto *call = dyn_cast<CallInst>(&instruction);
        if (!call)
            continue;
        call->setAttributes({});
        if (call->getIntrinsicID() == Intrinsic::canonicalize) {
            call->replaceAllUsesWith(call->getArgOperand(0));
            call->eraseFromParent();
        }
    }
}

std::string bitcode_of(const Function &function, const std::string &key) {
    Module module("", function.getContext());
    module.setDataLayout("A5-G1");
    Function *copy =
        Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage, key, module);
    ValueToValueMapTy copies;
    for (const Argument &argument : function.args())
        copies[&argument] = copy->getArg(argument.getArgNo());
    SmallVector<ReturnInst *> returns;
    Importer importer(module);
    CloneFunctionInto(copy, &function, copies, CloneFunctionChangeType::ClonedModule, returns, "",
                      nullptr, nullptr, &importer);
    make_neutral(*copy);

    SmallVector<char> bitcode;
    BitcodeWriter writer(bitcode);
    writer.writeModule(module);
    writer.writeStrtab();
    return {bitcode.begin(), bitcode.end()};
}

std::string key_of(const Function &function) {
    Arena *arena = arena_create();
    std::string key = function.getName().str();
    Signature signature;
    if (signature_parse(arena, key.c_str(), &signature))
        key = signature_key(arena, &signature);
    arena_destroy(arena);
    return key;
}

// Scalars, and a private pointer for a second result.
bool is_scalar_builtin(const Function &function, StringRef key) {
    return !key.starts_with("__") && !key.starts_with("vload") && !key.starts_with("vstore") &&
           all_of(function.args(), [](const Argument &argument) {
               Type *type = argument.getType();
               return type->isPointerTy() ? type->getPointerAddressSpace() == PRIVATE_ADDRESS_SPACE
                                          : !type->isVectorTy();
           });
}

bool calls(const Function &function, function_ref<bool(StringRef)> matches) {
    return any_of(instructions(function), [&](const Instruction &instruction) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        return call && matches(call->getCalledOperand()->getName());
    });
}

// For TeraScale, finish/tidy.c replaces the one intrinsic that is let through.
bool is_target_intrinsic(StringRef name) {
    return name.starts_with("llvm.r600.") ||
           (name.starts_with("llvm.amdgcn.") && name != "llvm.amdgcn.rsq.f64");
}

// library/angles.cl calls these as it would built-ins.
void expose_parts(Module &libclc) {
    static const char *const names[][2] = {
        {"__clc_argReductionS", "_Z15libclc_quadrantPU3AS5fS0_f"},
        {"__clc_sinf_piby4", "_Z11libclc_sineff"},
        {"__clc_cosf_piby4", "_Z13libclc_cosineff"},
        {"__clc_tanf_piby4", "_Z14libclc_tangentfi"},
    };
    for (const auto &[inner, exposed] : names) {
        Function *part = libclc.getFunction(inner);
        if (!part)
            report_fatal_error(Twine("this libclc has no ") + inner, false);
        part->setName(exposed);
    }
}

void add_libclc(Archive &archive, Module &libclc, Module &without_fma) {
    expose_parts(libclc);
    expose_parts(without_fma);
    for (Function &function : libclc) {
        std::string key = key_of(function);
        if (function.isDeclaration() || archive.count(key) || !is_scalar_builtin(function, key))
            continue;
        cantFail(function.materialize());
        if (calls(function, is_target_intrinsic))
            continue;
        archive[key] = bitcode_of(function, key);
        Function *unfused = without_fma.getFunction(function.getName());
        if (unfused && calls(function, [](StringRef name) { return name == "llvm.fma.f32"; })) {
            cantFail(unfused->materialize());
            archive[UNFUSED_PREFIX + key] = bitcode_of(*unfused, UNFUSED_PREFIX + key);
        }
    }
}

Error write_archive(const Archive &archive, raw_ostream &out) {
    auto count = static_cast<uint32_t>(archive.size());
    out.write(reinterpret_cast<const char *>(&count), sizeof count);
    size_t start = sizeof count + count * sizeof(ArchiveEntry);
    std::string data;
    auto append = [&](const std::string &bytes) {
        auto offset = static_cast<uint32_t>(start + data.size());
        data += bytes;
        data.resize(alignTo(data.size() + 1, 4));
        return offset;
    };
    for (const auto &[key, bitcode] : archive) {
        ArchiveEntry entry = {append(key), append(bitcode), static_cast<uint32_t>(bitcode.size())};
        out.write(reinterpret_cast<const char *>(&entry), sizeof entry);
    }
    out << data;
    return Error::success();
}

std::unique_ptr<Module> load(const char *path, LLVMContext &context) {
    SMDiagnostic problem;
    std::unique_ptr<Module> module = getLazyIRFileModule(path, problem, context);
    if (!module)
        problem.print("split_builtins", errs());
    return module;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 5) {
        errs() << "usage: split_builtins ARCHIVE OURS.bc LIBCLC.bc LIBCLC_WITHOUT_FMA.bc\n";
        return 2;
    }
    LLVMContext context;
    auto ours = load(arguments[2], context);
    auto libclc = load(arguments[3], context);
    auto without_fma = load(arguments[4], context);
    if (!ours || !libclc || !without_fma)
        return 1;

    Archive archive;
    cantFail(ours->materializeAll());
    for (const Function &function : *ours)
        if (!function.isDeclaration())
            archive[key_of(function)] = bitcode_of(function, key_of(function));
    add_libclc(archive, *libclc, *without_fma);
    Error error =
        writeToOutput(arguments[1], [&](raw_ostream &out) { return write_archive(archive, out); });
    if (!error)
        return 0;
    logAllUnhandledErrors(std::move(error), errs(), "split_builtins: ");
    return 1;
}
