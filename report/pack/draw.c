// A grid is first laid out as lines of styled pieces, so that two can be printed next to each
// other.
#include "report/pack/draw.h"

#include "report/pack/words.h"
#include "support/numbers.h"
#include "support/text.h"

enum { PAIR_GAP = 2, LEAST_CELL_COLUMNS = 6 };

typedef struct {
    Style style;
    const char *text;
} StyledText;

typedef ARRAY(StyledText) StyledLine;

typedef struct {
    Arena *arena;
    const SlotGrid *grid;
    bool brief;
    int number_columns, columns[VLIW_MAX_SLOTS];
    ARRAY(StyledLine) lines;
} Drawing;

static const char *without(Arena *arena, const char *text, const char *part) {
    const char *found = strstr(text, part);
    return found ? arena_printf(arena, "%.*s%s", (int)(found - text), text, found + strlen(part))
                 : text;
}

static const char *brief_name(Arena *arena, const char *name) {
    return without(arena, without(arena, name, "_DX10"), "_e");
}

// The one or two lines that a cell would like to have.
static StringList cell_text(const Drawing *drawing, int place) {
    Arena *arena = drawing->arena;
    const GridCell *cell = grid_cell(drawing->grid, place);
    const char *mark = cell->first != place ? "«" : cell->critical ? "*" : " ";
    StringList lines = {0};
    if (!cell->op) {
        ARRAY_PUSH(arena, &lines, arena_printf(arena, " %s", why_words(cell->why)->label));
    } else if (drawing->brief) {
        ARRAY_PUSH(arena, &lines,
                   arena_printf(arena, "%s%s%s", mark, brief_name(arena, cell->name),
                                cell->forwarded && cell->first == place ? "↑" : ""));
    } else {
        ARRAY_PUSH(arena, &lines,
                   arena_printf(arena, "%s%s%s%s", mark, cell->name, *cell->destination ? " →" : "",
                                cell->destination));
        if (*cell->sources)
            ARRAY_PUSH(arena, &lines, arena_printf(arena, " %s", cell->sources));
    }
    return lines;
}

// CNDE_INT becomes CNDE_I if that is enough. The arrow of a forwarded value stays.
static const char *cut_to_fit(Arena *arena, const char *text, int columns) {
    if (console_width(text) > columns && strstr(text, "_INT"))
        text = without(arena, text, "NT");
    if (console_width(text) <= columns)
        return text;
    bool arrow = ends_with(text, "↑");
    return arena_printf(arena, "%.*s%s", (int)console_fit(text, columns - 1 - arrow, false), text,
                        arrow ? "…↑" : "…");
}

static StringList fitted_cell_text(const Drawing *drawing, int place) {
    int columns = drawing->columns[place % VLIW_MAX_SLOTS];
    StringList wanted = cell_text(drawing, place), lines = {0};
    for (int i = 0; i < wanted.count; i++)
        for (const char *rest = wanted.items[i]; *rest;) {
            size_t length = drawing->brief ? strlen(rest) : console_fit(rest, columns, true);
            const char *line = arena_strndup(drawing->arena, rest, length);
            ARRAY_PUSH(drawing->arena, &lines, cut_to_fit(drawing->arena, line, columns));
            rest += length;
        }
    return lines;
}

static Drawing measure(Arena *arena, const SlotGrid *grid, bool brief) {
    Drawing drawing = {.arena = arena, .grid = grid, .brief = brief};
    int last = grid->rows.count ? ARRAY_LAST(&grid->rows).number : 0;
    drawing.number_columns = (int)strlen(arena_printf(arena, "%d", last));
    for (int slot = 0; slot < grid->slots; slot++) {
        int *columns = &drawing.columns[slot];
        *columns = LEAST_CELL_COLUMNS;
        for (int row = 0; row < grid->rows.count; row++) {
            StringList lines = cell_text(&drawing, grid_place(row, slot));
            for (int i = 0; i < lines.count; i++)
                *columns = max_int(*columns, console_width(lines.items[i]));
        }
    }
    return drawing;
}

static int total_columns(const Drawing *drawing) {
    int total = drawing->number_columns + 1;
    for (int slot = 0; slot < drawing->grid->slots; slot++)
        total += drawing->columns[slot] + 1;
    return total;
}

// Narrows the widest columns until the drawings fit, and gives each a margin if there is room.
static void fit_to_page(Drawing *drawings, int count) {
    int spare = PAGE_COLUMNS - PAIR_GAP * (count - 1);
    for (int i = 0; i < count; i++) {
        for (int slot = 0; slot < drawings[i].grid->slots; slot++)
            drawings[i].columns[slot]++;
        spare -= total_columns(&drawings[i]);
    }
    for (; spare < 0; spare++) {
        int *widest = &drawings[0].columns[0];
        for (int i = 0; i < count; i++)
            for (int slot = 0; slot < drawings[i].grid->slots; slot++)
                if (drawings[i].columns[slot] > *widest)
                    widest = &drawings[i].columns[slot];
        (*widest)--;
    }
}

static void start_line(Drawing *drawing) {
    ARRAY_PUSH(drawing->arena, &drawing->lines, (StyledLine){0});
}

// Adds text to the last line, and pads it with `filler` to so many columns.
static void put(Drawing *drawing, Style style, const char *text, int columns, const char *filler) {
    Text padded = {.arena = drawing->arena};
    text_append(&padded, text);
    for (int column = console_width(text); column < columns; column++)
        text_append(&padded, filler);
    ARRAY_PUSH(drawing->arena, &ARRAY_LAST(&drawing->lines),
               (StyledText){style, text_string(&padded)});
}

