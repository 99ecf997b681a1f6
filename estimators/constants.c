// The constants of the expected time that differ between generations.
#include "estimators/constants.h"

#define TERASCALE_LATENCY 180, 300, 500, 16, 0
#define GCN_LATENCY 115, 190, 400, 60, 30
#define RDNA_LATENCY 90, 220, 550, 40, 30

static const Constants CONSTANTS[GENERATION_COUNT] = {
    // The efficiency of the ALU, memory, LDS and L2; the latencies; the bus.
    [GENERATION_TERASCALE2] = {0.99, 0.85, 1, 1, TERASCALE_LATENCY, 5.5},
    [GENERATION_TERASCALE3] = {0.99, 0.85, 1, 1, TERASCALE_LATENCY, 5.5},
    [GENERATION_GCN1] = {0.95, 0.87, 1, 1, GCN_LATENCY, 12},
    [GENERATION_GCN2] = {0.97, 0.83, 1, 1, GCN_LATENCY, 12},
    [GENERATION_GCN3] = {0.97, 0.87, 1, 1, GCN_LATENCY, 12},
    [GENERATION_GCN4] = {0.98, 0.86, 1, 1.75, GCN_LATENCY, 12},
    [GENERATION_GCN5] = {0.94, 0.72, 1, 1.75, GCN_LATENCY, 12},
    [GENERATION_CDNA1] = {0.94, 0.79, 1, 2, GCN_LATENCY, 24},
    [GENERATION_CDNA2] = {0.94, 0.79, 1, 2, GCN_LATENCY, 24},
    [GENERATION_CDNA3] = {0.94, 0.79, 1, 2, GCN_LATENCY, 48},
    [GENERATION_RDNA1] = {0.94, 0.82, 0.45, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA2] = {0.94, 0.82, 0.45, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA3] = {0.94, 0.82, 0.45, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA4] = {0.94, 0.82, 0.45, 2, RDNA_LATENCY, 48},
};

const Constants *constants_of(Generation generation) {
    return &CONSTANTS[generation];
}
