#include "support/figures.h"

#include "support/text.h"

#include <math.h>
#include <string.h>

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
    // A whole number that has been through a division may be off in its last bits.
    if (fabs(number - round(number)) <= 1e-12 * fabs(number) && fabs(number) < 1e9)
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

const char *figure_counted(Arena *arena, double count, const char *noun) {
    const char *plural = ends_with(noun, "ch") || ends_with(noun, "s") ? "es" : "s";
    return arena_printf(arena, "%s %s%s", figure_number(arena, count), noun,
                        count == 1 ? "" : plural);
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
