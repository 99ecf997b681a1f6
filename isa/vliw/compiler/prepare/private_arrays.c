// Keeps a small private array in registers although its index varies. The array becomes one vector
// of dwords, so that a read is a tree of choices and a write is a choice for each element. Beyond
// some size that costs more than scratch memory does.
#include "isa/vliw/compiler/prepare/prepare.h"

#include "frontend/ir.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

enum { MAX_ARRAY_DWORDS = 32, MAX_KERNEL_DWORDS = 96 };

typedef ARRAY(LLVMValueRef) ArrayElements;

typedef struct {
    Arena *arena;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef dword;
    ArrayElements pointers; // the alloca, then all that is derived from it
    ArrayElements accesses, markers;
} PrivateArray;

static bool holds(const ArrayElements *values, LLVMValueRef value) {
    for (int i = 0; i < values->count; i++)
        if (values->items[i] == value)
            return true;
    return false;
}

static LLVMTypeRef accessed_type(LLVMValueRef access) {
    return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
}

static bool moves_whole_dwords(const PrivateArray *array, LLVMValueRef access) {
    LLVMTypeRef type = accessed_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
           LLVMSizeOfTypeInBits(array->layout, type) % 32 == 0 && LLVMGetAlignment(access) >= 4 &&
           !LLVMGetVolatile(access);
}

static bool note_user(PrivateArray *array, LLVMValueRef pointer, LLVMValueRef user) {
    const char *callee = ir_callee_name(user);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user)) {
        if (!holds(&array->pointers, user))
            ARRAY_PUSH(array->arena, &array->pointers, user);
    } else if (LLVMIsALoadInst(user) ||
               (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer)) {
        ARRAY_PUSH(array->arena, &array->accesses, user);
        return moves_whole_dwords(array, user);
    } else if (callee && starts_with(callee, "llvm.lifetime.")) {
        ARRAY_PUSH(array->arena, &array->markers, user);
    } else {
        return false;
    }
    return true;
}

// Whether the array is only ever loaded from and stored to, through pointers to it alone.
static bool find_accesses(PrivateArray *array) {
    for (int i = 0; i < array->pointers.count; i++)
        FOR_EACH_USE (use, array->pointers.items[i])
            if (!note_user(array, array->pointers.items[i], LLVMGetUser(use)))
                return false;
    for (int i = 1; i < array->pointers.count; i++) {
        LLVMValueRef pointer = array->pointers.items[i];
        for (unsigned n = 0; n < (unsigned)LLVMGetNumOperands(pointer); n++) {
            LLVMValueRef operand = LLVMGetOperand(pointer, n);
            if (LLVMTypeOf(operand) == LLVMTypeOf(pointer) && !holds(&array->pointers, operand))
                return false;
        }
    }
    return true;
}

// A bit cast that also takes a pointer to or from one dword.
static LLVMValueRef reinterpret(const PrivateArray *array, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(array->builder, value, array->dword, "");
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(array->builder, reinterpret(array, value, array->dword), type, "");
    return LLVMBuildBitCast(array->builder, value, type, "");
}

static void rewrite_access(const PrivateArray *array, LLVMValueRef access, LLVMValueRef storage) {
    LLVMBuilderRef builder = array->builder;
    LLVMPositionBuilderBefore(builder, access);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(access));
    bool loads = LLVMIsALoadInst(access);
    unsigned count = (unsigned)LLVMSizeOfTypeInBits(array->layout, accessed_type(access)) / 32;
    LLVMTypeRef part_type = LLVMVectorType(array->dword, count);
    LLVMValueRef offset =
        LLVMBuildPtrToInt(builder, LLVMGetOperand(access, !loads), array->dword, "");
    LLVMValueRef first = LLVMBuildLShr(builder, offset, LLVMConstInt(array->dword, 2, false), "");
    LLVMValueRef whole = LLVMBuildLoad2(builder, LLVMGetAllocatedType(storage), storage, "");
    LLVMValueRef part =
        loads ? LLVMGetPoison(part_type) : reinterpret(array, LLVMGetOperand(access, 0), part_type);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef inner = LLVMConstInt(array->dword, i, false);
        LLVMValueRef outer = LLVMBuildAdd(builder, first, inner, "");
        if (loads)
            part = LLVMBuildInsertElement(
                builder, part, LLVMBuildExtractElement(builder, whole, outer, ""), inner, "");
        else
            whole = LLVMBuildInsertElement(
                builder, whole, LLVMBuildExtractElement(builder, part, inner, ""), outer, "");
    }
    if (loads)
        LLVMReplaceAllUsesWith(access, reinterpret(array, part, accessed_type(access)));
    else
        LLVMBuildStore(builder, whole, storage);
    LLVMInstructionEraseFromParent(access);
}

// With the array at address 0, each pointer into it is its own offset.
static void promote(const PrivateArray *array, unsigned dwords) {
    LLVMValueRef alloca = array->pointers.items[0];
    LLVMPositionBuilderBefore(array->builder, alloca);
    LLVMValueRef storage =
        LLVMBuildAlloca(array->builder, LLVMVectorType(array->dword, dwords), "");
    for (int i = 0; i < array->accesses.count; i++)
        rewrite_access(array, array->accesses.items[i], storage);
    for (int i = 0; i < array->markers.count; i++)
        LLVMInstructionEraseFromParent(array->markers.items[i]);
    for (int i = 1; i < array->pointers.count; i++)
        if (LLVMIsAGetElementPtrInst(array->pointers.items[i]))
            LLVMSetIsInBounds(array->pointers.items[i], false);
    LLVMReplaceAllUsesWith(alloca, LLVMConstNull(LLVMTypeOf(alloca)));
}

bool prepare_private_arrays(LLVMValueRef function) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    PrivateArray common = {.arena = arena_create(),
                           .builder = LLVMCreateBuilderInContext(context),
                           .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                           .dword = LLVMInt32TypeInContext(context)};
    ArrayElements allocas = {0};
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) &&
            ir_constant_operand(instruction, 0) == 1)
            ARRAY_PUSH(common.arena, &allocas, instruction);
    unsigned long long promoted_dwords = 0;
    for (int i = 0; i < allocas.count; i++) {
        unsigned long long dwords =
            (LLVMABISizeOfType(common.layout, LLVMGetAllocatedType(allocas.items[i])) + 3) / 4;
        PrivateArray array = common;
        ARRAY_PUSH(array.arena, &array.pointers, allocas.items[i]);
        if (!dwords || dwords > MAX_ARRAY_DWORDS || promoted_dwords + dwords > MAX_KERNEL_DWORDS ||
            !find_accesses(&array))
            continue;
        promote(&array, (unsigned)dwords);
        promoted_dwords += dwords;
    }
    LLVMDisposeBuilder(common.builder);
    arena_destroy(common.arena);
    return promoted_dwords > 0;
}
