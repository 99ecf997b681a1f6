// Occupancy against rows from AMD's profilers, and the loops of graphs drawn by hand.
#include "estimators/estimate.h"
#include "isa/flow_graph.h"
#include "probe/probe.h"
#include "tests/unit/test.h"

typedef struct {
    int gprs, sgprs, lds_bytes, group_size;
} Needs;

static const Estimate *estimate_for(Arena *arena, const char *gpu_id, Needs needs) {
    const Gpu *gpu = gpu_find(gpu_id);
    Kernel kernel = {.name = "k", .language = LANGUAGE_OPENCL, .stage = STAGE_COMPUTE};
    Program program = {.kernel = &kernel,
                       .target = gpu->target,
                       .gprs = needs.gprs,
                       .sgprs = needs.sgprs,
                       .lds_bytes = needs.lds_bytes};
    Launch launch = {.local = {needs.group_size, 1, 1}};
    Diagnostics diagnostics = {.arena = arena};
    const Profile *profile = probe(arena, &program, &launch, gpu, &diagnostics);
    return estimate(arena, &program, profile, gpu, (EstimateOptions){0}, &diagnostics);
}

static void codexl_on_hawaii(void **state) {
    Occupancy occupancy = estimate_for(*state, "r9-290x", (Needs){42, 68, 7040, 256})->occupancy;
    const int waves[RESOURCE_COUNT] = {20, 28, 36, 40};
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        assert_int_equal(occupancy.resources[resource].waves, waves[resource]);
        assert_int_equal(occupancy.resources[resource].limits, resource == RESOURCE_GPRS);
    }
    assert_float_equal(occupancy.percent, 50, 0);
    assert_int_equal(occupancy.resources[RESOURCE_GPRS].shed_to, 40);
    assert_int_equal(occupancy.resources[RESOURCE_GPRS].waves_then, 24);
}

static void profiler_on_vliw(void **state) {
    Occupancy occupancy = estimate_for(*state, "hd5870", (Needs){13, 0, 0, 256})->occupancy;
    assert_int_equal(occupancy.waves, 16);
    assert_float_equal(occupancy.percent, 50, 0);
    assert_int_equal(occupancy.resources[RESOURCE_GPRS].shed_to, 12);
}

static void each_generation_has_its_own_limits(void **state) {
    const struct {
        const char *gpu;
        Needs needs;
        int waves, max_waves;
    } rows[] = {
        {"hd5870", {2, 0, 0, 64}, 8, 32},         // eight groups a SIMD
        {"hd7970", {24, 16, 0, 64}, 40, 40},      // groups of one wavefront need no barrier
        {"hd7970", {24, 16, 0, 128}, 32, 40},     // sixteen barriers
        {"rx580", {24, 16, 0, 256}, 32, 32},      // Polaris has eight slots
        {"r9-380", {24, 16, 0, 256}, 32, 40},     // Tonga always takes 96 SGPRs
        {"vega64", {24, 16, 21600, 256}, 8, 40},  // three would fit, but for the granule
        {"rx6800xt", {65, 16, 0, 256}, 48, 64},   // 1024 ÷ 80
        {"rx7900xtx", {129, 16, 0, 256}, 40, 64}, // 1536 ÷ 144
        {"mi250x", {129, 16, 0, 256}, 12, 32},    // 512 ÷ 136
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Occupancy occupancy = estimate_for(*state, rows[i].gpu, rows[i].needs)->occupancy;
        assert_int_equal(occupancy.waves, rows[i].waves);
        assert_int_equal(occupancy.max_waves, rows[i].max_waves);
    }
}

static void a_group_that_cannot_fit_has_no_estimate(void **state) {
    assert_null(estimate_for(*state, "hd5870", (Needs){63, 0, 0, 256}));
    assert_non_null(estimate_for(*state, "hd5870", (Needs){62, 0, 0, 256}));
}

static FlowGraph graph_of(Arena *arena, int node_count, const int edges[][2], int edge_count) {
    FlowGraph graph = flow_graph_create(arena, node_count);
    for (int i = 0; i < edge_count; i++)
        flow_graph_add_edge(arena, &graph, edges[i][0], edges[i][1]);
    flow_graph_analyse(arena, &graph);
    return graph;
}

static void nested_loops_stay_together(void **state) {
    // 1 heads the outer loop and leaves it for 2; 4 is a loop by itself; nothing leads to 6.
    const int edges[][2] = {{0, 1}, {1, 2}, {1, 3}, {3, 4}, {4, 4}, {4, 5}, {5, 1}, {6, 4}};
    FlowGraph graph = graph_of(*state, 7, edges, COUNT_OF(edges));
    const int order[] = {0, 1, 3, 4, 5, 2};
    assert_int_equal(graph.order.count, COUNT_OF(order));
    assert_memory_equal(graph.order.items, order, sizeof order);
    assert_int_equal(graph.loops.count, 2);
    assert_int_equal(graph.loops.items[1].header, 4);
    assert_int_equal(graph.loops.items[1].parent, 0);
    assert_int_equal(graph.nodes[2].dominator, 1);
    assert_int_equal(flow_graph_before_loops_left(&graph, 4, 5), 3);
}

static void a_loop_with_two_ways_in_is_still_ordered(void **state) {
    const int edges[][2] = {{0, 1}, {0, 2}, {1, 2}, {2, 1}, {2, 3}};
    FlowGraph graph = graph_of(*state, 4, edges, COUNT_OF(edges));
    assert_int_equal(graph.order.count, 4);
    assert_int_equal(graph.loops.count, 1);
    assert_int_equal(graph.nodes[3].position, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codexl_on_hawaii),
        cmocka_unit_test(profiler_on_vliw),
        cmocka_unit_test(each_generation_has_its_own_limits),
        cmocka_unit_test(a_group_that_cannot_fit_has_no_estimate),
        cmocka_unit_test(nested_loops_stay_together),
        cmocka_unit_test(a_loop_with_two_ways_in_is_still_ordered),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
