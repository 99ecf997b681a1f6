#include "report/annotate/shares.h"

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
static int *round_keeping_sum(Arena *arena, const double *exact, int count, double units) {
    int *rounded = ARENA_ARRAY(arena, int, count);
    Remainder *remainders = ARENA_ARRAY(arena, Remainder, count);
    double left_over = 0;
    for (int i = 0; i < count; i++) {
        double scaled = isfinite(exact[i]) ? exact[i] * units : 0;
        rounded[i] = (int)scaled;
        remainders[i] = (Remainder){scaled - rounded[i], i};
        left_over += remainders[i].size;
    }
    qsort(remainders, (size_t)count, sizeof(Remainder), larger_first);
    for (int i = 0; i < lround(left_over); i++)
        rounded[remainders[i].index]++;
    return rounded;
}

Shares shares_round(Arena *arena, const double *exact, int count) {
    Shares shares = {.exact = exact, .least = 1};
    for (int i = 0; i < count; i++) {
        shares.most = fmax(shares.most, exact[i]);
        shares.least = exact[i] > 0 ? fmin(shares.least, exact[i]) : shares.least;
    }
    shares.decimals = shares.most >= 0.01 || shares.most == 0 ? 1 : shares.most >= 0.001 ? 2 : 3;
    shares.rounded = round_keeping_sum(arena, exact, count, 100 * pow(10, shares.decimals));
    return shares;
}

static bool is_hottest(const Shares *shares, int index) {
    double nearly_most = shares->most * 0.999;
    bool stands_out = shares->least < nearly_most || shares->most > 0.5;
    return stands_out && shares->exact[index] >= nearly_most;
}

Style shares_style(const Shares *shares, int index) {
    if (is_hottest(shares, index))
        return STYLE_RED;
    bool warm = shares->exact[index] * 2 >= shares->most && shares->exact[index] > shares->least;
    return warm ? STYLE_YELLOW : STYLE_PLAIN;
}

void shares_print(const Console *console, const Shares *shares, int index) {
    if (isnan(shares->exact[index])) {
        console_print(console, STYLE_PLAIN, "%*s", SHARE_COLUMNS, "-");
        return;
    }
    console_print(console, shares_style(shares, index), "%s%*.*f%%",
                  is_hottest(shares, index) ? "»" : " ", SHARE_COLUMNS - 2, shares->decimals,
                  shares->rounded[index] / pow(10, shares->decimals));
}
