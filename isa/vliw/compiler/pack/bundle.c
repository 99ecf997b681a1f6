// Slots and channels are worked out afresh for the whole bundle each time that it grows: which
// operation goes to t, then the vector slots, then channels for sources that have none yet.
#include "isa/vliw/compiler/pack/bundle.h"

#include "isa/vliw/compiler/variables/variables.h"

enum { VECTOR_SLOTS = 0xF, T_SLOT = 1 << VLIW_SLOT_T };

static VliwWhy add_constants(OpenBundle *bundle, const Operation *op) {
    for (int i = 0; i < op->word_count; i++) {
        VliwWhy why = constants_add(&bundle->constants, op, op->words[i]);
        if (why != WHY_UNRECORDED)
            return why;
    }
    return constant_lines_add(&bundle->lines, op) ? WHY_UNRECORDED : WHY_CONSTANTS;
}

static int movable_result(const DagNode *node) {
    return op_has_movable_result(node->op) ? node->op->results[0] : 0;
}

// The vector slots that an operation fills if it keeps its result in this one; 0 if it can't.
static unsigned footprint(const DagNode *node, int slot) {
    const int *results = node->op->results;
    switch (node->slots) {
    case SLOTS_X:
        return slot == 0;
    case SLOTS_PAIR:
        return slot == (results[2] || results[3] ? 2 : 0) ? 3U << slot : 0;
    case SLOTS_THREE:
        return 7U | 1U << slot;
    case SLOTS_FOUR:
        return VECTOR_SLOTS;
    default:
        return 1U << slot;
    }
}

static unsigned open_slots(const OpGraph *graph, const DagNode *node, unsigned taken) {
    int result = movable_result(node);
    unsigned open = result ? variables_open_channels(graph, result) : VECTOR_SLOTS;
    for (int slot = 0; slot < 4; slot++)
        if (!footprint(node, slot) || footprint(node, slot) & taken)
            open &= ~(1U << slot);
    return open;
}

// Of the operations in `waiting`, the one with the fewest slots to choose from goes first, and of
// those one whose result needs a register.
static int most_constrained(const OpenBundle *bundle, const Channels *channels, unsigned waiting,
                            unsigned taken) {
    int best = -1, best_freedom = INT_MAX;
    for (int i = 0; i < bundle->step.count; i++) {
        const DagNode *node = bundle->nodes[i];
        if (!(waiting >> i & 1))
            continue;
        bool needs_gpr =
            movable_result(node) && channels->dag->live_ranges.items[node->writes[0]].needs_gpr;
        int freedom = 2 * __builtin_popcount(open_slots(channels->graph, node, taken)) - needs_gpr -
                      8 * (node->slot_count > 1);
        if (freedom < best_freedom) {
            best = i;
            best_freedom = freedom;
        }
    }
    return best;
}

static int cheapest_slot(const Channels *channels, const DagNode *node, unsigned open) {
    int best = -1, best_cost = INT_MAX;
    for (int slot = 0; slot < 4; slot++) {
        int cost = movable_result(node) ? channels_cost(channels, node->writes[0], slot) : 0;
        // A three-slot operation takes a fourth if its result is in w.
        cost += 16 * __builtin_popcount(footprint(node, slot));
        if (open >> slot & 1 && cost < best_cost) {
            best = slot;
            best_cost = cost;
        }
    }
    return best;
}

static bool fill_vector_slots(OpenBundle *bundle, Channels *channels, unsigned waiting,
                              unsigned taken) {
    if (!waiting)
        return true;
    int index = most_constrained(bundle, channels, waiting, taken), mark = channels->choices.count;
    const DagNode *node = bundle->nodes[index];
    for (unsigned open = open_slots(channels->graph, node, taken); open;) {
        int slot = cheapest_slot(channels, node, open);
        open &= ~(1U << slot);
        bundle->step.placed[index] = (PlacedOperation){node->op, footprint(node, slot), slot, 0};
        channels_choose(channels, movable_result(node), slot);
        if (fill_vector_slots(bundle, channels, waiting & ~(1U << index),
                              taken | footprint(node, slot)))
            return true;
        channels_take_back(channels, mark);
    }
    return false;
}

