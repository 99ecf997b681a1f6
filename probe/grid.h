// The threads of a launch: what the user said, and plausible sizes for the rest.
#pragma once

#include "isa/program.h"
#include "probe/guess.h"
#include "probe/launch.h"

typedef struct {
    int64_t global[3], local[3], groups[3];
    int dimensions;
    bool global_assumed, local_assumed;
    int wave_size, group_threads, group_waves;
    double thread_count, group_count, wave_count;
} Grid;

// Returns false, with the reason in `diagnostics`, if the program can't be launched so.
bool grid_choose(const Program *program, const Launch *launch, Grid *grid,
                 Diagnostics *diagnostics);

// To about a quarter of the groups. False if there is only one.
bool grid_shrink(Grid *grid);

// To one thread along a dimension. The next takes over its part of a group.
void grid_collapse(Grid *grid, int dimension);

void grid_record_guesses(Arena *arena, const Kernel *kernel, const Launch *launch, const Grid *grid,
                         Guesses *guesses);

// Whether the hardware forms the wavefronts itself, from pixels or vertices.
static inline bool stage_is_graphics(Stage stage) {
    return stage == STAGE_PIXEL || stage == STAGE_VERTEX;
}
