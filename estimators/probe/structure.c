// Reads the shape of the control flow: which branches end a loop, which arm a condition guards, and
// where in the source each is. It sees through the blocks that structuring adds, whose branches
// only repeat an earlier decision.
#include "estimators/probe/code.h"

#include "frontend/ir.h"
#include "frontend/neutral.h"
#include "frontend/unrolled.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <string.h>

enum { LONGEST_PATH = 12, UNDECIDED = -1 };

int code_block_of(const Code *code, LLVMBasicBlockRef block) {
    return map_get(&code->probe->block_index, pointer_key(block));
}

Location code_location(const Code *code, LLVMValueRef instruction) {
    return module_location(code->request->program->module, instruction);
}

static LLVMValueRef condition_of(const Code *code, int block) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(code->blocks[block].ir);
    bool forks = LLVMIsABranchInst(end) && LLVMIsConditional(end) &&
                 LLVMGetSuccessor(end, 0) != LLVMGetSuccessor(end, 1);
    return forks ? LLVMGetCondition(end) : NULL;
}

static void build_graph(Code *code) {
    LLVMValueRef function = code->request->program->ir_function;
    int count = (int)LLVMCountBasicBlocks(function), index = 0;
    code->graph = graph_create(code->arena, count);
    code->blocks = ARENA_ARRAY(code->arena, CodeBlock, count);
    FOR_EACH_BLOCK (block, function) {
        map_put(&code->probe->block_index, pointer_key(block), index);
        code->blocks[index++] = (CodeBlock){.ir = block,
                                            .condition = NO_SLOT,
                                            .branch = NO_BRANCH,
                                            .exit_side = NO_SIDE,
                                            .entry_side = NO_SIDE};
    }
    for (int from = 0; from < count; from++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(code->blocks[from].ir);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            graph_add_edge(code->arena, &code->graph, from,
                           code_block_of(code, LLVMGetSuccessor(end, i)));
    }
    graph_analyse(code->arena, &code->graph);
}

// ---- The blocks that a thread is sure to pass once it has taken one side of a branch.

typedef struct {
    int blocks[LONGEST_PATH], length; // the first is the branch's own
    LLVMValueRef condition;
    bool holds;
} Path;

static LLVMValueRef negated_operand(LLVMValueRef value) {
    bool negates = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor &&
                   LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    return negates && ir_constant_operand(value, 1) ? LLVMGetOperand(value, 0) : NULL;
}

// 0, 1 or UNDECIDED, for a thread that has come along the first `length` blocks of the path.
static int truth_on_path(const Code *code, const Path *path, int length, LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value) != 0;
    if (value == path->condition)
        return path->holds;
    if (value == negated_operand(path->condition))
        return !path->holds;
    if (negated_operand(value)) {
        int truth = truth_on_path(code, path, length, negated_operand(value));
        return truth == UNDECIDED ? UNDECIDED : !truth;
    }
    for (int i = length - 1; i > 0 && LLVMIsAPHINode(value); i--)
        if (code->blocks[path->blocks[i]].ir == LLVMGetInstructionParent(value))
            return truth_on_path(code, path, i,
                                 phi_source(value, code->blocks[path->blocks[i - 1]].ir));
    return UNDECIDED;
}

static Path follow_side(const Code *code, int block, int side) {
    Path path = {{block}, 1, condition_of(code, block), side == 0};
    while (side != UNDECIDED && path.length < LONGEST_PATH) {
        int from = block;
        block = code->graph.nodes[from].successors.items[side];
        path.blocks[path.length++] = block;
        if (graph_is_header(&code->graph, block) || !code->graph.nodes[block].successors.count)
            break;
        LLVMValueRef condition = condition_of(code, block);
        int truth = condition ? truth_on_path(code, &path, path.length, condition) : 1;
        side = truth == UNDECIDED ? UNDECIDED : !truth;
    }
    return path;
}

static bool leaves_loop(const Code *code, const Path *path) {
    int loop = code->graph.nodes[path->blocks[0]].loop;
    for (int i = 1; i < path->length && loop != NO_LOOP; i++)
        if (!graph_loop_holds(&code->graph, loop, path->blocks[i]))
            return true;
    return false;
}

