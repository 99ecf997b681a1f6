// Two runs' results side by side: which belong together, and what changed between them.
#pragma once

#include "results/fields.h"

// The figures that are compared. When one result is judged, the first that differs decides.
typedef enum {
    FIGURE_SECONDS,
    FIGURE_WAVES,
    FIGURE_SCRATCH,
    FIGURE_ALU,
    FIGURE_GPRS,
    FIGURE_SGPRS,
    FIGURE_FETCH,
    FIGURE_WRITE,
    FIGURE_LDS,
    FIGURE_COUNT,
} Figure;

// What is kept of a result.
typedef struct {
    const char *file, *kernel, *gpu, *bottleneck;
    NamedValues defines; // by name
    double threads;
    double figures[FIGURE_COUNT]; // NAN where the result has none
} Summary;

typedef ARRAY(Summary) Summaries;

const FieldInfo *figure_field(Figure figure);

// From an object of a report's `results`. False if that lacks what every result has.
bool summary_from_json(Arena *arena, const json_t *result, Summary *summary);

Summary summary_of(Arena *arena, const Result *result);

typedef enum {
    VERDICT_HELPED,
    VERDICT_HURT,
    VERDICT_UNCHANGED,
    VERDICT_NEW,
    VERDICT_GONE,
    VERDICT_COUNT,
} Verdict;

// Either side is NULL for a result that only the other run has.
typedef struct {
    const Summary *before, *after;
} Pair;

typedef ARRAY(Pair) Pairs;

const char *verdict_id(Verdict verdict); // "helped"

// Whether one figure, or the result as a whole, was helped, hurt or left unchanged.
Verdict figure_verdict(Pair pair, Figure figure);
Verdict pair_verdict(Pair pair);

// Only what matters is a regression: a lost wavefront, more scratch, time up beyond the tolerance.
bool figure_regressed(Pair pair, Figure figure, double tolerance_percent);

// Over the results that both runs have.
typedef struct {
    double before, after;
    int counts[VERDICT_COUNT];
} FigureTotal;

typedef struct {
    int counts[VERDICT_COUNT];
    FigureTotal figures[FIGURE_COUNT];
} Totals;

Totals pairs_total(Pairs pairs);
