// There may be tens of thousands of instructions and cells, so they are arrays, not objects.
// page/model.js names their members.
#include "report/html/code.h"

#include "report/annotate/arrows.h"
#include "report/annotate/listing.h"
#include "report/pack/words.h"
#include "support/string_list.h"

static json_t *instructions_to_json(Arena *arena, const Result *result, StringList *files) {
    json_t *array = json_array();
    for (int i = 0; i < result->program->instructions.count; i++) {
        const Instruction *instruction = &result->program->instructions.items[i];
        const InstructionWeight *weight = &result->estimate->weights[i];
        Location location = instruction->location;
        int file = strings_add_once(arena, files, location.file ? location.file : "");
        json_array_append_new(array, json_pack("[iiiiooo]", instruction->listing_line, file,
                                               location.line, instruction->live_registers,
                                               json_from_number(weight->share),
                                               json_from_number(weight->clocks),
                                               json_from_number(weight->frequency)));
    }
    return array;
}

static json_t *listing_to_json(Arena *arena, const Program *program) {
    StringList lines = listing_tightened(arena, program);
    const ArrowMargin *margins = arrow_margins(arena, program, lines.count);
    json_t *array = json_array();
    for (int i = 0; i < lines.count; i++)
        json_array_append_new(array,
                              json_pack("[so]", margins[i].at, json_from_text(lines.items[i])));
    return array;
}

// An empty slot is just the number of its reason.
static json_t *cell_to_json(const GridCell *cell) {
    if (!cell->op)
        return json_integer(cell->why);
    json_t *inputs = json_array();
    for (int i = 0; i < cell->inputs.count; i++)
        json_array_append_new(inputs, json_integer(cell->inputs.items[i]));
    return json_pack("[sosiibo]", cell->name, json_from_text(cell->sources), cell->destination,
                     cell->instruction, cell->first, cell->critical, inputs);
}

static json_t *row_to_json(const SlotGrid *grid, const GridRow *row) {
    json_t *cells = json_array(), *waiting = json_array();
    for (int slot = 0; slot < grid->slots; slot++)
        json_array_append_new(cells, cell_to_json(&row->cells[slot]));
    for (int i = 0; i < row->waiting.count; i++)
        json_array_append_new(
            waiting, json_pack("[ii]", row->waiting.items[i].place, row->waiting.items[i].why));
    return json_pack("[is?oo]", row->number, row->before, cells, waiting);
}

static json_t *grid_to_json(Arena *arena, const Program *program) {
    const SlotGrid *grid = grid_build(arena, program, false);
    json_t *rows = json_array(), *empty = json_array();
    for (int i = 0; i < grid->rows.count; i++)
        json_array_append_new(rows, row_to_json(grid, &grid->rows.items[i]));
    for (VliwWhy why = 0; why < WHY_COUNT; why++)
        json_array_append_new(empty, json_integer(grid->empty[why]));
    return json_pack("{si so so ss ss}", "slots", grid->slots, "rows", rows, "empty", empty,
                     "tally", grid_tally(arena, grid), "bound", grid_bound_words(arena, grid));
}

json_t *html_program(Arena *arena, const Result *result) {
    const Program *program = result->program;
    StringList files = {0};
    json_t *instructions = instructions_to_json(arena, result, &files);
    return json_pack("{so so so so}", "listing", listing_to_json(arena, program), "files",
                     json_from_strings(files), "instructions", instructions, "grid",
                     program->vliw ? grid_to_json(arena, program) : json_null());
}
