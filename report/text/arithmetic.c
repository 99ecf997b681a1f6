#include "report/text/arithmetic.h"

#include "report/text/timeline.h"
#include "results/reason.h"
#include "support/figures.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const Gpu *gpu;
    const Estimate *estimate;
    Derivations derivations;
} Explainer;

PRINTF_LIKE(3, 4)
static void derive(Explainer *explainer, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(explainer->arena, &explainer->derivations,
               (Derivation){field, arena_vprintf(explainer->arena, format, arguments)});
    va_end(arguments);
}

static const char *rate_text(Arena *arena, double threads_per_second) {
    if (threads_per_second < 1e4)
        return arena_printf(arena, "%s threads/s", figure_number(arena, threads_per_second));
    return arena_printf(arena, "%s M threads/s", figure_number(arena, threads_per_second / 1e6));
}

static void derive_occupancy(Explainer *explainer) {
    static const char *const nouns[RESOURCE_COUNT] = {"GPRs", "SGPRs", "bytes of LDS",
                                                      "threads a group"};
    const Occupancy *occupancy = &explainer->estimate->occupancy;
    Arena *arena = explainer->arena;
    StringList allowed = {0}, advice = {0};
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const ResourceUse *use = &occupancy->resources[resource];
        if (use->amount && use->curve.count)
            ARRAY_PUSH(
                arena, &allowed,
                arena_printf(arena, "%d %s allow %d", use->amount, nouns[resource], use->waves));
        if (use->limits && use->shed_to)
            ARRAY_PUSH(arena, &advice,
                       arena_printf(arena, "%d %s would allow %d", use->shed_to, nouns[resource],
                                    use->waves_then));
    }
    if (allowed.count)
        derive(explainer, "occupancy.waves", "%s: %s a %s", figure_list(arena, allowed),
               figure_counted(arena, occupancy->waves, "wavefront"), unit_name(explainer->gpu));
    derive(explainer, "occupancy.percent", "%d ÷ %d wavefronts = %.3g%%", occupancy->waves,
           occupancy->max_waves, occupancy->percent);
    if (advice.count)
        derive(explainer, "occupancy.limited_by", "%s", figure_list(arena, advice));
}

// "80 texture units ÷ 3 fetches": what stands between the clock and the rate, for a unit that takes
// one thread a clock. NULL for the others.
static const char *thread_rate_terms(Arena *arena, const Gpu *gpu, Limit limit, double clocks) {
    double chip_clocks = clocks / gpu->compute_units / gpu->target.wave_size; // for one thread
    if (limit == LIMIT_EXPORT)
        return arena_printf(arena, "%d ROPs ÷ %s", gpu->rops,
                            figure_counted(arena, chip_clocks * gpu->rops, "export"));
    if (!arch_is_vliw(gpu->target.arch) || limit == LIMIT_LDS)
        return NULL;
    if (limit == LIMIT_FETCH)
        return arena_printf(arena, "%d texture units ÷ %s", gpu->texture_units,
                            figure_counted(arena, chip_clocks * gpu->texture_units, "fetch"));
    if (limit == LIMIT_WRITE)
        return arena_printf(arena, "%d ROPs ÷ %s", gpu->rops,
                            figure_counted(arena, chip_clocks * gpu->rops, "store"));
    return arena_printf(
        arena, "%s × %d lanes ÷ %s", figure_counted(arena, gpu->compute_units, "SIMD"),
        gpu->simd_lanes,
        figure_counted(arena, chip_clocks * gpu->compute_units * gpu->simd_lanes, "bundle"));
}

