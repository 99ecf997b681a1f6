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
    ARRAY(LLVMValueRef) ir_objects, ir_accesses;
    Map block_index, access_index, slot_index, sequence_index, object_index;
    int op_count;
} SliceDecoder;

static inline int decoder_block(const SliceDecoder *decoder, LLVMBasicBlockRef block) {
    return map_get(&decoder->block_index, pointer_key(block));
}

static inline Location decoder_location(const SliceDecoder *decoder, LLVMValueRef instruction) {
    return module_location(decoder->module, instruction);
}

// The steps, in order.
void find_blocks(SliceDecoder *decoder);
void find_accesses(SliceDecoder *decoder);
void find_branches(SliceDecoder *decoder);
void decode_instructions(SliceDecoder *decoder); // for the slots so far, and for all that they need
void trace_origins(Slice *slice);
void find_inductions(SliceDecoder *decoder);
void find_loop_tests(SliceDecoder *decoder);
void find_guards(SliceDecoder *decoder);
void find_data_uses(SliceDecoder *decoder);

// inductions.c: whether each trip of the loop moves the slot by the same amount.
bool moves_linearly(const Slice *slice, int loop, int slot);
