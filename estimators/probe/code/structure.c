// Reads the shape of the control flow: which branches end a loop, which arm a condition guards, and
// where in the source each is.
#include "estimators/probe/code/paths.h"

#include "frontend/ir.h"

int code_block_of(const Code *code, LLVMBasicBlockRef block) {
    return map_get(&code->probe->block_index, pointer_key(block));
}

Location code_location(const Code *code, LLVMValueRef instruction) {
    return module_location(code->request->program->module, instruction);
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
