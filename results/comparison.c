#include "results/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A stored report has twelve digits, and a change far below a printed digit is none to a reader.
static const double ROUNDING_SHARE = 1e-9, VISIBLE_TIME_SHARE = 5e-4;

const FieldInfo *figure_field(Figure figure) {
    static const char *const NAMES[FIGURE_COUNT] = {[FIGURE_SECONDS] = "seconds",
                                                    [FIGURE_WAVES] = "occupancy.waves",
                                                    [FIGURE_SCRATCH] = "scratch_bytes",
                                                    [FIGURE_ALU] = "alu",
                                                    [FIGURE_GPRS] = "gprs",
                                                    [FIGURE_SGPRS] = "sgprs",
                                                    [FIGURE_FETCH] = "fetch",
                                                    [FIGURE_WRITE] = "write",
                                                    [FIGURE_LDS] = "lds_bytes"};
    return field_find(NAMES[figure]);
}

const char *verdict_id(Verdict verdict) {
    static const char *const IDS[VERDICT_COUNT] = {[VERDICT_HELPED] = "helped",
                                                   [VERDICT_HURT] = "hurt",
                                                   [VERDICT_UNCHANGED] = "unchanged",
                                                   [VERDICT_NEW] = "new",
                                                   [VERDICT_GONE] = "gone"};
    return IDS[verdict];
}

static const char *text_of(Arena *arena, const json_t *value) {
    return json_is_string(value) ? arena_strdup(arena, json_string_value(value)) : NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const NamedValue *)a)->name, ((const NamedValue *)b)->name);
}

static NamedValues defines_from_json(Arena *arena, json_t *object) {
    NamedValues defines = {0};
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        const char *text = text_of(arena, value);
        ARRAY_PUSH(arena, &defines, (NamedValue){arena_strdup(arena, name), text ? text : "1"});
    }
    if (defines.count)
        qsort(defines.items, (size_t)defines.count, sizeof(NamedValue), compare_names);
    return defines;
}

bool summary_from_json(Arena *arena, const json_t *result, Summary *summary) {
    *summary = (Summary){.file = text_of(arena, field_value(result, "file")),
                         .kernel = text_of(arena, field_value(result, "kernel")),
                         .gpu = text_of(arena, field_value(result, "gpu")),
                         .bottleneck = text_of(arena, field_value(result, "bottleneck")),
                         .defines = defines_from_json(arena, field_value(result, "defines")),
                         .threads = 1};
    for (size_t i = 0; i < 3; i++)
        summary->threads *=
            json_number_value(json_array_get(field_value(result, "launch.global"), i));
    bool sound = summary->file && summary->kernel && summary->gpu;
    bool has_figure = false;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const json_t *value = field_value(result, figure_field(figure)->name);
        summary->figures[figure] = json_is_number(value) ? json_number_value(value) : NAN;
        sound &= !value || json_is_null(value) || summary->figures[figure] >= 0;
        has_figure |= json_is_number(value);
    }
    return sound && has_figure;
}

Summary summary_of(Arena *arena, const Result *result) {
    json_t *object = result_to_json(result, false);
    Summary summary;
    summary_from_json(arena, object, &summary);
    json_decref(object);
    return summary;
}

Verdict figure_verdict(Pair pair, Figure figure) {
    double before = pair.before->figures[figure], after = pair.after->figures[figure];
    double unseen = figure == FIGURE_SECONDS ? VISIBLE_TIME_SHARE * before : 0;
    if (!(fabs(after - before) > unseen))
        return VERDICT_UNCHANGED;
    bool more_is_better = figure_field(figure)->better == BETTER_MORE;
    return (after > before) == more_is_better ? VERDICT_HELPED : VERDICT_HURT;
}

Verdict pair_verdict(Pair pair) {
    if (!pair.before || !pair.after)
        return pair.after ? VERDICT_NEW : VERDICT_GONE;
    Verdict verdict = VERDICT_UNCHANGED;
    for (Figure figure = 0; figure < FIGURE_COUNT && verdict == VERDICT_UNCHANGED; figure++)
        verdict = figure_verdict(pair, figure);
    return verdict;
}

bool figure_regressed(Pair pair, Figure figure, double tolerance_percent) {
    if (!pair.before || !pair.after)
        return false;
    if (figure == FIGURE_SECONDS)
        return pair.after->figures[figure] >
               pair.before->figures[figure] * (1 + tolerance_percent / 100 + ROUNDING_SHARE);
    return (figure == FIGURE_WAVES || figure == FIGURE_SCRATCH) &&
           figure_verdict(pair, figure) == VERDICT_HURT;
}

Totals pairs_total(Pairs pairs) {
    Totals totals = {0};
    for (int i = 0; i < pairs.count; i++) {
        Pair pair = pairs.items[i];
        totals.counts[pair_verdict(pair)]++;
        for (Figure figure = 0; pair.before && pair.after && figure < FIGURE_COUNT; figure++) {
            double before = pair.before->figures[figure], after = pair.after->figures[figure];
            if (isnan(before) || isnan(after))
                continue;
            FigureTotal *total = &totals.figures[figure];
            total->before += before;
            total->after += after;
            total->counts[figure_verdict(pair, figure)]++;
        }
    }
    return totals;
}
