// A program for the HTML report: its listing, what each instruction costs, and its slot grid.
#pragma once

#include "results/json.h"

// The caller owns the reference.
json_t *html_program(Arena *arena, const Result *result);
