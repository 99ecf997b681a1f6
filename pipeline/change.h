// What a piece of advice makes of a request, a launch or a program.
#pragma once

#include "pipeline/request.h"

// For one kernel, of the sources with these edits, and with no rules.
Request changed_request(Arena *arena, const Request *request, const Kernel *kernel,
                        SourceFiles sources, SourceEdits edits);

Launch changed_launch(Arena *arena, const Result *result, const Change *change);

// Of a copy of the result's program, for a change that needs no compile. NULL if it can't run.
const Estimate *changed_estimate(Arena *arena, const Result *result, const Change *change);

// The share of the time that was saved. A change of the launch's size is judged thread by thread.
// NAN if the two can't be compared.
double change_saving(const Change *change, const Estimate *before, const Estimate *after);
