// The arithmetic behind a result's figures, with the kernel's own numbers.
#pragma once

#include "results/analysis.h"

typedef struct {
    const char *field; // as in JSON: "limits.alu"
    const char *text;
} Derivation;

typedef ARRAY(Derivation) Derivations;

Derivations derivations_of(Arena *arena, const Result *result);
