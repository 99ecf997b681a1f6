#include "probe/arguments/roles.h"

#include "probe/run/lanes.h"

enum { DEEPEST_EXPRESSION = 10 };

typedef struct {
    const Slice *slice;
    Roles *roles;
    int *seen; // by slot: the latest walk that got there
    int walk;
    bool is_at_start; // the check that is being walked comes before all the work

} RoleFinder;

static bool is_constant(const Slice *slice, int slot) {
    return slot != NO_SLOT && slice->slots.items[slot].is_known;
}

static bool is_new(RoleFinder *finder, int slot) {
    if (slot == NO_SLOT || finder->seen[slot] == finder->walk)
        return false;
    finder->seen[slot] = finder->walk;
    return true;
}

// The inputs with which a value, or a counter's first value, grows. Of `width - border`, the first.
static uint64_t rising_inputs(const Slice *slice, int slot, int depth) {
    Dependence origin = slice_origin(slice, slot);
    if (!origin.inputs || depth == DEEPEST_EXPRESSION || slice->slots.items[slot].block == NO_NODE)
        return origin.inputs;
    const SliceOp *op = slice_op(slice, slot);
    IntList operands = slice_operands(slice, slot);
    int block = slice->slots.items[slot].block;
    uint64_t inputs = 0;
    for (int k = 0; k < operands.count; k++) {
        bool falls =
            op ? (k == 1 && op->kind >= SLICE_SUBTRACT && op->kind <= SLICE_SHIFT_RIGHT_SIGNED &&
                  op->kind != SLICE_MULTIPLY) ||
                     (op->kind == SLICE_XOR && is_constant(slice, op->operands[1])) ||
                     (op->kind == SLICE_SELECT && k == 0)
               : !flow_graph_leads_forward(&slice->graph,
                                           slice->graph.nodes[block].predecessors.items[k], block);
        inputs |= falls ? 0 : rising_inputs(slice, operands.items[k], depth + 1);
    }
    return inputs;
}

static bool nest(const FlowGraph *graph, int a, int b) {
    return a != b && (flow_graph_loop_holds(graph, a, graph->loops.items[b].header) ||
                      flow_graph_loop_holds(graph, b, graph->loops.items[a].header));
}

static void note_role(RoleFinder *finder, uint64_t inputs, Role role, unsigned sources) {
    FOR_EACH_LANE(i, inputs) {
        InputRole *own = &finder->roles->inputs[i];
        own->sources = role > own->role ? sources : own->sources;
        own->role = role > own->role ? role : own->role;
    }
}

static void note_count(RoleFinder *finder, uint64_t inputs, Dependence counter, int loop) {
    note_role(finder, inputs, counter.sources & FROM_THREAD ? ROLE_SHARED_COUNT : ROLE_COUNT, 0);
    FOR_EACH_LANE(i, loop == NO_LOOP ? 0 : inputs) {
        InputRole *own = &finder->roles->inputs[i];
        own->is_reach |= own->loop != NO_LOOP && nest(&finder->slice->graph, loop, own->loop);
        own->loop = loop;
    }
}

static void note_bound(RoleFinder *finder, int bound, int position) {
    Dependence other = slice_origin(finder->slice, position);
    uint64_t inputs = rising_inputs(finder->slice, bound, 0);
    const SliceOp *op = slice_op(finder->slice, bound);
    bool is_square = op && op->kind == SLICE_MULTIPLY && op->operands[0] == op->operands[1];
    // A position that is made from the input, as a remainder is, says nothing of its size.
    FOR_EACH_LANE(i, inputs & ~other.inputs) {
        InputRole *own = &finder->roles->inputs[i];
        if (own->role < ROLE_BOUND) {
            own->factors = lane_count(inputs) + is_square;
            own->position = position;
            own->bound = bound;
        }
        note_role(finder, index_bit((int)i), ROLE_BOUND, other.sources);
    }
}

static bool ends_loop(const Slice *slice, int loop, int slot) {
    for (int i = 0; i < slice->loops[loop].tests.count; i++)
        if (slice->loops[loop].tests.items[i].slot == slot)
            return true;
    return false;
}

// Whether bits have been mixed into a value, as into a hash.
static bool is_mixed(const Slice *slice, int slot, int depth) {
    const SliceOp *op = slot == NO_SLOT || depth == 0 ? NULL : slice_op(slice, slot);
    if (!op || op->kind < SLICE_COPY)
        return false;
    return op->kind == SLICE_OR || op->kind == SLICE_XOR ||
           is_mixed(slice, op->operands[0], depth - 1) ||
           is_mixed(slice, op->operands[1], depth - 1);
}

