#include "probe/arguments/guessing.h"

#include "probe/arguments/roles.h"
#include "probe/arguments/verdict.h"
#include "probe/measure/trial.h"

enum {
    USUAL_COUNT = 64,
    USUAL_SHARED_COUNT = 1024,
    USUAL_REACH = 4, // of a window
    USUAL_MASK = 1023,
    SEARCH_STEPS = 600000, // for other values, at each size of the launch
    LAST_RANK = 5,
    MOST_CANDIDATES = 11,
};

typedef struct {
    Plan *plan;
    const InputRole *roles;
    Runner *runner;
    long last_step;    // of the search at this size
    uint64_t integers; // the guessed inputs that are
} Guesser;

static FixedValue *fixed_of(const Guesser *guesser, uint64_t input) {
    return &guesser->plan->fixed[guesser->plan->slice->inputs.items[input].slot];
}

static double value_of(const Guesser *guesser, uint64_t input) {
    return (double)fixed_of(guesser, input)->bits;
}

static void set_guess(const Guesser *guesser, uint64_t input, double value) {
    Scalar scalar = guesser->plan->slice->inputs.items[input].scalar;

    double most = fmin(ldexp(1, integer_bits(scalar) - scalar_is_signed(scalar)) - 1, 0x1p62);
    fixed_of(guesser, input)->bits = (uint64_t)fmin(value, most);
}

// ---- The first guess

static double fitting_bound(const Grid *grid, const InputRole *role) {
    double threads = 1;
    for (int d = 0; d < 3; d++)
        threads *= role->sources & FROM_GROUP_X << d ? (double)grid->global[d] : 1;
    bool is_product =
        role->factors > 1 && (grid->dimensions == 1 || lane_count(role->sources & FROM_GROUP) > 1);
    return is_product ? ceil(pow(threads, 1.0 / role->factors) - 1e-6) : threads;
}

static double usual_width(const Grid *grid) {
    return grid->dimensions > 1 ? (double)grid->global[0]
                                : exp2(ceil(log2(grid->thread_count) / 2));
}

static double usual_value(const Grid *grid, const InputRole *role) {
    double width = usual_width(grid);
    switch (role->role) {
    case ROLE_OTHER:
    case ROLE_FACTOR:
    case ROLE_STRIDE:
        return 1;
    case ROLE_MASK:
        return USUAL_MASK;
    case ROLE_STEP:
        return role->sources & FROM_GROUP    ? (double)grid->global[0]
               : role->sources & FROM_THREAD ? (double)grid->local[0]
                                             : 1;
    case ROLE_COUNT:
    case ROLE_SHARED_COUNT:
        if (role->is_reach)
            return USUAL_REACH;
        if (role->stride_access >= 0 && grid->dimensions > 1) // the side of a matrix
            return width;
        return role->role == ROLE_COUNT ? USUAL_COUNT : USUAL_SHARED_COUNT;
    case ROLE_WIDTH:
        return width;
    case ROLE_BOUND:
        return fitting_bound(grid, role);
    default:
        return 0;
    }
}

// A size that was measured on a few threads, or with a border, as its user would have it.
static double round_size(const Grid *grid, double size) {
    const double usual[] = {(double)grid->global[0],
                            (double)grid->global[0] * (double)grid->global[1],
                            exp2(ceil(log2(size / 1.05)))};
    for (int i = 0; i < COUNT_OF(usual); i++)
        if (size >= 0.8 * usual[i] && size <= 1.05 * usual[i])
            return usual[i];
    return ceil(size);
}

// A bound must fit what it is compared with, which may be other than the plain id, such as 4 * id.
static void fit_bounds(const Guesser *guesser) {
    const SliceWave *last = NULL;
    FOR_EACH_LANE(i, guesser->integers) {
        const InputRole *role = &guesser->roles[i];
        if (role->role != ROLE_BOUND || !guesser->plan->needs[role->position] ||
            !guesser->plan->needs[role->bound])
            continue;
        if (!last) {
            runner_reset(guesser->runner);
            last = runner_run_straight(guesser->runner);
        }
        const LaneValues *position = &last->values[role->position],
                         *bound = &last->values[role->bound];
        double most = 0;
        FOR_EACH_LANE(lane, last->launched & position->known) {
            uint64_t bits = value_lane(position, lane);
            most =
                fmax(most, bits >> 63 || bits >> 28 == 15 ? 0 : (double)bits); // not a negative one
        }
        // A neighbour's position, just past the edge, is meant to fail the test.
        double ratio = (most + 1) / (double)bound->scalar;
        if (most > 0 && bound->known && bound->scalar && (ratio > 1.3 || ratio < 0.75)) {
            set_guess(guesser, i,
                      round_size(&guesser->plan->grid, fmax(1, value_of(guesser, i) * ratio)));
            last = NULL;
        }
    }
}

