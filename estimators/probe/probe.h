// What a launch does, found by running the IR for a sample of its wavefronts with the scalar
// arguments known and memory unknown. Every frequency is a mean for one wavefront. Nothing here
// depends on the sizes of a GPU's caches, so GPUs with one target share a probe.
#pragma once

#include "estimators/estimate.h"
#include "estimators/graph.h"
#include "estimators/grid.h"
#include "estimators/phrases.h"
#include "support/map.h"

enum {
    ASSUMED_TRIPS = 16,    // of a loop that only data ends
    ENDLESS_TRIPS = 65536, // of one that shows no sign of ending
    NO_BRANCH = -1,
    REUSE_BUCKETS = 24,
    CHANNEL_PERIOD = 384, // a multiple of every GPU's number of channels
};

typedef struct {
    double frequency;
    double longest_frequency; // in the wavefront that runs most instructions
    double lanes;             // active when it runs
    int loop;                 // the innermost around it, or NO_LOOP
    int guard;                // the nearest branch that decides who gets here, or NO_BRANCH
    bool guessed;             // whether it runs rests on data
} ProbedBlock;

typedef struct {
    Loop facts;         // without the shares
    int parent;         // or NO_LOOP
    Locations counting; // of its counter, its test and its branch
} ProbedLoop;

// An `if`, or the end of a loop that the threads leave at different times.
typedef struct {
    Branch facts;            // without the share that is wasted
    int outer;               // the branch that decides who gets to this one, or NO_BRANCH
    double lanes;            // that arrive at it
    bool by_thread, by_data; // what decides it
    bool is_reported;        // it runs, and if it ends a loop, not for all threads at once
} ProbedBranch;

// Who has asked for a line before, when a wavefront asks for it for the first time.
typedef enum {
    SHARED_WITH_NONE = 0,
    SHARED_ALONG_X = 1, // the group before, in x
    SHARED_ALONG_Y = 2, // the group before, in y or z
    SHARED_ALONG_BOTH = SHARED_ALONG_X | SHARED_ALONG_Y,
    SHARED_IN_GROUP = 4,
    SHARING_COUNT = 5,
} Sharing;

// Requests for lines that the wavefront has had before, and how many it has asked for since.
typedef struct {
    double share, distance_lines;
    double carried; // the part of `share` that had the line on an earlier trip of a loop
} Reuse;

// Where the wavefronts of a launch point at one moment, in runs of CHANNEL_INTERLEAVE_BYTES.
typedef struct {
    uint64_t runs[CHANNEL_PERIOD / 64]; // a bit for each, modulo the period, in one group
    int64_t step;                       // from one group to the next
} ChannelPattern;

typedef struct {
    Space space;
    AccessKind kind;
    int region; // in `regions`; -1 unless it is in a buffer
    int bytes;  // for one thread
    int pieces; // of at most 16 bytes, which the hardware moves one at a time
    double frequency, lanes;
    bool known;   // else the address depends on data, and what follows is for threads side by side
    bool assumed; // it rests on a guessed argument
    double stride;
    double lines, ideal_lines; // for one piece
    double conflict;           // n-way in local memory; for an atomic, the threads on one address
    ChannelPattern channels;
    double first_use[SHARING_COUNT]; // shares of its requests for lines; with `reuse`, they make 1
    Reuse reuse[REUSE_BUCKETS];
} ProbedAccess;

// The part of one buffer that the launch reads, or the part that it writes.
typedef struct {
    int argument; // -1 for a table of the program's own
    bool written;
    bool has_slow_store;       // an atomic, or a store of less than 32 bits
    double bytes, group_bytes; // from its lowest address to its highest; INFINITY if not known
} ProbedRegion;

typedef struct Probe {
    Arena *arena;
    Map block_index, access_index; // by the LLVM object
    ARRAY(ProbedBlock) blocks;
    ARRAY(ProbedLoop) loops;
    ARRAY(ProbedBranch) branches;
    ARRAY(ProbedAccess) accesses;
    ARRAY(ProbedRegion) regions;
    StringList assumptions;
} Probe;

typedef struct {
    const Program *program;
    const Launch *launch;
    const Grid *grid;
    int line_bytes, lds_banks;
} ProbeRequest;

// Returns NULL, with the reason in `diagnostics`, if an --arg is not a value of its type.
Probe *probe_run(Arena *arena, const ProbeRequest *request, Diagnostics *diagnostics);

// These two give NULL for what the probe has not seen, and when there is no probe.
static inline const ProbedBlock *probe_block(const Probe *probe, LLVMBasicBlockRef block) {
    int index = probe && block ? map_get(&probe->block_index, pointer_key(block)) : MAP_ABSENT;
    return index == MAP_ABSENT ? NULL : &probe->blocks.items[index];
}

static inline const ProbedAccess *probe_access(const Probe *probe, LLVMValueRef access) {
    int index = probe && access ? map_get(&probe->access_index, pointer_key(access)) : MAP_ABSENT;
    return index == MAP_ABSENT ? NULL : &probe->accesses.items[index];
}
