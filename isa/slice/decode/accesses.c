// Finds the loads, stores and atomics, the buffer that each points into, and the barriers.
#include "isa/slice/decode/slots.h"

#include "frontend/ir.h"
#include "frontend/neutral.h"
#include "support/numbers.h"

#include <math.h>

enum { CONSTANT_BUFFER_BYTES = 65536, MOST_DETOURS = 64 };

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAInstruction(value)    ? LLVMGetInstructionOpcode(value)
           : LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
                                        : (LLVMOpcode)0;
}

typedef struct {
    LLVMValueRef values[MOST_DETOURS];
    int count;
} Visited;

static bool visit(Visited *visited, LLVMValueRef value) {
    for (int i = 0; i < visited->count; i++)
        if (visited->values[i] == value)
            return false;
    if (visited->count == MOST_DETOURS)
        return false;
    visited->values[visited->count++] = value;
    return true;
}

static LLVMValueRef search_root(LLVMValueRef value, Visited *visited) {
    for (;;) {
        switch (opcode_of(value)) {
        case LLVMGetElementPtr:
        case LLVMAddrSpaceCast:
        case LLVMBitCast:
        case LLVMFreeze:
        case LLVMIntToPtr:
        case LLVMPtrToInt:
            value = LLVMGetOperand(value, 0);
            continue;
        case LLVMAdd:
        case LLVMPHI:
        case LLVMSelect: {
            LLVMValueRef root = NULL;
            int count = visit(visited, value) ? LLVMGetNumOperands(value) : 0;
            for (int i = opcode_of(value) == LLVMSelect; i < count && !root; i++)
                root = search_root(LLVMGetOperand(value, i), visited);
            return root;
        }
        default: {
            bool is_object =
                LLVMIsAArgument(value) || LLVMIsAGlobalVariable(value) || LLVMIsAAllocaInst(value);
            return is_object && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind ? value
                                                                                          : NULL;
        }
        }
    }
}

LLVMValueRef pointer_root(LLVMValueRef pointer) {
    Visited visited;
    visited.count = 0;
    return search_root(pointer, &visited);
}

int parameter_index(LLVMValueRef value) {
    if (!value || !LLVMIsAArgument(value))
        return -1;
    int index = 0;
    while ((value = LLVMGetPreviousParam(value)))
        index++;
    return index;
}

static Space space_of(LLVMValueRef pointer) {
    switch (ir_address_space(pointer)) {
    case ADDRESS_LOCAL:
        return SPACE_LOCAL;
    case ADDRESS_CONSTANT:
        return SPACE_CONSTANT;
    case ADDRESS_PRIVATE:
        return SPACE_PRIVATE;
    default:
        return SPACE_GLOBAL;
    }
}

// How many values an index can take, judged by the operation that makes it.
static double index_range(LLVMValueRef index) {
    LLVMOpcode opcode = opcode_of(index);
    if (LLVMIsAConstantInt(index))
        return 1;
    if (opcode == LLVMZExt || opcode == LLVMSExt)
        return index_range(LLVMGetOperand(index, 0));
    if (opcode == LLVMShl && LLVMIsAConstantInt(LLVMGetOperand(index, 1)))
        return ldexp(index_range(LLVMGetOperand(index, 0)), ir_constant_operand(index, 1) & 63);
    double whole = ldexp(1, (int)LLVMGetIntTypeWidth(LLVMTypeOf(index)));
    bool narrows = opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMLShr;
    if (!narrows || !LLVMIsAConstantInt(LLVMGetOperand(index, 1)))
        return whole;
    double operand = (double)LLVMConstIntGetZExtValue(LLVMGetOperand(index, 1));
    return opcode == LLVMLShr ? whole / exp2(operand) : operand + (opcode == LLVMAnd);
}

static double most_bytes(const SliceDecoder *decoder, LLVMValueRef pointer, LLVMValueRef root) {
    if (root && LLVMIsAGlobalVariable(root))
        return (double)LLVMABISizeOfType(decoder->layout, LLVMGlobalGetValueType(root));
    double bytes = INFINITY;
    if (LLVMIsAGetElementPtrInst(pointer) && LLVMGetOperand(pointer, 0) == root &&
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(pointer, 1))) == LLVMIntegerTypeKind)
        bytes = index_range(LLVMGetOperand(pointer, 1)) *
                (double)LLVMABISizeOfType(decoder->layout, LLVMGetGEPSourceElementType(pointer));
    if (space_of(pointer) == SPACE_CONSTANT)
        return fmin(bytes, CONSTANT_BUFFER_BYTES);
    return bytes < INT32_MAX ? bytes : INFINITY;
}

