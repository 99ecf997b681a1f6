// Gives the scalar arguments and uniforms the values that --arg says, and states what was assumed
// of the others.
#include "probe/code.h"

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
    const char *text = named_value(code->profile->launch->arguments, name);
    uint64_t bits;
    for (int i = 0; text && type.scalar != SCALAR_OPAQUE && i < type.components; i++) {
        if (parse_component(code, text, type, i, &bits))
            continue;
        int width = integer_bits(type.scalar);
        const char *noun = width ? arena_printf(code->arena, "%d-bit integer", width) : "number";
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, code->kernel->location,
                        "--arg %s=%s: %s takes %s", name, text, name,
                        type.components > 1
                            ? arena_printf(code->arena, "%d %ss", type.components, noun)
                            : arena_printf(code->arena, "%s %s", width == 8 ? "an" : "a", noun));
    }
    return true;
}

static bool check_values(const Code *code, Diagnostics *diagnostics) {
    const Kernel *kernel = code->kernel;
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

static uint64_t launch_size(const Grid *grid, const SliceSlot *slot) {
    switch (slot->size) {
    case SIZE_OF_GROUP:
        return (uint32_t)grid->local[slot->constant];
    case SIZE_IN_GROUPS:
        return (uint32_t)grid->groups[slot->constant];
    case SIZE_OF_LAUNCH:
        return (uint32_t)grid->global[slot->constant];
    case SIZE_IN_DIMENSIONS:
        return grid->dimensions;
    default:
        return (uint64_t)fmin(grid->thread_count * (double)slot->constant, INT32_MAX);
    }
}

static void read_line_options(Code *code) {
    const Slice *slice = code->slice;
    const Launch *launch = code->profile->launch;
    const char *home = code->kernel->location.file;
    code->given_shares = ARENA_ARRAY(code->arena, double, slice->graph.node_count);
    code->given_trips = ARENA_ARRAY(code->arena, double, slice->graph.loops.count);
    for (int index = 0; index < slice->graph.node_count; index++)
        code->given_shares[index] = line_value(launch->taken, slice->blocks[index].location, home);
    for (int index = 0; index < slice->graph.loops.count; index++) {
        const SliceLoop *loop = &slice->loops[index];
        double trips = line_value(launch->trips, loop->location, home);
        for (int i = 0; i < loop->tests.count && isnan(trips); i++)
            trips =
                line_value(launch->trips, slice->blocks[loop->tests.items[i].block].location, home);
        code->given_trips[index] = own_trips(loop, trips);
    }
}

bool code_set_inputs(Code *code, Diagnostics *diagnostics) {
    if (!check_values(code, diagnostics))
        return false;
    read_line_options(code);
    code->fixed = ARENA_ARRAY(code->arena, FixedValue, code->slice->slots.count);
    for (int i = 0; i < code->slice->slots.count; i++) {
        const SliceSlot *slot = &code->slice->slots.items[i];
        code->fixed[i] = (FixedValue){slot->size ? launch_size(code->grid, slot) : slot->constant,
                                      .is_known = slot->size || slot->is_known};
    }
    for (int i = 0; i < code->slice->inputs.count; i++) {
        const SliceInput *input = &code->slice->inputs.items[i];
        FixedValue *value = &code->fixed[input->slot];
        const char *text = named_value(code->profile->launch->arguments, input->name);
        value->is_known =
            text && parse_component(code, text, input->type, input->component, &value->bits);
    }
    return true;
}

bool origin_is_guessed(const Code *code, Dependence origin) {
    for (int i = 0; i < min_int(code->slice->inputs.count, TRACKED_INPUTS); i++)
        if (origin.inputs >> i & 1 && code->fixed[code->slice->inputs.items[i].slot].is_guessed)
            return true;
    return false;
}

void code_state_inputs(const Code *code, uint64_t missed_inputs) {
    Arena *arena = code->profile_arena;
    for (int i = 0; i < min_int(code->slice->inputs.count, TRACKED_INPUTS); i++) {
        const SliceInput *input = &code->slice->inputs.items[i];
        const FixedValue *value = &code->fixed[input->slot];
        const char *name = input->type.components == 1 ? input->name
                           : input->component < 4
                               ? arena_printf(arena, "%s.%c", input->name, "xyzw"[input->component])
                               : arena_printf(arena, "%s[%d]", input->name, input->component);
        if (value->is_guessed)
            code_note_guess(code, (Guess){GUESS_ARGUMENT, name, .value = (double)value->bits});
        else if (!value->is_known && missed_inputs >> i & 1)
            code_note_guess(code, (Guess){GUESS_UNKNOWN_ARGUMENT, .name = input->name});
    }
    if (code->slice->asks_sizes)
        code_note_guess(code, (Guess){.kind = GUESS_RESOURCE_SIZES});
}