// Of the inputs in one operand, which is the same for the whole launch.
static void note_operand(RoleFinder *finder, const SliceOp *op, int side, int loop) {
    int own = op->operands[side];
    Dependence other = slice_origin(finder->slice, op->operands[!side]);
    uint64_t inputs = slice_origin(finder->slice, own).inputs;
    bool limits = op->kind >= SLICE_MIN_SIGNED && op->kind <= SLICE_COMPARE_UNSIGNED &&
                  !(other.sources & FROM_DATA);
    // What a hash is compared with is a key to find, and no size.
    if (op_compares(op) && op_tests_equality(op) &&
        is_mixed(finder->slice, op->operands[!side], DEEPEST_EXPRESSION / 2) &&
        (loop == NO_LOOP || !ends_loop(finder->slice, loop, op->result)))
        return;
    bool divides =
        op->kind >= SLICE_DIVIDE_SIGNED && op->kind <= SLICE_REMAINDER_UNSIGNED && side == 1;
    if ((op->kind == SLICE_ADD || op->kind == SLICE_SUBTRACT || limits) && !origin_is_fixed(other))
        note_role(finder, inputs, ROLE_OFFSET, 0);
    if ((op->kind == SLICE_MIN_SIGNED || op->kind == SLICE_MIN_UNSIGNED) &&
        other.sources & FROM_DATA)
        note_role(finder, rising_inputs(finder->slice, own, 0), ROLE_MASK, 0);
    if (limits && (op->kind == SLICE_MAX_SIGNED || op->kind == SLICE_MAX_UNSIGNED))
        return;
    if (limits && other.sources & FROM_GROUP)
        note_bound(finder, own, op->operands[!side]);
    else if (limits && other.loops)
        note_count(finder, rising_inputs(finder->slice, own, 0), other, loop);
    else if (limits && other.sources)
        note_count(finder, rising_inputs(finder->slice, own, 0), other, NO_LOOP);
    else if (divides || op->kind == SLICE_FROM_UNSIGNED) // as GCN's division starts
        note_role(finder, inputs, ROLE_WIDTH, 0);
    else if (op->kind == SLICE_MULTIPLY && !origin_is_fixed(other))
        note_role(finder, inputs, ROLE_FACTOR, 0);
}

// A loop from one position of the thread's to another: over its own run, or a window around it.
static void note_span(RoleFinder *finder, int end, int counter, int loop) {
    uint64_t rising = rising_inputs(finder->slice, end, 0),
             in_start = rising_inputs(finder->slice, counter, 0);
    uint64_t inputs = rising & ~in_start ? rising & ~in_start : rising;
    note_count(finder, inputs, (Dependence){0}, loop);
    FOR_EACH_LANE(i, inputs & ~in_start & slice_origin(finder->slice, counter).inputs) {
        finder->roles->inputs[i].is_reach = true;
    }
}

static void note_op(RoleFinder *finder, const SliceOp *op, int loop) {
    for (int side = 0; side < 2 && op->kind >= SLICE_COPY; side++) {
        Dependence own = slice_origin(finder->slice, op->operands[side]);
        if (own.inputs && origin_is_fixed(own))
            note_operand(finder, op, side, loop);
        else if (own.inputs && op_compares(op) && !(own.sources & FROM_DATA) && loop != NO_LOOP &&
                 !(own.loops & index_bit(loop)) &&
                 slice_origin(finder->slice, op->operands[!side]).loops & index_bit(loop) &&
                 ends_loop(finder->slice, loop, op->result))
            note_span(finder, op->operands[side], op->operands[!side], loop);

        // A counter that starts at an input, and runs down to a constant.
        else if (own.inputs && own.loops && !(own.sources & (FROM_DATA | FROM_GROUP)) &&
                 op_compares(op) && is_constant(finder->slice, op->operands[!side]))
            note_count(finder, rising_inputs(finder->slice, op->operands[side], 0), own, loop);
    }
}

// An amount that is added to a counter which the loop's end hangs on.
static void note_step(RoleFinder *finder, int slot, int depth) {
    const Slice *slice = finder->slice;
    if (slot == NO_SLOT || depth == DEEPEST_EXPRESSION || !slice_origin(slice, slot).loops)
        return;
    const SlicePhi *phi = slice_phi(slice, slot);
    if (phi && phi->is_induction) {
        note_role(finder, slice_origin(slice, phi->step).inputs, ROLE_STEP,
                  slice_origin(slice, slot).sources);
        return;
    }
    IntList operands = slice_operands(slice, slot);
    for (int k = 0; k < operands.count && !phi; k++)
        note_step(finder, operands.items[k], depth + 1);
}

// ---- Bounds checks

