// Turns loads and stores through a buffer argument into buffer instructions, whose address is a
// descriptor and a 32-bit offset. Graphics drivers do that on every chip, and AMD's OpenCL did on
// GCN 1 and 2, where 64-bit arithmetic is slow. Uniform loads are left for the scalar unit.
#include "isa/gcn/lower/build.h"
#include "support/numbers.h"

// How far back through the index arithmetic constants are looked for.
enum { MAX_DEPTH = 8, MAX_ACCESS_WORDS = 32 };

typedef struct {
    Lowering *lowering;
    LLVMTargetDataRef layout;
    ARRAY(LLVMValueRef) accesses;
} Buffers;

// variable + constant, modulo 2^32. The constant will fit into the instruction.
typedef struct {
    LLVMValueRef variable;
    uint32_t constant;
} Offset;

static Offset add_offsets(const Lowering *lowering, Offset a, Offset b) {
    LLVMValueRef sum = LLVMIsNull(a.variable) ? b.variable
                       : LLVMIsNull(b.variable)
                           ? a.variable
                           : LLVMBuildAdd(lowering->builder, a.variable, b.variable, "");
    return (Offset){sum, a.constant + b.constant};
}

static Offset scale_offset(const Lowering *lowering, Offset offset, uint32_t factor) {
    return (Offset){LLVMBuildMul(lowering->builder, offset.variable, int32(lowering, factor), ""),
                    offset.constant * factor};
}

static LLVMValueRef offset_value(const Lowering *lowering, Offset offset) {
    return LLVMBuildAdd(lowering->builder, offset.variable, int32(lowering, offset.constant), "");
}

static Offset narrow(const Lowering *lowering, LLVMValueRef value, int depth);

// `variable` is NULL where the operation doesn't carry over to the low 32 bits.
static Offset narrow_operation(const Lowering *lowering, LLVMValueRef operation, int depth) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (opcode == LLVMOr && LLVMGetIsDisjoint(operation))
        opcode = LLVMAdd;
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl)
        return (Offset){0};
    Offset left = narrow(lowering, LLVMGetOperand(operation, 0), depth);
    Offset right = narrow(lowering, LLVMGetOperand(operation, 1), depth);
    bool by_constant = LLVMIsNull(right.variable);
    if (opcode == LLVMAdd)
        return add_offsets(lowering, left, right);
    if (opcode == LLVMSub)
        return (Offset){LLVMBuildSub(lowering->builder, left.variable, right.variable, ""),
                        left.constant - right.constant};
    if (opcode == LLVMShl)
        return by_constant && right.constant < 32
                   ? scale_offset(lowering, left, 1U << right.constant)
                   : (Offset){0};
    if (by_constant)
        return scale_offset(lowering, left, right.constant);
    return (Offset){LLVMBuildMul(lowering->builder, offset_value(lowering, left),
                                 offset_value(lowering, right), ""),
                    0};
}

static unsigned bits_of(LLVMValueRef integer) {
    return LLVMGetIntTypeWidth(LLVMTypeOf(integer));
}

// An index's low 32 bits. Arithmetic that already has 32 is redone only to free a constant.
static Offset narrow(const Lowering *lowering, LLVMValueRef value, int depth) {
    if (LLVMIsAConstantInt(value) && bits_of(value) <= 64)
        return (Offset){int32(lowering, 0), (uint32_t)LLVMConstIntGetSExtValue(value)};
    if ((LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) &&
        bits_of(value) >= 32 && bits_of(LLVMGetOperand(value, 0)) >= 32)
        return narrow(lowering, LLVMGetOperand(value, 0), depth);
    if (LLVMIsABinaryOperator(value) && bits_of(value) >= 32 && depth < MAX_DEPTH) {
        Offset offset = narrow_operation(lowering, value, depth + 1);
        if (offset.variable && (offset.constant || bits_of(value) > 32))
            return offset;
    }
    return (Offset){LLVMBuildIntCast2(lowering->builder, value, lowering->i32, true, ""), 0};
}

