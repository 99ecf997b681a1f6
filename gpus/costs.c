// What an instruction costs on each chip. LLVM's scheduling model is wrong for several of them, so
// the figures are those measured by the CLRX project and used by Mesa's compiler; see docs/gcn.md.
#include "gpus/gpus.h"

enum { WAVE64_CLOCKS = 4 }; // 64 threads on 16 lanes, or 32 on 8

static bool is_double(CostClass cost) {
    return cost == COST_DOUBLE_ADD || cost == COST_DOUBLE_MULTIPLY ||
           cost == COST_DOUBLE_TRANSCENDENTAL;
}

// A bundle holds one double multiply-add. Trinity runs it slower than any other bundle.
static InstructionCost terascale_cost(const Gpu *gpu, CostClass cost) {
    double busy = WAVE64_CLOCKS;
    if (is_double(cost) && gpu->fp64_ratio > 0)
        busy *= 1 / gpu->fp64_ratio / vliw_width(&gpu->target);
    return (InstructionCost){.busy_clocks = busy, .latency_clocks = busy + WAVE64_CLOCKS};
}

static double gcn_passes(const Gpu *gpu, CostClass cost) {
    double double_add_passes = gpu->fp64_ratio > 0 ? 1 / (2 * gpu->fp64_ratio) : 1;
    switch (cost) {
    case COST_FMA:
        return gpu->target.has_fast_fma ? 1 : 4;
    case COST_TRANSCENDENTAL:
    case COST_DIVIDE_STEP:
        return 4;
    case COST_INTEGER_MULTIPLY:
        return gpu->has_fast_integer_multiply ? 2 : 4;
    case COST_INTEGER_64:
    case COST_DOUBLE_ADD:
        return double_add_passes;
    case COST_DOUBLE_MULTIPLY:
        return 2 * double_add_passes;
    case COST_DOUBLE_TRANSCENDENTAL:
        return double_add_passes < 2 ? 4 : 2 * double_add_passes;
    case COST_SAVE_MASK:
        return 2;
    default:
        return 1;
    }
}

static double cdna2_passes(CostClass cost) {
    switch (cost) {
    case COST_CONVERT:
    case COST_TRANSCENDENTAL:
    case COST_DOUBLE_TRANSCENDENTAL:
        return 4;
    case COST_SAVE_MASK:
        return 2;
    default:
        return 1;
    }
}

static InstructionCost rdna_wave32_cost(const Gpu *gpu, CostClass cost, bool dual_issue) {
    if (is_double(cost) && gpu->fp64_ratio > 0) {
        double busy = 1 / gpu->fp64_ratio / (dual_issue ? 2 : 1);
        return (InstructionCost){busy, busy + (cost == COST_DOUBLE_TRANSCENDENTAL ? 8 : 6), 0};
    }
    switch (cost) {
    case COST_TRANSCENDENTAL:
        return (InstructionCost){1, 10, 4};
    case COST_INTEGER_MULTIPLY:
        return (InstructionCost){4, 8, 0};
    case COST_INTEGER_64:
        return (InstructionCost){2, 6, 0};
    default:
        return (InstructionCost){1, 5, 0};
    }
}

// A wavefront of either size computes one tile. RDNA 4 has twice RDNA 3's rate, and four times for
// bytes.
static InstructionCost wmma_cost(const Gpu *gpu, CostClass cost) {
    double clocks = gpu->generation == GENERATION_RDNA3 ? (cost == COST_WMMA_4_BITS ? 16 : 32)
                                                        : (cost == COST_WMMA_16_BITS ? 16 : 8);
    return (InstructionCost){clocks, clocks, 0};
}

static InstructionCost rdna_cost(const Gpu *gpu, CostClass cost) {
    if (cost >= COST_WMMA_16_BITS && cost <= COST_WMMA_4_BITS)
        return wmma_cost(gpu, cost);
    if (cost == COST_SCALAR || cost == COST_SAVE_MASK)
        return (InstructionCost){1, 2, 0};
    bool dual_issue = gpu->generation >= GENERATION_RDNA3;
    InstructionCost once = rdna_wave32_cost(gpu, cost, dual_issue);
    bool uses_both_halves = dual_issue && (cost == COST_ONE_PASS || cost == COST_FMA);
    if (gpu->target.wave_size == 32 || uses_both_halves)
        return once;
    return (InstructionCost){2 * once.busy_clocks, once.latency_clocks + once.busy_clocks,
                             2 * once.side_clocks};
}

InstructionCost gpu_instruction_cost(const Gpu *gpu, CostClass cost) {
    if (arch_is_vliw(gpu->target.arch))
        return terascale_cost(gpu, cost);
    if (gpu->target.arch == ARCH_RDNA)
        return rdna_cost(gpu, cost);
    if (cost >= COST_MFMA_2_PASSES && cost <= COST_MFMA_16_PASSES) {
        double clocks = WAVE64_CLOCKS * (2 << (cost - COST_MFMA_2_PASSES));
        return (InstructionCost){WAVE64_CLOCKS, clocks, clocks};
    }
    bool cdna2 = gpu->generation == GENERATION_CDNA2 || gpu->generation == GENERATION_CDNA3;
    double clocks = WAVE64_CLOCKS * (cdna2 ? cdna2_passes(cost) : gcn_passes(gpu, cost));
    return (InstructionCost){.busy_clocks = clocks, .latency_clocks = clocks};
}
