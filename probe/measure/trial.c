#include "probe/measure/trial.h"

#include "probe/random.h"

enum { ROUGH_PAIRS = 5, ROUGH_ALLOWANCE = 200, ROUGH_STEPS = 300000, EXPLORING_STEPS = 150000 };

void unit_extents(const Plan *plan, int64_t sizes[4]) {
    sizes[0] = plan->runs_groups ? 1 : plan->grid.group_waves;
    memcpy(sizes + 1, plan->grid.groups, sizeof plan->grid.groups);
}

Counts trial_run(Runner *runner, Patterns *patterns, long limit) {
    const Plan *plan = runner->state.plan;
    Counts mean = counts_create(runner->state.arena, plan->slice);
    int64_t sizes[4], place[4] = {0};
    unit_extents(plan, sizes);
    uint64_t random = 0;
    RunOptions options = {.allowance = ROUGH_ALLOWANCE,
                          .limit = limit,
                          .is_trial = true,
                          .observer = patterns_observer(patterns)};
    long last_step = runner->steps + ROUGH_STEPS;
    // The ends come last, and don't count.
    for (int pair = 1; pair <= ROUGH_PAIRS + 1; pair++) {
        pair = pair > 1 && runner->steps > last_step ? ROUGH_PAIRS + 1 : pair;
        for (int d = 0; d < 4; d++) { // each dimension has its own order of the strata
            double at = (pair * (d + 1) % ROUGH_PAIRS + random_fraction(random_next(&random))) /
                        (2 * ROUGH_PAIRS);
            at = d > 1 && pair >> (d - 2) & 1 ? 1 - at : at;
            place[d] =
                pair > ROUGH_PAIRS ? 0 : (int64_t)fmin(at * (double)sizes[d], (double)sizes[d] - 1);
        }
        for (int side = 0; side < 2; side++) {
            options.seed = random_next(&random);
            runner_run(runner, place + 1, (int)place[0], 1, options);
            for (int i = 0; i < runner->wave_count && pair <= ROUGH_PAIRS; i++)
                counts_add(&mean, &runner->waves[i].counts, 1);
            for (int d = 0; d < 4; d++)
                place[d] = sizes[d] - 1 - place[d];
        }
    }
    counts_add(&mean, &mean, 1 / fmax(1, mean.blocks[0].runs) - 1);
    return mean;
}

const Counts *trial_of_unlikely_paths(Runner *runner, const int64_t group[3]) {
    runner_run(runner, group, 0, 1,
               (RunOptions){.allowance = TRIAL_LIMIT,
                            .limit = EXPLORING_STEPS,
                            .is_trial = true,
                            .explores = true});
    return &runner->waves[0].counts;
}
