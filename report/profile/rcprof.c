// The CSV of AMD's rcprof: a row for each call, in the order in which they were made.
#include "report/csv.h"
#include "report/profile/recording.h"
#include "results/fields.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const ReportFormat rcprof_format = {.id = "rcprof"};

static const char LEADING_COLUMNS[] = "Method,ExecutionOrder,ThreadID,CallIndex,GlobalWorkSize,"
                                      "WorkGroupSize,Time,LocalMemSize,VGPRs,SGPRs,ScratchRegs,"
                                      "FCStacks";

// The name of the counter that a field is, unless it stands among the leading columns; else NULL.
static const char *counter_at(int index) {
    const FieldInfo *field = field_at(index);
    return starts_with(field->name, "counters.") && strcmp(field->heading, "ScratchRegs") != 0
               ? field->heading
               : NULL;
}

static void add_number(Text *row, int decimals, double number) {
    if (isnan(number))
        text_append(row, ",NA");
    else
        text_printf(row, ",%.*f", decimals, number);
}

static void add_sizes(Text *row, const int64_t sizes[3]) {
    text_printf(row, ",{%" PRId64 " %" PRId64 " %" PRId64 "}", sizes[0], sizes[1], sizes[2]);
}

// The cells that all calls of a launch share.
static const char *figures_of(Arena *arena, const Result *result) {
    json_t *fields = result_to_json(result, false);
    Text row = {.arena = arena};
    add_sizes(&row, result->estimate->global);
    if (result->launch->local[0])
        add_sizes(&row, result->estimate->local);
    else
        text_append(&row, ",NULL");
    add_number(&row, 6, result->estimate->seconds * 1e3);
    add_number(&row, 0, field_number(fields, "lds_bytes"));
    add_number(&row, 0, field_number(fields, "gprs"));
    add_number(&row, 0, field_number(fields, "sgprs"));
    add_number(&row, 0, field_number(fields, "counters.ScratchRegs"));
    add_number(&row, 0, NAN);
    for (int i = 0; i < field_count(); i++)
        if (counter_at(i))
            add_number(&row, 2, field_number(fields, field_at(i)->name));
    json_decref(fields);
    return text_string(&row);
}

void recording_print_rcprof(const Console *console, const Recording *recording) {
    FILE *stream = console->stream;
    fputs(LEADING_COLUMNS, stream);
    for (int i = 0; i < field_count(); i++)
        if (counter_at(i))
            fprintf(stream, ",%s", counter_at(i));
    fputc('\n', stream);

    const char **figures = ARENA_ARRAY(console->arena, const char *, recording->launches.count);
    int64_t commands = 0, calls = 0;
    recording_rewind(recording);
    for (RecordedEvent event; recording_next_event(recording, &event);) {
        commands++;
        if (event.launch == NO_LAUNCH)
            continue;
        const Result *result = recorded_result(recording, event.launch);
        if (!figures[event.launch])
            figures[event.launch] = figures_of(console->arena, result);
        csv_print_cell(stream, result->program->kernel->name);
        fprintf(stream, ",%" PRId64 ",%d,%" PRId64 "%s\n", ++calls, event.thread, commands,
                figures[event.launch]);
    }
}
