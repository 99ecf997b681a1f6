// Numbers and places as they stand in the sentences of an Estimate.
#include "estimators/phrases.h"

#include "support/paths.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES_NAMED = 4 };

const char *phrase_number(Arena *arena, double value) {
    if (fabs(value) < 100 || fabs(value) >= 1e18)
        return arena_printf(arena, "%.3g", value);
    if (fabs(value) < 9999.5)
        return arena_printf(arena, "%.4g", value);
    const char *digits = arena_printf(arena, "%.0f", fabs(value));
    Text text = {.arena = arena};
    text_append(&text, value < 0 ? "-" : "");
    for (size_t left = strlen(digits); left > 0; left--) {
        text_append_char(&text, *digits++);
        if (left > 1 && left % 3 == 1)
            text_append_char(&text, ',');
    }
    return text_string(&text);
}

const char *phrase_noun(Arena *arena, bool plural, const char *noun) {
    bool hisses = ends_with(noun, "ch") || ends_with(noun, "s");
    return plural ? arena_printf(arena, "%s%s", noun, hisses ? "es" : "s") : noun;
}

const char *phrase_count(Arena *arena, double count, const char *noun) {
    const char *number = phrase_number(arena, count);
    return arena_printf(arena, "%s %s", number, phrase_noun(arena, strcmp(number, "1") != 0, noun));
}

const char *phrase_seconds(Arena *arena, double seconds) {
    double scale = seconds < 1e-3 ? 1e6 : seconds < 1 ? 1e3 : 1;
    const char *unit = seconds < 1e-3 ? "µs" : seconds < 1 ? "ms" : "s";
    return arena_printf(arena, "%s %s", phrase_number(arena, seconds * scale), unit);
}

const char *phrase_list(Arena *arena, StringList items, int most) {
    Text text = {.arena = arena};
    int shown = items.count > most ? most - 1 : items.count;
    for (int i = 0; i < shown; i++) {
        const char *separator = i == 0 ? "" : i == items.count - 1 ? " and " : ", ";
        text_printf(&text, "%s%s", separator, items.items[i]);
    }
    if (shown < items.count)
        text_printf(&text, " and %d more", items.count - shown);
    return text_string(&text);
}

static int compare_locations(const void *a, const void *b) {
    return compare_lines(*(const Location *)a, *(const Location *)b);
}

const char *phrase_lines(Arena *arena, Locations locations, const char *home, int *count) {
    if (locations.count)
        qsort(locations.items, locations.count, sizeof(Location), compare_locations);
    StringList lines = {0}, elsewhere = {0};
    for (int i = 0; i < locations.count; i++) {
        Location at = locations.items[i];
        if (i > 0 && compare_lines(at, locations.items[i - 1]) == 0)
            continue;
        if (!at.file || string_equal(at.file, home))
            ARRAY_PUSH(arena, &lines, arena_printf(arena, "%d", at.line));
        else
            ARRAY_PUSH(arena, &elsewhere,
                       arena_printf(arena, "%s:%d", path_name(at.file), at.line));
    }
    // After another file's name, a bare number would seem to be a line of that file.
    for (int i = 0; i < elsewhere.count; i++)
        ARRAY_PUSH(arena, &lines, elsewhere.items[i]);
    *count = lines.count;
    return arena_printf(arena, "line%s %s", lines.count == 1 ? "" : "s",
                        phrase_list(arena, lines, MOST_LINES_NAMED));
}

const char *phrase_rate(Arena *arena, double threads_per_second) {
    if (threads_per_second < 1e4)
        return arena_printf(arena, "%s threads/s", phrase_number(arena, threads_per_second));
    return arena_printf(arena, threads_per_second < 1e8 ? "%.3g M threads/s" : "%.0f M threads/s",
                        threads_per_second / 1e6);
}
