// Runs a loop within a budget. Its first trips show which values move by a constant step, and so
// when each lane will leave. If running them all would cost too much, a few trips spread over the
// rest stand for the others, and the last is run as it is.
#include "probe/wave.h"

#include "support/numbers.h"

#include <math.h>

enum {
    WATCHED_TRIPS = 3,
    MOST_SAMPLES = 16,
    INNER_SHARE = 8,         // an inner loop gets this part of its parent's allowance
    UNEVEN_FACTOR = 8,       // times the allowance, for a loop whose end can't be foreseen
    HURRY_STEPS = 400000,    // past this, a wavefront's loops run as few trips as they can
    DESPAIR_STEPS = 4000000, // and past this, none
};
static const double MOST_TRIPS = 0x1p53;

// A number in each lane, as it moves from trip to trip.
typedef struct Trend {
    double latest[MOST_LANES], step[MOST_LANES];
    bool known, steady;
    bool uniform; // so far, and so the first lane stands for all
} Trend;

typedef struct Visit {
    int loop;
    Lanes active;
    double trip;    // the number of the one that is running, from 0
    double limit;   // the trips after which a lane leaves if only data could say
    bool overruled; // the user has set that, and it holds whatever the code says
    bool diverged;
    bool is_even;            // all its known tests move by constant steps
    double last[MOST_LANES]; // each lane's last trip, if it can be foreseen; else INFINITY
    double earliest_end;     // of those
    double weight, repeats, trace_weight; // outside the loop
} Visit;

Lanes loop_choose_leavers(Wavefront *wave, int block, Lanes leaving, Lanes unknown) {
    Visit *visit = wave->visit;
    if (!visit) // a jump into the middle of the loop
        return leaving | unknown;
    if (unknown && wave->code->given_shares[block] > 0 && !visit->overruled)
        visit->limit = ceil(1 / wave->code->given_shares[block]);
    bool ends = visit->trip + 1 >= visit->limit;
    wave->loops[visit->loop].guessed |= unknown != 0;
    if (visit->overruled) // the last trip runs to its end, where the lanes are sent out
        return 0;
    return leaving | (ends ? unknown : 0);
}

static void observe(Trend *trend, int round, uint64_t lane, double number, double tolerance) {
    double step = number - trend->latest[lane];
    if (round == WATCHED_TRIPS - 1 && !(fabs(step - trend->step[lane]) <= tolerance * fabs(step)))
        trend->steady = false;
    trend->step[lane] = step;
    trend->latest[lane] = number;
}

// The lanes to observe in this round, given whether the number is now the same in all.
static Lanes lanes_to_watch(Trend *trend, int round, bool uniform, Lanes active) {
    for (int lane = 1; lane < MOST_LANES && round > 0 && trend->uniform && !uniform; lane++) {
        trend->latest[lane] = trend->latest[0];
        trend->step[lane] = trend->step[0];
    }
    trend->uniform = uniform && (round == 0 || trend->uniform);
    return !trend->known || !active ? 0 : trend->uniform ? 1 : active;
}

static const SliceOp *test_at(const Code *code, int loop, int index) {
    OpPlace place = code->slice->loops[loop].tests.items[index];
    return &code->slice->blocks[place.block].ops.items[place.index];
}

static double difference(const Wavefront *wave, const SliceOp *test, uint64_t lane) {
    uint64_t a = value_lane(&wave->values[test->operands[0]], lane);
    uint64_t b = value_lane(&wave->values[test->operands[1]], lane);
    int bits = test->operand_bits;
    bool is_equality = !(test->outcomes & IF_LESS) == !(test->outcomes & IF_GREATER);
    if (test->kind != SLICE_COMPARE_FLOAT && is_equality && bits == 64)
        return (double)(int64_t)(a - b);
    return value_number(a, bits, test->kind) - value_number(b, bits, test->kind);
}