static GuessVerdict try_guesses(const Guesser *guesser, Patterns *patterns) {
    runner_reset(guesser->runner);
    *patterns = patterns_create(guesser->runner->state.arena, &guesser->runner->state, 0, 0);
    Counts mean = trial_run(guesser->runner, patterns, TRIAL_LIMIT);
    return verdict_of(&guesser->runner->state, &mean, patterns);
}

// Arrays are taken to be dense: from the innermost stride outwards, each is as long as what the
// access covers without it.
static void fit_strides(const Guesser *guesser) {
    uint64_t strides = 0;
    FOR_EACH_LANE(i, guesser->integers) {
        if (guesser->roles[i].role == ROLE_STRIDE) {
            strides |= index_bit((int)i);
            set_guess(guesser, i, 0);
        }
    }
    for (int rank = 0; rank <= LAST_RANK; rank++) {
        Patterns patterns = {0};
        uint64_t fitted_accesses = 0; // since the latest trial
        FOR_EACH_LANE(i, strides) {
            const InputRole *role = &guesser->roles[i];
            if (role->stride_rank != rank)
                continue;
            if (!patterns.accesses || fitted_accesses & index_bit(role->stride_access)) {
                try_guesses(guesser, &patterns);
                fitted_accesses = 0;
            }
            fitted_accesses |= index_bit(role->stride_access);
            double unit = fmax(1, role->stride_bytes);
            FOR_EACH_LANE(other, role->stride_inputs) {
                unit *= fmax(1, value_of(guesser, other));
            }
            // An index that wraps round without the stride says nothing of it.
            double bytes = range_bytes(patterns.accesses[role->stride_access].range);
            const Grid *grid = &guesser->plan->grid;
            bool wraps = bytes > 0x1p31 && bytes > 64 * grid->thread_count;
            set_guess(guesser, i,
                      wraps ? usual_width(grid) : round_size(grid, fmax(1, bytes / unit)));
        }
    }
    if (strides)
        fit_bounds(guesser);
}

// ---- Other guesses

// The other values that may be worth a trial. A size is made smaller only if the launch can't be.
static int list_candidates(const Guesser *guesser, uint64_t input, const GuessVerdict *verdict,
                           bool may_shrink, double candidates[MOST_CANDIDATES]) {
    const Grid *grid = &guesser->plan->grid;
    Role role = guesser->roles[input].role;
    double value = value_of(guesser, input);
    int count = 0;
    if (verdict->checked_inputs >> input & 1) {
        const double wider[] = {role < ROLE_STRIDE ? 0 : 1, 2 * value,          4 * value,
                                (double)grid->global[0],    grid->thread_count, 16 * value};
        memcpy(candidates, wider, sizeof wider);
        count = COUNT_OF(wider);
    }
    // A border keeps a neighbour's index from wrapping round below 0.
    if (verdict->buffer_excess > 1 && value == 0)
        candidates[count++] = USUAL_REACH;
    if (!may_shrink || verdict->array_excess > 1 || verdict->checked_inputs >> input & 1) {
        for (double part = 2; part <= 256 && value / part >= USUAL_REACH; part *= part)
            candidates[count++] = floor(value / part);
    }
    return count;
}

// Moves one input to whichever of its candidates does best.
static void improve_input(const Guesser *guesser, uint64_t input, GuessVerdict *verdict,
                          bool may_shrink) {
    double candidates[MOST_CANDIDATES], best = value_of(guesser, input);
    int count = list_candidates(guesser, input, verdict, may_shrink, candidates);
    for (int i = 0;
         i < count && verdict_penalty(verdict) > 0 && guesser->runner->steps < guesser->last_step;
         i++) {
        if (candidates[i] == best)
            continue;
        Patterns patterns;
        set_guess(guesser, input, candidates[i]);
        GuessVerdict tried = try_guesses(guesser, &patterns);
        if (verdict_penalty(&tried) < verdict_penalty(verdict) - 0.01) {
            *verdict = tried;
            best = candidates[i];
        }
    }
    set_guess(guesser, input, best);
}

static GuessVerdict guess_for_grid(Guesser *guesser, bool may_shrink) {
    FOR_EACH_LANE(i, guesser->integers) {
        set_guess(guesser, i, usual_value(&guesser->plan->grid, &guesser->roles[i]));
    }
    fit_bounds(guesser);
    fit_strides(guesser);
    Patterns patterns;
    GuessVerdict verdict = try_guesses(guesser, &patterns);
    guesser->last_step = (long)fmin((double)guesser->runner->steps + SEARCH_STEPS,
                                    may_shrink ? 2 * SEARCH_STEPS : INFINITY);
    for (double before = INFINITY;
         verdict_penalty(&verdict) > 0 && verdict_penalty(&verdict) < before;) {
        before = verdict_penalty(&verdict);
        FOR_EACH_LANE(i, guesser->integers) {
            improve_input(guesser, i, &verdict, may_shrink);
        }
    }
    return verdict;
}

