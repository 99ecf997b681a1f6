// The arithmetic of LLVM's getelementptr.
#pragma once

#include "estimators/probe/code/code.h"

// The bytes that one of a GEP's indices steps by, or that it adds if it picks a field. Moves `type`
// on to what it then points at.
int64_t index_bytes(const Code *code, LLVMValueRef gep, int operand, LLVMTypeRef *type,
                    bool *is_field);

// What the constant indices add. `all` says whether there are no others.
uint64_t constant_offset(const Code *code, LLVMValueRef gep, bool *all);

// Strips the constant offsets off a pointer.
LLVMValueRef constant_base(const Code *code, LLVMValueRef pointer, uint64_t *offset);
