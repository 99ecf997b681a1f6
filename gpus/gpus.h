// The cards, their chips, and what the compilers need to know of each.
#pragma once

#include "support/array.h"

#include <stdbool.h>

typedef enum { ARCH_VLIW5, ARCH_VLIW4, ARCH_GCN, ARCH_RDNA, ARCH_CDNA, ARCH_COUNT } Arch;

typedef enum {
    GENERATION_TERASCALE2,
    GENERATION_TERASCALE3,
    GENERATION_GCN1,
    GENERATION_GCN2,
    GENERATION_GCN3,
    GENERATION_GCN4,
    GENERATION_GCN5,
    GENERATION_CDNA1,
    GENERATION_CDNA2,
    GENERATION_CDNA3,
    GENERATION_RDNA1,
    GENERATION_RDNA2,
    GENERATION_RDNA3,
    GENERATION_RDNA4,
    GENERATION_COUNT,
} Generation;

// All that code generation depends on: GPUs with equal targets share one compile.
typedef struct {
    const char *name; // LLVM's name for the chip: "cypress", "gfx1030"
    Arch arch;
    Generation generation;
    int wave_size;
    int max_group_size;
    int max_lds_bytes; // for one group
    bool has_doubles, has_halves, has_images, has_graphics;
    bool has_fma;          // a fused 32-bit multiply-add, at any rate
    bool has_fast_fma;     // and at the full rate
    bool has_push_erratum; // TeraScale: ALU_PUSH_BEFORE is unsafe at some stack depths
} Target;

typedef struct {
    const char *id;         // "hd5870"
    const char *name;       // "Radeon HD 5870"
    const char *short_name; // "HD 5870"
    const char *chip;       // "Cypress"
    Generation generation;
    Target target;
    int compute_units; // SIMDs on TeraScale
    double core_mhz, memory_gbps;
    int memory_bus_bits, texture_units, rops;
    int lds_kib, l1_kib; // for one compute unit
    int l2_kib, last_level_cache_mib;
    double fp64_ratio; // of the peak 32-bit rate; 0 without doubles
    bool shares_host_memory;
} Gpu;

typedef ARRAY(const Gpu *) GpuList;

// The kinds of instruction that differ in cost on some chip.
typedef enum {
    COST_SIMPLE,
    COST_DUAL, // an RDNA3 v_dual_* pair
    COST_FMA,
    COST_CONVERT,
    COST_TRANSCENDENTAL,
    COST_INTEGER_MULTIPLY,
    COST_DIVIDE_STEP,
    COST_INTEGER_64,
    COST_DOUBLE_ADD,
    COST_DOUBLE_MULTIPLY,
    COST_DOUBLE_TRANSCENDENTAL,
    COST_SCALAR,
    COST_COUNT,
} CostClass;

// Clocks for one wavefront: how long the SIMD is busy, and how soon the result can be used.
typedef struct {
    double busy_clocks, latency_clocks;
} InstructionCost;

int gpu_count(void);
const Gpu *gpu_at(int index);

// By id, or as people type it: "5870", "Radeon HD 5870", "Cypress", "gfx1030". NULL if unknown.
const Gpu *gpu_find(const char *name);

// The cards that stand for an architecture in --arch.
GpuList gpus_of_arch(Arena *arena, Arch arch);

const char *arch_id(Arch arch);   // "vliw5"
const char *arch_name(Arch arch); // "VLIW5"
const char *generation_name(Generation generation);

static inline bool arch_is_vliw(Arch arch) {
    return arch == ARCH_VLIW5 || arch == ARCH_VLIW4;
}

bool target_equal(const Target *a, const Target *b);

// On TeraScale this is the cost of the bundle that holds the operation.
InstructionCost gpu_instruction_cost(const Gpu *gpu, CostClass cost);
