// The validators pass a sound graph, schedule and allocation, and name each kind of damage.
#include "isa/vliw/compiler/emit/validate.h"
#include "isa/vliw/compiler/graph/builder.h"
#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/graph/validate.h"
#include "support/string_list.h"
#include "tests/unit/test.h"

// Block 0 has sum = a + b and root = sqrt(sum), and branches. Block 1 floors the root, block 2
// squares the sum, and block 3 joins the two.
typedef struct {
    OpGraph *graph;
    Operation *sum, *root, *floor, *square, *phi;
} Diamond;

static Operation *defining(const OpGraph *graph, Word word) {
    return graph->values.items[word.id].definition;
}

static Diamond diamond(Arena *arena) {
    OpGraph *graph = graph_new(arena, &gpu_find("hd5870")->target);
    for (int i = 0; i < 4; i++)
        graph_add_block(graph);
    for (int arm = 1; arm <= 2; arm++) {
        graph_link_blocks(graph, 0, arm);
        graph_link_blocks(graph, arm, 3);
    }
    flow_analyse(graph);
    OpBuilder builder = {.graph = graph, .values = {.arena = arena}};
    Word a = builder_input(&builder, 0, 0), b = builder_input(&builder, 0, 1);
    Word sum = alu2(&builder, VLIW_ADD, a, b), root = alu1(&builder, VLIW_SQRT_IEEE, sum);
    bool inverted;
    graph->blocks.items[0].branch = builder_test(&builder, a, false, &inverted);
    builder.block = 1;
    Word floor = alu1(&builder, VLIW_FLOOR, root);
    builder.block = 2;
    Word square = alu2(&builder, VLIW_MUL_IEEE, sum, sum);
    builder.block = 3;
    Operation *phi = builder_append(&builder, KIND_PHI, 2, 1);
    phi->words[0] = floor;
    phi->words[1] = square;
    return (Diamond){graph,
                     defining(graph, sum),
                     defining(graph, root),
                     defining(graph, floor),
                     defining(graph, square),
                     phi};
}

static void assert_faults(Arena *arena, StringList faults, const char *expected) {
    assert_string_equal(strings_join(arena, faults, "; "), expected);
}

static void assert_ssa_faults(const OpGraph *graph, const char *expected) {
    assert_faults(graph->arena, graph_faults(graph->arena, graph, FORM_SSA), expected);
}

static void damaged_ssa_form(void **state) {
    Diamond d = diamond(*state);
    assert_ssa_faults(d.graph, "");
    d.square->words[0] = word_value(d.floor->results[0]);
    assert_ssa_faults(d.graph,
                      "block 2, operation 0: the definition of %5 doesn't dominate this use");

    d = diamond(*state);
    d.sum->words[1] = word_value(d.root->results[0]);
    assert_ssa_faults(d.graph,
                      "block 0, operation 2: the definition of %4 doesn't dominate this use");

    d = diamond(*state);
    d.square->results[0] = d.floor->results[0];
    d.phi->words[1] = word_int(0);
    d.phi->words[0] = word_int(1);
    assert_ssa_faults(d.graph, "block 2, operation 0: %5 is defined twice");

    d = diamond(*state);
    d.graph->blocks.items[1].ops.count = 0;
    assert_ssa_faults(d.graph, "block 3, operation 0: nothing defines %5");

    d = diamond(*state);
    d.phi->word_count = 1;
    assert_ssa_faults(d.graph, "block 3, operation 0: a phi has 1 operands for 2 predecessors");
}

static void damaged_blocks_and_operands(void **state) {
    Diamond d = diamond(*state);
    d.graph->blocks.items[0].branch = NULL;
    assert_ssa_faults(d.graph, "block 0: it has 2 successors and no branch");

    d = diamond(*state);
    d.graph->blocks.items[2].successors.count = 0;
    assert_ssa_faults(d.graph, "block 3: block 2 doesn't have it as a successor");

    d = diamond(*state);
    d.sum->opcode = VLIW_MULADD_IEEE;
    assert_ssa_faults(d.graph, "block 0, operation 2: MULADD_e has 2 operands in 1 slots");

    d = diamond(*state);
    assert_faults(*state, graph_faults(*state, d.graph, FORM_VARIABLES),
                  "block 3, operation 0: a phi is left after SSA form");
}

static void fetch_from_two_registers(void **state) {
    Diamond d = diamond(*state);
    d.phi->kind = KIND_FETCH;
    d.phi->words = (Word[4]){d.phi->words[0], d.phi->words[1]};
    d.phi->word_count = 4;
    assert_faults(*state, graph_faults(*state, d.graph, FORM_CONSTRAINED),
                  "block 3, operation 0: %5 and %6 are not in one register");
}

static Packing packed(Diamond *d) {
    d->graph->blocks.items[3].ops.count = 0;
    flow_find_liveness(d->graph);
    return pack_graph(d->graph, VLIW_MAX_GPRS, false);
}

static void damaged_schedule(void **state) {
    Diamond d = diamond(*state);
    Packing packing = packed(&d);
    assert_faults(*state, packing_faults(*state, d.graph, &packing), "");
    ScheduleStep *steps = packing.steps[0].items, first = steps[0];
    steps[0] = steps[1];
    steps[1] = first;
    packing.steps[1].count = 0;
    assert_faults(*state, packing_faults(*state, d.graph, &packing),
                  "block 0, step 0: %3 is read before it is written; "
                  "block 1, step 0: operation 4 is not scheduled");
}

static void damaged_allocation(void **state) {
    Diamond d = diamond(*state);
    Packing packing = packed(&d);
    Allocation allocation = allocate_registers(d.graph, &packing);
    assert_faults(*state, allocation_faults(*state, d.graph, &packing, &allocation), "");
    allocation.assigned[d.root->results[0]] = allocation.assigned[d.sum->results[0]];
    assert_faults(*state, allocation_faults(*state, d.graph, &packing, &allocation),
                  "block 0, step 2: the register of %3 holds another value");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_ssa_form),         cmocka_unit_test(damaged_blocks_and_operands),
        cmocka_unit_test(fetch_from_two_registers), cmocka_unit_test(damaged_schedule),
        cmocka_unit_test(damaged_allocation),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
