// Adds the operations that compute one slot.
#pragma once

#include "estimators/probe/code/slots.h"

typedef struct {
    Code *code;
    LLVMValueRef value; // the instruction
    int component, bits;
    int block, sequence;
} Builder;

// Each returns the slot of its result.
int build_constant(Builder *builder, uint64_t bits);
int build_operand(Builder *builder, int index); // its component that goes with the builder's
int build_op(Builder *builder, Op op);
int build_unary(Builder *builder, OpKind kind, int bits, int operand_bits, int a);
int build_binary(Builder *builder, OpKind kind, int bits, int a, int b);
int build_unknown(Builder *builder);
// Puts `part` into the bits of `whole` from `shift` on. `whole` may be NO_SLOT.
int build_join(Builder *builder, int whole, int part, int shift);

// calls.c
int build_call(Builder *builder);

// loads.c
int build_address(Builder *builder);
int build_load(Builder *builder);
