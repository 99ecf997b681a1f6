// Gathers what the rules report, GPU by GPU, into one finding for each cause.
#pragma once

#include "results/analysis.h"

#include <jansson.h>

typedef struct {
    Finding finding;
    bool varies; // other GPUs than the quoted one have other figures
} GatheredFinding;

typedef struct {
    Arena *arena;
    ARRAY(GatheredFinding) gathered;
    json_t *indices; // by rule, kernel and cause
} Findings;

Findings findings_create(Arena *arena);

// The finding's strings must last as long as the arena.
void findings_add(Findings *findings, Finding finding, const char *cause, const Gpu *gpu);

// Hands them to the analysis, in the order of its sources and their lines, and releases `findings`.
void findings_finish(Findings *findings, Analysis *analysis);
