#include "report/pack/grid.h"

#include "isa/vliw/machine/usage.h"
#include "report/pack/infer.h"
#include "report/pack/spelling.h"
#include "support/map.h"
#include "support/string_list.h"

// What a control-flow instruction is called where it parts two ALU clauses; NULL if it goes unsaid.
static const char *interruption(VliwCfKind kind) {
    switch (kind) {
    case CF_TEX:
        return "fetch";
    case CF_JUMP:
        return "if";
    case CF_ELSE:
    case CF_ALU_ELSE_AFTER:
        return "else";
    case CF_POP:
    case CF_ALU_POP_AFTER:
    case CF_ALU_POP2_AFTER:
        return "end if";
    case CF_LOOP_START:
        return "loop";
    case CF_LOOP_END:
        return "end loop";
    case CF_LOOP_BREAK:
    case CF_ALU_BREAK:
        return "break";
    case CF_LOOP_CONTINUE:
    case CF_ALU_CONTINUE:
        return "continue";
    case CF_STORE_RAW:
    case CF_STORE_MASKED:
    case CF_STORE_TYPED:
    case CF_WRITE_SCRATCH:
        return "store";
    case CF_ATOMIC:
        return "atomic";
    case CF_EXPORT:
        return "export";
    default:
        return NULL;
    }
}

static void add_row(Arena *arena, SlotGrid *grid, GridRow row, const VliwBundle *bundle) {
    for (int i = 0; i < bundle->op_count; i++) {
        const VliwAluOp *op = &bundle->ops[i];
        int first = grid_place(grid->rows.count, vliw_first_slot(op, &grid->program->target));
        row.cells[op->slot] = (GridCell){.op = op, .first = first};
    }
    grid->filled += bundle->op_count;
    ARRAY_PUSH(arena, &grid->rows, row);
}

static void add_rows(Arena *arena, SlotGrid *grid) {
    const VliwProgram *vliw = grid->program;
    StringList between = {0};
    int number = 0;
    for (int clause = 0; clause < vliw->code.count; clause++) {
        const VliwCf *cf = &vliw->code.items[clause];
        for (int i = 0; i < cf->bundles.count; i++) {
            GridRow row = {.number = number++, .is_interrupted = between.count > 0};
            if (i == 0 && (between.count || grid->rows.count))
                row.before = between.count ? strings_join(arena, between, ", ") : "next clause";
            between.count = 0;
            add_row(arena, grid, row, &cf->bundles.items[i]);
        }
        number += cf->fetches.count;
        const char *word = interruption(cf->kind);
        if (word && !(between.count && string_equal(ARRAY_LAST(&between), word)))
            ARRAY_PUSH(arena, &between, word);
    }
}

static void copy_op_reasons(Arena *arena, GridCell *cell, const Map *places) {
    const VliwOpReasons *reasons = &cell->op->reasons;
    cell->critical = reasons->critical;
    for (int i = 0; i < COUNT_OF(reasons->inputs) && reasons->inputs[i]; i++) {
        int input = map_get(places, (uint64_t)reasons->inputs[i]);
        if (input != MAP_ABSENT)
            ARRAY_PUSH(arena, &cell->inputs, input);
    }
}

static void copy_bundle_reasons(Arena *arena, GridRow *row, const VliwBundleReasons *reasons,
                                const Map *places) {
    for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++) {
        if (row->cells[slot].op)
            copy_op_reasons(arena, &row->cells[slot], places);
        else
            row->cells[slot].why = reasons->empty[slot];
    }
    for (int i = 0; i < reasons->passed_over.count; i++) {
        VliwPassedOver passed = reasons->passed_over.items[i];
        int place = map_get(places, (uint64_t)passed.operation);
        if (place != MAP_ABSENT)
            ARRAY_PUSH(arena, &row->waiting, (GridWaiting){place, passed.why});
    }
}

static void copy_reasons(Arena *arena, SlotGrid *grid) {
    Map places = {.arena = arena};
    for (int place = 0; place < grid_place(grid->rows.count, 0); place++) {
        const GridCell *cell = grid_cell(grid, place);
        if (cell->op && cell->op->reasons.id)
            map_put(&places, (uint64_t)cell->op->reasons.id, cell->first);
    }
    const VliwProgram *vliw = grid->program;
    GridRow *row = grid->rows.items;
    for (const VliwCf *cf = vliw->code.items; cf < vliw->code.items + vliw->code.count; cf++)
        for (int i = 0; i < cf->bundles.count; i++)
            copy_bundle_reasons(arena, row++, &cf->bundles.items[i].reasons, &places);
}

static bool has_reasons(const SlotGrid *grid) {
    for (int place = 0; place < grid_place(grid->rows.count, 0); place++)
        if (grid_cell(grid, place)->why != WHY_UNRECORDED ||
            grid->rows.items[place / VLIW_MAX_SLOTS].waiting.count)
            return true;
    return false;
}

SlotGrid *grid_build(Arena *arena, const VliwProgram *program) {
    SlotGrid *grid = ARENA_NEW(arena, SlotGrid);
    grid->program = program;
    grid->slots = vliw_width(&program->target);
    add_rows(arena, grid);
    grid_spell(arena, grid);
    copy_reasons(arena, grid);
    if (!has_reasons(grid))
        grid_infer_reasons(arena, grid);

    for (int row = 0; row < grid->rows.count; row++)
        for (int slot = 0; slot < grid->slots; slot++) {
            const GridCell *cell = &grid->rows.items[row].cells[slot];
            grid->empty[cell->why] += !cell->op;
        }
    return grid;
}