static Offset offset_of(const Lowering *lowering, LLVMValueRef pointer) {
    if (!LLVMIsAGetElementPtrInst(pointer))
        return (Offset){int32(lowering, 0), 0};
    Offset offset = offset_of(lowering, LLVMGetOperand(pointer, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        bool is_field;
        uint64_t bytes = (uint64_t)ir_index_bytes(LLVMGetModuleDataLayout(lowering->ir), pointer, i,
                                                  &type, &is_field);
        if (is_field) {
            offset.constant += bytes;
            continue;
        }
        Offset index = narrow(lowering, LLVMGetOperand(pointer, i), 0);
        offset = add_offsets(lowering, offset, scale_offset(lowering, index, bytes));
    }
    return offset;
}

LLVMValueRef gcn_offset_bytes(const Lowering *lowering, LLVMValueRef pointer) {
    return offset_value(lowering, offset_of(lowering, pointer));
}

static LLVMValueRef root_of(LLVMValueRef pointer) {
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

// The argument whose buffer a pointer points into, or -1.
static int buffer_argument(const Lowering *lowering, LLVMValueRef pointer) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (space != ADDRESS_GLOBAL && space != ADDRESS_CONSTANT)
        return -1;
    LLVMValueRef root = root_of(pointer);
    if (gcn_is_graphics(lowering->kernel))
        return gcn_slot_read_by(lowering, root).argument;
    for (int i = 0; i < lowering->kernel->arguments.count; i++)
        if (root == LLVMGetParam(lowering->entry, i))
            return i;
    return -1;
}

// The integers that the access moves, as a vector; NULL if buffer instructions can't move them.
static LLVMTypeRef carrier_type(const Buffers *buffers, LLVMValueRef access, LLVMTypeRef type) {
    LLVMTypeRef scalar = ir_scalar_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    if (kind == LLVMPointerTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
        LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
        return NULL;
    int bits = (int)LLVMSizeOfTypeInBits(buffers->layout, type), word_bits = min_int(bits, 32);
    bool whole = bits == 8 || bits == 16 || (bits % 32 == 0 && bits <= 32 * MAX_ACCESS_WORDS);
    if (!whole || (int)LLVMGetAlignment(access) * 8 < word_bits)
        return NULL;
    return LLVMVectorType(LLVMIntTypeInContext(LLVMGetTypeContext(type), word_bits),
                          bits / word_bits);
}

// One instruction's share of an access.
typedef struct {
    LLVMValueRef descriptor, offset;
    bool read_only;
    LLVMTypeRef carrier, type;
    int first, count; // of the carrier's elements
} BufferPiece;

static bool is_whole(BufferPiece piece) {
    return piece.count == (int)LLVMGetVectorSize(piece.carrier);
}

// `words` holds the earlier pieces.
static LLVMValueRef load_piece(Lowering *lowering, BufferPiece piece, LLVMValueRef words) {
    LLVMValueRef zero = int32(lowering, 0);
    LLVMValueRef loaded = INTRINSIC(lowering, piece.type, "llvm.amdgcn.raw.buffer.load",
                                    piece.descriptor, piece.offset, zero, zero);
    if (piece.read_only)
        mark_invariant(lowering, loaded);
    if (is_whole(piece))
        return loaded;
    for (int i = 0; i < piece.count; i++)
        words = LLVMBuildInsertElement(lowering->builder, words,
                                       piece.count > 1 ? component(lowering, loaded, i) : loaded,
                                       int32(lowering, piece.first + i), "");
    return words;
}

static void store_piece(Lowering *lowering, BufferPiece piece, LLVMValueRef stored) {
    LLVMValueRef words = LLVMBuildBitCast(lowering->builder, stored,
                                          is_whole(piece) ? piece.type : piece.carrier, "");
    LLVMValueRef value = is_whole(piece) ? words : LLVMGetPoison(piece.type),
                 zero = int32(lowering, 0);
    for (int i = 0; i < piece.count && !is_whole(piece); i++) {
        LLVMValueRef word = component(lowering, words, piece.first + i);
        value = piece.count > 1
                    ? LLVMBuildInsertElement(lowering->builder, value, word, int32(lowering, i), "")
                    : word;
    }
    INTRINSIC(lowering, lowering->void_type, "llvm.amdgcn.raw.buffer.store", value,
              piece.descriptor, piece.offset, zero, zero);
}

static void convert_access(const Buffers *buffers, LLVMValueRef access) {
    Lowering *lowering = buffers->lowering;
    bool loads = LLVMIsALoadInst(access);
    LLVMValueRef pointer = LLVMGetOperand(access, loads ? 0 : 1),
                 value = loads ? access : LLVMGetOperand(access, 0);
    BufferPiece piece = {.carrier = carrier_type(buffers, access, LLVMTypeOf(value))};
    int argument = buffer_argument(lowering, pointer);
    if (!piece.carrier || argument < 0)
        return;
    build_before(lowering, access);
    piece.descriptor =
        gcn_load_slot(lowering, LLVMVectorType(lowering->i32, 4), argument, NULL, SLOT_BUFFER);
    piece.read_only = lowering->kernel->arguments.items[argument].read_only;
    Offset offset = offset_of(lowering, pointer);
    LLVMValueRef words = LLVMGetPoison(piece.carrier);
    for (int count = (int)LLVMGetVectorSize(piece.carrier); piece.first < count;
         piece.first += piece.count) {
        piece.count = min_int(count - piece.first, 4);
        if (piece.count == 3 && !loads && lowering->target->generation == GENERATION_GCN1)
            piece.count = 2; // it can load a fourth word in vain, but not store one
        piece.type = piece.count > 1 ? LLVMVectorType(lowering->i32, piece.count)
                                     : LLVMGetElementType(piece.carrier);
        piece.offset =
            offset_value(lowering, (Offset){offset.variable, offset.constant + 4 * piece.first});
        if (loads)
            words = load_piece(lowering, piece, words);
        else
            store_piece(lowering, piece, value);
    }
    replace_instruction(
        access, loads ? LLVMBuildBitCast(lowering->builder, words, LLVMTypeOf(access), "") : NULL);
}

// An atomic stays one, which the probe can read, but its offset too is worked out in 32 bits.
static void narrow_atomic(const Buffers *buffers, LLVMValueRef atomic) {
    const Lowering *lowering = buffers->lowering;
    LLVMValueRef pointer = LLVMGetOperand(atomic, 0);
    if (buffer_argument(lowering, pointer) < 0)
        return;
    build_before(lowering, atomic);
    LLVMValueRef offset = gcn_offset_bytes(lowering, pointer);
    LLVMSetOperand(atomic, 0,
                   offset_pointer(lowering, root_of(pointer),
                                  LLVMBuildZExt(lowering->builder, offset, lowering->i64, "")));
}

static void note_access(void *context, LLVMValueRef access) {
    Buffers *buffers = context;
    ARRAY_PUSH(buffers->lowering->scratch, &buffers->accesses, access);
}

void gcn_use_buffer_instructions(Lowering *lowering) {
    Buffers buffers = {.lowering = lowering, .layout = LLVMGetModuleDataLayout(lowering->ir)};
    bridge_find_divergent_accesses(lowering->machine, lowering->entry, note_access, &buffers);
    for (int i = 0; i < buffers.accesses.count; i++)
        convert_access(&buffers, buffers.accesses.items[i]);
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (is_atomic_update(instruction))
                narrow_atomic(&buffers, instruction);
        }
    }
}
