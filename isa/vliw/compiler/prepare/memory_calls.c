// memcpy, memmove and memset as loads and stores: in a row when short, else in a loop.
#include "isa/vliw/compiler/prepare/prepare.h"

#include "frontend/ir.h"
#include "support/numbers.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_UNITS_IN_A_ROW = 32, WIDEST_UNIT_BYTES = 16 };

typedef struct {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    bool fills, may_overlap;
    unsigned alignment, unit_bytes;
    LLVMTypeRef unit;
} MemoryCall;

static unsigned alignment_of(LLVMValueRef call, unsigned operand) {
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(
        call, operand + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

// The largest power of two, up to 16, that is known to divide a length.
static unsigned known_factor(LLVMValueRef length) {
    unsigned long long factor = 1;
    if (LLVMIsAConstantInt(length))
        factor = LLVMConstIntGetZExtValue(length);
    else if (LLVMGetInstructionOpcode(length) == LLVMShl &&
             LLVMIsAConstantInt(LLVMGetOperand(length, 1)))
        factor <<= ir_constant_operand(length, 1) & 31;
    return 1U << __builtin_ctzll(factor | WIDEST_UNIT_BYTES);
}

static void choose_unit(MemoryCall *transfer, LLVMValueRef call) {
    unsigned alignment = alignment_of(call, 0);
    if (!transfer->fills && alignment_of(call, 1) < alignment)
        alignment = alignment_of(call, 1);
    unsigned bytes = known_factor(LLVMGetOperand(call, 2));
    if (alignment < 4 && alignment < bytes)
        bytes = alignment;
    transfer->unit_bytes = bytes;
    transfer->alignment = alignment < bytes ? alignment : bytes;
    transfer->unit = bytes <= 4
                         ? LLVMIntTypeInContext(transfer->context, 8 * bytes)
                         : LLVMVectorType(LLVMInt32TypeInContext(transfer->context), bytes / 4);
}

static LLVMValueRef repeated_byte(const MemoryCall *transfer, LLVMValueRef byte) {
    LLVMBuilderRef builder = transfer->builder;
    bool is_vector = transfer->unit_bytes > 4;
    LLVMTypeRef type = is_vector ? LLVMGetElementType(transfer->unit) : transfer->unit;
    LLVMValueRef word = LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, byte, type, ""),
                                     LLVMConstInt(type, 0x01010101, false), "");
    if (!is_vector)
        return word;
    LLVMValueRef vector = LLVMGetPoison(transfer->unit);
    for (unsigned i = 0; i < transfer->unit_bytes / 4; i++)
        vector = LLVMBuildInsertElement(builder, vector, word, LLVMConstInt(type, i, false), "");
    return vector;
}

static LLVMValueRef unit_at(const MemoryCall *transfer, LLVMValueRef pointer, LLVMValueRef index) {
    return LLVMBuildInBoundsGEP2(transfer->builder, transfer->unit, pointer, &index, 1, "");
}

static LLVMValueRef read_unit(const MemoryCall *transfer, LLVMValueRef source, LLVMValueRef index) {
    if (transfer->fills)
        return repeated_byte(transfer, source);
    LLVMValueRef load =
        LLVMBuildLoad2(transfer->builder, transfer->unit, unit_at(transfer, source, index), "");
    LLVMSetAlignment(load, transfer->alignment);
    return load;
}

static void write_unit(const MemoryCall *transfer, LLVMValueRef target, LLVMValueRef index,
                       LLVMValueRef unit) {
    LLVMSetAlignment(LLVMBuildStore(transfer->builder, unit, unit_at(transfer, target, index)),
                     transfer->alignment);
}

