// The constant parts of addresses.
#pragma once

#include "isa/slice/decode/decoder.h"

// What the constant indices add. `all` says whether there are no others.
uint64_t constant_offset(const SliceDecoder *decoder, LLVMValueRef gep, bool *all);

// Strips the constant offsets off a pointer.
LLVMValueRef constant_base(const SliceDecoder *decoder, LLVMValueRef pointer, uint64_t *offset);
