// A kernel's final IR to its Slice.
#pragma once

#include "frontend/frontend.h"
#include "isa/slice/slice.h"
#include "support/map.h"

#include <llvm-c/Types.h>

// A slice, and the way to it from the IR, with which a back end ties its machine code to it.
typedef struct {
    LLVMValueRef function;
    const Slice *slice;
    Map blocks, accesses; // indices, by the LLVM object
} SlicedFunction;

// The slice is in `arena`, and the maps in `scratch`.
SlicedFunction slice_function(Arena *arena, Arena *scratch, const Module *module,
                              const Kernel *kernel, LLVMValueRef function);

// These give the numbers that a Program holds: from 1, and 0 for what the slice lacks.
int sliced_block(const SlicedFunction *sliced, LLVMBasicBlockRef block);
int sliced_access(const SlicedFunction *sliced, LLVMValueRef instruction);

// Whether it is a load, a store or an atomic.
bool is_slice_access(LLVMValueRef instruction);
