// Tells the numbers that the host sets for a whole launch from data, and names them.
#pragma once

#include "isa/slice/decode/builder.h"

// The slot of an input that a load gives; NO_SLOT if it gives data.
int build_input(SlotBuilder *builder, const SliceAccess *load);

// Whether the instruction gives a pointer that the host put in an argument.
bool is_host_pointer(const SliceDecoder *decoder, LLVMValueRef instruction);

// For an extractvalue, which is an input if it takes a member of an argument.
int build_member(SlotBuilder *builder);
