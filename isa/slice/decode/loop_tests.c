// Finds the comparisons that end each loop, and from them where it is in the source.
#include "isa/slice/decode/decoder.h"

#include "frontend/ir.h"
#include "frontend/unrolled.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Clang notes where a loop starts in the metadata of its last branch, until structuring drops it.
static Location noted_start(const SliceDecoder *decoder, LLVMValueRef branch) {
    enum { MOST_NOTES = 16 };
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
    unsigned kind = LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    LLVMValueRef node = LLVMGetMetadata(branch, kind), notes[MOST_NOTES];
    if (!node || LLVMGetMDNodeNumOperands(node) < 2 || LLVMGetMDNodeNumOperands(node) > MOST_NOTES)
        return (Location){0};
    LLVMGetMDNodeOperands(node, notes);
    LLVMMetadataRef start = notes[1] ? LLVMValueAsMetadata(notes[1]) : NULL;
    if (!start || LLVMGetMetadataKind(start) != LLVMDILocationMetadataKind)
        return (Location){0};
    LLVMMetadataRef own = LLVMInstructionGetDebugLoc(branch);
    LLVMInstructionSetDebugLoc(branch, start); // only an instruction's place can be looked up
    Location location = decoder_location(decoder, branch);
    LLVMInstructionSetDebugLoc(branch, own);
    return location;
}

static Location earlier(Location a, Location b) {
    return b.line && (!a.line || compare_lines(b, a) < 0) ? b : a;
}

static Location locate_loop(const SliceDecoder *decoder, int loop) {
    const FlowGraph *graph = &decoder->slice->graph;
    FlowLoop range = graph->loops.items[loop];
    Location noted = {0}, tested = {0}, first = {0};
    for (int position = range.begin; position < range.end; position++) {
        int index = graph->order.items[position];
        const SliceBlock *block = &decoder->slice->blocks[index];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(decoder->ir_blocks[index]);
        if (graph->nodes[index].loop != loop)
            continue;
        noted = earlier(noted, noted_start(decoder, end));
        FOR_EACH_INSTRUCTION (instruction, decoder->ir_blocks[index]) {
            if (!noted.line && !decoder->slice->loops[loop].counting.count)
                first = earlier(first, decoder_location(decoder, instruction));
        }
        if (block->exit_side != NO_SIDE && !block->repeats)
            tested = earlier(tested, block->location);
    }
    const SliceLoop *probed = &decoder->slice->loops[loop];
    for (int i = 0; i < probed->counting.count; i++)
        tested = earlier(tested, probed->counting.items[i]);
    return noted.line ? noted : tested.line ? tested : first;
}

static void note_counting(SliceDecoder *decoder, int loop, LLVMValueRef value) {
    if (value && LLVMIsAInstruction(value) && !LLVMIsAPHINode(value))
        ARRAY_PUSH(decoder->arena, &decoder->slice->loops[loop].counting,
                   decoder_location(decoder, value));
}

static bool is_made_in_loop(const SliceDecoder *decoder, int loop, int slot) {
    int block = slot == NO_SLOT ? NO_NODE : decoder->slice->slots.items[slot].block;
    return block != NO_NODE && flow_graph_loop_holds(&decoder->slice->graph, loop, block);
}

static void note_test(SliceDecoder *decoder, int loop, const SliceOp *op) {
    const Slice *slice = decoder->slice;
    bool is_linear = op_compares(op) && moves_linearly(slice, loop, op->operands[0]) &&
                     moves_linearly(slice, loop, op->operands[1]);
    ARRAY_PUSH(decoder->arena, &slice->loops[loop].tests, (LoopTest){op->result, is_linear});
    if (slice_origin(slice, op->result).sources & FROM_DATA || op->kind == SLICE_COMPARE_FLOAT)
        return;
    note_counting(decoder, loop, decoder->sources.items[op->result].value);
    for (int i = 0; i < 2; i++)
        if (is_made_in_loop(decoder, loop, op->operands[i]))
            note_counting(decoder, loop, decoder->sources.items[op->operands[i]].value);
}

// Walks back from a condition through its logic. `seen` is by slot.
static void collect_tests(SliceDecoder *decoder, int loop, int slot, int *seen) {
    if (!is_made_in_loop(decoder, loop, slot) || seen[slot] == loop + 1)
        return;
    seen[slot] = loop + 1;
    const SliceOp *op = slice_op(decoder->slice, slot);
    if (op && (op->kind < SLICE_COPY || op->operand_bits != 1)) {
        note_test(decoder, loop, op);
        return;
    }
    IntList operands = slice_operands(decoder->slice, slot);
    for (int k = 0; k < operands.count; k++)
        collect_tests(decoder, loop, operands.items[k], seen);
}

// What most of its instructions say, since a few may have moved in from another loop.
static Unrolling find_unrolling(const SliceDecoder *decoder, int loop) {
    const FlowGraph *graph = &decoder->slice->graph;
    Unrolling found = {.factor = 1};
    int lead = 0;
    for (int at = graph->loops.items[loop].begin; at < graph->loops.items[loop].end; at++) {
        if (graph->nodes[graph->order.items[at]].loop != loop)
            continue;
        FOR_EACH_INSTRUCTION (instruction, decoder->ir_blocks[graph->order.items[at]]) {
            Unrolling said = unrolling_of(instruction);
            if (!said.factor || !decoder_location(decoder, instruction).line)
                continue;
            found = lead ? found : said;
            lead += said.factor == found.factor ? 1 : -1;
        }
    }
    return found;
}

void find_loop_tests(SliceDecoder *decoder) {
    const FlowGraph *graph = &decoder->slice->graph;
    int *seen = ARENA_ARRAY(decoder->scratch, int, decoder->slice->slots.count);
    for (int index = 0; index < graph->node_count; index++) {
        const SliceBlock *block = &decoder->slice->blocks[index];
        if (block->exit_side == NO_SIDE)
            continue;
        collect_tests(decoder, graph->nodes[index].loop, block->condition, seen);
        decoder->slice->loops[graph->nodes[index].loop].is_builtin |= block->is_builtin;
    }
    for (int loop = 0; loop < graph->loops.count; loop++) {
        Location location = locate_loop(decoder, loop);
        decoder->slice->loops[loop].location = location;
        ARRAY_PUSH(decoder->arena, &decoder->slice->loops[loop].counting, location);
        Unrolling unrolling = find_unrolling(decoder, loop);
        decoder->slice->loops[loop].unroll_factor = unrolling.factor;
        decoder->slice->loops[loop].is_remainder = unrolling.is_rest;
    }
}
