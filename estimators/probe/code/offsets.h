// The constant parts of addresses.
#pragma once

#include "estimators/probe/code/code.h"

// What the constant indices add. `all` says whether there are no others.
uint64_t constant_offset(const Code *code, LLVMValueRef gep, bool *all);

// Strips the constant offsets off a pointer.
LLVMValueRef constant_base(const Code *code, LLVMValueRef pointer, uint64_t *offset);
