#include "report/pack/words.h"

#include "support/figures.h"
#include "support/string_list.h"
#include "support/text.h"

static const WhyWords WHY_WORDS[WHY_COUNT] = {
    [WHY_UNRECORDED] = {"unused", "An operation was ready, and the listing leaves it for later.",
                        "the listing leaves it for later"},
    [WHY_DEPENDENCY] = {"waits",
                        "Nothing else is ready: a result can be read only from the next bundle on.",
                        "it must follow an operation that has yet to run"},
    [WHY_CLAUSE_END] = {"end",
                        "Nothing is left before the next fetch, store, branch or barrier, or the "
                        "end.",
                        "it belongs to a later clause"},
    [WHY_NEEDS_T] = {"needs t", "What is ready runs only in slot t, and t is taken.",
                     "it runs only in t, which is taken"},
    [WHY_NEEDS_VECTOR] = {"not t", "What is ready can't run in slot t.",
                          "only t is free, and it can't run there"},
    [WHY_NEEDS_SLOTS] = {"no room",
                         "What is ready takes several slots, or slot x, and they aren't free.",
                         "the slots that it takes aren't all free"},
    [WHY_CHANNEL] = {"channel",
                     "A slot writes only its own channel, and what is ready must land in another.",
                     "the slot that writes its channel is taken"},
    [WHY_READ_PORTS] = {"ports",
                        "No read port is left: a bundle reads at most three registers in each "
                        "channel.",
                        "no read port is left for its operands"},
    [WHY_LITERALS] = {"literals", "A bundle carries at most four different literals.",
                      "the bundle has no room for its literals"},
    [WHY_CONSTANTS] = {"consts",
                       "A bundle reads at most two halves (xy or zw) of constants, from the "
                       "windows that its clause locks.",
                       "the bundle can't read its constants too"},
    [WHY_EXCLUSIVE] =
        {"only one",
         "A bundle holds one LDS operation, one predicate or kills; a barrier stands alone.",
         "it can't share a bundle with what is there"},
    [WHY_REGISTER_PRESSURE] = {"pressure",
                               "What is ready was held back, as its result would tie up a register "
                               "for longer.",
                               "its result would tie up a register for longer"},
    [WHY_BUNDLE_FULL] = {"full", "The bundle is full.", "the bundle is full"},
};

static const char *const BOUND_WORDS[BOUND_COUNT] = {
    [BOUND_CHAIN] = "the longest chain of dependent operations",
    [BOUND_SLOTS] = "the number of slots that the operations take",
    [BOUND_T_SLOT] = "the operations that only t can run",
    [BOUND_EXCLUSIVE] = "the operations of which a bundle holds only one",
};

const WhyWords *why_words(VliwWhy why) {
    return &WHY_WORDS[why];
}

const char *grid_tally(Arena *arena, const SlotGrid *grid) {
    int slots = grid->rows.count * grid->slots;
    if (!slots)
        return "no bundles";
    return arena_printf(arena, "%s, %d of %d slots filled (%s)",
                        figure_counted(arena, grid->rows.count, "bundle"), grid->filled, slots,
                        figure_share(arena, (double)grid->filled / slots));
}

static const char *bound_causes(Arena *arena, const VliwLowerBound *bound) {
    StringList causes = {0};
    for (VliwBoundKind kind = 0; kind < BOUND_COUNT; kind++) {
        if (bound->set_by[kind] == bound->bundles)
            return BOUND_WORDS[kind];
        if (bound->set_by[kind])
            ARRAY_PUSH(arena, &causes,
                       arena_printf(arena, "%s (%d)", BOUND_WORDS[kind], bound->set_by[kind]));
    }
    return strings_join(arena, causes, " and ");
}

const char *grid_bound_words(Arena *arena, const SlotGrid *grid) {
    const VliwLowerBound *bound = &grid->program->lower_bound;
    if (!bound->bundles)
        return "";
    int excess = grid->rows.count - bound->bundles;
    return arena_printf(arena, "Lower bound: %s, set by %s. %s",
                        figure_counted(arena, bound->bundles, "bundle"), bound_causes(arena, bound),
                        excess > 0 ? arena_printf(arena, "This takes %d more.", excess)
                                   : "This meets it.");
}