// All is read before any is written, so overlap does no harm.
static void transfer_in_a_row(const MemoryCall *transfer, LLVMValueRef call, unsigned count) {
    LLVMTypeRef index_type = LLVMInt32TypeInContext(transfer->context);
    LLVMValueRef units[MAX_UNITS_IN_A_ROW];
    for (unsigned i = 0; i < count; i++)
        units[i] = read_unit(transfer, LLVMGetOperand(call, 1), LLVMConstInt(index_type, i, false));
    for (unsigned i = 0; i < count; i++)
        write_unit(transfer, LLVMGetOperand(call, 0), LLVMConstInt(index_type, i, false), units[i]);
}

// The body of `void transfer(target, source or byte, count)`.
static void build_loop(const MemoryCall *transfer, LLVMValueRef function) {
    LLVMBuilderRef builder = transfer->builder;
    LLVMValueRef target = LLVMGetParam(function, 0), source = LLVMGetParam(function, 1);
    LLVMValueRef count = LLVMGetParam(function, 2);
    LLVMTypeRef type = LLVMTypeOf(count);
    LLVMValueRef zero = LLVMConstNull(type);
    LLVMBasicBlockRef blocks[3];
    for (int i = 0; i < 3; i++)
        blocks[i] = LLVMAppendBasicBlockInContext(transfer->context, function, "");
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, count, zero, ""), blocks[2],
                    blocks[1]);

    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMValueRef done = LLVMBuildPhi(builder, type, ""), index = done;
    LLVMValueRef next = LLVMBuildAdd(builder, done, LLVMConstInt(type, 1, false), "");
    LLVMAddIncoming(done, (LLVMValueRef[]){zero, next}, blocks, 2);
    if (transfer->may_overlap && LLVMTypeOf(target) == LLVMTypeOf(source))
        index = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, target, source, ""),
                                LLVMBuildSub(builder, count, next, ""), done, "");
    write_unit(transfer, target, index, read_unit(transfer, source, index));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, count, ""), blocks[2],
                    blocks[1]);
    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMBuildRetVoid(builder);
}

// The inliner splits the block, which LLVM's C interface can't.
static void transfer_in_a_loop(const MemoryCall *transfer, LLVMValueRef call, LLVMValueRef count) {
    LLVMValueRef arguments[3] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), count};
    LLVMTypeRef parameters[3];
    for (int i = 0; i < 3; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(transfer->context), parameters, 3, false);
    LLVMValueRef function =
        LLVMAddFunction(LLVMGetGlobalParent(LLVMGetCalledValue(call)), "transfer", type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    unsigned always = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(transfer->context, always, 0));
    LLVMBuildCall2(transfer->builder, type, function, arguments, 3, "");
    build_loop(transfer, function);
}

static void expand(MemoryCall *transfer, LLVMValueRef call) {
    LLVMBuilderRef builder = transfer->builder;
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    choose_unit(transfer, call);
    LLVMTypeRef type = LLVMInt32TypeInContext(transfer->context);
    LLVMValueRef count =
        LLVMBuildLShr(builder, LLVMBuildIntCast2(builder, LLVMGetOperand(call, 2), type, false, ""),
                      LLVMConstInt(type, (unsigned)__builtin_ctz(transfer->unit_bytes), false), "");
    if (LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) <= MAX_UNITS_IN_A_ROW)
        transfer_in_a_row(transfer, call, (unsigned)LLVMConstIntGetZExtValue(count));
    else
        transfer_in_a_loop(transfer, call, count);
    LLVMInstructionEraseFromParent(call);
}

bool prepare_memory_calls(LLVMValueRef function) {
    MemoryCall transfer = {.context = LLVMGetTypeContext(LLVMTypeOf(function))};
    transfer.builder = LLVMCreateBuilderInContext(transfer.context);
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!LLVMIsAMemIntrinsic(instruction))
                continue;
            transfer.fills = LLVMIsAMemSetInst(instruction);
            transfer.may_overlap = LLVMIsAMemMoveInst(instruction);
            expand(&transfer, instruction);
            changed = true;
        }
    }
    LLVMDisposeBuilder(transfer.builder);
    return changed;
}
