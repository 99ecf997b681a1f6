// Figures as the reports spell them. A figure that doesn't apply (NAN) is "-".
#pragma once

#include "results/analysis.h"

const char *figure_count(Arena *arena, double count);           // "16,777,216"
const char *figure_number(Arena *arena, double number);         // "9379", "11.5", "0.0312"
const char *figure_hundredths(Arena *arena, double number);     // "11.03", "0.0312"
const char *figure_seconds(Arena *arena, double seconds);       // "4.20 ms"
const char *figure_bytes(Arena *arena, double bytes);           // "16 KiB"
const char *figure_share(Arena *arena, double share);           // "54%" for 0.54
const char *figure_sizes(Arena *arena, const int64_t sizes[3]); // "1920×1080"

const char *figure_change(Arena *arena, double before, double after);  // "+12.5%"
const char *figure_counted(Arena *arena, int count, const char *noun); // "1 file", "2 files"
const char *figure_alu(Arena *arena, const Result *result);            // "29 bundles", "80 instr."
const char *figure_limit(Limit limit);                                 // "ALU", "bandwidth"
const char *figure_items(Stage stage);                                 // "threads", "pixels"
const char *figure_location(Arena *arena, Location location);          // "a.cl:3:7"

const char *figure_list(Arena *arena, StringList items); // "a, b and c"

// "HD 5770, HD 5870 and HD 7970"; a long list is cut short with "and 12 more".
const char *figure_gpus(Arena *arena, GpuList gpus);

// The same, or "VLIW5 and VLIW4" if that is shorter and picks just these from `all`.
const char *figure_gpus_among(Arena *arena, GpuList gpus, GpuList all);

// "a.cl [TILE=16, FAST=1]"
const char *figure_file(Arena *arena, const char *file, NamedValues defines);

// A sentence as it reads after a colon: with a small first letter, and a full stop.
const char *figure_clause(Arena *arena, const char *sentence);
