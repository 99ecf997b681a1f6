// The state of the emulated GPU, and the parts of the emulator that change it.
#pragma once

#include "isa/vliw/emulator/emulator.h"
#include "isa/vliw/machine/arithmetic.h"
#include "isa/vliw/machine/usage.h"

enum { MAX_LANES = 64 };

typedef uint64_t ExecMask;
typedef uint32_t Lanes[MAX_LANES];

// Takes the lowest lane out of a mask that has one.
static inline int take_lane(ExecMask *mask) {
    int lane = __builtin_ctzll(*mask);
    *mask &= *mask - 1;
    return lane;
}

// A buffer's place in an address space.
typedef struct {
    const char *name; // as a message words it
    uint32_t base, size;
    uint8_t *bytes;
    VliwArgumentValue *value; // NULL if it is no argument
} MappedRegion;

// The regions lie far apart, so that an access past the end of one lands in no other.
typedef struct {
    const char *name;
    ARRAY(MappedRegion) regions;
    int last_used;
} MemoryMap;

typedef struct {
    ExecMask active;            // to restore
    ExecMask broken, continued; // a loop's: those of the loop around it
    const VliwCf *loop;         // NULL for a push
    int64_t trips;
} StackEntry;

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_DONE } WaveStatus;

typedef struct {
    WaveStatus status;
    int next_cf, next_bundle;
    int lane_count;
    ExecMask present; // the lanes that hold a thread
    ExecMask real;    // those whose stores count: not a quad's helpers, nor discarded pixels
    ExecMask active, broken, continued; // the last two have left the innermost loop, or this trip
    ExecMask next_active, predicate;
    StackEntry *stack;
    int depth;
    uint32_t ids[MAX_LANES][3]; // the global id, the pixel or the vertex

    Lanes (*gprs)[4];
    Lanes temporaries[VLIW_TEMPORARIES][4];
    Lanes results[2][VLIW_MAX_SLOTS]; // of the last bundle and of this one, by turns
    int last_results;
    Lanes index_register;
    uint32_t resource_index;
    Lanes queues[2][VLIW_ALU_CLAUSE_SLOTS];
    int queue_heads[2], queue_tails[2];
    Lanes returned; // by the last atomic
    uint8_t *scratch;
} EmulatedWave;

typedef struct {
    Arena *arena;
    const VliwProgram *program;
    const VliwLaunch *launch;
    VliwRun *run;
    Diagnostics *diagnostics;
    int gpr_count;
    MemoryMap global, local;
    MappedRegion constants[VLIW_CONSTANT_BUFFERS];
    int64_t steps; // of the group that is running
    bool warned_of_image, warned_of_barrier;
} Emulator;

// One lane's access to memory.
typedef struct {
    const EmulatedWave *wave;
    int lane;
    Location location;
    bool writes;
} EmulatedAccess;

// memory.c

// Lays out the constant buffers and the global and local address spaces.
bool machine_map_memory(Emulator *machine);

// Reports what a thread did wrong: "thread 5" and then the text. Returns false.
bool machine_report(Emulator *machine, DiagnosticKind kind, const EmulatedAccess *access,
                    const char *format, ...) PRINTF_LIKE(4, 5);

// The `size` bytes at an address. NULL, with an error, if they aren't all in one region or the
// address is no multiple of `alignment`.
uint8_t *machine_locate(Emulator *machine, MemoryMap *map, const EmulatedAccess *access,
                        uint32_t address, int size, int alignment);

// The same in a constant buffer and in the thread's scratch memory.
uint8_t *machine_locate_in(Emulator *machine, const MappedRegion *region,
                           const EmulatedAccess *access, uint32_t offset, int size);
uint8_t *machine_locate_scratch(Emulator *machine, const EmulatedAccess *access, uint32_t dword,
                                int size);

// The image at an element of an argument. NULL, with an error, if none was given.
VliwImage *machine_image(Emulator *machine, const EmulatedAccess *access, int argument,
                         int element);

// Says that a texel is outside its image. Returns whether the run goes on.
bool machine_report_texel(Emulator *machine, const EmulatedAccess *access, int argument,
                          const int32_t position[3]);

uint32_t atomic_result(NeutralAtomic atomic, uint32_t old, uint32_t value, uint32_t comparand);

// Each of the following returns false after an error.

// alu.c, wide.c and lds.c. `sources` holds each slot's sources, by slot.
typedef const uint32_t *BundleSources[VLIW_MAX_SLOTS][3];
bool run_bundle(Emulator *machine, EmulatedWave *wave, const VliwCf *clause,
                const VliwBundle *bundle);
void run_wide_op(const Emulator *machine, const EmulatedWave *wave, const VliwAluOp *op,
                 BundleSources sources, uint32_t *results);
bool run_lds_op(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                const uint32_t *const sources[3], ExecMask lanes);

// fetch.c
bool run_fetch_clause(Emulator *machine, EmulatedWave *wave, const VliwCf *clause);
void run_fetch_shader(Emulator *machine, EmulatedWave *wave);

// store.c
bool run_store(Emulator *machine, EmulatedWave *wave, const VliwCf *cf);
void run_export(Emulator *machine, const EmulatedWave *wave, const VliwExport *export_);

// control.c: runs until the wavefront ends, reaches a barrier, or has looped for a while.
bool run_wave(Emulator *machine, EmulatedWave *wave);
