// There may be tens of thousands of rows and cells, so they are arrays, not objects.
#include "report/pack/grid_json.h"

#include "report/pack/words.h"

static const char *separator(int index) {
    return index ? "," : "";
}

void grid_print_json_string(Text *json, const char *string) {
    text_append(json, string ? "\"" : "null");
    for (const char *at = string; at && *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            text_printf(json, "\\u%04x", *at);
        else
            text_append_char(json, *at);
    }
    text_append(json, string ? "\"" : "");
}

// An empty slot is just the number of its reason.
static void print_cell(Text *json, const GridCell *cell) {
    if (!cell->op) {
        text_printf(json, "%d", cell->why);
        return;
    }
    text_printf(json, "[\"%s\",", cell->name);
    grid_print_json_string(json, cell->sources);
    text_printf(json, ",\"%s\",%d,%d,%s,[", cell->destination, cell->op->reasons.id, cell->first,
                cell->critical ? "true" : "false");
    for (int i = 0; i < cell->inputs.count; i++)
        text_printf(json, "%s%d", separator(i), cell->inputs.items[i]);
    text_append(json, "]]");
}

static void print_row(Text *json, const SlotGrid *grid, const GridRow *row) {
    text_printf(json, "[%d,", row->number);
    grid_print_json_string(json, row->before);
    text_append(json, ",[");
    for (int slot = 0; slot < grid->slots; slot++) {
        text_append(json, separator(slot));
        print_cell(json, &row->cells[slot]);
    }
    text_append(json, "],[");
    for (int i = 0; i < row->waiting.count; i++)
        text_printf(json, "%s[%d,%d]", separator(i), row->waiting.items[i].place,
                    row->waiting.items[i].why);
    text_append(json, "]]");
}

void grid_print_json(Text *json, const SlotGrid *grid) {
    text_printf(json, "{\"slots\":%d,\"tally\":\"%s\",\"bound\":\"%s\",\"rows\":[", grid->slots,
                grid_tally(json->arena, grid), grid_bound_words(json->arena, grid));
    for (int i = 0; i < grid->rows.count; i++) {
        text_append(json, separator(i));
        print_row(json, grid, &grid->rows.items[i]);
    }
    text_append(json, "]}");
}

void grid_print_reasons_json(Text *json) {
    for (VliwWhy why = 0; why < WHY_COUNT; why++) {
        const WhyWords *words = why_words(why);
        text_printf(json, "%s{\"label\":\"%s\",\"empty\":\"%s\",\"waiting\":\"%s\"}",
                    why ? "," : "[", words->label, words->empty, words->waiting);
    }
    text_append(json, "]");
}
