// Finds the kernels and arguments that the settings misspell. Their launches and budgets would else
// be ignored in silence.
#pragma once

#include "pipeline/request.h"

typedef struct Misnamed Misnamed;

Misnamed *misnamed_create(Arena *arena);
void misnamed_observe(Misnamed *misnamed, const Request *request, const Analysis *analysis);

// A run may cover only some of a project's files, so a kernel's name counts as misspelt only if the
// run had one much like it.
void misnamed_report(const Misnamed *misnamed, Diagnostics *diagnostics);