static bool is_sane(const GuessVerdict *verdict) {
    return verdict->working_share >= FEWEST_WORKING && verdict->buffer_excess <= 1 &&
           verdict->work_excess <= 1;
}

static void search(Guesser *guesser, bool may_shrink) {
    Plan *plan = guesser->plan;
    Grid first = plan->grid;
    for (Grid grid = first; may_shrink; plan_set_grid(plan, &grid)) {
        GuessVerdict verdict = guess_for_grid(guesser, true);
        if (is_sane(&verdict))
            return;
        may_shrink = grid_shrink(&grid);
        // Buffers grow no faster than the square of the threads.
        while (may_shrink &&
               verdict.buffer_excess > pow(plan->grid.thread_count / grid.thread_count, 2) &&
               grid_shrink(&grid))
            continue;
    }
    plan_set_grid(plan, &first);
    guess_for_grid(guesser, false);
}

// A kernel that starts by turning away all but the first thread along a dimension is launched with
// one thread along it.
static void collapse_dimensions(Guesser *guesser, Arena *arena, const Roles *roles) {
    Plan *plan = guesser->plan;
    for (int d = 0; d < plan->grid.dimensions; d++) {
        if (roles->first_thread_tests[d] == NO_SLOT ||
            (!plan->grid.local_assumed && plan->grid.local[d] > 1))
            continue;
        const SliceOp *test = slice_op(plan->slice, roles->first_thread_tests[d]);
        const SliceWave *last = runner_run_straight(guesser->runner);
        uint64_t lane = (uint64_t)first_lane(last->launched);
        uint64_t a = value_lane(&last->values[test->operands[0]], lane),
                 b = value_lane(&last->values[test->operands[1]], lane);
        // The plain id is large in the last wavefront, and a remainder of it is not.
        if (fabs((double)as_signed(a - b, test->operand_bits)) <
            (double)(plan->grid.global[d] - plan->grid.local[d]))
            continue;
        Grid grid = plan->grid;
        grid_collapse(&grid, d);
        plan_set_grid(plan, &grid);
        guesser->runner = runner_create(arena, plan);
    }
}

// A uniform that is declared with a value is taken to keep it.
static bool takes_declared_value(const Plan *plan, const SliceInput *input, FixedValue *fixed) {
    int argument = plan->slice->objects.items[input->object].argument;
    const Uniform *member =
        argument == NO_ARGUMENT
            ? NULL
            : argument_member_at(&plan->kernel->arguments.items[argument], input->offset_bytes);
    int within = member ? input->offset_bytes - member->offset_bytes : 0;
    if (!member || !member->initial || within + scalar_bytes(input->scalar) > member->type.bytes)
        return false;
    *fixed = (FixedValue){.is_known = true, .is_guessed = true};
    memcpy(&fixed->bits, (const uint8_t *)member->initial + within,
           (size_t)scalar_bytes(input->scalar));
    return true;
}

void guess_inputs(Arena *arena, Plan *plan) {
    const Slice *slice = plan->slice;
    Arena *scratch = arena_create();
    const Roles *roles = roles_find(scratch, slice);
    Guesser guesser = {plan, .roles = roles->inputs};
    bool has_given = false;
    for (int i = 0; i < min_int(slice->inputs.count, TRACKED_INPUTS); i++) {
        Scalar scalar = slice->inputs.items[i].scalar;
        FixedValue *fixed = fixed_of(&guesser, (uint64_t)i);
        has_given |= fixed->is_known && integer_bits(scalar);
        if (!fixed->is_known && takes_declared_value(plan, &slice->inputs.items[i], fixed))
            continue;
        if (fixed->is_known || !roles->inputs[i].role || scalar == SCALAR_F16)
            continue;
        // A float that goes into an address is taken for a scale.
        if (integer_bits(scalar) || roles->is_in_address & index_bit(i))
            *fixed = (FixedValue){
                integer_bits(scalar) ? 0 : float_of_width(1, 8 * scalar_bytes(scalar)), true, true};
        guesser.integers |= integer_bits(scalar) ? index_bit(i) : 0;
    }
    for (int block = 0; block < slice->graph.node_count; block++)
        plan->blocks[block].is_bounds_check = roles->is_bounds_check[block];
    plan_analyse(arena, plan);
    guesser.integers &= plan->guessed_inputs;
    // Sizes that the user gave say more of the launch than a trial could.
    bool may_shrink = plan->grid.global_assumed && !plan->launch->assumed_global[0] && !has_given &&
                      !stage_is_graphics(plan->kernel->stage);
    if (guesser.integers || may_shrink) {
        guesser.runner = runner_create(scratch, plan);
        if (may_shrink)
            collapse_dimensions(&guesser, scratch, roles);
        search(&guesser, may_shrink);
    }
    arena_destroy(scratch);
}
