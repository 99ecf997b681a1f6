// Reads the shape of the control flow: which branches end a loop, which arm a condition guards, and
// where in the source each is.
#include "isa/slice/decode/paths.h"

#include "frontend/ir.h"
#include "isa/slice/decode/sides.h"
#include "isa/slice/decode/slots.h"

static void build_graph(SliceDecoder *decoder) {
    LLVMValueRef function = decoder->function;
    int count = (int)LLVMCountBasicBlocks(function), index = 0;
    decoder->slice->graph = flow_graph_create(decoder->arena, count);
    decoder->slice->blocks = ARENA_ARRAY(decoder->arena, SliceBlock, count);
    decoder->ir_blocks = ARENA_ARRAY(decoder->scratch, LLVMBasicBlockRef, count);
    FOR_EACH_BLOCK (block, function) {
        decoder->ir_blocks[index] = block;
        map_put(&decoder->block_index, pointer_key(block), index);
        decoder->slice->blocks[index++] = (SliceBlock){.guard = NO_BRANCH,
                                                       .condition = NO_SLOT,
                                                       .branch = NO_BRANCH,
                                                       .exit_side = NO_SIDE,
                                                       .entry_side = NO_SIDE};
    }
    for (int from = 0; from < count; from++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(decoder->ir_blocks[from]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            flow_graph_add_edge(decoder->arena, &decoder->slice->graph, from,
                                decoder_block(decoder, LLVMGetSuccessor(end, i)));
    }
    flow_graph_analyse(decoder->arena, &decoder->slice->graph);
}

static bool leaves_loop(const SliceDecoder *decoder, const ForcedPath *path) {
    int loop = decoder->slice->graph.nodes[path->blocks[0]].loop;
    for (int i = 1; i < path->length && loop != NO_LOOP; i++)
        if (!flow_graph_loop_holds(&decoder->slice->graph, loop, path->blocks[i]))
            return true;
    return false;
}

// A test that the optimiser made or merged has no place. It takes that of the value that it tests,
// or else of the last thing before it.
static Location locate_branch(const SliceDecoder *decoder, int index) {
    Location found =
        decoder_location(decoder, LLVMGetBasicBlockTerminator(decoder->ir_blocks[index]));
    LLVMValueRef value = condition_of(decoder, index);
    while (!found.line && LLVMIsAInstruction(value)) {
        found = decoder_location(decoder, value);
        value =
            LLVMIsACmpInst(value) || LLVMIsABinaryOperator(value) ? LLVMGetOperand(value, 0) : NULL;
    }
    if (only_repeats(condition_of(decoder, index)))
        return found;
    for (; !found.line && index != NO_NODE; index = decoder->slice->graph.nodes[index].dominator)
        for (value = LLVMGetLastInstruction(decoder->ir_blocks[index]); value && !found.line;
             value = LLVMGetPreviousInstruction(value))
            found = decoder_location(decoder, value);
    return found.line ? found : decoder->kernel->location;
}

static void read_branch(SliceDecoder *decoder, int index) {
    SliceBlock *block = &decoder->slice->blocks[index];
    LLVMValueRef condition = condition_of(decoder, index);
    block->condition = slot_of(decoder, condition, 0, index);
    block->repeats = only_repeats(condition);
    block->location = locate_branch(decoder, index);
    ForcedPath paths[2] = {follow_side(decoder, index, 0), follow_side(decoder, index, 1)};
    block->then_side = find_then_side(decoder, paths);
    if (leaves_loop(decoder, &paths[0]) != leaves_loop(decoder, &paths[1]))
        block->exit_side = leaves_loop(decoder, &paths[1]);
}

void find_structure(SliceDecoder *decoder) {
    build_graph(decoder);
    const FlowGraph *graph = &decoder->slice->graph;
    decoder->slice->loops = ARENA_ARRAY(decoder->arena, SliceLoop, graph->loops.count);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        int parent = graph->loops.items[loop].parent;
        if (parent != NO_LOOP)
            decoder->slice->loops[parent].has_inner_loop = true;
    }
    for (int index = 0; index < graph->node_count; index++) {
        if (graph->nodes[index].position != NO_NODE && condition_of(decoder, index))
            read_branch(decoder, index);
    }
}
