// Chooses the launch. Its dimensions are those that the kernel asks about.
#include "probe/grid.h"

#include "support/numbers.h"

#include <string.h>

enum { USUAL_GROUP = 256, PIXEL_TILE_WIDTH = 8 };

static const int64_t USUAL_GLOBAL[3][3] = {{1 << 24, 1, 1}, {4096, 4096, 1}, {256, 256, 256}};
static const int64_t USUAL_LOCAL[3][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
static const int64_t USUAL_TARGET[3] = {1920, 1080, 1};
static const int64_t USUAL_VERTICES[3] = {1 << 20, 1, 1};

static int dimensions_of(const int64_t sizes[3]) {
    return sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1;
}

static double product(const int64_t sizes[3]) {
    return (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
}

static void copy_sizes(int64_t to[3], const int64_t from[3]) {
    for (int d = 0; d < 3; d++)
        to[d] = from[d] > 0 ? from[d] : 1;
}

// The usual group, cut down to the launch, and then widened again along x if there is room.
static void choose_local(Grid *grid, int most_threads) {
    copy_sizes(grid->local, USUAL_LOCAL[dimensions_of(grid->global) - 1]);
    for (int d = 1; d < 3; d++)
        if (grid->local[d] > grid->global[d])
            grid->local[d] = grid->global[d];
    grid->local[0] = most_threads / (grid->local[1] * grid->local[2]);
    if (grid->local[0] > grid->global[0])
        grid->local[0] = grid->global[0];
    grid->local_assumed = true;
}

static const int64_t *chosen_global(const Launch *launch) {
    return launch->global[0]           ? launch->global
           : launch->assumed_global[0] ? launch->assumed_global
                                       : NULL;
}

static void choose_for_graphics(const Program *program, const Launch *launch, Grid *grid) {
    bool pixel = program->kernel->stage == STAGE_PIXEL;
    const int64_t *usual = pixel ? USUAL_TARGET : USUAL_VERTICES;
    copy_sizes(grid->global, chosen_global(launch) ? chosen_global(launch) : usual);
    int width = pixel && grid->global[1] > 1 ? PIXEL_TILE_WIDTH : grid->wave_size;
    copy_sizes(grid->local, (int64_t[3]){width, grid->wave_size / width, 1});
}

static void choose_for_compute(const Program *program, const Launch *launch, Grid *grid) {
    const int *fixed = program->kernel->required_local;
    int64_t required[3] = {fixed[0], fixed[1], fixed[2]};
    copy_sizes(grid->local, launch->local);
    if (required[0]) {
        copy_sizes(required, required);
        copy_sizes(grid->local, required);
    }
    if (!chosen_global(launch)) {
        int dimensions =
            max_int(program->slice ? program->slice->dimensions : 1, dimensions_of(grid->local));
        for (int d = 0; d < 3; d++)
            grid->global[d] = round_up(USUAL_GLOBAL[dimensions - 1][d], grid->local[d]);
    } else {
        copy_sizes(grid->global, chosen_global(launch));
    }
    if (!required[0] && !launch->local[0])
        choose_local(grid, min_int(min_int(USUAL_GROUP, program->target.max_group_size),
                                   kernel_largest_group(program->kernel, &program->target)));
}

static bool check_group(const Program *program, const Grid *grid, Diagnostics *diagnostics) {
    const Kernel *kernel = program->kernel;
    double threads = product(grid->local);
    int most = kernel_largest_group(kernel, &program->target);
    if (threads > most)
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                        "a group of %.0f threads is too large: this chip runs at most %d", threads,
                        most);
    return true;
}

static void count_threads(Grid *grid) {
    for (int d = 0; d < 3; d++)
        grid->groups[d] = divide_up(grid->global[d], grid->local[d]);
    grid->group_threads = (int)product(grid->local);
    grid->group_waves = (int)divide_up(grid->group_threads, grid->wave_size);
    grid->thread_count = product(grid->global);
    grid->group_count = product(grid->groups);
    grid->wave_count = grid->group_count * grid->group_waves;
}

bool grid_choose(const Program *program, const Launch *launch, Grid *grid,
                 Diagnostics *diagnostics) {
    const Kernel *kernel = program->kernel;
    *grid = (Grid){.wave_size = program->target.wave_size, .global_assumed = !launch->global[0]};
    if (stage_is_graphics(kernel->stage))
        choose_for_graphics(program, launch, grid);
    else
        choose_for_compute(program, launch, grid);
    if (!check_group(program, grid, diagnostics))
        return false;
    // A dispatch has whole groups.
    for (int d = 0;
         d < 3 && language_is_shader(kernel->language) && !stage_is_graphics(kernel->stage); d++)
        grid->global[d] = round_up(grid->global[d], grid->local[d]);
    grid->dimensions = dimensions_of(grid->global);
    count_threads(grid);
    return true;
}

bool grid_shrink(Grid *grid) {
    double before = grid->group_count;
    for (int d = 0; d < grid->dimensions; d++)
        grid->global[d] =
            divide_up(grid->groups[d], grid->dimensions == 1 ? 4 : 2) * grid->local[d];
    count_threads(grid);
    return grid->group_count < before;
}

void grid_collapse(Grid *grid, int dimension) {
    int next = (dimension + 1) % grid->dimensions;
    grid->local[next] *= grid->local[dimension];
    grid->global[dimension] = grid->local[dimension] = 1;
    grid->local[next] =
        grid->local[next] < grid->global[next] ? grid->local[next] : grid->global[next];
    grid->dimensions = dimensions_of(grid->global);
    count_threads(grid);
}

void grid_record_guesses(Arena *arena, const Kernel *kernel, const Launch *launch, const Grid *grid,
                         Guesses *guesses) {
    int64_t asked[3];
    copy_sizes(asked, launch->local);
    if (kernel->required_local[0] && launch->local[0] &&
        memcmp(asked, grid->local, sizeof asked) != 0)
        guesses_add(arena, guesses, (Guess){.kind = GUESS_REQUIRED_GROUP});
    if (grid->global_assumed)
        guesses_add(arena, guesses, (Guess){GUESS_GLOBAL, .value = grid->thread_count});
    if (grid->local_assumed)
        guesses_add(arena, guesses, (Guess){GUESS_LOCAL, .value = grid->group_threads});
    // OpenCL 1.2 refuses such a launch. Later versions run it as it is taken here.
    bool is_given =
        !grid->global_assumed && !grid->local_assumed && !stage_is_graphics(kernel->stage);
    if (is_given && grid->group_count * grid->group_threads != grid->thread_count)
        guesses_add(arena, guesses, (Guess){.kind = GUESS_PARTIAL_GROUPS});
}
