// Takes one kernel out of a module, so that a back end may change it freely.
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// A copy of the function in a new module, with only the globals and declarations that it uses. The
// context owns the module, and metadata is shared, so the time depends on this kernel alone.
LLVMValueRef isa_extract_kernel(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
