#include "report/pack/spelling.h"

#include "support/numbers.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *names[VLIW_MAX_GPRS][4]; // of the operand that each still holds, or NULL
} OperandSpeller;

static bool may_have_name(const VliwOperand *operand) {
    return operand->kind == OPERAND_GPR && !operand->relative && operand->index < VLIW_MAX_GPRS;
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

static const char *spell_source(const OperandSpeller *speller, const VliwAluOp *op, int index) {
    const VliwOperand *source = &op->sources[index];
    const char *text = spell_place(speller->arena, source);
    if (source->kind == OPERAND_LITERAL || source->kind == OPERAND_INLINE)
        text = spell_number(speller->arena, source->bits, op);
    else if (may_have_name(source) && speller->names[source->index][source->channel])
        text = speller->names[source->index][source->channel];
    if (source->absolute)
        text = arena_printf(speller->arena, "|%s|", text);
    if (!source->negate)
        return text;
    return text[0] == '-' ? text + 1 : arena_printf(speller->arena, "-%s", text);
}

static void spell_cell(const OperandSpeller *speller, GridCell *cell) {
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

static void forget_overwritten_names(OperandSpeller *speller, const GridRow *row) {
    for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++) {
        const VliwAluOp *op = row->cells[slot].op;
        if (op && may_have_name(&op->destination))
            speller->names[op->destination.index][op->destination.channel] = NULL;
    }
}

void grid_spell(Arena *arena, SlotGrid *grid) {
    OperandSpeller speller = {.arena = arena};
    for (int i = 0; i < grid->program->operands.count; i++) {
        VliwNamedRegister operand = grid->program->operands.items[i];
        speller.names[operand.gpr][operand.channel] = operand.name;
    }
    for (int i = 0; i < grid->rows.count; i++) {
        GridRow *row = &grid->rows.items[i];
        if (row->is_interrupted) // a fetch or another path may have changed any register
            memset(speller.names, 0, sizeof speller.names);
        for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++)
            if (row->cells[slot].op)
                spell_cell(&speller, &row->cells[slot]);
        forget_overwritten_names(&speller, row);
    }
}
