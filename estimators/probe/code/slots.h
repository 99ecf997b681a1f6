// Numbers the scalars that the probe computes with: constants, inputs and the components of
// instructions. The way in is code_slot().
#pragma once

#include "estimators/probe/code/code.h"

bool is_float_type(LLVMTypeRef type); // or a vector of them

// The width of a type's scalars; 0 for those that the probe doesn't compute with.
int scalar_bits(const Code *code, LLVMTypeRef type);

bool read_constant(const Code *code, LLVMValueRef value, uint64_t *bits);
const Argument *argument_of(const Code *code, LLVMValueRef value); // NULL if it is not one

int add_slot(Code *code, Slot slot);
int input_slot(Code *code, const char *name, ValueType type, int component);
