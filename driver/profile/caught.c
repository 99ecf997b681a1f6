#include "driver/profile/caught.h"

#include "isa/slice/slice.h"
#include "support/numbers.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

void launch_add_caught(Arena *arena, Launch *launch, const Kernel *kernel,
                       const LayerQuestion *question, const uint8_t *bytes, size_t size) {
    memcpy(launch->global, question->global, sizeof launch->global);
    memcpy(launch->offset, question->offset, sizeof launch->offset);
    const ArgumentRecord *records = (const ArgumentRecord *)bytes;
    for (int i = 0; i < kernel->arguments.count && (i + 1) * sizeof *records <= size; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        ArgumentRecord record = records[i];
        bool has_bytes =
            record.offset && record.offset <= size && record.size <= size - record.offset;
        if (record.texel_bits)
            ARRAY_PUSH(arena, &launch->texels,
                       (NamedValue){argument->name, arena_printf(arena, "%d", record.texel_bits)});
        else if (argument->kind == ARGUMENT_BUFFER && !record.size)
            ARRAY_PUSH(arena, &launch->arguments, (NamedValue){argument->name, "null"});
        else if (record.size)
            ARRAY_PUSH(arena, &launch->caught,
                       (CaughtArgument){i, has_bytes ? bytes + record.offset : NULL, record.size});
    }
}

// False for what --arg has no spelling of.
static bool spell_number(Text *text, Scalar scalar, const uint8_t *bytes, int size) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    int unused = 64 - 8 * size;
    double real = scalar == SCALAR_F32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
    switch (scalar) {
    case SCALAR_I8:
    case SCALAR_I16:
    case SCALAR_I32:
    case SCALAR_I64:
        text_printf(text, "%" PRId64, (int64_t)(bits << unused) >> unused);
        return true;
    case SCALAR_F32:
    case SCALAR_F64:
        text_printf(text, "%.*g", scalar == SCALAR_F32 ? 9 : 17, real);
        return isfinite(real);
    default:
        text_printf(text, "%" PRIu64, bits);
        return scalar != SCALAR_F16;
    }
}

static void spell_value(Arena *arena, Launch *launch, const char *name, ValueType type,
                        const CaughtArgument *caught, int offset) {
    if (type.scalar == SCALAR_OPAQUE)
        return;
    int size = scalar_bytes(type.scalar);
    Text text = {.arena = arena};
    bool is_spelt = (size_t)offset + (size_t)type.components * size <= caught->size;
    for (int i = 0; i < type.components && is_spelt; i++, offset += size) {
        text_append(&text, i ? "," : "");
        is_spelt = spell_number(&text, type.scalar, caught->bytes + offset, size);
    }
    if (is_spelt)
        ARRAY_PUSH(arena, &launch->arguments, (NamedValue){name, text_string(&text)});
}

void launch_keep_for_reports(Arena *arena, Launch *launch, const Kernel *kernel,
                             const KernelFacts *facts) {
    for (int i = 0; i < launch->caught.count; i++) {
        CaughtArgument *caught = &launch->caught.items[i];
        const Argument *argument = &kernel->arguments.items[caught->argument];
        if (argument->kind == ARGUMENT_LOCAL)
            ARRAY_PUSH(
                arena, &launch->arguments,
                (NamedValue){argument->name, arena_printf(arena, "local:%zu", caught->size)});
        if (argument->kind == ARGUMENT_VALUE && caught->bytes &&
            facts->uses[caught->argument] & USE_DECIDES) {
            spell_value(arena, launch, argument->name, argument->type, caught, 0);
            for (int k = 0; k < argument->uniforms.count; k++) {
                const Uniform *member = &argument->uniforms.items[k];
                spell_value(arena, launch,
                            arena_printf(arena, "%s.%s", argument->name, member->name),
                            member->type, caught, member->offset_bytes);
            }
        }
        caught->bytes = NULL;
    }
}