// At the top of a trip: the phis as they are now, and the tests as the trip before left them.
static void watch(Wavefront *wave, Visit *visit, int round) {
    const Code *code = wave->code;
    const SliceBlock *header =
        &code->slice->blocks[code->slice->graph.loops.items[visit->loop].header];
    const LoopTally *tally = &wave->loops[visit->loop];
    const double float_tolerance = 0.01;
    for (int i = 0; i < header->phis.count; i++) {
        const SlicePhi *phi = &header->phis.items[i];
        const LaneValues *value = &wave->values[phi->result];
        Trend *trend = &tally->phi_trends[i];
        trend->steady = trend->known = !(visit->active & ~value->known);
        SliceOpKind reading = phi->is_float ? SLICE_COMPARE_FLOAT : SLICE_COMPARE_SIGNED;
        FOR_EACH_LANE(lane, lanes_to_watch(trend, round, value->uniform, visit->active)) {
            observe(trend, round, lane, value_number(value_lane(value, lane), phi->bits, reading),
                    phi->is_float ? float_tolerance : 0);
        }
        wave->steps += trend->known ? 8 : 1;
    }
    for (int i = 0; i < code->slice->loops[visit->loop].tests.count; i++) {
        const SliceOp *test = test_at(code, visit->loop, i);
        Trend *trend = &tally->test_trends[i];
        trend->steady = trend->known = !(visit->active & ~(wave->values[test->operands[0]].known &
                                                           wave->values[test->operands[1]].known));
        bool uniform =
            wave->values[test->operands[0]].uniform && wave->values[test->operands[1]].uniform;
        FOR_EACH_LANE(lane, lanes_to_watch(trend, round, uniform, visit->active)) {
            observe(trend, round, lane, difference(wave, test, lane),
                    test->kind == SLICE_COMPARE_FLOAT ? float_tolerance : 0);
        }
        wave->steps += 8;
    }
}

// In how many trips a test changes its answer, or INFINITY.
static double trips_to_flip(const SliceOp *test, double now, double step) {
    bool is_equality = !(test->outcomes & IF_LESS) == !(test->outcomes & IF_GREATER);
    double crossing = -now / step;
    if (is_equality && test->kind != SLICE_COMPARE_FLOAT && test->operand_bits < 64 && crossing < 0)
        crossing += ldexp(1, test->operand_bits) / fabs(step); // it wraps round first
    for (int more = 0; more < 2 && crossing >= 0 && crossing < MOST_TRIPS; more++) {
        double trips = floor(crossing) + more;
        double then = is_equality && trips == crossing ? 0 : now + trips * step;
        if (trips >= 1 && outcome_holds(test->outcomes, then) != outcome_holds(test->outcomes, now))
            return trips;
    }
    return INFINITY;
}

static double latest_end(const Visit *visit) {
    double last = 0;
    FOR_EACH_LANE(lane, visit->active) {
        last = last > visit->last[lane] ? last : visit->last[lane];
    }
    return last;
}

static void foresee(Wavefront *wave, Visit *visit) {
    const Code *code = wave->code;
    LoopTally *tally = &wave->loops[visit->loop];
    visit->is_even = true;
    for (int lane = 0; lane < MOST_LANES; lane++)
        visit->last[lane] = INFINITY;
    for (int i = 0; i < code->slice->loops[visit->loop].tests.count && !visit->overruled; i++) {
        const Trend *trend = &tally->test_trends[i];
        visit->is_even &= trend->steady || !trend->known;
        double now = NAN, step = NAN, last = INFINITY;
        FOR_EACH_LANE(lane, trend->steady ? visit->active : 0) {
            uint64_t seen = trend->uniform ? 0 : lane;
            if (trend->latest[seen] != now || trend->step[seen] != step) {
                now = trend->latest[seen], step = trend->step[seen];
                last = visit->trip - 1 + trips_to_flip(test_at(code, visit->loop, i), now, step);
            }
            visit->last[lane] = last < visit->last[lane] ? last : visit->last[lane];
        }
    }
    if (!visit->overruled &&
        visit->limit == own_trips(&code->slice->loops[visit->loop], ASSUMED_TRIPS) &&
        isfinite(latest_end(visit))) {
        visit->limit = INFINITY; // it has a bound, which is a better guess
        tally->ran_to_bound = true;
    }
    for (int lane = 0; lane < MOST_LANES && (visit->overruled || tally->guessed); lane++)
        visit->last[lane] = fmin(visit->last[lane], visit->limit - 1);
    visit->earliest_end = INFINITY;
    FOR_EACH_LANE(lane, visit->active) {
        if (visit->last[lane] < visit->earliest_end)
            visit->earliest_end = visit->last[lane];
    }
}

static uint64_t advanced(const SlicePhi *phi, uint64_t bits, double step, double trips) {
    if (phi->is_float)
        return float_of_width(value_number(bits, phi->bits, SLICE_COMPARE_FLOAT) + trips * step,
                              phi->bits);
    if (!(fabs(step) < MOST_TRIPS))
        return bits;
    return (bits + (uint64_t)trips * (uint64_t)(int64_t)step) & width_mask(phi->bits);
}

