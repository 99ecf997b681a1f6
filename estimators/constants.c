// The constants of the expected time that differ between generations.
#include "estimators/constants.h"

#define TERASCALE_LATENCY 180, 300, 500, 16, 0
#define GCN_LATENCY 115, 190, 400, 60, 30
#define RDNA_LATENCY 90, 220, 550, 40, 30

static const Constants CONSTANTS[GENERATION_COUNT] = {
    [GENERATION_TERASCALE2] = {0.99, 0.84, 1, TERASCALE_LATENCY, 5.5},
    [GENERATION_TERASCALE3] = {0.99, 0.84, 1, TERASCALE_LATENCY, 5.5},
    [GENERATION_GCN1] = {0.95, 0.85, 1, GCN_LATENCY, 12},
    [GENERATION_GCN2] = {0.97, 0.81, 1, GCN_LATENCY, 12},
    [GENERATION_GCN3] = {0.97, 0.85, 1, GCN_LATENCY, 12},
    [GENERATION_GCN4] = {0.98, 0.84, 2, GCN_LATENCY, 12},
    [GENERATION_GCN5] = {0.94, 0.74, 2, GCN_LATENCY, 12},
    [GENERATION_CDNA1] = {0.94, 0.77, 2, GCN_LATENCY, 24},
    [GENERATION_CDNA2] = {0.94, 0.80, 2, GCN_LATENCY, 24},
    [GENERATION_CDNA3] = {0.94, 0.77, 2, GCN_LATENCY, 48},
    [GENERATION_RDNA1] = {0.94, 0.83, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA2] = {0.94, 0.85, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA3] = {0.94, 0.85, 2, RDNA_LATENCY, 24},
    [GENERATION_RDNA4] = {0.94, 0.85, 2, RDNA_LATENCY, 48},
};

const Constants *constants_of(Generation generation) {
    return &CONSTANTS[generation];
}
