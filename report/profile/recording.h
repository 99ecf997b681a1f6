// What `kanalyze profile` saw of a program's run, and the reports of it.
#pragma once

#include "layer/protocol.h"
#include "report/report.h"

// One distinct launch. Its analysis has one result, which counts the calls.
typedef struct {
    Analysis analysis;
    int kernel;
} RecordedLaunch;

// One kernel of one build.
typedef struct {
    const char *name;
    const Kernel *kernel; // NULL if it can't be compiled for the card
    const char *file;
    NamedValues defines;
    NamedValues macros;      // those, and the ones that the program wrote at the head of the source
    IntList launches;        // the longest in total first, once the run has ended
    double calls, seconds;   // the time is NAN if no call has one
    double measured_seconds; // for one call; NAN without --measured
    double untimed_calls, unexecuted_calls, sampled_calls;
} RecordedKernel;

typedef struct {
    double calls, bytes, seconds;
} TransferTotal;

// A call, or with NO_LAUNCH a transfer.
typedef struct {
    int launch, thread;
    TransferKind transfer;
    double bytes, seconds;
} RecordedEvent;

typedef struct {
    const char *command; // the program and its arguments
    const Gpu *gpu;
    double launch_seconds; // what starting a kernel costs
    ARRAY(RecordedKernel) kernels;
    ARRAY(RecordedLaunch) launches;
    IntList ranking; // the kernels that were called, by their total time, once the run has ended
    TransferTotal transfers[TRANSFER_KINDS];
    ARRAY(Analysis) remarks; // the messages and findings that belong to no launch
    FILE *events;            // each RecordedEvent in order, if the report needs them; else NULL
    double event_count;
} Recording;

static inline Result *recorded_result(const Recording *recording, int launch) {
    return recording->launches.items[launch].analysis.results.items;
}

// 0 if the launch has no time.
double result_total_seconds(const Result *result);

// Adds the kernels' times up, and puts them and their launches in order.
void recording_rank(Arena *arena, Recording *recording);

// These go through the events. Both return false if there is none to read.
bool recording_rewind(const Recording *recording);
bool recording_next_event(const Recording *recording, RecordedEvent *event);

// Every analysis, the weightiest first, with each message and finding in only the first that has
// it.
typedef ARRAY(Analysis) Analyses;
Analyses recording_analyses(Arena *arena, const Recording *recording);

const char *transfer_id(TransferKind kind); // "write"

void recording_print_text(const Console *console, const Recording *recording);
void recording_print_json(const Console *console, const Recording *recording, bool with_listing);
void recording_print_rcprof(const Console *console, const Recording *recording);
void recording_print_html(Report *report, const Recording *recording);

// Only an id: recording_print_rcprof() writes it.
extern const ReportFormat rcprof_format;
