// How many wavefronts a compute unit holds. The unit is a SIMD on TeraScale, and on RDNA a
// workgroup processor.
#pragma once

#include "estimators/workload.h"

typedef enum {
    RESOURCE_GPRS,
    RESOURCE_SGPRS,
    RESOURCE_LDS,
    RESOURCE_GROUP_SIZE,
    RESOURCE_COUNT,
} Resource;

// From `amount` of a resource on, and with the others as they are, this many wavefronts fit.
typedef struct {
    int amount, waves;
} OccupancyStep;

typedef struct {
    int amount;     // what the kernel takes
    int waves;      // what this resource alone allows
    bool limits;    // it is among those that hold the occupancy down
    int shed_to;    // the amount at which more wavefronts would fit; 0 if there is none
    int waves_then; // how many, once every resource that limits has been shed
    ARRAY(OccupancyStep) curve;
} ResourceUse;

typedef struct {
    int waves, max_waves; // for one compute unit
    int simds;            // in that unit
    double percent;
    ResourceUse resources[RESOURCE_COUNT];
} Occupancy;

// It has no wavefronts if not even one group fits.
Occupancy occupancy_of(Arena *arena, const Workload *work, const Gpu *gpu);

// The groups that the whole GPU holds, with so many wavefronts on each unit.
double groups_at_once(const Grid *grid, const Gpu *gpu, int unit_waves);

int unit_count(const Gpu *gpu);
const char *unit_name(const Gpu *gpu);      // "SIMD", "CU", "WGP"
const char *resource_id(Resource resource); // "gprs"
