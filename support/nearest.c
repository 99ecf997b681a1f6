#include "support/nearest.h"

#include "support/numbers.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_NAME_BYTES = 64 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, changes, and swaps of neighbours.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = min_int(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = min_int(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = min_int(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

static int common_prefix(const char *a, const char *b) {
    int length = 0;
    while (length < MAX_NAME_BYTES && a[length] && same_letter(a[length], b[length]))
        length++;
    return length;
}

const char *nearest_name(const char *typed, StringList names) {
    int typed_length = (int)strnlen(typed, MAX_NAME_BYTES);
    int allowed = max_int(1, (typed_length + 1) / 3);
    const char *nearest = NULL;
    int least = INT_MAX;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        int distance = edit_distance(typed, typed_length, name, (int)strnlen(name, MAX_NAME_BYTES));
        bool abbreviated = typed_length >= 3 && strncasecmp(typed, name, typed_length) == 0;
        if (abbreviated)
            distance = min_int(distance, 1);
        // Of two that are as near, the one that begins more alike is likelier, then the one
        // that is closer where they part: 5870 rather than 5850 for 5880.
        int prefix = common_prefix(typed, name);
        int gap = abs((unsigned char)typed[prefix] - (unsigned char)name[prefix]);
        int score = (distance * (MAX_NAME_BYTES + 1) - prefix) * (UCHAR_MAX + 1) + gap;
        if (distance <= allowed && score < least) {
            least = score;
            nearest = name;
        }
    }
    return nearest;
}

const char *nearest_hint(Arena *arena, const char *typed, StringList names) {
    const char *name = nearest_name(typed, names);
    return name ? arena_printf(arena, "; did you mean '%s'?", name) : "";
}
