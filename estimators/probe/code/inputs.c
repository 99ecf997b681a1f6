// Gives the scalar arguments and uniforms the values that --arg says, and states what was assumed
// of the others.
#include "estimators/probe/code/code.h"

#include "support/string_list.h"

#include <stdlib.h>
#include <string.h>

static bool parse_number(const char *text, Scalar scalar, uint64_t *bits) {
    char *end;
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        text = *text == 't' ? "1" : "0";
    double number = strtod(text, &end);
    int width = integer_bits(scalar);
    if (end == text || (*end && (width || strcmp(end, "f") != 0)))
        return false;
    if (!width) {
        *bits = float_of_width(number, scalar == SCALAR_F64 ? 64 : 32);
        return true;
    }
    if (number != floor(number) || number > ldexp(1, width) - 1 || number < -ldexp(1, width - 1))
        return false;
    *bits = strtoull(text, &end, strpbrk(text, "xX") ? 16 : 10);
    if (*end) // such as 1e6
        *bits = (uint64_t)(int64_t)fmin(number, 0x1p62);
    *bits &= width_mask(width);
    return true;
}

// One number sets every component.
static bool parse_component(const Code *code, const char *text, ValueType type, int component,
                            uint64_t *bits) {
    StringList parts = strings_split(code->arena, text, ",");
    return (parts.count == 1 || parts.count == type.components) &&
           parse_number(parts.items[parts.count == 1 ? 0 : component], type.scalar, bits);
}

static bool check_value(const Code *code, const char *name, ValueType type,
                        Diagnostics *diagnostics) {
    const char *text = named_value(code->request->launch->arguments, name);
    uint64_t bits;
    for (int i = 0; text && type.scalar != SCALAR_OPAQUE && i < type.components; i++) {
        if (parse_component(code, text, type, i, &bits))
            continue;
        int width = integer_bits(type.scalar);
        const char *noun = width ? arena_printf(code->arena, "%d-bit integer", width) : "number";
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, code->request->program->kernel->location,
                        "--arg %s=%s: %s takes %s", name, text, name,
                        type.components > 1
                            ? phrase_count(code->arena, type.components, noun)
                            : arena_printf(code->arena, "%s %s", width == 8 ? "an" : "a", noun));
    }
    return true;
}

static bool check_values(const Code *code, Diagnostics *diagnostics) {
    const Kernel *kernel = code->request->program->kernel;
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (argument->kind == ARGUMENT_VALUE &&
            !check_value(code, argument->name, argument->type, diagnostics))
            return false;
        for (int k = 0; k < argument->uniforms.count; k++) {
            const Uniform *uniform = &argument->uniforms.items[k];
            if (uniform->type.components <= 4 &&
                !check_value(code, uniform->name, uniform->type, diagnostics))
                return false;
        }
    }
    return true;
}

bool code_set_inputs(Code *code, Diagnostics *diagnostics) {
    if (!check_values(code, diagnostics))
        return false;
    for (int i = 0; i < code->inputs.count; i++) {
        Input *input = &code->inputs.items[i];
        Slot *slot = &code->slots.items[input->slot];
        const char *text = named_value(code->request->launch->arguments, input->name);
        if (text)
            slot->is_known = input->given =
                parse_component(code, text, input->type, input->component, &slot->constant);
    }
    return true;
}

// `missed_inputs` are those that a guessed branch or loop depends on.
void code_state_inputs(Code *code, uint64_t missed_inputs) {
    enum { MOST_NAMED = 5 };
    Arena *arena = code->arena;
    StringList guesses = {0}, unknown = {0};
    for (int i = 0; i < min_int(code->inputs.count, TRACKED_INPUTS); i++) {
        const Input *input = &code->inputs.items[i];
        const char *part = input->type.components == 1 ? ""
                           : input->component < 4
                               ? arena_printf(arena, ".%c", "xyzw"[input->component])
                               : arena_printf(arena, "[%d]", input->component);
        if (input->guessed)
            ARRAY_PUSH(arena, &guesses,
                       arena_printf(
                           arena, "%s%s = %s", input->name, part,
                           phrase_number(arena, (double)code->slots.items[input->slot].constant)));
        else if (!input->given && missed_inputs >> i & 1)
            strings_add_once(arena, &unknown, input->name);
    }
    strings_sort(guesses);
    strings_sort(unknown);
    StringList *assumptions = &code->assumptions;
    if (guesses.count)
        ARRAY_PUSH(arena, assumptions,
                   arena_printf(arena, "%s; set --arg.", phrase_list(arena, guesses, MOST_NAMED)));
    if (unknown.count)
        ARRAY_PUSH(arena, assumptions,
                   arena_printf(arena, "%s %s unknown, like data; set --arg.",
                                phrase_list(arena, unknown, MOST_NAMED),
                                unknown.count == 1 ? "is" : "are"));
    if (code->asks_sizes)
        ARRAY_PUSH(arena, assumptions, "Images and buffers have one element for each thread.");
}
