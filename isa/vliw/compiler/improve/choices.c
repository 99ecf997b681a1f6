// Rebalances a run of choices: a ? x : b ? y : z is (a | b) ? (a ? x : y) : z, in which z waits for
// one choice and not two. Runs on the same conditions, as for a colour's channels, share the ORs.
#include "isa/vliw/compiler/improve/chains.h"

enum { MAX_CASES = 64 };

// The last case is what is left over, and has no condition.
typedef struct {
    Word condition, value;
    int condition_ready, value_ready;
} SelectArm;

typedef struct {
    SelectArm items[MAX_CASES];
    int count;
} SelectArms;

static uint64_t pair_key(Word a, Word b) {
    return word_reads(a) && word_reads(b) ? (uint64_t)a.id << 32 | b.id : 0;
}

static int joined_ready(const SelectArm *first) {
    return max_int(first->condition_ready, max_int(first->value_ready, first[1].value_ready)) + 1;
}

static Word either(Chains *chains, const Operation *root, Word a, Word b, bool builds,
                   int *extra_slots) {
    int earlier = pair_key(a, b) ? map_get(&chains->either, pair_key(a, b)) : MAP_ABSENT;
    if (earlier != MAP_ABSENT) {
        chains->graph->values.items[earlier].uses += builds;
        return word_value(earlier);
    }
    ++*extra_slots;
    if (!builds)
        return (Word){0};
    Word word = chains_add(chains, root, VLIW_OR_INT, (Word[]){a, b}, 1);
    map_put(&chains->either, pair_key(a, b), (int)word.id);
    return word;
}

// Always joins the neighbours that can be joined first, and of those the last, which needs no OR.
static SelectArm join_all(Chains *chains, const Operation *root, SelectArms cases, bool builds,
                          int *extra_slots) {
    while (cases.count > 1) {
        int best = cases.count - 2;
        for (int i = best - 1; i >= 0; i--)
            if (joined_ready(&cases.items[i]) < joined_ready(&cases.items[best]))
                best = i;
        SelectArm *first = &cases.items[best], second = first[1];
        first->value_ready = joined_ready(first);
        if (builds)
            first->value = chains_add(chains, root, VLIW_CNDE_INT,
                                      (Word[]){first->condition, second.value, first->value}, 1);
        if (best < cases.count - 2) {
            first->condition_ready = max_int(first->condition_ready, second.condition_ready) + 1;
            first->condition =
                either(chains, root, first->condition, second.condition, builds, extra_slots);
        }
        cases.count--;
        memmove(first + 1, first + 2, sizeof(SelectArm) * (size_t)(cases.count - best - 1));
    }
    return cases.items[0];
}

Word chains_rebalance_choices(Chains *chains, const Operation *root) {
    SelectArms cases = {0};
    Word rest = {0};
    for (const Operation *op = root; op && cases.count < MAX_CASES - 1;
         op = chains_link(chains, op, rest)) {
        cases.items[cases.count++] =
            (SelectArm){op->words[0], op->words[2], chains_ready(chains, op->words[0]),
                        chains_ready(chains, op->words[2])};
        rest = op->words[1];
    }
    if (cases.count < 2)
        return (Word){0};
    cases.items[cases.count++] =
        (SelectArm){.value = rest, .value_ready = chains_ready(chains, rest)};
    int extra_slots = 0, ready = join_all(chains, root, cases, false, &extra_slots).value_ready;
    int ready_now = chains_ready(chains, word_value(root->results[0]));
    if (chains_cost(chains, root, ready, extra_slots) >= chains_cost(chains, root, ready_now, 0))
        return (Word){0};
    return join_all(chains, root, cases, true, &extra_slots).value;
}
