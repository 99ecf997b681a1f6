#include "frontend/neutral.h"

#include "frontend/ir.h"
#include "support/array.h"
#include "support/text.h"

#include <string.h>

enum { MAX_OPERANDS = 10 };

static const struct {
    const char *name, *signature;
    NeutralEffect effect;
} operations[] = {
#define X(id, name, signature, effect) [NEUTRAL_##id] = {"ka." name, signature, effect},
    NEUTRAL_OPERATIONS(X)
#undef X
};

Neutral neutral_of(LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction);
    if (name && starts_with(name, "ka."))
        for (int i = NEUTRAL_NONE + 1; i < COUNT_OF(operations); i++)
            if (strcmp(name, operations[i].name) == 0)
                return (Neutral)i;
    return NEUTRAL_NONE;
}

static LLVMTypeRef type_of_letter(LLVMContextRef context, char letter) {
    switch (letter) {
    case 'v':
        return LLVMVoidTypeInContext(context);
    case 'b':
        return LLVMInt1TypeInContext(context);
    case 'l':
        return LLVMInt64TypeInContext(context);
    case 'f':
        return LLVMFloatTypeInContext(context);
    case 'F':
        return LLVMVectorType(LLVMFloatTypeInContext(context), 4);
    case 'I':
        return LLVMVectorType(LLVMInt32TypeInContext(context), 4);
    default:
        return LLVMInt32TypeInContext(context);
    }
}

static void add_attribute(LLVMValueRef function, const char *name, uint64_t value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, kind, value));
}

static void add_effect(LLVMValueRef function, NeutralEffect effect) {
    // LLVM's encoding of memory(): two bits each for arguments, inaccessible memory and the rest.
    enum { NO_MEMORY = 0, READS_INACCESSIBLE = 1 << 2, WRITES_INACCESSIBLE = 3 << 2 };
    add_attribute(function, "nounwind", 0);
    add_attribute(function, "willreturn", 0);
    if (effect == EFFECT_PURE)
        add_attribute(function, "speculatable", 0);
    if (effect == EFFECT_CROSS_LANE || effect == EFFECT_BARRIER)
        add_attribute(function, "convergent", 0);
    if (effect == EFFECT_READS)
        add_attribute(function, "memory", READS_INACCESSIBLE);
    else if (effect == EFFECT_WRITES)
        add_attribute(function, "memory", WRITES_INACCESSIBLE);
    else if (effect != EFFECT_BARRIER)
        add_attribute(function, "memory", NO_MEMORY);
}

LLVMValueRef neutral_declare(LLVMModuleRef module, Neutral operation) {
    LLVMValueRef function = LLVMGetNamedFunction(module, operations[operation].name);
    if (!function) {
        LLVMContextRef context = LLVMGetModuleContext(module);
        const char *signature = operations[operation].signature;
        LLVMTypeRef operands[MAX_OPERANDS];
        unsigned count = 0;
        for (; signature[count + 1]; count++)
            operands[count] = type_of_letter(context, signature[count + 1]);
        LLVMTypeRef type =
            LLVMFunctionType(type_of_letter(context, *signature), operands, count, 0);
        function = LLVMAddFunction(module, operations[operation].name, type);
    }
    add_effect(function, operations[operation].effect);
    // Two calls that were merged into one would take a phi for what must be constant.
    if (strchr(operations[operation].signature, 'c'))
        add_attribute(function, "nomerge", 0);
    return function;
}

LLVMValueRef neutral_call(LLVMBuilderRef builder, Neutral operation, LLVMValueRef *operands) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = neutral_declare(module, operation);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, operands,
                          LLVMCountParams(function), "");
}
