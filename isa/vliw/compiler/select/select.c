// Walks the function's blocks in order, and ties them together with phis and branches.
#include "isa/vliw/compiler/select/select.h"

#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/graph/known_bits.h"
#include "isa/vliw/compiler/select/selector.h"

#include <assert.h>

typedef struct {
    LLVMValueRef phi;
    int block;
} PendingPhi;

typedef struct {
    Selector *selector;
    OpGraph *graph;
    Map numbers;                        // of LLVM's blocks
    ARRAY(LLVMBasicBlockRef) ir_blocks; // by those
    ARRAY(PendingPhi) loop_phis;
} FunctionWalk;

void selector_fail(Selector *selector, DiagnosticKind kind, const char *format, ...) {
    if (selector->failed)
        return;
    selector->failed = true;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(selector->arena, format, arguments);
    va_end(arguments);
    diagnose(selector->diagnostics, kind, selector->builder->location, "%s", message);
}

static void add_blocks(FunctionWalk *walk, LLVMValueRef function) {
    typedef struct {
        LLVMBasicBlockRef block;
        unsigned successors_left;
    } BlockVisit;
    Arena *arena = walk->graph->arena;
    ARRAY(BlockVisit) path = {0};
    ARRAY(LLVMBasicBlockRef) finished = {0};
    for (LLVMBasicBlockRef next = LLVMGetEntryBasicBlock(function); next || path.count;) {
        if (next && map_get(&walk->numbers, pointer_key(next)) == MAP_ABSENT) {
            map_put(&walk->numbers, pointer_key(next), 0);
            ARRAY_PUSH(arena, &path,
                       (BlockVisit){next, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next))});
        }
        assert(path.items); // the entry block is always new
        BlockVisit *top = &ARRAY_LAST(&path);
        next = NULL;
        if (top->successors_left)
            next =
                LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left);
        else
            ARRAY_PUSH(arena, &finished, path.items[--path.count].block);
    }
    while (finished.count) {
        int number = graph_add_block(walk->graph);
        LLVMBasicBlockRef block = finished.items[--finished.count];
        ARRAY_PUSH(arena, &walk->ir_blocks, block);
        walk->graph->blocks.items[number].ir_block = sliced_block(walk->selector->sliced, block);
        map_put(&walk->numbers, pointer_key(block), number);
    }
}

static void add_edges(FunctionWalk *walk) {
    for (int b = 0; b < walk->graph->blocks.count; b++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(walk->ir_blocks.items[b]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            graph_link_blocks(walk->graph, b,
                              map_get(&walk->numbers, pointer_key(LLVMGetSuccessor(branch, i))));
    }
}

static void set_phi_word(OpGraph *graph, Word result, int predecessor, Word word) {
    if (word_reads(result))
        graph->values.items[result.id].definition->words[predecessor] = word;
}

static void fill_phi(FunctionWalk *walk, LLVMValueRef phi, int block, Numbers results) {
    OpBuilder *builder = walk->selector->builder;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        builder->block = map_get(&walk->numbers, pointer_key(LLVMGetIncomingBlock(phi, i)));
        if (builder->block == MAP_ABSENT)
            continue;
        Numbers incoming = selector_value(walk->selector, LLVMGetIncomingValue(phi, i));
        int predecessor = graph_predecessor_index(walk->graph, block, builder->block);
        for (int n = 0; n < results.count; n++) {
            set_phi_word(walk->graph, results.items[n].low, predecessor, incoming.items[n].low);
            set_phi_word(walk->graph, results.items[n].high, predecessor, incoming.items[n].high);
        }
    }
    builder->block = block;
}

static void derive_phi_bits(OpGraph *graph, Word result) {
    if (!word_reads(result))
        return;
    ValueInfo *value = &graph->values.items[result.id];
    uint32_t zeros = UINT32_MAX;
    int sign_bits = 32;
    for (int i = 0; i < value->definition->word_count; i++) {
        zeros &= known_zeros(graph, value->definition->words[i]);
        sign_bits = min_int(sign_bits, known_sign_bits(graph, value->definition->words[i]));
    }
    value->zeros = zeros;
    value->sign_bits = max_int(value->sign_bits, sign_bits);
}

