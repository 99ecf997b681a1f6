// The pipeline in this process: its values outlive LLVM, and it can be asked again.
#include "pipeline/pipeline.h"
#include "tests/unit/test.h"

#include <string.h>

static const char SOURCE[] = "kernel void sum(global float *v, int n) {\n"
                             "    float total = 0;\n"
                             "    for (int i = 0; i < n; i++) total += v[i];\n"
                             "    v[get_global_id(0)] = total;\n"
                             "}\n"
                             "kernel void other(global float *v) { *v = 1; }\n";

static Request request_on(Arena *arena, const char *gpu) {
    Request request = {.source.path = "a.cl", .listed_launches_only = true};
    ARRAY_PUSH(arena, &request.source.overlays, (SourceFile){"a.cl", SOURCE, strlen(SOURCE)});
    ARRAY_PUSH(arena, &request.gpus, gpu_find(gpu));
    return request;
}

static void add_launch(Arena *arena, Request *request, int threads, int group) {
    KernelLaunch own = {"sum", .launch = {.global = {threads, 1, 1}, .local = {group, 1, 1}}};
    ARRAY_PUSH(arena, &own.launch.arguments, (NamedValue){"n", "10"});
    ARRAY_PUSH(arena, &request->kernel_launches, own);
}

static void launches_share_a_program_if_their_groups_are_alike(void **state) {
    Request request = request_on(*state, "hd7970");
    add_launch(*state, &request, 1024, 64);
    add_launch(*state, &request, 2048, 128);
    add_launch(*state, &request, 4096, 64);
    Pipeline pipeline = pipeline_create(*state, &request, NULL);
    Analysis analysis = pipeline_analyze(&pipeline);
    pipeline_release(&pipeline);
    assert_int_equal(analysis.results.count, 3);
    const Result *results = analysis.results.items;
    for (int i = 0; i < 3; i++)
        assert_int_equal(results[i].estimate->global[0], 1024 << i);
    assert_ptr_equal(results[0].program, results[2].program);
    assert_ptr_not_equal(results[0].program, results[1].program);
}

static void a_second_run_compiles_nothing(void **state) {
    Request request = request_on(*state, "hd5870");
    add_launch(*state, &request, 1024, 64);
    Pipeline pipeline = pipeline_create(*state, &request, NULL);
    Result first = pipeline_analyze(&pipeline).results.items[0];
    request.kernel_launches.count = request.kernel_launches.capacity = 0;
    add_launch(*state, &request, 1 << 20, 64);
    Result second = pipeline_analyze(&pipeline).results.items[0];
    pipeline_release(&pipeline);
    assert_ptr_equal(first.program, second.program);
    assert_int_equal(first.estimate->global[0], 1024);
    assert_int_equal(second.estimate->global[0], 1 << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_share_a_program_if_their_groups_are_alike),
        cmocka_unit_test(a_second_run_compiles_nothing),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
