// One wavefront on its way through the code, and the sums over all those that have run.
#pragma once

#include "probe/code.h"

enum { MOST_LANES = 64 };

typedef uint64_t Lanes; // a bit for each

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name that it declares
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (Lanes left_##lane = (lanes), lane = 0;                                                    \
         left_##lane && ((lane) = __builtin_ctzll(left_##lane), 1);                                \
         left_##lane &= left_##lane - 1)
// NOLINTEND(bugprone-macro-parentheses)

// For a function that loops over all the lanes: the processor's widest vectors are used.
#ifdef __x86_64__
#define LANEWISE __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define LANEWISE
#endif

// A slot's value in every lane. Integers are widened with zeros, and floats are their bits.
typedef struct {
    uint64_t scalar, *lanes; // the first if it is uniform, else the second
    Lanes known;
    Lanes written;
    bool uniform;
    bool shifted; // unknown, but by one amount for all lanes, so that their differences are right
    float chance; // that an unknown truth value holds
} LaneValues;

typedef struct {
    double runs, lanes;
    double own_runs; // in the present wavefront
    double then_lanes, divergent_runs;
    double carried;         // of an assumed share: what has not yet come to a whole thread
    bool guessed, is_freak; // the second, if one way is only for floats of no ordinary size
    double assumed_share;
    Lanes *arrivals;                         // by predecessor
    double barrier_runs, first_barrier_runs; // in this wavefront, and in its group's first
    bool barrier_diverges;
} BlockTally;

typedef struct {
    double entries, lanes, divergent_entries;
    double explored_entries;
    bool guessed, ran_to_bound; // data decides its end; and it was taken to be at its bound
    bool ran_out, cut_short;    // the budget ended first, with a bound to go on to or with none
    struct Trend *phi_trends, *test_trends;
} LoopTally;

typedef enum {
    TRACE_NONE,
    TRACE_ALONG_Y, // a group before the subject: only leave a mark on its lines
    TRACE_ALONG_X,
    TRACE_SUBJECT,
} Trace;

typedef struct {
    Code *code;
    LaneValues *values, *shadows; // by slot; a phi's next value waits in its shadow
    BlockTally *blocks;
    LoopTally *loops;
    struct Footprints *footprints;
    LaneValues scratch;

    int64_t group[3];
    int index; // in the group
    int serial;
    Lanes launched;
    LaneValues local_ids[3];
    Trace trace;
    bool traces_whole_groups;
    bool explores;            // it goes both ways at every branch that is guessed
    bool tosses_coins;        // some branch sends whole wavefronts one way or the other by a guess
    double most_instructions; // that any wavefront has run
    long trips;               // of any loop, so far: it tells one trip from another
    long steps;               // a measure of the probe's own time

    double weight;       // how many runs of the launch's mean wavefront the present one stands for
    double repeats;      // how many of this wavefront's own, in loops that are partly skipped
    double trace_weight; // likewise for its lines; 0 where they are not traced
    long allowance;      // of steps, for a loop that starts now
    struct Visit *visit; // the innermost loop that is running
} Wavefront;

// evaluate.c
void evaluate(Wavefront *wave, const SliceOp *op, Lanes active);
void value_merge(Wavefront *wave, LaneValues *to, const LaneValues *from, Lanes lanes);
void value_spread(Wavefront *wave, LaneValues *value);       // so that it has `lanes`
Lanes lanes_holding(const LaneValues *value, uint64_t bits); // of those where it is known
bool outcome_holds(int outcomes, double difference);

// run.c
Wavefront *wave_create(Code *code);
void wave_place(Wavefront *wave, const int64_t group[3], int index);
void wave_load_inputs(Wavefront *wave);
void wave_run(Wavefront *wave, double weight, Trace trace);
void wave_enter_block(Wavefront *wave, int index, Lanes active); // gives its phis their values
void wave_run_body(Wavefront *wave, int loop, Lanes active);
void wave_send(Wavefront *wave, int from, int to, Lanes lanes);
Lanes wave_arrivals(const Wavefront *wave, int block);

// loops.c
void loop_run(Wavefront *wave, int loop);
// Which lanes leave the running loop at a branch, given those that would and those that can't tell.
Lanes loop_choose_leavers(Wavefront *wave, int block, Lanes leaving, Lanes unknown);

// sample.c
void sample_launch(Wavefront *wave);
void explore_unreached_loops(Wavefront *wave);

// conclude.c
void profile_start(Arena *arena, Profile *profile); // with what the slice says
void profile_conclude(const Wavefront *wave);

// guess_inputs.c
void code_guess_inputs(Code *code);

// footprints.c
struct Footprints *footprints_create(const Code *code);
void footprints_start_wave(Wavefront *wave);
void footprint_take(Wavefront *wave, int site, Lanes active);
int footprints_sites_reached(const Wavefront *wave); // by the latest wavefront
double footprints_new_lines(const Wavefront *wave);  // that it has met so far
void footprints_skip(Wavefront *wave, double lines); // it meets this many more, untraced
void footprints_conclude(const Wavefront *wave);

static inline uint64_t value_lane(const LaneValues *value, uint64_t lane) {
    return value->uniform ? value->scalar : value->lanes[lane];
}

static inline double to_float(uint64_t bits, int width) {
    return width == 32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

static inline double value_number(uint64_t bits, int width, SliceOpKind comparison) {
    return comparison == SLICE_COMPARE_FLOAT    ? to_float(bits, width)
           : comparison == SLICE_COMPARE_SIGNED ? (double)as_signed(bits, width)
                                                : (double)bits;
}

static inline int lane_count(Lanes lanes) {
    return __builtin_popcountll(lanes);
}
