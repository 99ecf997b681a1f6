// Buffers as values. A variable holds one as the number of its argument, and whatever goes through
// it chooses among the buffers of its type. The optimiser folds the choice wherever it is known.
//
// The buffers of an array are one and the same argument, unless --arg gives them one by one: a
// choice among many would be charged instructions that a descriptor table doesn't need.
#include "frontend/shader/spirv/emit.h"
#include "support/numbers.h"
#include "support/text.h"

#include <stdlib.h>

enum { MAX_GIVEN_ELEMENTS = 256 };

int spirv_elements_given(const Translator *t, const char *name, int length) {
    StringList given = t->options->request->argument_names;
    const char *start = arena_printf(t->arena, "%s[", name);
    int count = 0;
    for (int i = 0; i < given.count; i++)
        if (starts_with(given.items[i], start)) {
            long index = strtol(given.items[i] + strlen(start), NULL, 10);
            // One more stands for all the rest, and is missed if the shader uses any of those.
            count = max_int(count, index >= 0 && index < MAX_GIVEN_ELEMENTS ? (int)index + 2 : 0);
        }
    return length ? min_int(count, length) : count;
}

static const Type *block_of(const Variable *variable) {
    return variable->given_buffers || variable->type->kind == TYPE_ARRAY ? variable->type->element
                                                                         : variable->type;
}

static LLVMValueRef choose_among(Translator *t, const Variable *variable,
                                 LLVMValueRef (*of)(Translator *, int)) {
    LLVMValueRef chosen = of(t, ARRAY_LAST(&variable->choices));
    for (int i = variable->choices.count - 2; i >= 0; i--) {
        int argument = variable->choices.items[i];
        chosen =
            choose(t, equal(t, variable->choice, integer(t, argument)), of(t, argument), chosen);
    }
    return chosen;
}

static LLVMValueRef address_of(Translator *t, int argument) {
    return LLVMGetParam(t->function, (unsigned)argument);
}

static LLVMValueRef bytes_of(Translator *t, int argument) {
    return NEUTRAL(t, BUFFER_BYTES, integer(t, argument));
}

// `array` narrows the choice to its own buffers, unless it is NULL.
Pointer spirv_chosen_buffer(Translator *t, const Type *block, const Variable *array,
                            LLVMValueRef argument) {
    Variable *variable = ARENA_NEW(t->arena, Variable);
    *variable = (Variable){.type = block,
                           .storage = SpvStorageClassStorageBuffer,
                           .layout = LAYOUT_DECORATED,
                           .unit = LLVMInt8TypeInContext(t->context),
                           .unit_bytes = 1,
                           .argument = NO_ARGUMENT,
                           .choice = argument,
                           .is_buffer = true};
    for (int i = 0; i < t->globals.count; i++) {
        const Variable *global = t->globals.items[i];
        if (global->storage != SpvStorageClassStorageBuffer || block_of(global) != block ||
            (array && global != array))
            continue;
        for (int k = global->argument; k < global->argument + max_int(1, global->given_buffers);
             k++)
            if (!LLVMIsAConstantInt(argument) || argument == integer(t, k) ||
                k == global->argument + global->given_buffers - 1)
                ARRAY_PUSH(t->arena, &variable->choices, k);
    }
    if (variable->choices.count && spirv_spend(t, variable->choices.count))
        variable->base = choose_among(t, variable, address_of);
    else
        spirv_fail(t, DIAGNOSTIC_ERROR, "the buffer here is used before it is set");
    return spirv_pointer_to(variable);
}

LLVMValueRef spirv_buffer_handle(Translator *t, const Pointer *pointer) {
    const Variable *variable = pointer->variable;
    if (variable->storage != SpvStorageClassStorageBuffer ||
        pointer->type != (variable->choice ? variable->type : block_of(variable)) ||
        pointer->index || pointer->offset_bytes)
        return NULL;
    return recode_argument(t, variable->choice ? variable->choice : integer(t, variable->argument));
}

LLVMValueRef spirv_buffer_bytes(Translator *t, const Variable *variable) {
    return variable->choice ? choose_among(t, variable, bytes_of) : bytes_of(t, variable->argument);
}
