#include "report/pack/spelling.h"

#include "support/numbers.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    StringList names; // by register channel: the argument that it still holds, or NULL
} Speller;

// An expression's variable has a `$` for each dot, and at its end if it might be a keyword.
static const char *name_as_typed(Arena *arena, const char *name) {
    char *typed = arena_strndup(arena, name, strlen(name) - ends_with(name, "$"));
    for (char *mark = strchr(typed, '$'); mark; mark = strchr(mark, '$'))
        *mark = '.';
    return typed;
}

// NULL for padding, and for a word that is not one whole component.
static const char *name_of_word(Arena *arena, const Argument *argument, int word) {
    const char *name = name_as_typed(arena, argument->name);
    ValueType type = argument->type;
    bool whole =
        type.scalar == SCALAR_F32 || type.scalar == SCALAR_I32 || type.scalar == SCALAR_U32;
    if (!whole || word >= type.components)
        return NULL;
    if (type.components > 4)
        return arena_printf(arena, "%s.s%x", name, word);
    return type.components > 1 ? arena_printf(arena, "%s.%c", name, grid_slot_letter(word)) : name;
}

static StringList names_of_arguments(Arena *arena, const Kernel *kernel) {
    StringList names = {0};
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        for (int word = 0; argument->kind == ARGUMENT_VALUE && 4 * word < argument->type.bytes;
             word++)
            ARRAY_PUSH(arena, &names, name_of_word(arena, argument, word));
    }
    return names;
}

static const char **name_of(const Speller *speller, const VliwOperand *operand) {
    int index = operand->index * 4 + operand->channel;
    bool named = operand->kind == OPERAND_GPR && !operand->relative && index < speller->names.count;
    return named ? &speller->names.items[index] : NULL;
}

static const char *spell_number(Arena *arena, uint32_t bits, const VliwAluOp *op) {
    enum { LARGEST_DECIMAL = 9999 };
    int32_t integer = (int32_t)bits;
    if (integer >= -LARGEST_DECIMAL && integer <= LARGEST_DECIMAL)
        return arena_printf(arena, "%d", integer);
    // A select takes any bits, but these are most likely a float if they make one of a usual size.
    float value = float_from_bits(bits);
    unsigned flags = vliw_op_info(op->opcode)->flags;
    bool selects = op->opcode >= VLIW_CNDE_INT && op->opcode <= VLIW_CNDGE_INT;
    bool is_float = (flags & OP_FLOAT_IN) && !(flags & OP_DOUBLE) && op->opcode != VLIW_MOV;
    bool looks_float = fabsf(value) >= 1e-4F && fabsf(value) < 1e6F;
    if (!is_float && !(looks_float && (selects || op->opcode == VLIW_MOV)))
        return arena_printf(arena, "0x%X", bits);
    const char *digits = arena_printf(arena, fabsf(value) < 100 ? "%.3g" : "%.6g", value);
    return digits[strspn(digits, "-0123456789")] ? digits : arena_printf(arena, "%s.0", digits);
}

static const char *spell_place(Arena *arena, const VliwOperand *operand) {
    char channel = grid_slot_letter(operand->channel);
    switch (operand->kind) {
    case OPERAND_GPR:
        return arena_printf(arena, operand->relative ? "R[%d+AR].%c" : "R%d.%c", operand->index,
                            channel);
    case OPERAND_TEMPORARY:
        return arena_printf(arena, "T%d.%c", operand->index, channel);
    case OPERAND_KCACHE:
        return arena_printf(arena, "KC%d[%d].%c", operand->lock, operand->index, channel);
    case OPERAND_PV:
        return arena_printf(arena, "↑%c", channel);
    case OPERAND_PS:
        return "↑t";
    case OPERAND_QUEUE:
        return operand->index ? "QB" : "QA";
    case OPERAND_PARAM:
        return arena_printf(arena, "Param%d.%c", operand->index, channel);
    default:
        return "";
    }
}

static const char *spell_source(const Speller *speller, const VliwAluOp *op, int index) {
    const VliwOperand *source = &op->sources[index];
    const char **name = name_of(speller, source);
    const char *text = spell_place(speller->arena, source);
    if (source->kind == OPERAND_LITERAL || source->kind == OPERAND_INLINE)
        text = spell_number(speller->arena, source->bits, op);
    else if (name && *name)
        text = *name;
    if (source->absolute)
        text = arena_printf(speller->arena, "|%s|", text);
    if (!source->negate)
        return text;
    return text[0] == '-' ? text + 1 : arena_printf(speller->arena, "-%s", text);
}

static void spell_cell(const Speller *speller, GridCell *cell) {
    static const char *const SCALES[] = {
        [SCALE_NONE] = "", [SCALE_TIMES_2] = "*2", [SCALE_TIMES_4] = "*4", [SCALE_HALF] = "/2"};
    const VliwAluOp *op = cell->op;
    const VliwOpInfo *info = vliw_op_info(op->opcode);
    StringList sources = {0};
    for (int i = 0; i < info->source_count; i++) {
        ARRAY_PUSH(speller->arena, &sources, spell_source(speller, op, i));
        cell->forwarded |= op->sources[i].kind == OPERAND_PV || op->sources[i].kind == OPERAND_PS;
    }
    cell->name = arena_printf(speller->arena, "%s%s", info->name, SCALES[op->scale]);
    cell->sources =
        arena_printf(speller->arena, "%s%s", strings_join(speller->arena, sources, ", "),
                     op->clamp ? " clamp" : "");
    cell->destination = spell_place(speller->arena, &op->destination);
}

static void forget_overwritten_names(const Speller *speller, const GridRow *row) {
    for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++) {
        const VliwAluOp *op = row->cells[slot].op;
        const char **name = op ? name_of(speller, &op->destination) : NULL;
        if (name)
            *name = NULL;
    }
}

void grid_spell(Arena *arena, SlotGrid *grid, bool bare) {
    Speller speller = {.arena = arena};
    if (bare)
        speller.names = names_of_arguments(arena, grid->program->kernel);
    for (int i = 0; i < grid->rows.count; i++) {
        GridRow *row = &grid->rows.items[i];
        if (row->before) // a fetch or another path may have changed any register
            speller.names.count = 0;
        for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++)
            if (row->cells[slot].op)
                spell_cell(&speller, &row->cells[slot]);
        forget_overwritten_names(&speller, row);
    }
}
