// LLVM's passes from IR to machine code, which its C interface can't add to or leave out.
#pragma once

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "isa/gcn/decode/machine_code.h"

// Where in the IR an instruction came from.
typedef struct {
    int line;                // of its debug location; 0 if it has none
    LLVMBasicBlockRef block; // NULL if the code generator made the block
} IrOrigin;

typedef struct {
    MachineCode code;
    ARRAY(IrOrigin) origins; // one for each instruction
    const char *mir;         // in place of those, if the passes stopped early
    const char *error;       // LLVM's first, or NULL
    int error_line;          // the debug line or !srcloc that it is about, or 0
} GeneratedCode;

// With a `last_pass` other than "", it stops there and prints LLVM's machine IR.
GeneratedCode gcn_run_passes(Arena *arena, LLVMTargetMachineRef handle, LLVMModuleRef module,
                             const char *last_pass);

#ifdef __cplusplus
}
#endif