static long distance_between(Location from, Location to) {
    enum { COLUMNS = 4096 };
    return (long)(to.line - from.line) * COLUMNS + to.column - from.column;
}

// How far after the branch the first work on the path stands in the source.
static long distance_to_work(const Code *code, const Path *path) {
    Location from = code->blocks[path->blocks[0]].location;
    for (int i = 1; i < path->length; i++) {
        FOR_EACH_INSTRUCTION (instruction, code->blocks[path->blocks[i]].ir) {
            if (LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction))
                continue;
            Location at = code_location(code, instruction);
            long distance = distance_between(from, at);
            at.line = from.line;
            if (distance > 0 && compare_lines(at, from) == 0)
                return distance;
        }
    }
    return INT32_MAX;
}

static int find_then_side(const Code *code, const Path paths[2]) {
    long distances[2] = {distance_to_work(code, &paths[0]), distance_to_work(code, &paths[1])};
    int nearer = distances[1] < distances[0];
    Location branch = code->blocks[paths[0].blocks[0]].location;
    Location jump = end_of_guarded_jump(code->request->program->module, branch);
    return jump.line && distances[nearer] > distance_between(branch, jump) ? !nearer : nearer;
}

static bool only_repeats(LLVMValueRef condition) {
    if (negated_operand(condition))
        condition = negated_operand(condition);
    for (unsigned i = 0; LLVMIsAPHINode(condition) && i < LLVMCountIncoming(condition); i++)
        if (LLVMIsAConstantInt(LLVMGetIncomingValue(condition, i)))
            return true;
    return false;
}

// A test that the optimiser made or merged has no place. It takes that of the value that it tests,
// or else of the last thing before it.
static Location locate_branch(const Code *code, int index) {
    Location found = code_location(code, LLVMGetBasicBlockTerminator(code->blocks[index].ir));
    LLVMValueRef value = condition_of(code, index);
    while (!found.line && LLVMIsAInstruction(value)) {
        found = code_location(code, value);
        value =
            LLVMIsACmpInst(value) || LLVMIsABinaryOperator(value) ? LLVMGetOperand(value, 0) : NULL;
    }
    if (only_repeats(condition_of(code, index)))
        return found;
    for (; !found.line && index != NO_NODE; index = code->graph.nodes[index].dominator)
        for (value = LLVMGetLastInstruction(code->blocks[index].ir); value && !found.line;
             value = LLVMGetPreviousInstruction(value))
            found = code_location(code, value);
    return found.line ? found : code->request->program->kernel->location;
}

static void read_branch(Code *code, int index) {
    CodeBlock *block = &code->blocks[index];
    LLVMValueRef condition = condition_of(code, index);
    block->condition = code_slot(code, condition, 0, index);
    block->repeats = only_repeats(condition);
    block->location = locate_branch(code, index);
    block->given_share = line_value(code->request->launch->taken, block->location,
                                    code->request->program->kernel->location.file);
    Path paths[2] = {follow_side(code, index, 0), follow_side(code, index, 1)};
    block->then_side = find_then_side(code, paths);
    if (leaves_loop(code, &paths[0]) != leaves_loop(code, &paths[1]))
        block->exit_side = leaves_loop(code, &paths[1]);
}

// ---- Loops.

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

// ---- Branches.

static int add_branch(Code *code, Location location, int outer) {
    ARRAY_PUSH(code->probe->arena, &code->probe->branches,
               (ProbedBranch){.facts.location = location, .outer = outer});
    return code->probe->branches.count - 1;
}

static void find_entry_side(Code *code, int index) {
    CodeBlock *block = &code->blocks[index];
    for (int side = 0; side < 2; side++) {
        Path path = follow_side(code, index, side);
        int end = path.blocks[path.length - 1], loop = code->graph.nodes[end].loop;
        if (block->entry_side == NO_SIDE && graph_is_header(&code->graph, end) &&
            !graph_loop_holds(&code->graph, loop, index) &&
            !compare_lines(block->location, code->probe->loops.items[loop].facts.location) &&
            code->graph.nodes[path.blocks[1]].predecessors.count == 1 + (path.length == 2)) {
            block->entry_side = side;
            block->entered_loop = loop;
        }
    }
}

