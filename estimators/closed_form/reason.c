// Says in a sentence what holds the expected time above the ceiling: how the launch fills the GPU,
// then what a round waits for, and then the access pattern behind that.
#include "estimators/closed_form/model.h"

#include "support/string_list.h"

#include <math.h>

static const double WORTH_SAYING = 1.15; // times as long
enum { MOST_CAUSES = 2 };
static const char TOO_SHORT[] = "so short a launch is largely starting and draining";
static const char LAST_ROUND[] = "the last round of groups part-fills the GPU";

static const char *share_of_peak(const Model *model, Demand unit, double efficiency) {
    return arena_printf(model->scratch, "%s delivers %.0f%% of its peak", demand_name(unit),
                        100 * efficiency);
}

static const char *long_tail(const Model *model) {
    double times = model->timing.longest_clocks / model->timing.schedule.round.alone_clocks;
    return arena_printf(model->scratch, "the longest wavefront takes %s times the mean",
                        figure_number(model->scratch, times));
}

static const char *filling(const Model *model) {
    const Grid *grid = model->work->grid;
    Arena *scratch = model->scratch;
    double seconds = model->seconds;
    const char *unit = unit_name(model->gpu);
    if (grid->group_count * WORTH_SAYING < model->units)
        return grid->group_count == 1
                   ? arena_printf(scratch, "one group runs on 1 of %.0f %ss", model->units, unit)
                   : arena_printf(scratch, "%.0f groups run on %.0f of %.0f %ss", grid->group_count,
                                  grid->group_count, model->units, unit);
    if (seconds > WORTH_SAYING * (seconds - START_SECONDS))
        return TOO_SHORT;
    double lanes = (double)grid->group_threads / (grid->group_waves * grid->wave_size);
    if (lanes * WORTH_SAYING < 1 && model->timing.schedule.round.busiest != DEMAND_MEMORY)
        return arena_printf(scratch, "groups of %d fill %.0f%% of the lanes", grid->group_threads,
                            100 * lanes);
    if (seconds - START_SECONDS >
        WORTH_SAYING * model->timing.schedule.tail * model->timing.schedule.even_seconds)
        return LAST_ROUND;
    return NULL;
}

static bool latency_matters(const Model *model) {
    const Round *round = &model->timing.schedule.round;
    return round->clocks > WORTH_SAYING * round->busy_clocks;
}

static const char *unhidden_latency(const Model *model) {
    static const char *const causes[DELAY_COUNT] = {
        [DELAY_ISSUE] = "keep the ALU busy",    [DELAY_DEPENDENCY] = "hide dependent chains",
        [DELAY_MEMORY] = "hide memory latency", [DELAY_LDS] = "hide LDS latency",
        [DELAY_CONTROL] = "hide its branches",  [DELAY_BARRIER] = "hide its barriers"};
    const Timing *timing = &model->timing;
    Delay longest = DELAY_DEPENDENCY;
    for (Delay delay = longest; delay < DELAY_COUNT; delay++)
        if (timing->delays[delay] > timing->delays[longest])
            longest = delay;
    if (timing->delays[longest] * 4 < timing->delays[DELAY_ISSUE])
        longest = DELAY_ISSUE;
    bool clauses = longest == DELAY_CONTROL && arch_is_vliw(model->gpu->target.arch);
    Arena *scratch = model->scratch;
    const char *cause = arena_printf(scratch, "%s%s", latency_matters(model) ? "" : "quite ",
                                     clauses ? "hide clause switches" : causes[longest]);
    int pool = model->gpu->wavefront_pool;
    if (model->resident_groups ==
            groups_at_once(model->work->grid, model->gpu, model->occupancy->waves) &&
        pool && pool < model->units * model->occupancy->waves)
        return arena_printf(scratch, "the chip's pool of %d wavefronts can't %s", pool, cause);
    return arena_printf(scratch, "%s a %s can't %s",
                        figure_counted(scratch, timing->schedule.round_waves, "wavefront"),
                        unit_name(model->gpu), cause);
}

// The access whose lines exceed what its bytes need by most, if that is worth saying.
static const char *scattered_lines(const Model *model) {
    const Access *worst = NULL;
    double most = 0, all = 0;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = &model->accesses.items[i];
        if (isnan(access->lines))
            continue;
        all += access->frequency * access->ideal_lines;
        if (access->lines >= 2 * access->ideal_lines && access->lines > 2 &&
            access->frequency * access->lines > most) {
            worst = access;
            most = access->frequency * access->lines;
        }
    }
    if (!worst || most * model->accesses.count < all)
        return NULL;
    return arena_printf(model->scratch, "each wavefront touches %.0f lines", worst->lines);
}

static const char *crowded_channels(const Model *model) {
    double fewest = INFINITY;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = &model->accesses.items[i];
        if (access->channels < access->ideal_channels)
            fewest = fmin(fewest, access->channels);
    }
    return arena_printf(model->scratch, "the stride reaches %.0f of %d memory channels",
                        isfinite(fewest) ? fewest : 1, gpu_memory_channels(model->gpu));
}

