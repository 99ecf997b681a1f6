// Turns a kernel's neutral operations into LLVM's amdgcn intrinsics, and back again afterwards.
//
// The kernel's body moves into an entry function with the hardware's calling convention. What the
// driver would supply arrives in parameters of that function: the launch's sizes, and a table with
// a slot for each argument, which holds image descriptors and a graphics stage's buffer addresses.
#pragma once

#include "frontend/frontend.h"
#include "frontend/ir.h"
#include "frontend/neutral.h"

#include <llvm-c/TargetMachine.h>

// The entry function's parameters after the kernel's own, in a compute kernel.
typedef enum {
    HIDDEN_LOCAL_SIZE = 0, // this and the next three take a parameter for each dimension
    HIDDEN_GLOBAL_OFFSET = 3,
    HIDDEN_GLOBAL_SIZE = 6,
    HIDDEN_GROUP_COUNT = 9,
    HIDDEN_WORK_DIMENSIONS = 12,
    HIDDEN_TABLE,
    HIDDEN_COUNT,
} HiddenParameter;

// A graphics stage's parameters, in the order in which the hardware fills registers.
enum { GRAPHICS_TABLE };
enum { VERTEX_OUTPUT_RING = 1, VERTEX_BUFFERS, VERTEX_ID, VERTEX_INSTANCE };
enum {
    PIXEL_PRIMITIVE_MASK = 1,
    PIXEL_BARYCENTRICS = 3,
    PIXEL_POSITION = 10, // four of them
    PIXEL_FRONT_FACING = 14,
    PIXEL_ANCILLARY,
};

// A slot starts with an image's or sampler's descriptor, or a buffer's address. A buffer's
// descriptor follows, and then a word for each NeutralQuery (a buffer's size is its width), all
// spaced so that LLVM never merges their loads.
enum { SLOT_BUFFER = 40, SLOT_QUERIES = 64, SLOT_QUERY_BYTES = 8, SLOT_BYTES = 128 };

typedef struct {
    Arena *scratch;
    const Module *module;
    const Kernel *kernel;
    const Target *target;
    Diagnostics *diagnostics;
    LLVMTargetMachineRef machine;
    LLVMModuleRef ir;
    LLVMValueRef source; // the kernel as it came: without a body until gcn_restore_neutral_ir()
    LLVMValueRef entry;
    LLVMBuilderRef builder;
    LLVMValueRef *attributes; // those that a vertex shader has fetched, by number
    bool refused;
    LLVMTypeRef void_type, i1, i32, i64, f32;
} Lowering;

static inline bool gcn_is_graphics(const Kernel *kernel) {
    return kernel->stage == STAGE_PIXEL || kernel->stage == STAGE_VERTEX;
}

// entry.c: moves the body of `source` to a new `entry`. `group_size` is as in CompileOptions.
void gcn_create_entry(Lowering *lowering, int group_size);
// Lets the hardware skip setting up the ids that the finished function doesn't read.
void gcn_drop_unused_inputs(Lowering *lowering);
LLVMValueRef gcn_hidden_parameter(const Lowering *lowering, int index);
LLVMValueRef gcn_table(const Lowering *lowering);
typedef struct {
    int argument, offset_bytes; // the argument is -1 unless the value is such a load
} SlotField;
SlotField gcn_slot_read_by(const Lowering *lowering, LLVMValueRef value);
LLVMValueRef gcn_load_constant(Lowering *lowering, LLVMTypeRef type, LLVMValueRef address);
// Loads from the slot of an argument, or of an element of it if that is not NULL.
LLVMValueRef gcn_load_slot(Lowering *lowering, LLVMTypeRef type, int argument, LLVMValueRef element,
                           int offset_bytes);

// lower.c: replaces every neutral operation. False if the chip lacks one.
bool gcn_lower_operations(Lowering *lowering);

// Reports that the chip has no `what`, and returns NULL.
LLVMValueRef gcn_refuse(Lowering *lowering, LLVMValueRef call, const char *what);

// The operations that are one intrinsic with the same operands. A row without a name ends them.
typedef struct {
    Neutral operation;
    const char *name;
} DirectIntrinsic;
extern const DirectIntrinsic gcn_direct_intrinsics[];

// These lower one call where the builder stands, and give its value: any, if it has none, and NULL
// if the chip or the stage can't do it.
LLVMValueRef gcn_lower_image(Lowering *lowering, LLVMValueRef call, Neutral operation);
LLVMValueRef gcn_lower_graphics(Lowering *lowering, LLVMValueRef call, Neutral operation);
LLVMValueRef gcn_lower_wave(Lowering *lowering, LLVMValueRef call, Neutral operation);

// wave.c: the value that each thread's quad holds in the lanes a, b, c and d.
LLVMValueRef gcn_permute_quad(Lowering *lowering, LLVMValueRef bits, int a, int b, int c, int d);

// graphics.c: a stage must end with an export, even if it has nothing to say.
void gcn_add_missing_export(Lowering *lowering);

// buffers.c: gives accesses 32-bit offsets into a buffer, where AMD's drivers do.
void gcn_use_buffer_instructions(Lowering *lowering);
// What a chain of getelementptr adds to its base, in 32 bits, built where the builder stands.
LLVMValueRef gcn_offset_bytes(const Lowering *lowering, LLVMValueRef pointer);

// private_arrays.c: makes vectors of small variables. True if there are any, for SROA to promote.
bool gcn_index_registers(Lowering *lowering);

// direct3d.c: spares those instructions the arithmetic that their descriptors can do.
void gcn_address_as_direct3d(Lowering *lowering);

// phis.c
void gcn_merge_phis(Lowering *lowering);

// packed.c: whether the chip could do some of the kernel's arithmetic two at a time.
bool gcn_has_packable_arithmetic(const Lowering *lowering);
void gcn_pack_halves(Lowering *lowering);

// adjust.c: makes the plain IR ask for what AMD's drivers generate, and avoids LLVM's faults.
void gcn_adjust_instructions(Lowering *lowering);
void gcn_keep_mad24_whole(Lowering *lowering);
void gcn_avoid_llvm_faults(Lowering *lowering);

// restore.c: after code generation, moves the body back into `source`, with neutral operations and
// plain branches again, but the blocks and the accesses of the machine code.
void gcn_restore_neutral_ir(Lowering *lowering);

// Notes on a lowered call which neutral operation it stands for, with up to four of its constants.
typedef struct {
    Neutral operation;
    int constants[4];
} NeutralOrigin;
void gcn_note_origin(const Lowering *lowering, LLVMValueRef call, NeutralOrigin origin);
NeutralOrigin gcn_origin(const Lowering *lowering, LLVMValueRef value); // NEUTRAL_NONE if not noted

// The constants of an image operation's origin.
enum { ORIGIN_IMAGE, ORIGIN_FLAGS, ORIGIN_FIRST_COORDINATE, ORIGIN_COORDINATE_COUNT };