static void advance_lanes(Wavefront *wave, const Visit *visit, const SlicePhi *phi,
                          const Trend *trend, double trip) {
    LaneValues *value = &wave->values[phi->result];
    bool uniform = value->uniform;
    value_spread(wave, value);
    FOR_EACH_LANE(lane, visit->active) {
        double trips = (trip < visit->last[lane] ? trip : visit->last[lane]) - visit->trip;
        value->lanes[lane] = advanced(
            phi, value->lanes[lane], trend->step[trend->uniform ? 0 : lane], trips > 0 ? trips : 0);
        uniform &= value->lanes[lane] == value->lanes[__builtin_ctzll(visit->active)];
    }
    value->scalar = value->lanes[__builtin_ctzll(visit->active)];
    value->uniform = uniform;
}

// Moves the header's phis on to a later trip, or in each lane to its last if that comes sooner.
static void jump_to(Wavefront *wave, Visit *visit, double trip) {
    const Code *code = wave->code;
    const SliceBlock *header =
        &code->slice->blocks[code->slice->graph.loops.items[visit->loop].header];
    for (int i = 0; i < header->phis.count && trip > visit->trip; i++) {
        const SlicePhi *phi = &header->phis.items[i];
        const Trend *trend = &wave->loops[visit->loop].phi_trends[i];
        LaneValues *value = &wave->values[phi->result];
        if (!trend->steady)
            continue;
        if (value->uniform && trend->uniform && trip <= visit->earliest_end)
            value->scalar = advanced(phi, value->scalar, trend->step[0], trip - visit->trip);
        else
            advance_lanes(wave, visit, phi, trend, trip);
        wave->steps += 8;
    }
    visit->trip = fmax(visit->trip, trip);
}

// Runs the trip that the phis are set for, as if it were `count` trips, and sets them for the next.
static void run_trip(Wavefront *wave, Visit *visit, double count, double traced_count) {
    int header = wave->code->slice->graph.loops.items[visit->loop].header;
    wave->weight = visit->weight * count;
    wave->repeats = visit->repeats * count;
    wave->trace_weight = visit->trace_weight * traced_count;
    wave->trips++;
    wave_run_body(wave, visit->loop, visit->active);
    Lanes staying = wave_arrivals(wave, header);
    visit->diverged |= staying && staying != visit->active;
    visit->active = staying;
    visit->trip++;
    if (staying)
        wave_enter_block(wave, header, staying);
}

// To see how lines are reused takes trips in a row: enough to walk through a line, if they are
// cheap.
static double window_trips(const Wavefront *wave, const Visit *visit, double affordable) {
    const SliceLoop *loop = &wave->code->slice->loops[visit->loop];
    if (visit->trace_weight == 0 || (!loop->narrowest_bytes && !loop->has_inner_loop))
        return 0;
    double line = wave->code->profile->line_bytes;
    if (loop->has_inner_loop || wave->steps > HURRY_STEPS)
        return 2;
    return fmax(line / min_int(loop->narrowest_bytes, 4),
                exp2(floor(log2(fmax(1, affordable / 2)))));
}

static void skim(Wavefront *wave, Visit *visit, double last, double affordable) {
    double remaining = last - visit->trip;
    double window = fmin(window_trips(wave, visit, affordable), remaining);
    double lines_before = footprints_new_lines(wave);
    for (int i = 0; i < window && visit->active; i++)
        run_trip(wave, visit, 1, remaining / window);
    if (window > 0)
        footprints_skip(wave,
                        (footprints_new_lines(wave) - lines_before) * (remaining / window - 1));

    double first = visit->trip, span = last - first;
    int samples = wave->steps > HURRY_STEPS || wave->weight == 0 ? 1 : 2;
    while (samples > 1 && samples < MOST_SAMPLES && 2 * samples <= affordable)
        samples *= 2;
    samples = (int)fmin(samples, span);
    for (int i = 0; i < samples && visit->active; i++) {
        double each = span / samples, trip = floor(first + (i + 0.5) * each);
        // Give the samples every remainder, so that a test such as i % 4 comes out right.
        if (each >= 2 * samples)
            trip += fmod(i - fmod(trip, samples) + 1.5 * samples, samples) - 0.5 * samples;
        jump_to(wave, visit, floor(trip));
        run_trip(wave, visit, each, 0);
    }
    if (visit->active) {
        jump_to(wave, visit, last);
        run_trip(wave, visit, 1, 0);
    }
}

