#include "report/annotate/shares.h"

#include "support/array.h"
#include "support/numbers.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double size;
    int index;
} Remainder;

static int larger_first(const void *left, const void *right) {
    const Remainder *a = left, *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : a->index - b->index;
}

// Each is rounded down, and what that leaves over goes to those that lost most.
Shares shares_round(Arena *arena, const double *shares, int count) {
    Shares rounded = {.thousandths = ARENA_ARRAY(arena, int, count), .count = count};
    Remainder *remainders = ARENA_ARRAY(arena, Remainder, count);
    double left_over = 0;
    for (int i = 0; i < count; i++) {
        double exact = isfinite(shares[i]) ? shares[i] * 1000 : 0;
        rounded.thousandths[i] = (int)exact;
        remainders[i] = (Remainder){exact - rounded.thousandths[i], i};
        left_over += remainders[i].size;
    }
    qsort(remainders, (size_t)count, sizeof(Remainder), larger_first);
    for (int i = 0; i < lround(left_over); i++)
        rounded.thousandths[remainders[i].index]++;
    for (int i = 0; i < count; i++)
        rounded.most = max_int(rounded.most, rounded.thousandths[i]);
    return rounded;
}

// Rounding may part equal shares by a thousandth.
static bool is_hottest(const Shares *shares, int index) {
    return shares->thousandths[index] >= max_int(shares->most - 1, 3);
}

Style shares_style(const Shares *shares, int index) {
    if (is_hottest(shares, index))
        return STYLE_RED;
    return shares->thousandths[index] * 2 >= shares->most ? STYLE_YELLOW : STYLE_PLAIN;
}

void shares_print(const Console *console, const Shares *shares, int index) {
    console_print(console, shares_style(shares, index), "%s%*.1f%%",
                  is_hottest(shares, index) ? "»" : " ", SHARE_COLUMNS - 2,
                  shares->thousandths[index] / 10.0);
}