static void draw_rule(Drawing *drawing, const char *left, const char *middle, const char *right) {
    start_line(drawing);
    put(drawing, STYLE_PLAIN, "", drawing->number_columns, " ");
    for (int slot = 0; slot < drawing->grid->slots; slot++)
        put(drawing, STYLE_DIM, slot ? middle : left, drawing->columns[slot] + 1, "─");
    put(drawing, STYLE_DIM, right, 0, "");
}

static void draw_slot_letters(Drawing *drawing) {
    start_line(drawing);
    put(drawing, STYLE_PLAIN, "", drawing->number_columns, " ");
    for (int slot = 0; slot < drawing->grid->slots; slot++) {
        bool last = slot == drawing->grid->slots - 1;
        put(drawing, STYLE_BOLD, arena_printf(drawing->arena, "  %c", grid_slot_letter(slot)),
            last ? 0 : drawing->columns[slot] + 1, " ");
    }
}

static void draw_clause_break(Drawing *drawing, const char *words, bool at_top) {
    int columns = total_columns(drawing) - drawing->number_columns - 2;
    const char *label = arena_printf(drawing->arena, "═ %s ", words);
    start_line(drawing);
    put(drawing, STYLE_PLAIN, "", drawing->number_columns, " ");
    put(drawing, STYLE_BLUE, at_top ? "╒" : "╞", 0, "");
    put(drawing, STYLE_BLUE, cut_to_fit(drawing->arena, label, columns), columns, "═");
    put(drawing, STYLE_BLUE, at_top ? "╕" : "╡", 0, "");
}

static Style cell_style(const GridCell *cell, int line) {
    if (!cell->op)
        return cell->why == WHY_DEPENDENCY || cell->why == WHY_CLAUSE_END ? STYLE_DIM
                                                                          : STYLE_YELLOW;
    if (line > 0)
        return cell->forwarded ? STYLE_CYAN : STYLE_PLAIN;
    return cell->critical ? STYLE_RED : STYLE_BOLD;
}

static void draw_row(Drawing *drawing, int index) {
    const GridRow *row = &drawing->grid->rows.items[index];
    StringList texts[VLIW_MAX_SLOTS] = {0};
    int height = 0;
    for (int slot = 0; slot < drawing->grid->slots; slot++) {
        texts[slot] = fitted_cell_text(drawing, grid_place(index, slot));
        height = max_int(height, texts[slot].count);
    }
    for (int line = 0; line < height; line++) {
        const char *number =
            arena_printf(drawing->arena, "%*d", drawing->number_columns, row->number);
        start_line(drawing);
        put(drawing, STYLE_BOLD, line ? "" : number, drawing->number_columns, " ");
        for (int slot = 0; slot < drawing->grid->slots; slot++) {
            put(drawing, STYLE_DIM, "│", 0, "");
            put(drawing, cell_style(&row->cells[slot], line),
                line < texts[slot].count ? texts[slot].items[line] : "", drawing->columns[slot],
                " ");
        }
        put(drawing, STYLE_DIM, "│", 0, "");
    }
}

static void draw_box(Drawing *drawing) {
    if (!drawing->grid->rows.count)
        return;
    draw_slot_letters(drawing);
    for (int row = 0; row < drawing->grid->rows.count; row++) {
        const char *before = drawing->grid->rows.items[row].before;
        if (before)
            draw_clause_break(drawing, before, row == 0);
        else if (row == 0)
            draw_rule(drawing, "┌", "┬", "┐");
        else if (!drawing->brief)
            draw_rule(drawing, "├", "┼", "┤");
        draw_row(drawing, row);
    }
    draw_rule(drawing, "└", "┴", "┘");
}

// Returns the columns that it took.
static int print_line(const Console *console, const Drawing *drawing, int index) {
    int columns = 0;
    StyledLine line = index < drawing->lines.count ? drawing->lines.items[index] : (StyledLine){0};
    for (int i = 0; i < line.count; i++) {
        console_print(console, line.items[i].style, "%s", line.items[i].text);
        columns += console_width(line.items[i].text);
    }
    return columns;
}

void draw_grid(const Console *console, const SlotGrid *grid) {
    Drawing drawing = measure(console->arena, grid, false);
    fit_to_page(&drawing, 1);
    draw_box(&drawing);
    for (int line = 0; line < drawing.lines.count; line++) {
        print_line(console, &drawing, line);
        console_print(console, STYLE_PLAIN, "\n");
    }
}

void draw_grid_pair(const Console *console, const SlotGrid *const grids[2],
                    const char *const titles[2]) {
    Drawing pair[] = {measure(console->arena, grids[0], true),
                      measure(console->arena, grids[1], true)};
    fit_to_page(pair, 2);
    for (int i = 0; i < 2; i++) {
        start_line(&pair[i]);
        put(&pair[i], STYLE_PLAIN, "", pair[i].number_columns, " ");
        int columns = total_columns(&pair[i]) - pair[i].number_columns;
        put(&pair[i], STYLE_BOLD, cut_to_fit(console->arena, titles[i], columns), 0, "");
        draw_box(&pair[i]);
    }
    for (int line = 0; line < max_int(pair[0].lines.count, pair[1].lines.count); line++) {
        int gap = total_columns(&pair[0]) + PAIR_GAP - print_line(console, &pair[0], line);
        if (line < pair[1].lines.count)
            console_print(console, STYLE_PLAIN, "%*s", gap, "");
        print_line(console, &pair[1], line);
        console_print(console, STYLE_PLAIN, "\n");
    }
}