static const char *rate_terms(Arena *arena, const Gpu *gpu, Limit limit, double clocks) {
    static const char *const spent_on[LIMIT_COUNT] = {
        [LIMIT_ALU] = "of vector work",  [LIMIT_SALU] = "of scalar work",
        [LIMIT_FETCH] = "for addresses", [LIMIT_WRITE] = "for addresses",
        [LIMIT_LDS] = "in local memory", [LIMIT_INTERPOLATION] = "of interpolation"};
    const char *terms = thread_rate_terms(arena, gpu, limit, clocks);
    if (terms)
        return terms;
    bool on_simd =
        limit == LIMIT_ALU || limit == LIMIT_INTERPOLATION || arch_is_vliw(gpu->target.arch);
    int simds = on_simd ? simds_per_compute_unit(gpu) : 1;
    return arena_printf(arena, "%s × %d threads ÷ %s %s",
                        figure_counted(arena, gpu->compute_units * simds, on_simd ? "SIMD" : "CU"),
                        gpu->target.wave_size, figure_counted(arena, clocks * simds, "clock"),
                        spent_on[limit]);
}

static void derive_limit(Explainer *explainer, Limit limit) {
    Arena *arena = explainer->arena;
    const Estimate *estimate = explainer->estimate;
    const Gpu *gpu = explainer->gpu;
    const char *field = arena_printf(arena, "limits.%s", limit_id(limit));
    const char *rate = rate_text(arena, estimate->ceiling.limits[limit]);
    if (limit == LIMIT_BANDWIDTH) {
        derive(explainer, field, "%g GB/s ÷ %s a thread = %s", gpu->memory_gbps,
               figure_counted(arena, estimate->roofline.bytes_per_thread, "byte"), rate);
        return;
    }
    double quads = limit == LIMIT_EXPORT ? 1 : estimate->quad_efficiency;
    derive(explainer, field, "%g MHz × %s%s = %s", gpu->core_mhz,
           rate_terms(arena, gpu, limit, estimate->ceiling.clocks[limit] * quads),
           quads < 1 ? arena_printf(arena, " × %.3g quad efficiency", quads) : "", rate);
}

static void derive_ceiling(Explainer *explainer) {
    Arena *arena = explainer->arena;
    const Ceiling *ceiling = &explainer->estimate->ceiling;
    const StaticCounts *counts = &explainer->estimate->counts;
    const char *rate = rate_text(arena, ceiling->threads_per_second);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (!isnan(ceiling->limits[limit]))
            derive_limit(explainer, limit);
    if (!isnan(counts->packing) && counts->alu)
        derive(explainer, "packing", "%s ÷ (%s × %d slots) = %.0f%%",
               figure_counted(arena, counts->alu_ops, "operation"),
               figure_counted(arena, counts->alu, "bundle"), vliw_width(&explainer->gpu->target),
               100 * counts->packing);
    derive(explainer, "threads_per_second", "the lowest of the limits: %s", rate);
    derive(explainer, "threads_per_clock", "%s ÷ %g MHz = %.2f", rate, explainer->gpu->core_mhz,
           ceiling->threads_per_clock);
    derive(explainer, "cycles.avg", "%d threads ÷ %s a clock = %.2f", ANALYZER_THREADS,
           figure_counted(arena, ANALYZER_THREADS / ceiling->cycles_avg, "thread"),
           ceiling->cycles_avg);
    if (!isnan(ceiling->alu_tex_ratio))
        derive(explainer, "alu_tex_ratio", "%s for fetch ÷ %s for the ALU = %.2f",
               rate_text(arena, ceiling->limits[LIMIT_FETCH]),
               rate_text(arena, ceiling->limits[LIMIT_ALU]), ceiling->alu_tex_ratio);
    derive(explainer, "ceiling_seconds", "%s ÷ %s = %s",
           figure_counted(arena, round(ceiling->seconds * ceiling->threads_per_second), "thread"),
           rate, figure_seconds(arena, ceiling->seconds));
}

static const char *clocks_text(Arena *arena, double clocks) {
    return figure_counted(arena, clocks < 100 ? clocks : round(clocks), "clock");
}

