// What the optimiser notes on an instruction: how its loop was unrolled, and where it came from.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

typedef struct {
    int factor;   // 1 if it was not unrolled; 0 if the instruction can't tell
    bool is_rest; // this is the rolled loop for the trips that the factor leaves over
} Unrolling;

// Of the innermost loop that the instruction was in at the time.
Unrolling unrolling_of(LLVMValueRef instruction);

// Whether it was inlined from a built-in function, and so only bears the location of the call.
bool is_from_builtin(LLVMValueRef instruction);
