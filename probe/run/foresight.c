#include "probe/run/foresight.h"

#include "probe/run/arithmetic.h"

enum { LANE_BY_LANE_STEPS = 40 };
static const double MOST_TRIPS = 0x1p53;

static const SliceBlock *header_of(const Foresight *foresight, const SliceWave *wave) {
    const Slice *slice = wave_slice(wave);
    return &slice->blocks[slice->graph.loops.items[foresight->loop].header];
}

static bool is_counter(const SliceWave *wave, const SlicePhi *phi) {
    return phi->is_induction && wave_needs(wave, phi->result);
}

static double runs_of_test(const SliceWave *wave, const LoopTest *test) {
    return wave->counts.blocks[wave_slice(wave)->slots.items[test->slot].block].runs;
}

void foresight_begin(Foresight *foresight, SliceWave *wave, int loop) {
    const SliceLoop *own = &wave_slice(wave)->loops[loop];
    foresight->loop = loop;
    if (!foresight->tests) {
        int phis = header_of(foresight, wave)->phis.count;
        foresight->starts = ARENA_ARRAY(wave->state->arena, LaneValues, phis);
        foresight->steps = ARENA_ARRAY(wave->state->arena, LaneValues, phis);
        foresight->tests = ARENA_ARRAY(wave->state->arena, TestWatch, own->tests.count);
    }
    for (int i = 0; i < own->tests.count; i++) {
        foresight->tests[i].runs = runs_of_test(wave, &own->tests.items[i]);
        foresight->tests[i].sightings = 0;
    }
}

static double gap_of(const SliceWave *wave, const SliceOp *test, uint64_t lane) {
    uint64_t a = value_lane(&wave->values[test->operands[0]], lane);
    uint64_t b = value_lane(&wave->values[test->operands[1]], lane);
    int bits = test->operand_bits;
    if (test->kind == SLICE_COMPARE_FLOAT)
        return to_float(a, bits) - to_float(b, bits);
    if (op_tests_equality(test))
        return (double)as_signed(a - b, bits);
    if (test->kind == SLICE_COMPARE_SIGNED)
        return (double)as_signed(a, bits) - (double)as_signed(b, bits);
    return a > b ? (double)(a - b) : -(double)(b - a);
}

static bool has_uniform_operands(const SliceWave *wave, const SliceOp *test) {
    return wave->values[test->operands[0]].uniform && wave->values[test->operands[1]].uniform;
}

// Whether the test ran in the trip that is just over.
static bool sight(TestWatch *watch, const SliceWave *wave, const LoopTest *test) {
    bool ran = runs_of_test(wave, test) > watch->runs;
    watch->runs = runs_of_test(wave, test);
    watch->sightings += ran;
    return ran;
}

void foresight_watch(Foresight *foresight, SliceWave *wave, Lanes lanes) {
    const Slice *slice = wave_slice(wave);
    const SliceBlock *header = header_of(foresight, wave);
    for (int i = 0; i < header->phis.count; i++)
        if (is_counter(wave, &header->phis.items[i]))
            value_copy(wave->state->arena, &foresight->starts[i],
                       &wave->values[header->phis.items[i].result]);
    for (int i = 0; i < slice->loops[foresight->loop].tests.count; i++) {
        const LoopTest *test = &slice->loops[foresight->loop].tests.items[i];
        TestWatch *watch = &foresight->tests[i];
        if (!sight(watch, wave, test) || !test->is_linear)
            continue;
        const SliceOp *op = slice_op(slice, test->slot);
        watch->is_uniform = has_uniform_operands(wave, op);
        FOR_EACH_LANE(lane, watch->is_uniform ? 1 : lanes) {
            watch->gaps[lane] = gap_of(wave, op, lane);
        }
        wave->steps += watch->is_uniform ? 3 : LANE_BY_LANE_STEPS;
    }
}

// In how many trips a test changes its answer, or INFINITY.
static double trips_to_flip(const SliceOp *test, double now, double step) {
    bool wraps =
        op_tests_equality(test) && test->kind != SLICE_COMPARE_FLOAT && test->operand_bits < 64;
    double whole = ldexp(1, test->operand_bits);
    if (wraps && fabs(step) > whole / 2)
        step -= copysign(whole, step);
    double crossing = -now / step;
    if (wraps && crossing < 0)
        crossing += whole / fabs(step);
    for (int more = 0; more < 2 && crossing >= 0 && crossing < MOST_TRIPS; more++) {
        double trips = floor(crossing) + more;
        double then = op_tests_equality(test) && trips == crossing ? 0 : now + trips * step;
        if (trips >= 1 && outcome_holds(test->outcomes, then) != outcome_holds(test->outcomes, now))
            return trips;
    }
    return INFINITY;
}

static void foresee_test(Foresight *foresight, SliceWave *wave, const SliceOp *test,
                         const TestWatch *watch, Lanes lanes, double trip) {
    bool is_uniform = watch->is_uniform && has_uniform_operands(wave, test);
    double last = NAN;
    FOR_EACH_LANE(lane, lanes) {
        if (!is_uniform || isnan(last)) {
            double now = gap_of(wave, test, lane);
            last = trip + trips_to_flip(test, now, now - watch->gaps[watch->is_uniform ? 0 : lane]);
        }
        foresight->last[lane] = last < foresight->last[lane] ? last : foresight->last[lane];
    }
    wave->steps += is_uniform ? LANE_BY_LANE_STEPS / 2 : 4 * LANE_BY_LANE_STEPS;
}

