// The ceiling: each unit at its peak rate, and the slowest of them. No fitted constant enters it.
#pragma once

#include "estimators/costs.h"

typedef struct {
    double limits[LIMIT_COUNT]; // threads a second; NAN for a unit that is not used
    double clocks[LIMIT_COUNT]; // of a compute unit for one wavefront, which the limits follow from
    Limit bottleneck;
    double threads_per_second, threads_per_clock;
    double seconds; // for the launch
    double cycles_min, cycles_avg, cycles_max;
    double alu_tex_ratio;
} Ceiling;

// The kernel's point on a roofline plot, and the roof.
typedef struct {
    double operations_per_thread, bytes_per_thread;
    double peak_operations_per_second, peak_bytes_per_second;
} Roofline;

enum { ANALYZER_THREADS = 16 }; // ShaderAnalyzer's cycles are clocks for this many threads

// `bytes` are those that the whole launch must move to and from memory.
Ceiling ceiling_of(Arena *scratch, const Workload *work, const Gpu *gpu, const Costs *costs,
                   double bytes);
Roofline roofline_of(const Workload *work, const Gpu *gpu, double bytes);