// "memory 96% and the ALU 40%"
static const char *busiest_servers(Arena *arena, const TimeAccount *account) {
    enum { NAMED = 3 };
    StringList servers = {0};
    bool is_named[SERVER_COUNT] = {false};
    while (servers.count < NAMED) {
        ServerKind next = account->busiest;
        for (ServerKind kind = 0; kind < SERVER_COUNT; kind++)
            if (!is_named[kind] && (is_named[next] || account->busy[kind] > account->busy[next]))
                next = kind;
        is_named[next] = true;
        double share = share_of(account->busy[next], account->clocks);
        if (servers.count && share < 0.01)
            break;
        ARRAY_PUSH(arena, &servers,
                   arena_printf(arena, "%s %s", server_name(next), figure_share(arena, share)));
    }
    return figure_list(arena, servers);
}

static void derive_seconds(Explainer *explainer) {
    Arena *arena = explainer->arena;
    const TimeAccount *account = &explainer->estimate->account;
    double further = account->groups - account->simulated_groups;
    const char *rest =
        further ? arena_printf(arena, ", and %s more take %s each", figure_count(arena, further),
                               clocks_text(arena, account->steady_clocks))
                : "";
    const char *longest = account->longest_wave_clocks > account->clocks
                              ? arena_printf(arena, ", but the longest wavefront %s",
                                             clocks_text(arena, account->longest_wave_clocks))
                              : "";
    derive(explainer, "seconds",
           "on the busiest %s, %d at a time, %s took %s in the simulation%s%s; at %g MHz, with %g "
           "µs to start: %s",
           unit_name(explainer->gpu), account->resident_groups,
           figure_counted(arena, account->simulated_groups, "group"),
           clocks_text(arena, account->simulated_clocks), rest, longest, explainer->gpu->core_mhz,
           account->start_seconds * 1e6, figure_seconds(arena, explainer->estimate->seconds));
}

static void derive_time(Explainer *explainer) {
    Arena *arena = explainer->arena;
    const Estimate *estimate = explainer->estimate;
    const TimeAccount *account = &estimate->account;
    const TrafficTotals *traffic = &estimate->traffic;
    derive_seconds(explainer);
    StringList states = {0};
    for (WaveState state = 0; state < WAVE_STATE_COUNT; state++)
        if (account->states[state] >= 0.01)
            ARRAY_PUSH(arena, &states,
                       arena_printf(arena, "%s %s", wave_state_name(state),
                                    figure_share(arena, account->states[state])));
    derive(explainer, "reason", "busy: %s. A wavefront %s of its time",
           busiest_servers(arena, account), figure_list(arena, states));
    if (traffic->past_l1 > 0)
        derive(
            explainer, "bytes_per_second",
            "of %s that pass the first cache, %s are read from memory and %s written; ÷ %s = %s "
            "GB/s",
            figure_bytes(arena, round(traffic->past_l1)), figure_bytes(arena, round(traffic->read)),
            figure_bytes(arena, round(traffic->written)), figure_seconds(arena, estimate->seconds),
            figure_number(arena, estimate->bytes_per_second / 1e9));
}

static void derive_overheads(Explainer *explainer) {
    Arena *arena = explainer->arena;
    const Overheads *overheads = &explainer->estimate->overheads;
    derive(explainer, "launch_seconds", "%s, %s", figure_seconds(arena, overheads->launch_seconds),
           overheads->launch_assumed ? "usual for such a system; set --launch-cost"
                                     : "as --launch-cost says");
    derive(explainer, "transfer_seconds", "%s in and out ÷ %g GB/s = %s%s",
           figure_counted(arena, overheads->transfer_bytes, "byte"), overheads->transfer_gbps,
           figure_seconds(arena, overheads->transfer_seconds),
           overheads->rate_assumed ? "; set --transfer-rate" : "");
}

Derivations derivations_of(Arena *arena, const Result *result) {
    Gpu gpu = *result->gpu;
    gpu.target.wave_size = result->program->target.wave_size;
    Explainer explainer = {arena, &gpu, .estimate = result->estimate};
    derive_occupancy(&explainer);
    derive_ceiling(&explainer);
    if (!isnan(result->estimate->seconds))
        derive_time(&explainer);
    derive_overheads(&explainer);
    return explainer.derivations;
}