// Sends the lanes out by the first way that there is.
static void evict(Wavefront *wave, Visit *visit) {
    const FlowGraph *graph = &wave->code->slice->graph;
    FlowLoop range = graph->loops.items[visit->loop];
    for (int position = range.begin; position < range.end && visit->active; position++) {
        int from = graph->order.items[position];
        IntList successors = graph->nodes[from].successors;
        for (int k = 0; k < successors.count && visit->active; k++) {
            if (graph->nodes[successors.items[k]].position >= range.end) {
                wave_send(wave, from, successors.items[k], visit->active);
                visit->active = 0;
            }
        }
    }
    visit->active = 0;
}

static bool is_running(const Wavefront *wave, const Visit *visit) {
    return visit->active && !(visit->overruled && visit->trip >= visit->limit) &&
           wave->steps < DESPAIR_STEPS;
}

// Watches the loop, and runs it up to the end that it then foresees. False if it foresees none.
static bool run_stretch(Wavefront *wave, Visit *visit, long allowance) {
    long start = wave->steps;
    for (int round = 0; round < WATCHED_TRIPS && is_running(wave, visit); round++) {
        run_trip(wave, visit, 1, 1);
        watch(wave, visit, round);
    }
    if (!is_running(wave, visit))
        return true;
    double trip_steps = (double)(wave->steps - start) / WATCHED_TRIPS;
    foresee(wave, visit);
    double last = latest_end(visit), affordable = (double)allowance / trip_steps;
    if (visit->is_even && isfinite(last) && last - visit->trip > fmax(affordable, 4)) {
        skim(wave, visit, last, affordable);
        return true;
    }
    long budget = wave->steps > HURRY_STEPS ? allowance : allowance * UNEVEN_FACTOR;
    while (is_running(wave, visit) && visit->trip <= last &&
           (wave->steps - start < budget || visit->trip < ASSUMED_TRIPS))
        run_trip(wave, visit, 1, 1);
    if (!is_running(wave, visit) || visit->trip > last)
        return true;
    last = latest_end(visit);
    wave->loops[visit->loop].ran_out |= !visit->is_even;
    skim(wave, visit, isfinite(last) ? last : fmax(visit->trip, ENDLESS_TRIPS - 1), 0);
    return isfinite(last);
}

void loop_run(Wavefront *wave, int loop) {
    enum { MOST_STRETCHES = 4 };
    const Code *code = wave->code;
    int header = code->slice->graph.loops.items[loop].header;
    LoopTally *tally = &wave->loops[loop];
    if (!tally->phi_trends) {
        tally->phi_trends =
            ARENA_ARRAY(code->arena, Trend, code->slice->blocks[header].phis.count + 1);
        tally->test_trends =
            ARENA_ARRAY(code->arena, Trend, code->slice->loops[loop].tests.count + 1);
    }
    double given = code->given_trips[loop];
    Visit visit = {.loop = loop,
                   .active = wave_arrivals(wave, header),
                   .limit = isnan(given) ? own_trips(&code->slice->loops[loop], ASSUMED_TRIPS)
                                         : fmin(given, MOST_TRIPS),
                   .overruled = !isnan(given),
                   .weight = wave->weight,
                   .repeats = wave->repeats,
                   .trace_weight = wave->trace_weight};
    tally->entries += wave->weight;
    tally->explored_entries += wave->explores ? wave->repeats : 0;
    tally->lanes += wave->weight * lane_count(visit.active);
    Visit *outer = wave->visit;
    long allowance = wave->allowance;
    wave->visit = &visit;
    wave->allowance = allowance / INNER_SHARE;
    wave_enter_block(wave, header, visit.active);
    for (int i = 0; i < MOST_STRETCHES && is_running(wave, &visit); i++)
        if (!run_stretch(wave, &visit, allowance))
            break;
    tally->cut_short |= visit.active && !visit.overruled;
    evict(wave, &visit);
    tally->divergent_entries += visit.diverged ? visit.weight : 0;
    wave->visit = outer;
    wave->allowance = allowance;
    wave->weight = visit.weight;
    wave->repeats = visit.repeats;
    wave->trace_weight = visit.trace_weight;
}
