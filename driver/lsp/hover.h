// The words of a kernel's code lens, and of the hover on each of its lines.
#pragma once

#include "results/analysis.h"

typedef struct {
    Location location;
    const char *text; // Markdown
} LineHover;

typedef ARRAY(LineHover) LineHovers;

// "HD 5870: limited by ALU, 9379 M threads/s, 3 GPRs, 100% occupancy"
const char *hover_lens_title(Arena *arena, const Result *result);

// One for each source line that has instructions.
LineHovers hover_lines(Arena *arena, const Result *result);
