#include "report/pack/infer.h"

#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

// What keeps an operation out of an empty slot, as far as its kind tells.
static VliwWhy obstacle(const SlotGrid *grid, const GridRow *row, int slot, int place) {
    VliwSlots slots = vliw_op_slots(grid_cell(grid, place)->op->opcode, &grid->program->target);
    if (slots == SLOTS_ANY || (slots == SLOTS_T && !row->cells[VLIW_SLOT_T].op))
        return WHY_UNRECORDED;
    if (slots == SLOTS_T)
        return WHY_NEEDS_T;
    if (slot == VLIW_SLOT_T)
        return WHY_NEEDS_VECTOR;
    int needed = slots == SLOTS_FOUR ? 4 : slots == SLOTS_THREE ? 3 : slots == SLOTS_PAIR ? 2 : 1;
    int from = slots == SLOTS_VECTOR ? slot : slots == SLOTS_PAIR ? slot & ~1 : 0;
    for (int i = from; i < from + needed; i++)
        if (row->cells[i].op)
            return WHY_NEEDS_SLOTS;
    return WHY_UNRECORDED;
}

// A free choice comes first in VliwWhy, so that it outweighs any obstacle to another operation.
static void note_waiting(Arena *arena, const SlotGrid *grid, GridRow *row, int place) {
    VliwWhy least = WHY_BUNDLE_FULL;
    for (int slot = 0; slot < grid->slots; slot++) {
        GridCell *cell = &row->cells[slot];
        if (cell->op)
            continue;
        VliwWhy why = obstacle(grid, row, slot, place);
        if (!row->waiting.count || why < cell->why)
            cell->why = why;
        if (why < least)
            least = why;
    }
    ARRAY_PUSH(arena, &row->waiting, (GridWaiting){place, least});
}

// Such operations act on state that no operand names, and so keep their order.
static bool is_ordered(const VliwAluOp *op) {
    bool ordered = vliw_op_is(op, OP_LDS | OP_PREDICATE | OP_KILL) || op->opcode == VLIW_MOVA_INT ||
                   op->destination.relative;
    for (int i = 0; i < vliw_source_count(op); i++)
        ordered |= op->sources[i].kind == OPERAND_QUEUE || op->sources[i].relative;
    return ordered;
}

static int first_ready_row(const GridCell *cell, int earliest) {
    for (int i = 0; i < cell->inputs.count; i++)
        earliest = max_int(earliest, cell->inputs.items[i] / VLIW_MAX_SLOTS + 1);
    return earliest;
}

// For rows among which operations are free to move.
static void infer_region(Arena *arena, SlotGrid *grid, int first_row, int end_row) {
    int after_ordered = first_row;
    for (int place = grid_place(first_row, 0); place < grid_place(end_row, 0); place++) {
        GridCell *cell = grid_cell(grid, place);
        int own_row = place / VLIW_MAX_SLOTS;
        if (!cell->op)
            cell->why = own_row < end_row - 1 ? WHY_DEPENDENCY : WHY_CLAUSE_END;
        if (!cell->op || cell->first != place || cell->op->opcode == VLIW_NOP)
            continue;
        bool ordered = is_ordered(cell->op);
        int ready = first_ready_row(cell, ordered ? after_ordered : first_row);
        for (int row = ready; row < own_row && !cell->op->update_exec_mask; row++)
            note_waiting(arena, grid, &grid->rows.items[row], place);
        if (ordered)
            after_ordered = own_row + 1;
    }
}

static bool is_barrier(const GridRow *row) {
    return row->cells[0].op && vliw_op_is(row->cells[0].op, OP_ALONE);
}

void grid_infer_reasons(Arena *arena, SlotGrid *grid) {
    GridRow *rows = grid->rows.items;
    for (int first = 0, end = 1; first < grid->rows.count; first = end++) {
        while (end < grid->rows.count && !rows[end].before && !is_barrier(&rows[end]) &&
               !is_barrier(&rows[first]))
            end++;
        infer_region(arena, grid, first, end);
        for (int slot = 1; is_barrier(&rows[first]) && slot < grid->slots; slot++)
            rows[first].cells[slot].why = WHY_EXCLUSIVE;
    }
}
