// Shorthand for building IR where a Lowering's builder stands.
#pragma once

#include "isa/gcn/lower/bridge.h"
#include "isa/gcn/lower/lower.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { ADDRESS_BUFFER_RESOURCE = 8 };

#define VALUES(...)                                                                                \
    (LLVMValueRef[]) {                                                                             \
        __VA_ARGS__                                                                                \
    }
#define INTRINSIC(lowering, result, name, ...)                                                     \
    bridge_call_intrinsic((lowering)->builder, name, result, VALUES(__VA_ARGS__),                  \
                          COUNT_OF(VALUES(__VA_ARGS__)))

static inline LLVMValueRef int32(const Lowering *lowering, int64_t value) {
    return LLVMConstInt(lowering->i32, (uint32_t)value, false);
}

static inline LLVMValueRef boolean(const Lowering *lowering, bool value) {
    return LLVMConstInt(lowering->i1, value, false);
}

static inline LLVMValueRef real(const Lowering *lowering, double value) {
    return LLVMConstReal(lowering->f32, value);
}

static inline LLVMValueRef component(const Lowering *lowering, LLVMValueRef vector, int index) {
    return LLVMBuildExtractElement(lowering->builder, vector, int32(lowering, index), "");
}

static inline LLVMValueRef as_int(const Lowering *lowering, LLVMValueRef value) {
    return LLVMBuildBitCast(lowering->builder, value, lowering->i32, "");
}

static inline LLVMValueRef as_float(const Lowering *lowering, LLVMValueRef value) {
    return LLVMBuildBitCast(lowering->builder, value, lowering->f32, "");
}

static inline LLVMTypeRef pointer_type(const Lowering *lowering, unsigned address_space) {
    return LLVMPointerTypeInContext(lowering->module->context, address_space);
}

static inline LLVMValueRef offset_pointer(const Lowering *lowering, LLVMValueRef pointer,
                                          LLVMValueRef bytes) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(lowering->module->context);
    return LLVMBuildInBoundsGEP2(lowering->builder, byte, pointer, &bytes, 1, "");
}

static inline unsigned metadata_kind(const Lowering *lowering, const char *name) {
    return LLVMGetMDKindIDInContext(lowering->module->context, name, strlen(name));
}

// Says of a load that nothing writes what it reads.
static inline void mark_invariant(const Lowering *lowering, LLVMValueRef load) {
    LLVMSetMetadata(load, metadata_kind(lowering, "invariant.load"),
                    LLVMMDNodeInContext(lowering->module->context, NULL, 0));
}

// What is built next goes before the instruction, and is charged to its source line.
static inline void build_before(const Lowering *lowering, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(lowering->builder, instruction);
    LLVMSetCurrentDebugLocation2(lowering->builder, LLVMInstructionGetDebugLoc(instruction));
}

static inline void build_at_start(const Lowering *lowering, LLVMValueRef function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    LLVMPositionBuilderBefore(lowering->builder, first);
    LLVMSetCurrentDebugLocation2(lowering->builder, NULL);
}

static inline bool is_atomic_update(LLVMValueRef instruction) {
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}

static inline void replace_instruction(LLVMValueRef instruction, LLVMValueRef value) {
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

static inline void move_body(LLVMValueRef from, LLVMValueRef to) {
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
}

// CDNA counts as later than GCN and earlier than RDNA, as its instruction set does.
static inline bool target_since(const Target *target, Generation generation) {
    return target->generation >= generation;
}
