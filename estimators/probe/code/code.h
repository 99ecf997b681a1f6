// A kernel's IR as the probe runs it: only the slice that decides branches and addresses, as scalar
// operations on numbered slots, with what is known beforehand of its loops and branches.
#pragma once

#include "estimators/probe/probe.h"
#include "frontend/unrolled.h"
#include "support/numbers.h"

#include <llvm-c/Target.h>
#include <math.h>

enum { NO_SLOT = -1, NO_SIDE = -1, TRACKED_INPUTS = 64, BUFFER_BASE = 1 << 28 };

// That a float is huge, tiny or not a number. It is too small ever to come to a thread.
static const float FREAK_CHANCE = 0x1p-22F;

typedef enum {
    // These read no slot, or care only whether it is the same for all threads.
    OP_LOCAL_ID,
    OP_GROUP_ID,
    OP_LANE,
    OP_UNKNOWN,
    // One operand.
    OP_COPY, // cut to the result's width
    OP_SIGN_EXTEND,
    OP_ABSOLUTE,
    OP_COUNT_ONES,
    OP_LEADING_ZEROS,
    OP_TRAILING_ZEROS,
    OP_FROM_SIGNED,
    OP_FROM_UNSIGNED,
    OP_TO_INTEGER,
    OP_FLOAT_FUNCTION,
    OP_TABLE,
    // Two.
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE_SIGNED,
    OP_DIVIDE_UNSIGNED,
    OP_REMAINDER_SIGNED,
    OP_REMAINDER_UNSIGNED,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_RIGHT_SIGNED,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_MIN_SIGNED,
    OP_MIN_UNSIGNED,
    OP_MAX_SIGNED,
    OP_MAX_UNSIGNED,
    OP_COMPARE_SIGNED,
    OP_COMPARE_UNSIGNED,
    OP_COMPARE_FLOAT,
    OP_FLOAT_ADD,
    OP_FLOAT_SUBTRACT,
    OP_FLOAT_MULTIPLY,
    OP_FLOAT_DIVIDE,
    OP_FLOAT_MIN,
    OP_FLOAT_MAX,
    // Three.
    OP_FLOAT_FMA,
    OP_SELECT,
} OpKind;

// The outcomes for which a comparison holds. They are the bits of LLVM's float predicates.
enum { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4, IF_UNORDERED = 8 };

typedef struct {
    const uint64_t *items;
    int count, item_bytes;
} Table;

typedef struct {
    OpKind kind;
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
        bool varies; // OP_UNKNOWN: between threads, whatever its operand
        double (*function)(double);
        const Table *table;
    };
} Op;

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
} Origin;

typedef struct {
    LLVMValueRef value; // NULL for a step on the way to one
    int component;
    int block;    // NO_NODE for a constant or an input
    bool escapes; // it is read after its loop, by threads that left at different times
    bool is_known;
    uint64_t constant;
    Origin origin;
} Slot;

typedef struct {
    int result;
    int bits;
    bool is_float;
    int *sources; // by the block's predecessors; NO_SLOT where it is undefined
} Phi;

// One number of a scalar argument or a uniform.
typedef struct {
    const char *name;
    ValueType type;
    int component, slot;
    bool given, guessed;
} Input;

// A load, store or atomic.
typedef struct {
    LLVMValueRef instruction;
    int address;
    double most_bytes; // that its address can range over, whatever the data; else INFINITY
} Site;

typedef struct {
    LLVMBasicBlockRef ir;
    ARRAY(Phi) phis;
    ARRAY(Op) ops;
    IntList sites;
    int size;         // in instructions
    Location barrier; // of its first one; else line 0
    int condition;    // NO_SLOT unless it ends in a two-way branch; side 0 is for true
    int branch;       // in the probe's branches
    Location location;
    bool repeats;   // it only acts again on an earlier branch's decision
    int then_side;  // the arm that the source's condition guards
    int exit_side;  // the one that leaves the innermost loop for sure
    int entry_side; // the one into a loop, where this only tests whether that runs at all
    int entered_loop;
    double given_share; // --taken, or NAN
} CodeBlock;

typedef struct {
    int block, index;
} OpPlace;

typedef struct {
    ARRAY(OpPlace) tests; // the comparisons that its exits hang on
    Unrolling unrolling;
    double given_trips;  // of its own, by --trips; or NAN
    int branch;          // in the probe's branches
    int narrowest_bytes; // of the buffer accesses directly in it; 0 if there are none
    bool has_inner_loop;
} CodeLoop;

typedef struct {
    Arena *arena;
    const ProbeRequest *request;
    Probe *probe; // its blocks, loops and accesses are numbered as here
    LLVMTargetDataRef layout;
    Graph graph;
    CodeBlock *blocks;
    CodeLoop *loops;
    ARRAY(Slot) slots;
    ARRAY(Input) inputs;
    ARRAY(Site) sites;
    ARRAY(const Table *) tables;
    Map slot_index, sequence_index, table_index;
    StringList assumptions;
    int op_count;
    bool asks_sizes; // of images or buffers
} Code;

// structure.c: the blocks, loops and branches.
void code_find_structure(Code *code);
int code_block_of(const Code *code, LLVMBasicBlockRef block);
Location code_location(const Code *code, LLVMValueRef instruction);

// paths.c
LLVMValueRef phi_source(LLVMValueRef phi, LLVMBasicBlockRef block);

// jumps.c: where the `return` or the like ends that is all an `if` does; line 0 if it does more.
Location end_of_guarded_jump(const Module *module, Location branch);

// sites.c: the accesses and the regions that they point into.
void code_find_sites(Code *code);
// The parameter, global or allocation that a pointer leads into, or NULL.
LLVMValueRef pointer_root(LLVMValueRef pointer);
int parameter_index(LLVMValueRef value); // -1 if it is not one

// slots.c: asking for a value's slot adds it to the slice.
int code_slot(Code *code, LLVMValueRef value, int component, int reading_block);

// decode.c: the operations for the slice, and for all that it needs.
void code_decode(Code *code);

// origins.c
void code_trace_origins(Code *code);
bool origin_is_guessed(const Code *code, Origin origin);

// loop_tests.c and guards.c, in this order once the origins are traced.
void code_find_tests(Code *code);
void code_find_guards(Code *code);

// inputs.c: the values of the arguments. Those neither given nor guessed are unknown, like data.
bool code_set_inputs(Code *code, Diagnostics *diagnostics);
void code_state_inputs(Code *code, uint64_t missed_inputs);

// The trips of a loop that may be unrolled, when the source's makes so many.
static inline double own_trips(const CodeLoop *loop, double trips) {
    Unrolling unrolling = loop->unrolling;
    return unrolling.is_rest ? fmod(round(trips), unrolling.factor)
                             : floor(round(trips) / unrolling.factor);
}

static inline bool op_compares(const Op *op) {
    return op->kind >= OP_COMPARE_SIGNED && op->kind <= OP_COMPARE_FLOAT;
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