// A truth value that has been guessed looks known, so a comparison is judged by its operands.
static Lanes lanes_that_know(const SliceWave *wave, const SliceOp *test) {
    if (!op_compares(test))
        return wave->state->plan->may_be_known[test->result] ? UINT64_MAX : 0;
    return wave->values[test->operands[0]].known & wave->values[test->operands[1]].known;
}

static void measure_steps(Foresight *foresight, SliceWave *wave) {
    const SliceBlock *header = header_of(foresight, wave);
    for (int i = 0; i < header->phis.count; i++) {
        const SlicePhi *phi = &header->phis.items[i];
        if (!is_counter(wave, phi))
            continue;
        const LaneValues *now = &wave->values[phi->result], *before = &foresight->starts[i];
        SliceOp difference = {phi->is_float ? SLICE_FLOAT_SUBTRACT : SLICE_SUBTRACT,
                              .bits = phi->bits, .operand_bits = phi->bits};
        wave->steps += arithmetic_apply(wave->state->arena, &difference,
                                        (const LaneValues *[]){now, before, before}, UINT64_MAX,
                                        true, &foresight->steps[i]);
        value_copy(wave->state->arena, &foresight->starts[i], now);
    }
}

void foresight_conclude(Foresight *foresight, SliceWave *wave, Lanes lanes, double trip) {
    const Plan *plan = wave->state->plan;
    const SliceLoop *loop = &plan->slice->loops[foresight->loop];
    measure_steps(foresight, wave);
    foresight->start_trip = trip + 1;
    foresight->is_complete = true;
    for (int lane = 0; lane < MOST_LANES; lane++)
        foresight->last[lane] = INFINITY;
    for (int i = 0; i < loop->tests.count && isnan(plan->loops[foresight->loop].given_trips); i++) {
        const LoopTest *test = &loop->tests.items[i];
        const SliceOp *op = slice_op(plan->slice, test->slot);
        TestWatch *watch = &foresight->tests[i];
        sight(watch, wave, test);
        Lanes knowing = lanes & lanes_that_know(wave, op);
        if (watch->sightings < 2) // later trips may yet get to it
            foresight->is_complete &=
                !plan->may_be_known[test->slot] || !plan->loops[foresight->loop].varies;
        else if (test->is_linear)
            foresee_test(foresight, wave, op, watch, knowing, trip);
        else
            foresight->is_complete &= !knowing;
    }
    foresight_cap(foresight, lanes, INFINITY);
}

void foresight_cap(Foresight *foresight, Lanes lanes, double last_trip) {
    double earliest = INFINITY, latest = 0;
    FOR_EACH_LANE(lane, lanes) {
        double last = foresight->last[lane] < last_trip ? foresight->last[lane] : last_trip;
        foresight->last[lane] = last;
        earliest = last < earliest ? last : earliest;
        latest = last > latest ? last : latest;
    }
    foresight->earliest = earliest;
    foresight->latest = latest;
}

static uint64_t advanced(const SlicePhi *phi, uint64_t start, uint64_t step, double trips) {
    if (phi->is_float)
        return float_of_width(to_float(start, phi->bits) + trips * to_float(step, phi->bits),
                              phi->bits);
    return (start + (uint64_t)(int64_t)trips * step) & width_mask(phi->bits);
}

void foresight_jump(const Foresight *foresight, SliceWave *wave, Lanes lanes, double trip) {
    const SliceBlock *header = header_of(foresight, wave);
    bool is_in_step = trip <= foresight->earliest || foresight->earliest == foresight->latest;
    FOR_EACH_LANE(lane, is_in_step ? 0 : lanes) {
        is_in_step = foresight->last[lane] >= trip;
        if (!is_in_step)
            break;
    }
    for (int i = 0; i < header->phis.count; i++) {
        const SlicePhi *phi = &header->phis.items[i];
        if (!is_counter(wave, phi))
            continue;
        const LaneValues *start = &foresight->starts[i], *step = &foresight->steps[i];
        LaneValues *value = &wave->scratch;
        value_copy(wave->state->arena, value, start);
        if (start->uniform && step->uniform && is_in_step) {
            value->scalar =
                advanced(phi, start->scalar, step->scalar, trip - foresight->start_trip);
        } else {
            value_make_varying(wave->state->arena, value);
            FOR_EACH_LANE(lane, lanes) {
                double own = trip < foresight->last[lane] ? trip : foresight->last[lane];
                value->lanes[lane] = advanced(phi, value_lane(start, lane), value_lane(step, lane),
                                              own - foresight->start_trip);
            }
            wave->steps += LANE_BY_LANE_STEPS;
        }
        if (!wave_slice(wave)->slots.items[phi->result].escapes)
            wave->values[phi->result].written = 0;
        value_merge(wave->state->arena, &wave->values[phi->result], value, lanes);
        wave->steps += 4;
    }
}
