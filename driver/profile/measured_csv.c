// Reads the profilers' tables by the names of their columns.
#include "driver/profile/measured.h"

#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    COLUMN_NAME,
    COLUMN_MILLISECONDS,
    COLUMN_NANOSECONDS,
    COLUMN_BEGIN,
    COLUMN_END,
    COLUMN_CALLS,
    COLUMN_THREADS,
    COLUMN_GROUP = COLUMN_THREADS + 3, // each has a column for y and for z after it
    COLUMN_COUNT = COLUMN_GROUP + 3,
} MeasuredColumn;

static const char *const HEADINGS[COLUMN_COUNT] = {
    [COLUMN_NAME] = "Method|KernelName|Kernel_Name|Name",
    [COLUMN_MILLISECONDS] = "Time|KernelTime|Time(ms)|Time (ms)",
    [COLUMN_NANOSECONDS] = "AverageNs|DurationNs",
    [COLUMN_BEGIN] = "BeginNs|Start_Timestamp",
    [COLUMN_END] = "EndNs|End_Timestamp",
    [COLUMN_CALLS] = "Calls",
    [COLUMN_THREADS] = "GlobalWorkSize|grd|Grid_Size|Grid_Size_X",
    [COLUMN_THREADS + 1] = "Grid_Size_Y",
    [COLUMN_THREADS + 2] = "Grid_Size_Z",
    [COLUMN_GROUP] = "WorkGroupSize|GroupWorkSize|wgr|Workgroup_Size|Workgroup_Size_X",
    [COLUMN_GROUP + 1] = "Workgroup_Size_Y",
    [COLUMN_GROUP + 2] = "Workgroup_Size_Z"};

typedef struct {
    char separator; // 0 until the heading has been found
    int columns[COLUMN_COUNT];
} MeasuredTable;

// Quotes keep a cell together, and so do the braces around a size.
static StringList split_cells(Arena *arena, const char *line, char separator) {
    StringList cells = {0};
    do {
        Text cell = {.arena = arena};
        bool is_quoted = false, is_braced = false;
        for (; *line && (is_quoted || is_braced || *line != separator); line++) {
            is_quoted ^= *line == '"';
            is_braced = !is_quoted && (*line == '{' || (is_braced && *line != '}'));
            if (*line != '"')
                text_append_char(&cell, *line);
        }
        ARRAY_PUSH(arena, &cells, *strings_split(arena, text_string(&cell), "\n").items);
    } while (*line++);
    return cells;
}

// rcprof parts its cells as the user's locale does.
static MeasuredTable read_heading(Arena *arena, const char *line) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        MeasuredTable table = {.separator = *separator};
        StringList cells = split_cells(arena, line, *separator);
        for (MeasuredColumn column = 0; column < COLUMN_COUNT; column++) {
            StringList names = strings_split(arena, HEADINGS[column], "|");
            table.columns[column] = -1;
            for (int i = 0; i < cells.count; i++)
                for (int k = 0; k < names.count && table.columns[column] < 0; k++)
                    if (strcasecmp(cells.items[i], names.items[k]) == 0)
                        table.columns[column] = i;
        }
        const int *at = table.columns;
        if (at[COLUMN_NAME] >= 0 && (at[COLUMN_MILLISECONDS] >= 0 || at[COLUMN_NANOSECONDS] >= 0 ||
                                     (at[COLUMN_BEGIN] >= 0 && at[COLUMN_END] >= 0)))
            return table;
    }
    return (MeasuredTable){0};
}

static const char *cell_at(const MeasuredTable *table, StringList cells, MeasuredColumn column) {
    int index = table->columns[column];
    return index >= 0 && index < cells.count ? cells.items[index] : "";
}

// NAN unless the whole cell is a number. Timestamps have more digits than a double.
static long double number_in(Arena *arena, const char *cell, char separator) {
    char *text = arena_strdup(arena, cell), *comma = strchr(text, ','), *end;
    if (comma && separator != ',')
        *comma = '.';
    long double number = strtold(text, &end);
    return end == text || *end ? NAN : number;
}

// The product of all the numbers in the three cells, as in "{1024; 768; 1}".
static double size_in(const MeasuredTable *table, StringList cells, MeasuredColumn first) {
    double size = 0;
    for (MeasuredColumn column = first; column < first + 3; column++)
        for (char *at = (char *)cell_at(table, cells, column); *(at += strcspn(at, "123456789"));)
            size = fmax(size, 1) * (double)strtoull(at, &at, 10);
    return size;
}

// "scale" from "scale__k1_Tahiti1", "scale.kd" and "scale(float*, int) [clone .kd]".
static const char *kernel_in(Arena *arena, const char *cell) {
    char *name = arena_strndup(arena, cell, strcspn(cell, "(."));
    for (char *mark = name; (mark = strstr(mark, "__k")); mark++)
        if (isdigit((unsigned char)mark[3]))
            mark[0] = mark[1] = '\0';
    return name;
}

// The Stream Profiler's rows for copies have no time, and are passed over.
static bool read_row(Arena *arena, const MeasuredTable *table, StringList cells,
                     MeasuredRows *rows) {
    long double numbers[COLUMN_THREADS];
    bool has_time = false;
    for (MeasuredColumn column = COLUMN_MILLISECONDS; column < COLUMN_THREADS; column++) {
        const char *cell = cell_at(table, cells, column);
        numbers[column] = number_in(arena, cell, table->separator);
        has_time |= column != COLUMN_CALLS && *cell && strcmp(cell, "NA") != 0;
    }
    double seconds = (double)fmaxl(
        numbers[COLUMN_MILLISECONDS] * 1e-3,
        fmaxl(numbers[COLUMN_NANOSECONDS], numbers[COLUMN_END] - numbers[COLUMN_BEGIN]) * 1e-9);
    if (!isfinite(seconds) || seconds < 0)
        return !has_time;
    ARRAY_PUSH(arena, rows,
               (MeasuredRow){kernel_in(arena, cell_at(table, cells, COLUMN_NAME)),
                             fmax((double)numbers[COLUMN_CALLS], 1), seconds,
                             size_in(table, cells, COLUMN_THREADS),
                             size_in(table, cells, COLUMN_GROUP)});
    return true;
}

MeasuredRows measured_parse(Arena *arena, SourceFile file, Diagnostics *diagnostics) {
    StringList lines = strings_split(arena, file.text, "\n");
    MeasuredTable table = {0};
    MeasuredRows rows = {0};
    int heading_cells = 0;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!*line || *line == '#')
            continue;
        if (!table.separator) {
            table = read_heading(arena, line);
            heading_cells = split_cells(arena, line, table.separator).count;
            continue;
        }
        StringList cells = split_cells(arena, line, table.separator);
        while (cells.count && !*ARRAY_LAST(&cells))
            cells.count--;
        if (cells.count > heading_cells || !read_row(arena, &table, cells, &rows)) {
            diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){file.path, i + 1, 0}, "%s",
                     cells.count > heading_cells ? "this row has more cells than the heading"
                                                 : "this row's time is not a number");
            return (MeasuredRows){0};
        }
    }
    if (!rows.count)
        diagnose(
            diagnostics, DIAGNOSTIC_ERROR, (Location){.file = file.path}, "%s",
            table.separator
                ? "this table has no row with a kernel's time"
                : "this is not a profiler's table of times: it needs a column such as Method or "
                  "KernelName, and one such as Time, AverageNs, or BeginNs with EndNs");
    return rows;
}
