// There may be tens of thousands of instructions, so they are arrays, not objects.
// page/report/program.js names their members.
#include "report/html/code.h"

#include "report/annotate/arrows.h"
#include "report/annotate/listing.h"
#include "report/pack/grid_json.h"
#include "support/string_list.h"

static json_t *instructions_to_json(Arena *arena, const Program *program, StringList *files) {
    json_t *array = json_array();
    for (int i = 0; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        Location location = instruction->location;
        int file = strings_add_once(arena, files, location.file ? location.file : "");
        json_array_append_new(array,
                              json_pack("[iiiib]", instruction->listing_line, file, location.line,
                                        instruction->live_registers, instruction->bundle >= 0));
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

static json_t *grid_to_json(Arena *arena, const VliwProgram *program) {
    Text json = {.arena = arena};
    grid_print_json(&json, grid_build(arena, program));
    return json_loads(text_string(&json), 0, NULL);
}

json_t *html_program(Arena *arena, const Program *program) {
    StringList files = {0};
    json_t *instructions = instructions_to_json(arena, program, &files);
    return json_pack("{so so so so?}", "listing", listing_to_json(arena, program), "files",
                     json_from_strings(files), "instructions", instructions, "grid",
                     program->vliw ? grid_to_json(arena, program->vliw) : NULL);
}

json_t *html_weights(const Result *result) {
    json_t *array = json_array();
    for (int i = 0; i < result->program->instructions.count; i++) {
        const InstructionWeight *weight = &result->estimate->weights[i];
        json_array_append_new(array, json_pack("[oooo]", json_from_number(weight->time_share),
                                               json_from_number(weight->share),
                                               json_from_number(weight->clocks),
                                               json_from_number(weight->frequency)));
    }
    return array;
}
