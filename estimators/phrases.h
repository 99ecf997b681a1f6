// Numbers and places as they stand in the sentences of an Estimate.
#pragma once

#include "support/diagnostics.h"

// "29", "1.45", "0.0312", "4096", "16,777,216".
const char *phrase_number(Arena *arena, double value);

const char *phrase_noun(Arena *arena, bool plural, const char *noun);

// "1 bundle", "2.5 bundles", "3 fetches".
const char *phrase_count(Arena *arena, double count, const char *noun);

// "9379 M threads/s".
const char *phrase_rate(Arena *arena, double threads_per_second);

// "850 µs", "4.2 ms".
const char *phrase_seconds(Arena *arena, double seconds);

// "a", "a and b", "a, b and c"; past `most` items, "a, b and 5 more".
const char *phrase_list(Arena *arena, StringList items, int most);

// "line 4", "lines 4 and 9", with the name of any file that is not `home`. `count` receives the
// number of different lines.
const char *phrase_lines(Arena *arena, Locations locations, const char *home, int *count);
