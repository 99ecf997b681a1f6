// Adds the operations that compute one slot. decode.c and calls.c share it.
#pragma once

#include "estimators/probe/code.h"

typedef struct {
    Code *code;
    LLVMValueRef value; // the instruction
    int component, bits;
    int block, sequence;
} Builder;

// The width of a type's scalars; 0 for those that the probe doesn't compute with.
int scalar_bits(const Code *code, LLVMTypeRef type);

// Each returns the slot of its result.
int build_constant(Builder *builder, uint64_t bits);
int build_operand(Builder *builder, int index); // its component that goes with the builder's
int build_op(Builder *builder, Op op);
int build_unary(Builder *builder, OpKind kind, int bits, int operand_bits, int a);
int build_binary(Builder *builder, OpKind kind, int bits, int a, int b);
int build_unknown(Builder *builder);
int build_call(Builder *builder);
