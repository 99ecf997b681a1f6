#include "report/pack/trace.h"

#include "support/map.h"
#include "support/numbers.h"

// The rows of one ALU clause.
typedef struct {
    Arena *arena;
    Grid *grid;
    int first_row, end_row;
} Clause;

static uint64_t register_key(const VliwOperand *operand) {
    return (uint64_t)operand->kind << 16 | (uint64_t)(operand->index * 4 + operand->channel);
}

// Such operations act on state that no operand names, and so keep their order.
static bool is_ordered(const VliwAluOp *op) {
    const VliwOpInfo *info = vliw_op_info(op->opcode);
    bool ordered = (info->flags & (OP_LDS | OP_PREDICATE | OP_KILL | OP_ALONE)) ||
                   op->opcode == VLIW_MOVA_INT || op->predicate || op->destination.relative;
    for (int i = 0; i < info->source_count; i++)
        ordered |= op->sources[i].kind == OPERAND_QUEUE || op->sources[i].relative;
    return ordered;
}

static int producer(const Grid *grid, const Map *writers, int row, const VliwOperand *source) {
    if (source->kind == OPERAND_GPR || source->kind == OPERAND_TEMPORARY)
        return map_get(writers, register_key(source));
    if (source->kind != OPERAND_PV && source->kind != OPERAND_PS)
        return MAP_ABSENT;
    int slot = source->kind == OPERAND_PS ? VLIW_SLOT_T : source->channel;
    return grid_cell(grid, grid_place(row - 1, slot))->first;
}

static void add_input(Arena *arena, GridCell *cell, int input) {
    for (int i = 0; i < cell->inputs.count; i++)
        if (cell->inputs.items[i] == input)
            return;
    if (input != MAP_ABSENT)
        ARRAY_PUSH(arena, &cell->inputs, input);
}

// The inputs of an operation that takes several slots are gathered in its first.
static void find_inputs(const Clause *clause) {
    Grid *grid = clause->grid;
    Map writers = {.arena = clause->arena};
    int last_ordered = MAP_ABSENT;
    for (int row = clause->first_row; row < clause->end_row; row++) {
        const GridCell *cells = grid->rows.items[row].cells, *end = cells + VLIW_MAX_SLOTS;
        for (const GridCell *cell = cells; cell < end; cell++) {
            if (!cell->op)
                continue;
            GridCell *first = grid_cell(grid, cell->first);
            for (int i = 0; i < vliw_op_info(cell->op->opcode)->source_count; i++)
                add_input(clause->arena, first,
                          producer(grid, &writers, row, &cell->op->sources[i]));
            if (is_ordered(cell->op))
                add_input(clause->arena, first, last_ordered);
        }
        for (const GridCell *cell = cells; cell < end; cell++) {
            if (cell->op)
                map_put(&writers, register_key(&cell->op->destination), cell->first);
            if (cell->op && is_ordered(cell->op))
                last_ordered = cell->first;
        }
    }
}

static void mark_longest_chains(const Clause *clause) {
    int start = grid_place(clause->first_row, 0), count = grid_place(clause->end_row, 0) - start;
    int *above = ARENA_ARRAY(clause->arena, int, count); // operations on the longest way here
    int *below = ARENA_ARRAY(clause->arena, int, count); // and on from here
    int longest = 0;
    for (int i = 0; i < count; i++) {
        IntList inputs = grid_cell(clause->grid, start + i)->inputs;
        for (int k = 0; k < inputs.count; k++)
            above[i] = max_int(above[i], above[inputs.items[k] - start] + 1);
        longest = max_int(longest, above[i]);
    }
    for (int i = count - 1; i >= 0; i--) {
        IntList inputs = grid_cell(clause->grid, start + i)->inputs;
        for (int k = 0; k < inputs.count; k++)
            below[inputs.items[k] - start] = max_int(below[inputs.items[k] - start], below[i] + 1);
    }
    for (int i = 0; i < count; i++) {
        GridCell *cell = grid_cell(clause->grid, start + i);
        if (cell->op && cell->op->opcode != VLIW_NOP)
            cell->critical = above[cell->first - start] + below[cell->first - start] == longest;
    }
}

// What keeps an operation out of an empty slot, as far as its kind tells.
static VliwWhy obstacle(const Grid *grid, const GridRow *row, int slot, int place) {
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
static void note_waiting(const Clause *clause, GridRow *row, int place) {
    VliwWhy least = WHY_BUNDLE_FULL;
    for (int slot = 0; slot < clause->grid->slots; slot++) {
        GridCell *cell = &row->cells[slot];
        if (cell->op)
            continue;
        VliwWhy why = obstacle(clause->grid, row, slot, place);
        if (!row->waiting.count || why < cell->why)
            cell->why = why;
        if (why < least)
            least = why;
    }
    ARRAY_PUSH(clause->arena, &row->waiting, (GridWaiting){place, least});
}

static void explain_empty_slots(const Clause *clause) {
    Grid *grid = clause->grid;
    for (int place = grid_place(clause->first_row, 0); place < grid_place(clause->end_row, 0);
         place++) {
        GridCell *cell = grid_cell(grid, place);
        if (!cell->op)
            cell->why =
                place < grid_place(clause->end_row - 1, 0) ? WHY_DEPENDENCY : WHY_CLAUSE_END;
        if (!cell->op || cell->first != place || cell->op->opcode == VLIW_NOP)
            continue;
        int ready = clause->first_row;
        for (int i = 0; i < cell->inputs.count; i++)
            ready = max_int(ready, cell->inputs.items[i] / VLIW_MAX_SLOTS + 1);
        for (int row = ready; row < place / VLIW_MAX_SLOTS; row++)
            note_waiting(clause, &grid->rows.items[row], place);
    }
}

void grid_trace(Arena *arena, Grid *grid) {
    const GridRow *rows = grid->rows.items;
    for (int first = 0, end = 0; first < grid->rows.count; first = end) {
        while (end < grid->rows.count && rows[end].clause == rows[first].clause)
            end++;
        Clause clause = {arena, grid, first, end};
        find_inputs(&clause);
        mark_longest_chains(&clause);
        explain_empty_slots(&clause);
    }
}
