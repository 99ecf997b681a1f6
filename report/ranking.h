// What `kanalyze sweep` prints: for each kernel on each GPU, the combinations from fastest to
// slowest.
#pragma once

#include "report/console.h"
#include "results/comparison.h"

// One kernel on one GPU under one combination.
typedef struct {
    int contest;       // those of the same file, kernel and GPU share it
    int order;         // in which it was tried
    StringList values; // one for each name that is varied
    Summary summary;
    const char *gpu_name;
    json_t *result;      // NULL if it failed
    const char *failure; // why
} Trial;

typedef ARRAY(Trial) Trials;

// By contest, and within one by expected time, with the failures last.
void trials_rank(Trials trials);

void ranking_print_text(const Console *console, StringList names, Trials trials);
