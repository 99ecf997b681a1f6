#include "driver/options/sizes.h"

#include "driver/options/arithmetic.h"
#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

static const int64_t MAX_SIZE = INT64_C(1) << 40;

static bool accept(const char **text, const char *symbol) {
    bool found = starts_with(*text, symbol);
    *text += found ? strlen(symbol) : 0;
    return found;
}

const char *sizes_ungrouped(Arena *arena, const char *text) {
    StringList groups = strings_split(arena, text, ",");
    for (int i = 0; i < groups.count; i++) {
        size_t digits = strspn(groups.items[i], "0123456789");
        if (groups.items[i][digits] || digits > 3 || (i && digits < 3))
            return NULL;
    }
    return groups.count > 1 ? strings_join(arena, groups, "") : NULL;
}

const char *sizes_evaluate(Arena *arena, const char *text, NamedValues macros, int64_t sizes[3]) {
    const char *rest = text;
    int64_t total = 1;
    int count = 0;
    sizes[0] = sizes[1] = sizes[2] = 1;
    do {
        if (count && rest[0] == '0' && isdigit((unsigned char)rest[1]))
            return sizes_ungrouped(arena, text)
                       ? arena_printf(arena, "commas part the dimensions, so write %s",
                                      sizes_ungrouped(arena, text))
                       : "commas part the dimensions, so write a number without them";
        if (count == 3)
            return "it has more than three dimensions";
        int64_t size;
        const char *problem = arithmetic_evaluate(arena, &rest, macros, &size);
        if (problem)
            return problem;
        if (size <= 0)
            return arena_printf(arena, "a size must be above 0, not %lld", (long long)size);
        if (__builtin_mul_overflow(total, size, &total) || total > MAX_SIZE)
            return "it is too large";
        sizes[count++] = size;
    } while (accept(&rest, ",") || accept(&rest, "x") || accept(&rest, "×"));
    return *rest ? arena_printf(arena, "'%s' is not part of a size", rest) : NULL;
}
