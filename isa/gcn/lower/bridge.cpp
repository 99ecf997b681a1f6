#include "isa/gcn/lower/bridge.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MemoryModelRelaxationAnnotations.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

LLVMValueRef bridge_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                   LLVMValueRef *operands, unsigned count) {
    Intrinsic::ID id = Function::lookupIntrinsicID(name);
    if (id == Intrinsic::not_intrinsic)
        report_fatal_error(Twine("no intrinsic ") + name);
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, {unwrap(operands), count}));
}

void bridge_build_group_fence(LLVMBuilderRef builder, LLVMAtomicOrdering ordering,
                              bool local_only) {
    LLVMContext &context = unwrap(builder)->getContext();
    auto *fence = unwrap<FenceInst>(LLVMBuildFence(builder, ordering, false, ""));
    fence->setSyncScopeID(context.getOrInsertSyncScopeID("workgroup"));
    if (local_only)
        fence->setMetadata(LLVMContext::MD_mmra,
                           MMRAMetadata::getTagMD(context, "amdgpu-as", "local"));
}

void bridge_limit_to_device(LLVMValueRef atomic) {
    auto *instruction = unwrap<Instruction>(atomic);
    if (getAtomicSyncScopeID(instruction) != SyncScope::System)
        return;
    SyncScope::ID device = instruction->getContext().getOrInsertSyncScopeID("agent");
    if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(instruction))
        exchange->setSyncScopeID(device);
    else
        cast<AtomicRMWInst>(instruction)->setSyncScopeID(device);
}

void bridge_find_divergent_accesses(LLVMTargetMachineRef machine, LLVMValueRef function,
                                    void (*found)(void *context, LLVMValueRef access),
                                    void *context) {
    Function &body = *unwrap<Function>(function);
    FunctionAnalysisManager analyses;
    analyses.registerPass(
        [=] { return reinterpret_cast<TargetMachine *>(machine)->getTargetIRAnalysis(); });
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    analyses.registerPass([] { return CycleAnalysis(); });
    analyses.registerPass([] { return UniformityInfoAnalysis(); });
    const UniformityInfo &uniformity = analyses.getResult<UniformityInfoAnalysis>(body);
    for (BasicBlock &block : body)
        for (Instruction &instruction : block)
            if (Value *address = getLoadStorePointerOperand(&instruction))
                if (uniformity.isDivergent(address))
                    found(context, wrap(&instruction));
}

void bridge_adopt_options(LLVMTargetMachineRef machine, LLVMValueRef function) {
    reinterpret_cast<TargetMachine *>(machine)->resetTargetOptions(*unwrap<Function>(function));
}

void bridge_drop_named_metadata(LLVMModuleRef module, const char *name) {
    if (NamedMDNode *list = unwrap(module)->getNamedMetadata(name))
        list->eraseFromParent();
}

void bridge_set_option(const char *name, const char *value) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (!option || option->addOccurrence(0, name, value))
        report_fatal_error(Twine("can't set the option ") + name);
}