// Before an unrolled loop, the test for no trips at all is a branch further up.
static void find_distant_entry_side(Code *code, int index) {
    const Graph *graph = &code->graph;
    CodeBlock *block = &code->blocks[index];
    for (int loop = 0; loop < graph->loops.count && block->entry_side == NO_SIDE; loop++) {
        if (code->loops[loop].unrolling.factor == 1 || code->loops[loop].unrolling.is_rest ||
            compare_lines(block->location, code->probe->loops.items[loop].facts.location))
            continue;
        int below = graph->loops.items[loop].header;
        while (below != NO_NODE && graph->nodes[below].dominator != index)
            below = graph->nodes[below].dominator;
        if (below != NO_NODE && graph->nodes[below].predecessors.count == 1) {
            block->entry_side = graph->nodes[index].successors.items[1] == below;
            block->entered_loop = loop;
        }
    }
}

static void number_branch(Code *code, int index) {
    CodeBlock *block = &code->blocks[index];
    const GraphNode *node = &code->graph.nodes[index];
    if (block->exit_side != NO_SIDE)
        block->branch = code->loops[node->loop].branch;
    else if (block->repeats && node->dominator != NO_NODE &&
             code->blocks[node->dominator].branch != NO_BRANCH)
        block->branch = code->blocks[node->dominator].branch;
    else
        block->branch = add_branch(code, block->location, code->probe->blocks.items[index].guard);
    if (block->exit_side == NO_SIDE) {
        find_entry_side(code, index);
        find_distant_entry_side(code, index);
    }
}

// The nearest branch that decides who gets to a block, or for a loop's header, into the loop.
static int find_guard(const Code *code, int index) {
    const Graph *graph = &code->graph;
    const GraphNode *node = &graph->nodes[index];
    int above = node->dominator, ways_in = 0;
    if (above == NO_NODE)
        return NO_BRANCH;
    for (int k = 0; k < node->predecessors.count; k++)
        ways_in += graph_leads_forward(graph, node->predecessors.items[k], index);
    int before = graph_before_loops_left(graph, above, index);
    if (before == above && ways_in == 1 && code->blocks[above].branch != NO_BRANCH)
        return code->blocks[above].branch;
    if (before == above)
        return code->probe->blocks.items[above].guard;
    // After a loop come those who went into it.
    int loop = graph->nodes[above].loop;
    while (graph->nodes[graph->loops.items[loop].header].dominator != before)
        loop = graph->loops.items[loop].parent;
    return code->probe->branches.items[code->loops[loop].branch].outer;
}

static void note_guard(Code *code, int index) {
    int guard = find_guard(code, index);
    if (graph_is_header(&code->graph, index)) {
        int end = code->loops[code->graph.nodes[index].loop].branch;
        code->probe->branches.items[end].outer = guard;
        guard = end;
    }
    code->probe->blocks.items[index].guard = guard;
}

// What needs the decoded operations: the loops' tests, and all that is placed by them.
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
        code->loops[loop].branch = add_branch(code, location, NO_BRANCH);
        code->loops[loop].unrolling = find_unrolling(code, loop);
        find_given_trips(code, loop);
    }
    for (int position = 0; position < graph->order.count; position++) {
        int index = graph->order.items[position];
        note_guard(code, index);
        if (code->blocks[index].condition != NO_SLOT)
            number_branch(code, index);
    }
}

void code_find_structure(Code *code) {
    build_graph(code);
    const Graph *graph = &code->graph;
    code->loops = ARENA_ARRAY(code->arena, CodeLoop, graph->loops.count);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        int parent = graph->loops.items[loop].parent;
        ARRAY_PUSH(code->probe->arena, &code->probe->loops, (ProbedLoop){.parent = parent});
        if (parent != NO_LOOP)
            code->loops[parent].has_inner_loop = true;
    }
    for (int index = 0; index < graph->node_count; index++) {
        ARRAY_PUSH(code->probe->arena, &code->probe->blocks,
                   (ProbedBlock){.loop = graph->nodes[index].loop, .guard = NO_BRANCH});
        if (graph->nodes[index].position != NO_NODE && condition_of(code, index))
            read_branch(code, index);
    }
}

LLVMValueRef phi_source(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}