// Whether a value goes round and round as the id grows, as in a test of a pixel's colour.
static bool is_cyclic(const Slice *slice, int slot, int depth) {
    enum { LARGEST_CYCLE = 1024 };
    const SliceOp *op = slot == NO_SLOT || depth == 0 ? NULL : slice_op(slice, slot);
    if (!op || op->kind < SLICE_COPY || !(slice_origin(slice, slot).sources & FROM_GROUP))
        return false;
    bool cuts = op->kind == SLICE_AND || op->kind == SLICE_REMAINDER_SIGNED ||
                op->kind == SLICE_REMAINDER_UNSIGNED;
    if (cuts && is_constant(slice, op->operands[1]) &&
        slice->slots.items[op->operands[1]].constant < LARGEST_CYCLE)
        return true;
    return is_cyclic(slice, op->operands[0], depth - 1) ||
           is_cyclic(slice, op->operands[1], depth - 1);
}

// Walks back through a condition that is `wanted` for a thread to work, and perhaps needed. Returns
// whether it is made of nothing but tests of the launch's bounds, and of the inputs themselves.
static bool walk_check(RoleFinder *finder, int slot, bool wanted, bool is_needed) {
    const Slice *slice = finder->slice;
    if (!is_new(finder, slot) || origin_is_fixed(slice_origin(slice, slot)))
        return true;
    const SliceOp *op = slice_op(slice, slot);
    if (!op || !op_compares(op)) {
        bool flips = op && op->kind == SLICE_XOR, is_check = !op || op->operand_bits == 1;
        is_needed &= !op || op->kind != (wanted ? SLICE_OR : SLICE_AND);
        IntList operands = slice_operands(slice, slot);
        for (int k = 0; k < operands.count && (!op || op->operand_bits == 1); k++)
            is_check &= walk_check(finder, operands.items[k], wanted != flips, is_needed);
        return is_check;
    }
    int outcomes = (wanted ? op->outcomes : ~op->outcomes) & (IF_LESS | IF_GREATER);
    for (int side = 0; side < 2 && is_needed; side++)
        if (outcomes == (side ? IF_GREATER : IF_LESS) &&
            origin_is_fixed(slice_origin(slice, op->operands[side])))
            note_role(finder,
                      rising_inputs(slice, op->operands[side], 0) &
                          ~slice_origin(slice, op->operands[!side]).inputs,
                      ROLE_LOWER_BOUND, 0);
    Dependence origin = slice_origin(slice, slot);
    for (int d = 0; d < 3 && !outcomes && is_needed && !origin.inputs && finder->is_at_start; d++)
        if (origin.sources == (unsigned)(FROM_GROUP_X | FROM_LOCAL_X) << d)
            finder->roles->first_thread_tests[d] = slot;
    return outcomes && origin.sources & FROM_GROUP &&
           !is_cyclic(slice, slot, DEEPEST_EXPRESSION / 2);
}

static void find_bounds_checks(RoleFinder *finder) {
    const Slice *slice = finder->slice;
    for (int index = 0; index < slice->graph.node_count; index++) {
        const SliceBlock *block = &slice->blocks[index];
        Dependence origin = slice_origin(slice, block->condition);
        if (block->idle_side == NO_SIDE || block->repeats || origin.sources & FROM_DATA ||
            slice->graph.nodes[index].loop != NO_LOOP)
            continue;
        finder->walk++;
        finder->is_at_start = !block->accesses.count && !block->has_effect && index == 0;
        finder->roles->is_bounds_check[index] =
            walk_check(finder, block->condition, block->idle_side == 1, true);
    }
}

// ---- Strides

typedef struct {
    int access;
    double bytes;
    uint64_t inputs;
} AddressScale;

// A thread's x varies fastest, then a loop, then the group's x, and then y and z.
static int rank_of(Dependence multiplied) {
    unsigned dimensions = (multiplied.sources | multiplied.sources / FROM_LOCAL_X) & FROM_GROUP;
    if (multiplied.sources & FROM_DATA)
        return 5;
    return multiplied.sources & FROM_LOCAL_X ? 0 : dimensions ? 2 + __builtin_ctz(dimensions) : 1;
}

// The inputs to which a factor is about proportional. Of `width + 2 * padding`, the first.
static uint64_t factor_inputs(const Slice *slice, int slot, int depth) {
    const SliceOp *op = slice_op(slice, slot);
    if (!op || op->kind < SLICE_COPY || !slice_origin(slice, slot).inputs ||
        depth == DEEPEST_EXPRESSION)
        return slice_origin(slice, slot).inputs;
    uint64_t first = factor_inputs(slice, op->operands[0], depth + 1);
    if (op->kind == SLICE_MULTIPLY)
        return first | factor_inputs(slice, op->operands[1], depth + 1);
    if (op->kind != SLICE_ADD || is_constant(slice, op->operands[1]))
        return first;
    // Added to a size of the launch, an input is a border.
    uint64_t second = factor_inputs(slice, op->operands[1], depth + 1);
    const SliceOp *scaled = slice_op(slice, op->operands[0]);
    return !first || !second                                    ? 0
           : scaled && slice_constant_factor(slice, scaled) > 1 ? second
                                                                : first;
}