// What is read of a buffer and what is written are two regions, since each takes its own trip.
static int find_region(SliceDecoder *decoder, Map *regions, LLVMValueRef root, bool written) {
    uint64_t key = pointer_key(root) * 2 + written + 2;
    int index = map_get(regions, key);
    if (index == MAP_ABSENT) {
        index = decoder->slice->regions.count;
        map_put(regions, key, index);
        ARRAY_PUSH(decoder->arena, &decoder->slice->regions,
                   (SliceRegion){.argument = parameter_index(root), .written = written});
    }
    return index;
}

static void add_access(SliceDecoder *decoder, Map *regions, int block, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef pointer = LLVMGetOperand(instruction, opcode == LLVMStore);
    LLVMValueRef moved =
        opcode == LLVMLoad ? instruction : LLVMGetOperand(instruction, opcode != LLVMStore);
    LLVMValueRef root = pointer_root(pointer);
    SliceAccess access = {
        .location = decoder_location(decoder, instruction),
        .space = space_of(root ? root : pointer),
        .kind = opcode == LLVMLoad    ? ACCESS_READ
                : opcode == LLVMStore ? ACCESS_WRITE
                                      : ACCESS_ATOMIC,
        .block = block,
        .address = slot_of(decoder, pointer, 0, block),
        .most_bytes = most_bytes(decoder, pointer, root),
        .region = -1,
        .bytes = max_int(1, (int)LLVMStoreSizeOfType(decoder->layout, LLVMTypeOf(moved)))};
    if (access.space == SPACE_GLOBAL || access.space == SPACE_CONSTANT) {
        access.region = find_region(decoder, regions, root, access.kind != ACCESS_READ);
        decoder->slice->regions.items[access.region].has_slow_store |=
            access.kind == ACCESS_ATOMIC || (access.kind == ACCESS_WRITE && access.bytes < 4);
        int loop = decoder->slice->graph.nodes[block].loop;
        int *narrowest = loop == NO_LOOP ? NULL : &decoder->slice->loops[loop].narrowest_bytes;
        if (narrowest && (!*narrowest || access.bytes < *narrowest))
            *narrowest = access.bytes;
    }
    map_put(&decoder->access_index, pointer_key(instruction), decoder->slice->accesses.count);
    ARRAY_PUSH(decoder->arena, &decoder->slice->blocks[block].accesses,
               decoder->slice->accesses.count);
    ARRAY_PUSH(decoder->arena, &decoder->slice->accesses, access);
}

static void note_dimension(Slice *slice, LLVMValueRef instruction) {
    Neutral operation = neutral_of(instruction);
    if (operation == NEUTRAL_LOCAL_ID || operation == NEUTRAL_GROUP_ID)
        slice->dimensions =
            max_int(slice->dimensions, min_int(ir_constant_operand(instruction, 0) + 1, 3));
}

void find_accesses(SliceDecoder *decoder) {
    Map regions = {.arena = decoder->scratch};
    for (int position = 0; position < decoder->slice->graph.order.count; position++) {
        int index = decoder->slice->graph.order.items[position], sequence = 0;
        SliceBlock *block = &decoder->slice->blocks[index];
        FOR_EACH_INSTRUCTION (instruction, decoder->ir_blocks[index]) {
            map_put(&decoder->sequence_index, pointer_key(instruction), sequence++);
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMLoad || opcode == LLVMStore || opcode == LLVMAtomicRMW ||
                opcode == LLVMAtomicCmpXchg)
                add_access(decoder, &regions, index, instruction);
            else if (!block->barrier.line && neutral_of(instruction) == NEUTRAL_BARRIER)
                block->barrier = decoder_location(decoder, instruction);
            note_dimension(decoder->slice, instruction);
        }
        block->size = sequence;
    }
}
