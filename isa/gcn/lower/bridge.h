// What this back end needs of LLVM that its C interface lacks.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Calls an intrinsic by its name without type suffixes, which follow from the operands.
LLVMValueRef bridge_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                   LLVMValueRef *operands, unsigned count);

// A fence among the threads of a group.
void bridge_build_group_fence(LLVMBuilderRef builder, LLVMAtomicOrdering ordering, bool local_only);

// Makes an atomic hold among the GPU's threads, where it was to hold for the host too.
void bridge_limit_to_device(LLVMValueRef atomic);

// Calls `found` for each load and store whose address differs among a wavefront's threads.
void bridge_find_divergent_accesses(LLVMTargetMachineRef machine, LLVMValueRef function,
                                    void (*found)(void *context, LLVMValueRef access),
                                    void *context);

// Makes the machine's floating-point options the function's, whatever it compiled before.
void bridge_adopt_options(LLVMTargetMachineRef machine, LLVMValueRef function);

void bridge_drop_named_metadata(LLVMModuleRef module, const char *name);

// Sets one of the code generator's options, which hold for the whole process.
void bridge_set_option(const char *name, const char *value);

#ifdef __cplusplus
}
#endif
