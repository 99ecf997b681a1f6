// Numbers the scalars of the slice: constants, inputs and the components of
// instructions.
#pragma once

#include "isa/slice/decode/decoder.h"

bool is_float_type(LLVMTypeRef type); // or a vector of them

// The width of a type's scalars; 0 for those that the probe doesn't compute with.
int scalar_bits(const SliceDecoder *decoder, LLVMTypeRef type);

bool read_constant(const SliceDecoder *decoder, LLVMValueRef value, uint64_t *bits);

// Asking for a value's slot adds it to the slice.
int slot_of(SliceDecoder *decoder, LLVMValueRef value, int component, int reading_block);

int add_slot(SliceDecoder *decoder, SliceSlot slot);
int input_slot(SliceDecoder *decoder, int object, int offset_bytes, Scalar scalar);

// The type that the source gives to this byte of the object with that index.
Scalar scalar_at(const SliceDecoder *decoder, int index, int offset);