static Numbers select_phi(FunctionWalk *walk, LLVMValueRef phi) {
    Selector *selector = walk->selector;
    OpBuilder *builder = selector->builder;
    const BasicBlock *block = &walk->graph->blocks.items[builder->block];
    if (LLVMCountIncoming(phi) == 1)
        return selector_value(selector, LLVMGetIncomingValue(phi, 0));
    TypeLeaves leaves = selector_leaves(selector, LLVMTypeOf(phi));
    Numbers results = selector_undefined(selector, LLVMTypeOf(phi));
    for (int n = 0; n < results.count; n++) {
        int bits = leaves.items[n].type.bits, count = block->predecessors.count;
        results.items[n].low = word_value(builder_append(builder, KIND_PHI, count, 1)->results[0]);
        if (bits > 32)
            results.items[n].high =
                word_value(builder_append(builder, KIND_PHI, count, 1)->results[0]);
        if (bits == 1)
            known_bits_limit(walk->graph, results.items[n].low, 1, true);
    }
    if (block->loop == builder->block) {
        ARRAY_PUSH(selector->arena, &walk->loop_phis, (PendingPhi){phi, builder->block});
        return results;
    }
    fill_phi(walk, phi, builder->block, results);
    for (int n = 0; n < results.count; n++) {
        derive_phi_bits(walk->graph, results.items[n].low);
        derive_phi_bits(walk->graph, results.items[n].high);
    }
    return results;
}

static void select_terminator(FunctionWalk *walk, LLVMValueRef terminator) {
    OpBuilder *builder = walk->selector->builder;
    BasicBlock *block = &walk->graph->blocks.items[builder->block];
    block->location = builder->location;
    if (block->successors.count < 2)
        return;
    Word mask = selector_value(walk->selector, LLVMGetCondition(terminator)).items[0].low;
    bool inverted;
    block->branch = builder_test(builder, mask, false, &inverted);
    if (inverted) {
        int first = block->successors.items[0];
        block->successors.items[0] = block->successors.items[1];
        block->successors.items[1] = first;
    }
}

static void select_block(FunctionWalk *walk, int block) {
    Selector *selector = walk->selector;
    OpBuilder *builder = selector->builder;
    builder->block = block;
    FOR_EACH_INSTRUCTION (instruction, walk->ir_blocks.items[block]) {
        Location location = module_location(selector->module, instruction);
        if (location.line)
            builder->location = location;
        builder->reassociates = LLVMCanValueUseFastMathFlags(instruction) &&
                                LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc;
        if (LLVMIsATerminatorInst(instruction)) {
            select_terminator(walk, instruction);
            continue;
        }
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        Numbers results = opcode == LLVMPHI ? select_phi(walk, instruction)
                                            : select_instruction(selector, instruction, opcode);
        map_put(&selector->selected, pointer_key(instruction), selector->results.count);
        ARRAY_PUSH(selector->arena, &selector->results, results);
    }
}

static bool has_true_attribute(LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               name, (unsigned)strlen(name));
    unsigned length;
    return attribute && *LLVMGetStringAttributeValue(attribute, &length) == 't';
}

static void keep_results(Selector *selector, OpGraph *graph) {
    graph->kept = graph_new_op(graph, KIND_UNDEFINED, selector->kept.count, 0, (Location){0});
    for (int i = 0; i < selector->kept.count; i++)
        graph->kept->words[i] = selector->kept.items[i];
}

OpGraph *select_graph(Arena *arena, const Module *module, const SlicedFunction *sliced,
                      const CompileOptions *options, VliwProgram *program,
                      Diagnostics *diagnostics) {
    LLVMValueRef function = sliced->function;
    OpGraph *graph = graph_new(arena, &program->target);
    OpBuilder builder = {
        .graph = graph,
        .location = program->kernel->location,
        .ignores_zeros_signs = language_is_shader(program->kernel->language) ||
                               has_true_attribute(function, "no-signed-zeros-fp-math"),
        .values = {.arena = arena},
    };
    Selector selector = {
        .arena = arena,
        .builder = &builder,
        .module = module,
        .options = options,
        .program = program,
        .function = function,
        .sliced = sliced,
        .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
        .diagnostics = diagnostics,
        .selected = {.arena = arena},
        .placed = {.arena = arena},
    };
    FunctionWalk walk = {.selector = &selector, .graph = graph, .numbers = {.arena = arena}};
    add_blocks(&walk, function);
    assert(walk.ir_blocks.items); // there is an entry block
    add_edges(&walk);
    flow_analyse(graph);
    selector_bind_arguments(&selector);
    for (int b = 0; b < graph->blocks.count; b++)
        select_block(&walk, b);
    for (int i = 0; i < walk.loop_phis.count; i++) {
        PendingPhi pending = walk.loop_phis.items[i];
        fill_phi(&walk, pending.phi, pending.block, selector_value(&selector, pending.phi));
    }
    keep_results(&selector, graph);
    return selector.failed ? NULL : graph;
}
