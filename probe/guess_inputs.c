// Guesses the integers that --arg leaves open, from how the kernel uses them.
#include "probe/wave.h"

enum { USUAL_COUNT = 64, USUAL_SHARED_COUNT = 1024, USUAL_RADIUS = 4 };

// A later role outweighs an earlier one.
typedef enum {
    ROLE_NONE,
    ROLE_OFFSET,       // added to an index
    ROLE_FACTOR,       // multiplies one, or steps a loop
    ROLE_COUNT,        // ends a loop
    ROLE_SHARED_COUNT, // ends a loop whose trips a group's threads share out
    ROLE_WIDTH,        // of a row: divides a position, or multiplies that of a row
    ROLE_BOUND,        // compared with the thread's position in the launch
} Role;

typedef struct {
    Role role;
    unsigned dimensions; // of a bound: the FROM_GROUP bits of what it bounds
    int factors;         // and the inputs that it takes to make it, as in width * height
    const SliceOp *test; // what compares it
    int loop;            // that it ends, plus one; 0 if none
    bool ends_nest;      // it ends two loops, one inside the other
} Use;

static bool nest(const FlowGraph *graph, int a, int b) {
    return a != b && (flow_graph_loop_holds(graph, a, graph->loops.items[b].header) ||
                      flow_graph_loop_holds(graph, b, graph->loops.items[a].header));
}

static void note_role(const Code *code, Use *uses, uint64_t inputs, Use use, int loop) {
    bool counts = loop != NO_LOOP && (use.role == ROLE_COUNT || use.role == ROLE_SHARED_COUNT);
    FOR_EACH_LANE(i, inputs) {
        Use before = uses[i];
        if (use.role > before.role)
            uses[i] = use;
        uses[i].loop = counts ? loop + 1 : before.loop;
        uses[i].ends_nest = before.ends_nest || (counts && before.loop &&
                                                 nest(&code->slice->graph, loop, before.loop - 1));
    }
}

static Use role_beside(const Code *code, const SliceOp *op, Dependence own, Dependence other,
                       int side) {
    bool is_bound = op->kind >= SLICE_MIN_SIGNED && op->kind <= SLICE_COMPARE_UNSIGNED;
    unsigned dimensions = other.sources & FROM_GROUP;
    if (is_bound && dimensions && !(other.sources & FROM_DATA))
        return (Use){ROLE_BOUND, dimensions, lane_count(own.inputs), .test = op};
    if (is_bound && other.sources & FROM_LOOP)
        return (Use){.role = other.sources & FROM_THREAD ? ROLE_SHARED_COUNT : ROLE_COUNT};
    bool divides =
        op->kind >= SLICE_DIVIDE_SIGNED && op->kind <= SLICE_REMAINDER_UNSIGNED && side == 1;
    // GCN's division starts by making a float of the divisor.
    if (divides || op->kind == SLICE_FROM_UNSIGNED)
        return (Use){.role = ROLE_WIDTH};
    if (op->kind == SLICE_MULTIPLY && other.sources)
        return (Use){.role = code->grid->dimensions > 1 ? ROLE_WIDTH : ROLE_FACTOR};
    return (Use){.role =
                     op->kind == SLICE_ADD || op->kind == SLICE_SUBTRACT ? ROLE_OFFSET : ROLE_NONE};
}

static bool feeds_phi(const Code *code, int loop, int slot) {
    int header = code->slice->graph.loops.items[loop].header;
    for (int i = 0; i < code->slice->blocks[header].phis.count; i++)
        for (int k = 0; k < code->slice->graph.nodes[header].predecessors.count; k++)
            if (code->slice->blocks[header].phis.items[i].sources[k] == slot)
                return true;
    return false;
}

static void note_uses(const Code *code, int block, const SliceOp *op, Use *uses) {
    int loop = code->slice->graph.nodes[block].loop;
    Dependence origins[2] = {0};
    for (int side = 0; side < 2; side++)
        if (op->operands[side] != NO_SLOT && op->kind != SLICE_UNKNOWN)
            origins[side] = code->slice->slots.items[op->operands[side]].origin;
    for (int side = 0; side < 2; side++) {
        Dependence own = origins[side], other = origins[!side];
        if (own.inputs && !own.sources) {
            Use use = role_beside(code, op, own, other, side);
            if (use.role == ROLE_OFFSET && loop != NO_LOOP && feeds_phi(code, loop, op->result))
                use.role = code->grid->dimensions > 1 ? ROLE_WIDTH : ROLE_FACTOR;
            note_role(code, uses, own.inputs, use, loop);
        } else if (own.sources == FROM_LOOP && op_compares(op) && op->kind != SLICE_COMPARE_FLOAT) {
            // A counter that starts at an input: it counts down to a constant, or up to another.
            note_role(code, uses, own.inputs,
                      (Use){.role = other.inputs ? ROLE_OFFSET : ROLE_COUNT}, loop);
        }
    }
}

