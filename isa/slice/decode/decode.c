// The steps from a function to its slice, in order.
#include "isa/slice/decode/objects.h"

#include <llvm-c/Core.h>

SlicedFunction slice_function(Arena *arena, Arena *scratch, const Module *module,
                              const Kernel *kernel, LLVMValueRef function) {
    SliceDecoder decoder = {.arena = arena,
                            .scratch = scratch,
                            .module = module,
                            .kernel = kernel,
                            .function = function,
                            .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                            .slice = ARENA_NEW(arena, Slice),
                            .block_index.arena = scratch,
                            .access_index.arena = scratch,
                            .slot_index.arena = scratch,
                            .sequence_index.arena = scratch,
                            .object_index.arena = scratch};
    add_argument_objects(&decoder);
    find_blocks(&decoder);
    find_accesses(&decoder);
    find_branches(&decoder);
    decode_instructions(&decoder);
    trace_origins(decoder.slice);
    find_inductions(&decoder);
    find_loop_tests(&decoder);
    find_guards(&decoder);
    find_data_uses(&decoder);
    return (SlicedFunction){function, decoder.slice, decoder.block_index, decoder.access_index};
}

int sliced_block(const SlicedFunction *sliced, LLVMBasicBlockRef block) {
    return block ? map_get(&sliced->blocks, pointer_key(block)) + 1 : 0;
}

int sliced_access(const SlicedFunction *sliced, LLVMValueRef instruction) {
    return instruction ? map_get(&sliced->accesses, pointer_key(instruction)) + 1 : 0;
}
