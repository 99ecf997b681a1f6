// Gives the scalar arguments and uniforms the values that --arg says, and states what was assumed
// of the others.
#include "probe/code.h"

#include "isa/vliw/machine/usage.h"
#include "probe/data.h"

// The bytes that --arg gives a value; NULL if it gives none, or after an error.
static const uint8_t *given_bytes(const Code *code, const char *name, ValueType type,
                                  Diagnostics *diagnostics) {
    Spelling spelling = {code->arena, name, named_value(code->profile->launch->arguments, name),
                         diagnostics, NULL};
    uint8_t *bytes = ARENA_ARRAY(code->arena, uint8_t, type.bytes);
    return spelling.text && data_read_value(&spelling, spelling.text, type, bytes) ? bytes : NULL;
}

static bool check_value(const Code *code, const char *name, ValueType type,
                        Diagnostics *diagnostics) {
    return !named_value(code->profile->launch->arguments, name) ||
           given_bytes(code, name, type, diagnostics);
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
        const uint8_t *bytes = given_bytes(code, input->name, input->type, diagnostics);
        size_t size = (size_t)vliw_scalar_bytes(input->type.scalar);
        value->is_known = bytes;
        if (bytes)
            memcpy(&value->bits, bytes + input->component * size, size);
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