// Takes a factor that is the same for the whole launch into the scale.
static AddressScale scale_by(RoleFinder *finder, AddressScale scale, int factor, int rank) {
    const Slice *slice = finder->slice;
    uint64_t inputs = factor_inputs(slice, factor, 0);
    note_role(finder, slice_origin(slice, factor).inputs, ROLE_OFFSET, 0);
    if (is_constant(slice, factor))
        scale.bytes *= (double)(uint32_t)slice->slots.items[factor].constant;
    for (const SliceOp *op; inputs && (op = slice_op(slice, factor)); factor = op->operands[0])
        scale.bytes *= slice_constant_factor(slice, op);
    scale.inputs |= inputs;
    FOR_EACH_LANE(i, inputs) {
        InputRole *own = &finder->roles->inputs[i];
        if (own->stride_access < 0 || rank < own->stride_rank) {
            own->stride_access = scale.access;
            own->stride_rank = rank;
            own->stride_bytes = scale.bytes;
            own->stride_inputs = scale.inputs & ~index_bit((int)i);
        }
    }
    note_role(finder, inputs, ROLE_STRIDE, 0);
    return scale;
}

static void walk_address(RoleFinder *finder, int slot, AddressScale scale) {
    const Slice *slice = finder->slice;
    Dependence origin = slice_origin(slice, slot);
    if (!origin.inputs || origin_is_fixed(origin) || !is_new(finder, slot))
        return;
    const SliceOp *op = slice_op(slice, slot);
    const SlicePhi *phi = slice_phi(slice, slot);
    if (op && op->kind < SLICE_COPY)
        return;
    if (phi && phi->is_induction && phi->step != NO_SLOT &&
        origin_is_fixed(slice_origin(slice, phi->step)))
        scale_by(finder, scale, phi->step, rank_of((Dependence){0}));
    for (int side = 0; op && side < 2; side++) {
        Dependence own = slice_origin(slice, op->operands[side]);
        if (op->kind == SLICE_MULTIPLY && origin_is_fixed(own))
            scale = scale_by(finder, scale, op->operands[side],
                             rank_of(slice_origin(slice, op->operands[!side])));
        if (op->kind == SLICE_AND && origin_is_fixed(own))
            note_role(finder, own.inputs, ROLE_MASK, 0);
    }
    if (op && op->kind == SLICE_SHIFT_LEFT)
        scale.bytes *= slice_constant_factor(slice, op);
    // What a quotient, a remainder or a comparison is made from is no part of the layout.
    if (op &&
        ((op->kind >= SLICE_DIVIDE_SIGNED && op->kind <= SLICE_REMAINDER_UNSIGNED) ||
         op->kind >= SLICE_COMPARE_SIGNED) &&
        op->kind != SLICE_SELECT)
        return;
    IntList operands = slice_operands(slice, slot);
    for (int k = 0; k < operands.count; k++)
        walk_address(finder, operands.items[k], scale);
}

Roles *roles_find(Arena *arena, const Slice *slice) {
    Roles *roles = ARENA_NEW(arena, Roles);
    roles->is_bounds_check = ARENA_ARRAY(arena, bool, slice->graph.node_count);
    for (int i = 0; i < TRACKED_INPUTS; i++)
        roles->inputs[i] = (InputRole){.loop = NO_LOOP, .stride_access = -1};
    for (int d = 0; d < 3; d++)
        roles->first_thread_tests[d] = NO_SLOT;
    RoleFinder finder = {slice, roles, .seen = ARENA_ARRAY(arena, int, slice->slots.count)};
    for (int block = 0; block < slice->graph.node_count; block++)
        for (int i = 0; i < slice->blocks[block].ops.count; i++)
            note_op(&finder, &slice->blocks[block].ops.items[i], slice->graph.nodes[block].loop);
    for (int loop = 0; loop < slice->graph.loops.count; loop++)
        for (int i = 0; i < slice->loops[loop].tests.count; i++)
            note_step(&finder,
                      slice->loops[loop].tests.items[i].is_linear
                          ? slice->loops[loop].tests.items[i].slot
                          : NO_SLOT,
                      0);
    find_bounds_checks(&finder);
    finder.walk++;
    for (int i = 0; i < slice->accesses.count; i++) {
        if (slice_reads_builtin_table(slice, &slice->accesses.items[i]))
            continue;
        roles->is_in_address |= slice_origin(slice, slice->accesses.items[i].address).inputs;
        walk_address(&finder, slice->accesses.items[i].address, (AddressScale){i, .bytes = 1});
    }
    note_role(&finder, roles->is_in_address, ROLE_OTHER, 0);
    return roles;
}
