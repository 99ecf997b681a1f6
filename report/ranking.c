#include "report/ranking.h"

#include "report/figures.h"
#include "report/table.h"
#include "support/string_list.h"

#include <math.h>
#include <stdlib.h>

static double seconds_of(const Trial *trial) {
    double seconds = trial->summary.figures[FIGURE_SECONDS];
    return trial->result && !isnan(seconds) ? seconds : INFINITY;
}

static int compare_trials(const void *left, const void *right) {
    const Trial *a = left, *b = right;
    if (a->contest != b->contest)
        return a->contest - b->contest;
    if (seconds_of(a) != seconds_of(b))
        return seconds_of(a) < seconds_of(b) ? -1 : 1;
    return a->order - b->order;
}

void trials_rank(Trials trials) {
    if (trials.count)
        qsort(trials.items, (size_t)trials.count, sizeof(Trial), compare_trials);
}

static void add_figure_cells(Table *table, const Trial *trial, const Trial *best) {
    Arena *arena = table->arena;
    const double *figures = trial->summary.figures;
    table_cell(table, trial == best ? STYLE_GREEN : STYLE_BOLD, "%s",
               figure_seconds(arena, seconds_of(trial)));
    table_cell(table, STYLE_PLAIN, "%s",
               trial == best ? "best" : figure_change(arena, seconds_of(best), seconds_of(trial)));
    table_cell(table, STYLE_PLAIN, "%.0f", figures[FIGURE_ALU]);
    table_cell(table, STYLE_PLAIN, "%.0f", figures[FIGURE_GPRS]);
    table_cell(table, STYLE_PLAIN, "%.0f", figures[FIGURE_LDS]);
    table_cell(table, STYLE_PLAIN, "%.0f", figures[FIGURE_SCRATCH]);
    table_cell(table, STYLE_PLAIN, "%s",
               figure_share(arena, field_number(trial->result, "occupancy.percent") / 100));
    Limit limit = 0;
    while (limit < LIMIT_COUNT - 1 && !string_equal(limit_id(limit), trial->summary.bottleneck))
        limit++;
    table_cell(table, STYLE_PLAIN, "%s", figure_limit(limit));
}

static void print_contest(const Console *console, StringList names, const Trial *trials,
                          int count) {
    static const char *const FIELDS[] = {"alu", "gprs", "lds_bytes", "scratch_bytes",
                                         "occupancy.percent"};
    Arena *arena = console->arena;
    bool one_launch = true;
    for (int i = 0; i < count && trials[i].result; i++)
        one_launch &= summary_threads(&trials[i].summary) == summary_threads(&trials[0].summary);
    const char *launch =
        one_launch && trials[0].result
            ? arena_printf(arena, ", %s threads",
                           figure_count(arena, summary_threads(&trials[0].summary)))
            : "";
    console_paragraph(console, STYLE_BLUE, "", 4,
                      arena_printf(arena, "%s: kernel %s on the %s%s", trials[0].summary.file,
                                   trials[0].summary.kernel, trials[0].gpu_name, launch));
    Table table = {.arena = arena};
    table_column(&table, "Rank", ALIGN_RIGHT);
    for (int i = 0; i < names.count; i++)
        table_column(&table, names.items[i], ALIGN_RIGHT);
    if (!one_launch)
        table_column(&table, "Threads", ALIGN_RIGHT);
    table_column(&table, "Time", ALIGN_RIGHT);
    table_column(&table, "Slower", ALIGN_RIGHT);
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        table_column(&table, field_find(FIELDS[i])->heading, ALIGN_RIGHT);
    table_column(&table, "Bottleneck", ALIGN_LEFT);
    for (int i = 0; i < count; i++) {
        const Trial *trial = &trials[i];
        table_cell(&table, STYLE_PLAIN, "%s", figure_number(arena, trial->result ? i + 1 : NAN));
        for (int j = 0; j < names.count; j++)
            table_cell(&table, STYLE_PLAIN, "%s", trial->values.items[j]);
        if (!trial->result) {
            table_span(&table, STYLE_DIM, trial->failure);
            continue;
        }
        if (!one_launch)
            table_cell(&table, STYLE_PLAIN, "%s",
                       figure_count(arena, summary_threads(&trial->summary)));
        add_figure_cells(&table, trial, &trials[0]);
    }
    table_print(&table, console);
    const char *listing = json_string_value(field_value(trials[0].result, "isa"));
    if (!listing)
        return;
    console_print(console, STYLE_BOLD, "\nListing of the best\n");
    console_print(console, STYLE_PLAIN, "%s", listing);
}

// The winners' assumptions, since the ranking rests on them.
static void print_assumptions(const Console *console, Trials trials) {
    StringList assumptions = {0};
    for (int i = 0; i < trials.count; i++) {
        if (i > 0 && trials.items[i].contest == trials.items[i - 1].contest)
            continue;
        const json_t *list = field_value(trials.items[i].result, "assumptions");
        for (size_t j = 0; j < json_array_size(list); j++)
            strings_add_once(console->arena, &assumptions,
                             json_string_value(json_array_get(list, j)));
    }
    if (assumptions.count)
        console_print(console, STYLE_PLAIN, "\n");
    for (int i = 0; i < assumptions.count; i++)
        console_paragraph(console, STYLE_PLAIN, "Assumed: ", 4,
                          figure_clause(console->arena, assumptions.items[i]));
}

void ranking_print_text(const Console *console, StringList names, Trials trials) {
    for (int first = 0, end = 0; first < trials.count; first = end) {
        while (end < trials.count && trials.items[end].contest == trials.items[first].contest)
            end++;
        if (first)
            console_print(console, STYLE_PLAIN, "\n");
        print_contest(console, names, &trials.items[first], end - first);
    }
    print_assumptions(console, trials);
}
