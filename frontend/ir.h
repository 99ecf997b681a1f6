// Small conveniences over LLVM's C interface.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    ADDRESS_GENERIC = 0,
    ADDRESS_GLOBAL = 1,
    ADDRESS_LOCAL = 3,
    ADDRESS_CONSTANT = 4,
    ADDRESS_PRIVATE = 5,
} AddressSpace;

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is a name to declare
#define FOR_EACH_FUNCTION(function, module)                                                        \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))

#define FOR_EACH_BLOCK(block, function)                                                            \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                        \
         block = LLVMGetNextBasicBlock(block))

// The body may erase the instruction that it is given.
#define FOR_EACH_INSTRUCTION(instruction, block)                                                   \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), following_##instruction;       \
         instruction && (following_##instruction = LLVMGetNextInstruction(instruction), 1);        \
         instruction = following_##instruction)

#define FOR_EACH_USE(use, value)                                                                   \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

static inline const char *ir_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

// The name of the function that an instruction calls directly, or NULL.
static inline const char *ir_callee_name(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) || !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
        return NULL;
    return ir_name(LLVMGetCalledValue(instruction));
}

// The value of an operand that is known to be a constant integer.
static inline int ir_constant_operand(LLVMValueRef instruction, unsigned index) {
    return (int)LLVMConstIntGetSExtValue(LLVMGetOperand(instruction, index));
}

// Of a pointer.
static inline AddressSpace ir_address_space(LLVMValueRef pointer) {
    return (AddressSpace)LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

// The bytes that one of a GEP's indices steps by, or that it adds if it picks a field. Moves `type`
// on to what it then points at.
static inline int64_t ir_index_bytes(LLVMTargetDataRef layout, LLVMValueRef gep, int operand,
                                     LLVMTypeRef *type, bool *is_field) {
    *is_field = operand > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind;
    if (*is_field) {
        int field = ir_constant_operand(gep, operand);
        int64_t offset = (int64_t)LLVMOffsetOfElement(layout, *type, field);
        *type = LLVMStructGetTypeAtIndex(*type, field);
        return offset;
    }
    if (operand > 1)
        *type = LLVMGetElementType(*type);
    return (int64_t)LLVMABISizeOfType(layout, *type);
}

// Erases an instruction, whose users get `value` instead.
static inline void ir_replace(LLVMValueRef instruction, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

// Says by how many units in the last place a float operation may be out.
static inline void ir_set_accuracy(LLVMValueRef instruction, double ulps) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMMetadataRef bound =
        LLVMValueAsMetadata(LLVMConstReal(LLVMFloatTypeInContext(context), ulps));
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, "fpmath", sizeof "fpmath" - 1),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &bound, 1)));
}

static inline LLVMTypeRef ir_scalar_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

// Whether a value is of that kind of type, or a vector of it.
static inline bool ir_is_made_of(LLVMValueRef value, LLVMTypeKind kind) {
    return LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(value))) == kind;
}
