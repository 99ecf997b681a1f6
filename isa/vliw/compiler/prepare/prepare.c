#include "isa/vliw/compiler/prepare/prepare.h"

#include "frontend/ir.h"

#include <llvm-c/Error.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

// LLVM's own R600 target is there only to say which accesses may be joined, and what an address
// costs, which is the same on every chip.
static LLVMTargetMachineRef create_machine(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("r600"), "r600--", "cypress", "",
                                   LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
}

static bool run_passes(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine,
                       Diagnostics *diagnostics) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(LLVMGetGlobalParent(function), passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    diagnose(diagnostics, DIAGNOSTIC_FAULT, (Location){0}, "LLVM's passes failed: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

bool prepare_function(LLVMValueRef function, const Kernel *kernel, Diagnostics *diagnostics) {
    if (prepare_memory_calls(function) &&
        !run_passes(function, "always-inline,function(instsimplify,simplifycfg)", NULL,
                    diagnostics))
        return false;
    if (prepare_private_arrays(function) &&
        !run_passes(function, "function(sroa,instcombine<no-verify-fixpoint>)", NULL, diagnostics))
        return false;
    if (!run_passes(function, "function(lower-switch,mergereturn)", NULL, diagnostics))
        return false;
    prepare_flatten_branches(function, kernel);
    LLVMTargetMachineRef machine = create_machine();
    // Splitting an edge takes a time that grows with the function while analyses are kept up to
    // date.
    bool succeeded = run_passes(function,
                                "function(fix-irreducible,load-store-vectorizer,loop(loop-reduce),"
                                "instsimplify,loop-simplify,invalidate<all>,break-crit-edges)",
                                machine, diagnostics);
    LLVMDisposeTargetMachine(machine);
    return succeeded;
}