static double fitting_bound(const Grid *grid, Use use) {
    double threads = 1;
    for (int d = 0; d < 3; d++)
        threads *= use.dimensions & FROM_GROUP_X << d ? (double)grid->global[d] : 1;
    bool is_product = use.factors > 1 && (grid->dimensions == 1 || lane_count(use.dimensions) > 1);
    return is_product ? ceil(pow(threads, 1.0 / use.factors) - 1e-6) : threads;
}

static double guess(const Grid *grid, Use use) {
    if (use.ends_nest && use.role != ROLE_BOUND) // the reach of a window
        return USUAL_RADIUS;
    switch (use.role) {
    case ROLE_FACTOR:
        return 1;
    case ROLE_COUNT:
        return USUAL_COUNT;
    case ROLE_SHARED_COUNT:
        return USUAL_SHARED_COUNT;
    case ROLE_WIDTH:
        return grid->dimensions > 1 ? (double)grid->global[0]
                                    : exp2(ceil(log2(grid->thread_count) / 2));
    case ROLE_BOUND:
        return fitting_bound(grid, use);
    default:
        return 0;
    }
}

static void set_guess(Code *code, const SliceInput *input, double value) {
    double most = ldexp(1, integer_bits(input->type.scalar) - 1) - 1;
    code->fixed[input->slot] = (FixedValue){(uint64_t)fmin(value, most), true, true};
}

// Where a bound is compared with something other than the plain position, such as 4 * id, it must
// fit that. So run the last wavefront straight through, and see what the bound is compared with.
static void fit_bounds(Code *code, const Use *uses) {
    const Grid *grid = code->grid;
    Wavefront *wave = wave_create(code);
    int64_t last[3] = {grid->groups[0] - 1, grid->groups[1] - 1, grid->groups[2] - 1};
    wave->launched = 0;
    for (int index = grid->group_waves - 1; !wave->launched; index--)
        wave_place(wave, last, index);
    for (int position = 0; position < code->slice->graph.order.count; position++) {
        const SliceBlock *block = &code->slice->blocks[code->slice->graph.order.items[position]];
        for (int i = 0; i < block->ops.count; i++)
            evaluate(wave, &block->ops.items[i], wave->launched);
    }
    for (int i = 0; i < min_int(code->slice->inputs.count, TRACKED_INPUTS); i++) {
        const SliceOp *test = uses[i].test;
        if (!code->fixed[code->slice->inputs.items[i].slot].is_guessed || !test ||
            uses[i].factors != 1 ||
            (double)code->fixed[code->slice->inputs.items[i].slot].bits !=
                fitting_bound(grid, uses[i]))
            continue;
        int side = code->slice->slots.items[test->operands[0]].origin.sources != 0;
        const LaneValues *bound = &wave->values[test->operands[side]];
        const LaneValues *position = &wave->values[test->operands[!side]];
        if (code->slice->slots.items[test->operands[!side]].origin.inputs >> i & 1 ||
            bound->scalar != code->fixed[code->slice->inputs.items[i].slot].bits)
            continue;
        double most = 0;
        FOR_EACH_LANE(lane, wave->launched & position->known) {
            most = fmax(most, (double)as_signed(value_lane(position, lane), test->operand_bits));
        }
        // A neighbour's position, just past the edge, is meant to fail the test.
        double ratio = (most + 1) / (double)bound->scalar;
        if (most > 0 && (ratio > 1.5 || ratio < 0.75))
            set_guess(code, &code->slice->inputs.items[i],
                      ratio > 1 ? round(ratio) * (double)bound->scalar : most + 1);
    }
}

void code_guess_inputs(Code *code) {
    Use uses[TRACKED_INPUTS] = {0};
    for (int block = 0; block < code->slice->graph.node_count; block++)
        for (int i = 0; i < code->slice->blocks[block].ops.count; i++)
            note_uses(code, block, &code->slice->blocks[block].ops.items[i], uses);
    bool bounds = false;
    for (int i = 0; i < min_int(code->slice->inputs.count, TRACKED_INPUTS); i++) {
        const SliceInput *input = &code->slice->inputs.items[i];
        if (integer_bits(input->type.scalar) && uses[i].role &&
            !named_value(code->profile->launch->arguments, input->name)) {
            set_guess(code, input, guess(code->grid, uses[i]));
            bounds |= uses[i].test != NULL;
        }
    }
    if (bounds)
        fit_bounds(code, uses);
}
