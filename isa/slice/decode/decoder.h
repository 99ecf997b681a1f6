// What the steps of decode.c share while they read one function.
#pragma once

#include "isa/slice/decode/decode.h"

#include <llvm-c/Target.h>

// What a slot stands for in the IR.
typedef struct {
    LLVMValueRef value; // an instruction; NULL for a constant, or a step on the way to a value
    int component;
} SlotSource;

typedef struct {
    Arena *arena, *scratch;
    const Module *module;
    const Kernel *kernel;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    Slice *slice;
    LLVMBasicBlockRef *ir_blocks;
    ARRAY(SlotSource) sources; // by slot
    ARRAY(const ConstantTable *) tables;
    Map block_index, access_index, slot_index, sequence_index, table_index;
    int op_count;
} SliceDecoder;

static inline int decoder_block(const SliceDecoder *decoder, LLVMBasicBlockRef block) {
    return map_get(&decoder->block_index, pointer_key(block));
}

static inline Location decoder_location(const SliceDecoder *decoder, LLVMValueRef instruction) {
    return module_location(decoder->module, instruction);
}

// The steps, each in a file of its own.
void find_structure(SliceDecoder *decoder);
void find_accesses(SliceDecoder *decoder);
void decode_instructions(SliceDecoder *decoder); // for the slots so far, and for all that they need
void trace_origins(Slice *slice);
void find_loop_tests(SliceDecoder *decoder);
void find_guards(SliceDecoder *decoder);

// accesses.c: the parameter, global or allocation that a pointer leads into, or NULL.
LLVMValueRef pointer_root(LLVMValueRef pointer);
int parameter_index(LLVMValueRef value); // -1 if it is not one
