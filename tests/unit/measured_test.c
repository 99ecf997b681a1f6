// The tables of real profilers, as --measured reads them.
#include "driver/profile/measured.h"
#include "tests/unit/test.h"

#include <string.h>

static void expect_row(Arena *arena, const char *table, MeasuredRow expected) {
    MeasuredRows rows = measured_parse(arena, (SourceFile){"a.csv", table, strlen(table)},
                                       &(Diagnostics){.arena = arena});
    assert_int_equal(rows.count, 1);
    assert_string_equal(rows.items->kernel, expected.kernel);
    assert_float_equal(rows.items->seconds / expected.seconds, 1, 1e-6);
    assert_int_equal(rows.items->calls, expected.calls);
    assert_int_equal(rows.items->threads, expected.threads);
    assert_int_equal(rows.items->group_threads, expected.group_threads);
}

static void each_profiler_s_table_is_read(void **state) {
    expect_row(*state,
               "Method, ExecutionOrder, GlobalWorkSize, GroupWorkSize, KernelTime, LocalMem\n"
               "BufHostToDevice, 1, , , , \n"
               "k, 2, {100; 20; 1}, {10; 2; 1}, 18.5, 0\n",
               (MeasuredRow){"k", 1, 18.5e-3, 2000, 20});
    expect_row(*state,
               "#ProfileFileVersion=3.1\nMethod , GlobalWorkSize , WorkGroupSize , Time\n"
               "my__k__k12_Tahiti1 , {  4096  1  1} , NULL , 0.25\n",
               (MeasuredRow){"my__k", 1, 0.25e-3, 4096, 0});
    expect_row(*state,
               "\"Name\",\"Calls\",\"TotalDurationNs\",\"AverageNs\"\n\"k.kd\",4,8000,2000\n",
               (MeasuredRow){"k", 4, 2e-6, 0, 0});
    expect_row(*state,
               "Index,KernelName,grd,wgr,BeginNs,EndNs\n"
               "0,\"k(float*, int) [clone .kd]\",4096,64,1750878545000100601,1750878545000100700\n",
               (MeasuredRow){"k", 1, 99e-9, 4096, 64});
    expect_row(*state,
               "Kind,Kernel_Name,Start_Timestamp,End_Timestamp,Workgroup_Size_X,Workgroup_Size_Y,"
               "Grid_Size_X,Grid_Size_Y\nKERNEL_DISPATCH,k,500,1500,16,4,640,480\n",
               (MeasuredRow){"k", 1, 1e-6, 640 * 480, 64});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_profiler_s_table_is_read)};
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
