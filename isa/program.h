// A compiled kernel in terms that hold for every architecture: what the estimators weigh and the
// reports show. It is plain data, and outlives the module that it was compiled from.
#pragma once

#include "isa/slice/slice.h"

typedef enum {
    UNIT_ALU,
    UNIT_SALU,
    UNIT_SCALAR_MEMORY,
    UNIT_FETCH, // vector memory and image reads
    UNIT_WRITE, // vector memory and image writes, and their atomics
    UNIT_LDS,
    UNIT_EXPORT,
    UNIT_CONTROL, // branches, waits, clause headers
} Unit;

typedef enum {
    TRAIT_INTERPOLATES = 1 << 0,
    TRAIT_BARRIER = 1 << 1,
    TRAIT_WAITS = 1 << 2,         // the wavefront stops here until earlier memory reads return
    TRAIT_STARTS_CLAUSE = 1 << 3, // TeraScale: a control-flow instruction that runs a clause
    TRAIT_BRANCHES = 1 << 4,
    TRAIT_WRITES = 1 << 5, // on UNIT_LDS: a write
    TRAIT_ATOMIC = 1 << 6,
    TRAIT_IMAGE = 1 << 7,
    TRAIT_SAMPLES = 1 << 8, // goes through a sampler, and so may be filtered
    TRAIT_SCRATCH = 1 << 9,
    TRAIT_SLOW_PATH = 1 << 10, // TeraScale's complete path
    TRAIT_FLAT = 1 << 11,
    TRAIT_COLOUR = 1 << 12,    // an export to a colour target
    TRAIT_PADDING = 1 << 13,   // a NOP, or a further slot of an operation that takes several
    TRAIT_FREE = 1 << 14,      // a hint, which takes no turn to issue
    TRAIT_RETURNS = 1 << 15,   // an atomic that gives the old value
    TRAIT_UNCACHED = 1 << 16,  // is not kept in the first cache
    TRAIT_TYPED = 1 << 17,     // a buffer access that converts a format
    TRAIT_GATHERS = 1 << 18,   // samples four texels, unfiltered
    TRAIT_ONE_LEVEL = 1 << 19, // samples the first level alone
    TRAIT_SHUFFLES = 1 << 20,  // on UNIT_LDS: moves data between lanes, and touches no memory
} Trait;

// One line of the listing. On TeraScale each filled slot is one, and a bundle's slots are adjacent.
typedef struct {
    const char *mnemonic;
    Unit unit;
    CostClass cost;
    unsigned traits;
    Location location;
    int listing_line;        // from 0
    int bundle;              // TeraScale: its number among the program's bundles; else -1
    int bytes;               // that a memory instruction moves for one thread
    int offset_bytes;        // the constant that it adds to its address
    int flops;               // floating-point operations for one thread, a multiply-add being two
    int argument;            // the image that it reads or writes; else -1
    int live_registers;      // vector registers that hold a value here
    int dependency_distance; // ALU instructions back to the nearest one that it reads; 0 if none
    // With TRAIT_WAITS past TeraScale: how many vector loads, how many LDS or scalar reads, and on
    // RDNA how many stores, may still be under way afterwards; -1 if it doesn't wait for those.
    int pending_fetches, pending_lds, pending_stores;
    int ir_access; // the slice's access that it performs, counted from 1; 0 if none
} Instruction;

// Instructions that a wavefront runs all or none of.
typedef struct {
    int first_instruction, instruction_count;
    // Where a wavefront may go next. A divergent one visits both arms of an `if`.
    IntList successors;
    // The slice's block that it runs as often as, counted from 1. With 0, it runs as often as the
    // edge into it is taken.
    int ir_block;
} Block;

typedef struct {
    const Kernel *kernel;
    Target target;
    ARRAY(Instruction) instructions; // in the listing's order
    ARRAY(Block) blocks;             // likewise
    const char *listing;

    int gprs, sgprs;
    int scratch_bytes;           // for one thread
    int spill_bytes;             // the part of that which registers overflowed into
    int lds_bytes;               // for one group, without what the host sizes
    int alu_lower_bound;         // TeraScale: the bundles below which no schedule can go
    Locations assembly_branches; // the inline assembly whose branches are not followed
    bool asks_fma_rate;          // LLVM chose some of its code by how fast a fused multiply-add is

    const Slice *slice;             // what the probe runs; NULL for a listing
    const struct VliwProgram *vliw; // NULL on the other architectures
    const char *emitted;            // what --emit asked for
} Program;