// An operation that could run anywhere lands in t only if its channel's own slot is filled. A NOP
// can do that, but takes room in the clause.
static void fill_t_slot(OpenBundle *bundle, Channels *channels, int index) {
    const DagNode *node = bundle->nodes[index];
    bundle->step.placed[index] = (PlacedOperation){node->op, T_SLOT, VLIW_SLOT_T, 0};
    unsigned taken = 0;
    for (int i = 0; i < bundle->step.count; i++)
        taken |= bundle->step.placed[i].slots;
    Pressure extra = {0};
    for (int slot = 0; slot < 4; slot++)
        extra.of_channel[slot] = node->slots == SLOTS_ANY && !(taken >> slot & 1) ? 16 : 0;
    if (node->op->results[0])
        channels_choose(channels, node->op->results[0],
                        channels_cheapest(channels, node->writes[0], &extra));
}

// A fetched value takes whichever channel suits its first reader's bundle.
static void choose_source_channels(const OpenBundle *bundle, Channels *channels) {
    enum { PORT_COST = 6 };
    const ValueInfo *values = channels->graph->values.items;
    Pressure extra = {0};
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < bundle->step.count; i++)
            for (int n = 0; n < bundle->nodes[i]->reads.count; n++) {
                int range = bundle->nodes[i]->reads.items[n];
                int value = channels->dag->live_ranges.items[range].value;
                if ((values[value].channel == UNASSIGNED) != round)
                    continue;
                if (round)
                    channels_choose(channels, value, channels_cheapest(channels, range, &extra));
                int *cost = &extra.of_channel[values[value].channel];
                *cost += round || *cost >= 2 * PORT_COST ? 2 * PORT_COST : PORT_COST;
            }
}

// With the node at `t_index`, or none, in t.
static VliwWhy arrange(OpenBundle *bundle, Channels *channels, int t_index) {
    int mark = channels->choices.count;
    unsigned waiting = ((1U << bundle->step.count) - 1) & ~(t_index < 0 ? 0 : 1U << t_index);
    if (!fill_vector_slots(bundle, channels, waiting, 0))
        return WHY_CHANNEL;
    if (t_index >= 0)
        fill_t_slot(bundle, channels, t_index);
    choose_source_channels(bundle, channels);
    bool fits = bundle_find_bank_swizzles(&bundle->step, bundle->previous, channels->graph);
    bundle->choice_count = channels->choices.count - mark;
    for (int i = 0; i < bundle->choice_count; i++)
        bundle->choices[i] = channels->choices.items[mark + i];
    channels_take_back(channels, mark);
    return fits ? WHY_UNRECORDED : WHY_READ_PORTS;
}

static VliwWhy arrange_somehow(OpenBundle *bundle, Channels *channels) {
    int count = bundle->step.count, t_only = -1;
    for (int i = 0; i < count; i++)
        if (bundle->nodes[i]->slots == SLOTS_T) {
            if (t_only >= 0)
                return WHY_NEEDS_T;
            t_only = i;
        }
    VliwWhy why = t_only >= 0 || bundle->slot_count <= 4 ? arrange(bundle, channels, t_only)
                                                         : WHY_NEEDS_VECTOR;
    if (t_only >= 0 || channels->graph->target->arch != ARCH_VLIW5)
        return why;
    for (int i = count - 1; i >= 0 && why != WHY_UNRECORDED; i--) {
        if (bundle->nodes[i]->slots != SLOTS_ANY)
            continue;
        VliwWhy with_t = arrange(bundle, channels, i);
        if (why != WHY_READ_PORTS || with_t == WHY_UNRECORDED)
            why = with_t;
    }
    return why;
}

VliwWhy bundle_add(OpenBundle *bundle, Channels *channels, const DagNode *node) {
    const unsigned exclusive = OP_LDS | OP_PREDICATE | OP_KILL;
    unsigned flags = op_flags(node->op);
    int width = vliw_width(channels->graph->target);
    if (bundle->slot_count == width)
        return WHY_BUNDLE_FULL;
    if (bundle->step.count &&
        ((bundle->flags | flags) & OP_ALONE || (bundle->flags & exclusive && flags & exclusive)))
        return WHY_EXCLUSIVE;
    if (bundle->slot_count + node->slot_count > width)
        return WHY_NEEDS_SLOTS;

    OpenBundle trial = *bundle;
    trial.nodes[trial.step.count++] = node;
    trial.slot_count += node->slot_count;
    trial.flags |= flags;
    VliwWhy why = add_constants(&trial, node->op);
    if (why == WHY_UNRECORDED)
        why = arrange_somehow(&trial, channels);
    if (why == WHY_UNRECORDED)
        *bundle = trial;
    return why == WHY_CHANNEL && (node->slot_count > 1 || node->slots == SLOTS_X) ? WHY_NEEDS_SLOTS
                                                                                  : why;
}