static const char *slow_memory(const Model *model) {
    const Traffic *traffic = &model->traffic;
    double bytes = traffic->read + traffic->written;
    if (bytes + traffic->crowding > WORTH_SAYING * bytes)
        return crowded_channels(model);
    if (traffic->scratch * 2 > bytes)
        return "scratch goes to memory";
    if (bytes > WORTH_SAYING * traffic->needed) {
        const char *lines = scattered_lines(model);
        return lines ? lines
               : traffic->uncached * 2 > bytes - traffic->needed
                   ? "only const restrict buffers are cached"
                   : "lines leave the cache before they are used again";
    }
    return share_of_peak(model, DEMAND_MEMORY, model->timing.memory_efficiency);
}

static const char *busiest_unit(const Model *model) {
    const char *lines = scattered_lines(model);
    const UnitClocks *total = &model->total;
    switch (model->timing.schedule.round.busiest) {
    case DEMAND_ALU:
        return arch_is_vliw(model->gpu->target.arch) &&
                       total->conflict_clocks > (1 - model->constants->alu_efficiency) *
                                                    model->timing.demands[DEMAND_ALU]
                   ? "LDS bank conflicts stall the ALU"
                   : NULL;
    case DEMAND_MEMORY:
        return slow_memory(model);
    case DEMAND_LAST_CACHE:
        return lines ? lines : "the last-level cache can't keep up";
    case DEMAND_TEXTURE:
        return lines ? lines
               : model->timing.demands[DEMAND_TEXTURE] >
                       1.001 * (total->clocks[LIMIT_FETCH] + total->clocks[LIMIT_WRITE])
                   ? "accesses straddle extra cache lines"
                   : NULL;
    case DEMAND_L2:
        return lines                                 ? lines
               : model->work->program->scratch_bytes ? "scratch keeps the L2 cache busy"
                                                     : "the L2 cache can't keep up";
    case DEMAND_STORE_PATH:
        return model->timing.slow_stores > 0 ? "stores take the slow complete path"
                                             : "stores leave at half the ROPs' rate";
    case DEMAND_LDS:
        if (total->conflict_clocks * 2 > total->clocks[LIMIT_LDS] ||
            model->constants->lds_efficiency == 1)
            return NULL;
        return share_of_peak(model, DEMAND_LDS, model->constants->lds_efficiency);
    case DEMAND_ATOMICS:
        return "atomics on one address take turns";
    case DEMAND_DISPATCH:
        return "wavefronts end faster than they can be started";
    default:
        return NULL;
    }
}

static const char *contention(const Model *model) {
    const Round *round = &model->timing.schedule.round;
    Demand second = round->busiest == DEMAND_ALU ? DEMAND_SALU : DEMAND_ALU;
    for (Demand demand = 0; demand < DEMAND_COUNT; demand++)
        if (demand != round->busiest && round->demands[demand] > round->demands[second])
            second = demand;
    return arena_printf(model->scratch, "%s and %s wait for each other at times",
                        demand_name(round->busiest), demand_name(second));
}

// Where no cause stands out: the time is the ceiling's times these factors, so name the greatest.
static const char *greatest_factor(const Model *model) {
    const Rounds *schedule = &model->timing.schedule;
    const Round *round = &schedule->round;
    Arena *scratch = model->scratch;
    double running = schedule->seconds - START_SECONDS, busiest = round->demands[round->busiest];
    const char *slowed = busiest_unit(model);
    if (!slowed && round->busiest == DEMAND_ALU)
        slowed = share_of_peak(model, DEMAND_ALU, model->constants->alu_efficiency);
    const struct {
        double factor;
        const char *cause;
    } factors[] = {
        {schedule->even_seconds * busiest / round->clocks / model->ceiling_seconds,
         slowed ? slowed : arena_printf(scratch, "%s can't keep up", demand_name(round->busiest))},
        {round->busy_clocks / busiest, contention(model)},
        {round->clocks / round->busy_clocks, unhidden_latency(model)},
        {running / schedule->tail / schedule->even_seconds, LAST_ROUND},
        {schedule->tail, long_tail(model)},
        {schedule->seconds / running, arena_printf(scratch, "starting and draining take %s",
                                                   figure_seconds(scratch, START_SECONDS))}};
    int greatest = 0;
    for (int i = 1; i < COUNT_OF(factors); i++)
        greatest = factors[i].factor > factors[greatest].factor ? i : greatest;
    return factors[greatest].cause;
}

const char *reason_find(const Model *model) {
    const Round *round = &model->timing.schedule.round;
    double ratio = model->seconds / model->ceiling_seconds;
    if (ratio < 1.005)
        return "nothing: it runs at the ceiling";
    if (model->seconds < 2 * START_SECONDS)
        return TOO_SHORT;
    if (model->timing.schedule.tail > WORTH_SAYING)
        return long_tail(model);
    bool waits = round->alone_clocks > round->busy_clocks;
    const char *found[] = {filling(model), waits ? scattered_lines(model) : busiest_unit(model),
                           latency_matters(model) ? unhidden_latency(model) : NULL};
    StringList causes = {0};
    for (int i = 0; i < COUNT_OF(found) && ratio > WORTH_SAYING; i++)
        if (found[i] && causes.count < MOST_CAUSES)
            ARRAY_PUSH(model->scratch, &causes, found[i]);
    return (causes.count ? strings_join(model->scratch, causes, "; ") : greatest_factor(model));
}
