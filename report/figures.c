#include "report/figures.h"

#include "report/console.h"
#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_NAMED_GPUS = 6 };

const char *figure_count(Arena *arena, double count) {
    if (!isfinite(count))
        return "-";
    const char *digits = arena_printf(arena, "%.0f", fabs(count));
    Text text = {.arena = arena};
    if (count <= -0.5)
        text_append_char(&text, '-');
    for (size_t left = strlen(digits); left; left--) {
        text_append_char(&text, *digits++);
        if (left > 1 && left % 3 == 1)
            text_append_char(&text, ',');
    }
    return text_string(&text);
}

// Three significant digits, or all those before the point.
static const char *three_digits(Arena *arena, double number) {
    double size = fabs(number);
    if (size >= 1e9 || (size > 0 && size < 1e-4))
        return arena_printf(arena, "%.2e", number);
    int decimals = size == 0 ? 0 : 2 - (int)floor(log10(size * 1.0005));
    return arena_printf(arena, "%.*f", decimals > 0 ? decimals : 0, number);
}

const char *figure_number(Arena *arena, double number) {
    if (!isfinite(number))
        return "-";
    if (number == floor(number) && fabs(number) < 1e9)
        return arena_printf(arena, "%.0f", number);
    return three_digits(arena, number);
}

const char *figure_hundredths(Arena *arena, double number) {
    if (!isfinite(number))
        return "-";
    if (number >= 1e6 || number < 0.1)
        return three_digits(arena, number);
    return arena_printf(arena, "%.2f", number);
}

const char *figure_seconds(Arena *arena, double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } UNITS[] = {{1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}, {1e-9, "ns"}};
    if (!isfinite(seconds))
        return "-";
    int unit = 0;
    while (seconds != 0 && unit < COUNT_OF(UNITS) - 1 &&
           fabs(seconds) < 0.9995 * UNITS[unit].seconds)
        unit++;
    return arena_printf(arena, "%s %s", three_digits(arena, seconds / UNITS[unit].seconds),
                        UNITS[unit].name);
}

const char *figure_bytes(Arena *arena, double bytes) {
    static const char *const UNITS[] = {"bytes", "KiB", "MiB", "GiB"};
    if (!isfinite(bytes))
        return "-";
    if (bytes < 1 << 20 && bytes == floor(bytes) && fmod(bytes, 512) != 0)
        return arena_printf(arena, "%s bytes", figure_count(arena, bytes));
    int unit = 0;
    for (; unit < COUNT_OF(UNITS) - 1 && bytes >= 1024; unit++)
        bytes /= 1024;
    return arena_printf(arena, "%s %s", figure_number(arena, bytes), UNITS[unit]);
}

const char *figure_share(Arena *arena, double share) {
    return isfinite(share) ? arena_printf(arena, "%.0f%%", 100 * share) : "-";
}

const char *figure_change(Arena *arena, double before, double after) {
    double percent = 100 * (after / before - 1);
    if (!isfinite(percent))
        return "-";
    return fabs(percent) < 0.05 ? "0.0%" : arena_printf(arena, "%+.1f%%", percent);
}

const char *figure_sizes(Arena *arena, const int64_t sizes[3]) {
    if (sizes[1] <= 1 && sizes[2] <= 1)
        return figure_count(arena, (double)sizes[0]);
    Text text = {.arena = arena};
    for (int i = 0; i < (sizes[2] > 1 ? 3 : 2); i++)
        text_printf(&text, "%s%lld", i ? "×" : "", (long long)sizes[i]);
    return text_string(&text);
}

const char *figure_counted(Arena *arena, int count, const char *noun) {
    return arena_printf(arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

const char *figure_alu(Arena *arena, const Result *result) {
    int count = result->estimate->counts.alu;
    return arch_is_vliw(result->gpu->target.arch) ? figure_counted(arena, count, "bundle")
                                                  : arena_printf(arena, "%d instr.", count);
}

const char *figure_limit(Limit limit) {
    static const char *const ACRONYMS[LIMIT_COUNT] = {
        [LIMIT_ALU] = "ALU", [LIMIT_SALU] = "SALU", [LIMIT_LDS] = "LDS"};
    return ACRONYMS[limit] ? ACRONYMS[limit] : limit_id(limit);
}

const char *figure_items(Stage stage) {
    return stage == STAGE_PIXEL ? "pixels" : stage == STAGE_VERTEX ? "vertices" : "threads";
}

const char *figure_location(Arena *arena, Location location) {
    Text text = {.arena = arena};
    text_append(&text, location.file ? console_safe(arena, location.file) : "kanalyze");
    if (location.file && location.line)
        text_printf(&text, ":%d", location.line);
    if (location.file && location.line && location.column)
        text_printf(&text, ":%d", location.column);
    return text_string(&text);
}

const char *figure_list(Arena *arena, StringList items) {
    Text text = {.arena = arena};
    for (int i = 0; i < items.count; i++)
        text_printf(&text, "%s%s",
                    i == 0                 ? ""
                    : i == items.count - 1 ? " and "
                                           : ", ",
                    items.items[i]);
    return text_string(&text);
}

const char *figure_gpus(Arena *arena, GpuList gpus) {
    StringList names = {0};
    int named = gpus.count > MAX_NAMED_GPUS ? MAX_NAMED_GPUS / 2 : gpus.count;
    for (int i = 0; i < named; i++)
        ARRAY_PUSH(arena, &names, gpus.items[i]->short_name);
    if (named < gpus.count)
        ARRAY_PUSH(arena, &names, arena_printf(arena, "%d more", gpus.count - named));
    return figure_list(arena, names);
}

const char *figure_gpus_among(Arena *arena, GpuList gpus, GpuList all) {
    StringList archs = {0};
    for (int i = 0; i < gpus.count; i++)
        strings_add_once(arena, &archs, arch_name(gpus.items[i]->target.arch));
    int covered = 0;
    for (int i = 0; i < all.count; i++)
        covered += strings_find(archs, arch_name(all.items[i]->target.arch)) >= 0;
    return covered == gpus.count && archs.count < gpus.count ? figure_list(arena, archs)
                                                             : figure_gpus(arena, gpus);
}

const char *figure_file(Arena *arena, const char *file, NamedValues defines) {
    Text text = {.arena = arena};
    text_append(&text, file);
    for (int i = 0; i < defines.count; i++)
        text_printf(&text, "%s%s=%s", i ? ", " : " [", defines.items[i].name,
                    defines.items[i].value);
    if (defines.count)
        text_append_char(&text, ']');
    return console_safe(arena, text_string(&text));
}

const char *figure_clause(Arena *arena, const char *sentence) {
    char *clause = arena_printf(arena, "%s%s", sentence, ends_with(sentence, ".") ? "" : ".");
    bool is_acronym = isupper((unsigned char)clause[1]) || isdigit((unsigned char)clause[1]);
    if (!is_acronym)
        clause[0] = (char)tolower((unsigned char)clause[0]);
    return clause;
}
