// The slice of a kernel that decides its branches and addresses, as scalar operations on numbered
// slots, with what is known beforehand of its loops, branches and accesses. It is plain data, and
// holds for every launch. The probe runs it.
#pragma once

#include "frontend/kernel.h"
#include "isa/flow_graph.h"
#include "support/numbers.h"

enum { NO_SLOT = -1, NO_SIDE = -1, NO_BRANCH = -1, TRACKED_INPUTS = 64, BUFFER_BASE = 1 << 28 };

// That a float is huge, tiny or not a number. It is too small ever to come to a thread.
static const float FREAK_CHANCE = 0x1p-22F;

typedef enum {
    // These read no slot, or care only whether it is the same for all threads.
    SLICE_LOCAL_ID,
    SLICE_GROUP_ID,
    SLICE_LANE,
    SLICE_UNKNOWN,
    // One operand.
    SLICE_COPY, // cut to the result's width
    SLICE_SIGN_EXTEND,
    SLICE_ABSOLUTE,
    SLICE_COUNT_ONES,
    SLICE_LEADING_ZEROS,
    SLICE_TRAILING_ZEROS,
    SLICE_FROM_SIGNED,
    SLICE_FROM_UNSIGNED,
    SLICE_TO_INTEGER,
    SLICE_FLOAT_FUNCTION,
    SLICE_TABLE,
    // Two.
    SLICE_ADD,
    SLICE_SUBTRACT,
    SLICE_MULTIPLY,
    SLICE_DIVIDE_SIGNED,
    SLICE_DIVIDE_UNSIGNED,
    SLICE_REMAINDER_SIGNED,
    SLICE_REMAINDER_UNSIGNED,
    SLICE_SHIFT_LEFT,
    SLICE_SHIFT_RIGHT,
    SLICE_SHIFT_RIGHT_SIGNED,
    SLICE_AND,
    SLICE_OR,
    SLICE_XOR,
    SLICE_MIN_SIGNED,
    SLICE_MIN_UNSIGNED,
    SLICE_MAX_SIGNED,
    SLICE_MAX_UNSIGNED,
    SLICE_COMPARE_SIGNED,
    SLICE_COMPARE_UNSIGNED,
    SLICE_COMPARE_FLOAT,
    SLICE_FLOAT_ADD,
    SLICE_FLOAT_SUBTRACT,
    SLICE_FLOAT_MULTIPLY,
    SLICE_FLOAT_DIVIDE,
    SLICE_FLOAT_MIN,
    SLICE_FLOAT_MAX,
    // Three.
    SLICE_FLOAT_FMA,
    SLICE_SELECT,
} SliceOpKind;

// The outcomes for which a comparison holds. They are the bits of LLVM's float predicates.
enum { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4, IF_UNORDERED = 8 };

typedef struct {
    const uint64_t *items;
    int count, item_bytes;
} ConstantTable;

typedef struct {
    SliceOpKind kind;
    int result, operands[3];
    int bits, operand_bits;
    int sequence; // of its instruction in the block, and then of itself among all operations
    int serial;
    union {
        int dimension;
        struct {
            int outcomes;
            float chance; // that it holds, if its operands are not known
        };
        bool varies; // SLICE_UNKNOWN: between threads, whatever its operand
        double (*function)(double);
        const ConstantTable *table;
    };
} SliceOp;

// What a slot's value may depend on.
enum {
    FROM_GROUP_X = 1, // shifted left by the dimension
    FROM_GROUP = 7,
    FROM_THREAD = 8,
    FROM_LOOP = 16,
    FROM_DATA = 32,
};

typedef struct {
    unsigned sources;
    uint64_t inputs; // a bit for each of the first TRACKED_INPUTS
} Dependence;

typedef enum {
    SIZE_NONE,
    SIZE_OF_GROUP,
    SIZE_IN_GROUPS,
    SIZE_OF_LAUNCH,
    SIZE_IN_DIMENSIONS,
    SIZE_OF_BUFFER,
} LaunchSize;

typedef struct {
    int block;    // NO_NODE for a constant, an input or a size
    bool escapes; // it is read after its loop, by threads that left at different times
    bool is_known;
    LaunchSize size; // that it stands for. `constant` is then the dimension, or an element's bytes
    uint64_t constant;
    Dependence origin;
} SliceSlot;

typedef struct {
    int result;
    int bits;
    bool is_float;
    int *sources; // by the block's predecessors; NO_SLOT where it is undefined
} SlicePhi;

// One number of a scalar argument or a uniform.
typedef struct {
    const char *name;
    ValueType type;
    int component, slot;
} SliceInput;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE, SPACE_IMAGE } Space;
typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

// A load, store or atomic.
typedef struct {
    Location location;
    Space space;
    AccessKind kind;
    int block;
    int region; // -1 unless it is in a buffer
    int bytes;  // for one thread
    int address;
    double most_bytes; // that its address can range over, whatever the data; else INFINITY
} SliceAccess;

// What is read of one buffer, or what is written.
typedef struct {
    int argument; // -1 for a table of the program's own
    bool written;
    bool has_slow_store; // an atomic, or a store of less than 32 bits
} SliceRegion;

typedef struct {
    ARRAY(SlicePhi) phis;
    ARRAY(SliceOp) ops;
    IntList accesses;
    int size;         // in instructions
    int guard;        // the nearest branch that decides who gets here, or NO_BRANCH
    Location barrier; // of its first one; else line 0
    int condition;    // NO_SLOT unless it ends in a two-way branch; side 0 is for true
    int branch;
    Location location;
    bool repeats;   // it only acts again on an earlier branch's decision
    int then_side;  // the arm that the source's condition guards
    int exit_side;  // the one that leaves the innermost loop for sure
    int entry_side; // the one into a loop, where this only tests whether that runs at all
    int entered_loop;
} SliceBlock;

// An `if`, or the end of a loop.
typedef struct {
    Location location;
    int outer; // the branch that decides who gets to this one, or NO_BRANCH
} SliceBranch;

typedef struct {
    int block, index;
} OpPlace;

typedef struct {
    Location location;
    Locations counting;   // of its counter, its test and its branch
    ARRAY(OpPlace) tests; // the comparisons that its exits hang on
    int unroll_factor;    // the source's trips in one of its own
    bool is_remainder;    // it makes the trips that this factor leaves over, one at a time
    int branch;
    int narrowest_bytes; // of the buffer accesses directly in it; 0 if there are none
    bool has_inner_loop;
} SliceLoop;

typedef struct {
    FlowGraph graph;
    SliceBlock *blocks; // one for each of the graph's nodes
    SliceLoop *loops;   // and loops
    ARRAY(SliceBranch) branches;
    ARRAY(SliceSlot) slots;
    ARRAY(SliceInput) inputs;
    ARRAY(SliceAccess) accesses;
    ARRAY(SliceRegion) regions;
    int dimensions;  // of the launch, that the kernel asks about
    bool asks_sizes; // of images or buffers
} Slice;

static inline bool op_compares(const SliceOp *op) {
    return op->kind >= SLICE_COMPARE_SIGNED && op->kind <= SLICE_COMPARE_FLOAT;
}

static inline int integer_bits(Scalar scalar) {
    return scalar >= SCALAR_I8 && scalar <= SCALAR_U64 ? 8 << (scalar - SCALAR_I8) / 2 : 0;
}

static inline uint64_t width_mask(int bits) {
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline uint64_t float_of_width(double value, int bits) {
    return bits == 32 ? float_bits((float)value) : double_bits(value);
}

static inline int64_t as_signed(uint64_t value, int bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
