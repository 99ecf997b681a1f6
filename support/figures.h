// Numbers as every message and report spells them. One that doesn't apply (NAN) is "-".
#pragma once

#include "support/array.h"

#include <stdint.h>

const char *figure_count(Arena *arena, double count);           // "16,777,216"
const char *figure_number(Arena *arena, double number);         // "9379", "11.5", "0.0312"
const char *figure_hundredths(Arena *arena, double number);     // "11.03", "0.0312"
const char *figure_seconds(Arena *arena, double seconds);       // "4.20 ms"
const char *figure_bytes(Arena *arena, double bytes);           // "16 KiB"
const char *figure_share(Arena *arena, double share);           // "54%" for 0.54
const char *figure_sizes(Arena *arena, const int64_t sizes[3]); // "1920×1080"

const char *figure_change(Arena *arena, double before, double after); // "+12.5%"
const char *figure_counted(Arena *arena, double count,
                           const char *noun);            // "1 file", "2.50 fetches"
const char *figure_list(Arena *arena, StringList items); // "a, b and c"
