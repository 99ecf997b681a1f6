// The constants of the expected time that differ between generations. Those with the same kind of
// clock and memory share their efficiencies, so that none rests on the quirks of one measured card.
#include "estimators/closed_form/constants.h"

// The efficiency of the ALU, memory and LDS, and then the latencies.
#define TERASCALE 0.99, 0.86, 1, 180, 300, 500, 16, 0
#define GCN 0.97, 0.87, 1, 115, 190, 400, 60, 30
#define VEGA_AND_CDNA 0.94, 0.79, 1, 115, 190, 400, 60, 30
#define RDNA 0.94, 0.84, 0.45, 90, 220, 550, 40, 30

static const Constants CONSTANTS[GENERATION_COUNT] = {
    // After the family's comes how large L2 acts.
    [GENERATION_TERASCALE2] = {TERASCALE, 1},
    [GENERATION_TERASCALE3] = {TERASCALE, 1},
    [GENERATION_GCN1] = {GCN, 1},
    [GENERATION_GCN2] = {GCN, 1},
    [GENERATION_GCN3] = {GCN, 1},
    [GENERATION_GCN4] = {GCN, 1.75},
    [GENERATION_GCN5] = {VEGA_AND_CDNA, 1.75},
    [GENERATION_CDNA1] = {VEGA_AND_CDNA, 1.75},
    [GENERATION_CDNA2] = {VEGA_AND_CDNA, 1.75},
    [GENERATION_CDNA3] = {VEGA_AND_CDNA, 1.75},
    [GENERATION_RDNA1] = {RDNA, 1.75},
    [GENERATION_RDNA2] = {RDNA, 1.75},
    [GENERATION_RDNA3] = {RDNA, 1.75},
    [GENERATION_RDNA4] = {RDNA, 1.75},
};

const Constants *constants_of(Generation generation) {
    return &CONSTANTS[generation];
}
