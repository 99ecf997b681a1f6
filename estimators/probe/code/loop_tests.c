// Finds the comparisons that end each loop, and from them where it is in the source and what
// --trips says of it.
#include "estimators/probe/code/code.h"

#include "frontend/ir.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Clang notes where a loop starts in the metadata of its last branch, until structuring drops it.
static Location noted_start(const Code *code, LLVMValueRef branch) {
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
    Location location = code_location(code, branch);
    LLVMInstructionSetDebugLoc(branch, own);
    return location;
}

static Location earlier(Location a, Location b) {
    return b.line && (!a.line || compare_lines(b, a) < 0) ? b : a;
}

static Location locate_loop(const Code *code, int loop) {
    const Graph *graph = &code->graph;
    GraphLoop range = graph->loops.items[loop];
    Location noted = {0}, tested = {0}, first = {0};
    for (int position = range.begin; position < range.end; position++) {
        int index = graph->order.items[position];
        const CodeBlock *block = &code->blocks[index];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
        if (graph->nodes[index].loop != loop)
            continue;
        noted = earlier(noted, noted_start(code, end));
        FOR_EACH_INSTRUCTION (instruction, block->ir) {
            if (!noted.line && !code->probe->loops.items[loop].counting.count)
                first = earlier(first, code_location(code, instruction));
        }
        if (block->exit_side != NO_SIDE && !block->repeats)
            tested = earlier(tested, block->location);
    }
    const ProbedLoop *probed = &code->probe->loops.items[loop];
    for (int i = 0; i < probed->counting.count; i++)
        tested = earlier(tested, probed->counting.items[i]);
    return noted.line ? noted : tested.line ? tested : first;
}

static void note_counting(Code *code, int loop, LLVMValueRef value) {
    if (value && LLVMIsAInstruction(value) && !LLVMIsAPHINode(value))
        ARRAY_PUSH(code->probe->arena, &code->probe->loops.items[loop].counting,
                   code_location(code, value));
}

static bool is_made_in_loop(const Code *code, int loop, int slot) {
    int block = slot == NO_SLOT ? NO_NODE : code->slots.items[slot].block;
    return block != NO_NODE && graph_loop_holds(&code->graph, loop, block);
}

static void note_test(Code *code, int loop, OpPlace place) {
    const Op *op = &code->blocks[place.block].ops.items[place.index];
    ARRAY_PUSH(code->arena, &code->loops[loop].tests, place);
    for (int i = 0; i < 2; i++)
        if (code->slots.items[op->operands[i]].origin.sources & FROM_DATA)
            return;
    if (op->kind == OP_COMPARE_FLOAT)
        return;
    note_counting(code, loop, code->slots.items[op->result].value);
    for (int i = 0; i < 2; i++)
        if (is_made_in_loop(code, loop, op->operands[i]))
            note_counting(code, loop, code->slots.items[op->operands[i]].value);
}

// Walks back from a condition through its logic, to the comparisons. `seen` is by slot.
static void collect_tests(Code *code, int loop, int slot, int *seen) {
    if (!is_made_in_loop(code, loop, slot) || seen[slot] == loop + 1)
        return;
    seen[slot] = loop + 1;
    int index = code->slots.items[slot].block;
    const CodeBlock *block = &code->blocks[index];
    for (int i = 0; i < block->phis.count; i++)
        if (block->phis.items[i].result == slot)
            for (int k = 0; k < code->graph.nodes[index].predecessors.count; k++)
                collect_tests(code, loop, block->phis.items[i].sources[k], seen);
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        if (op->result == slot && op_compares(op))
            note_test(code, loop, (OpPlace){index, i});
        else if (op->result == slot && op->bits == 1 && op->operand_bits == 1)
            for (int k = 0; k < 3; k++)
                collect_tests(code, loop, op->operands[k], seen);
    }
}

// What most of its instructions say, since a few may have moved in from another loop.
static Unrolling find_unrolling(const Code *code, int loop) {
    const Graph *graph = &code->graph;
    Unrolling found = {.factor = 1};
    int lead = 0;
    for (int at = graph->loops.items[loop].begin; at < graph->loops.items[loop].end; at++) {
        if (graph->nodes[graph->order.items[at]].loop != loop)
            continue;
        FOR_EACH_INSTRUCTION (instruction, code->blocks[graph->order.items[at]].ir) {
            Unrolling said = unrolling_of(instruction);
            if (!said.factor || !code_location(code, instruction).line)
                continue;
            found = lead ? found : said;
            lead += said.factor == found.factor ? 1 : -1;
        }
    }
    return found;
}

static void find_given_trips(Code *code, int loop) {
    const ProbedLoop *probed = &code->probe->loops.items[loop];
    const char *home = code->request->program->kernel->location.file;
    LineValues given = code->request->launch->trips;
    double trips = line_value(given, probed->facts.location, home);
    for (int i = 0; i < code->loops[loop].tests.count && isnan(trips); i++)
        trips =
            line_value(given, code->blocks[code->loops[loop].tests.items[i].block].location, home);
    code->loops[loop].given_trips = own_trips(&code->loops[loop], trips);
}

void code_find_tests(Code *code) {
    const Graph *graph = &code->graph;
    int *seen = ARENA_ARRAY(code->arena, int, code->slots.count);
    for (int index = 0; index < graph->node_count; index++)
        if (code->blocks[index].exit_side != NO_SIDE)
            collect_tests(code, graph->nodes[index].loop, code->blocks[index].condition, seen);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        Location location = locate_loop(code, loop);
        code->probe->loops.items[loop].facts.location = location;
        ARRAY_PUSH(code->probe->arena, &code->probe->loops.items[loop].counting, location);
        code->loops[loop].unrolling = find_unrolling(code, loop);
        find_given_trips(code, loop);
    }
}
