// LLVM's passes from IR to assembly, which its C interface can't add to or leave out.
#pragma once

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "support/arena.h"

// With a `last_pass` other than "", it stops there and prints LLVM's machine instructions.
char *pipeline_run(Arena *arena, LLVMTargetMachineRef handle, LLVMModuleRef module,
                   const char *last_pass);

#ifdef __cplusplus
}
#endif
