// How a format receives a run's results: each Analysis as it is delivered, in order.
#pragma once

#include "report/console.h"
#include "results/analysis.h"

typedef struct {
    bool listing;            // --isa
    bool annotate;           // --annotate
    bool explain;            // --explain
    bool emitted;            // --emit
    bool findings_only;      // for `check`
    StringList define_names; // of every macro that some request defines
} ReportOptions;

typedef struct {
    Console console; // its arena lasts for one call of the format's
    Arena *arena;    // lasts for the whole report
    ReportOptions options;
    int analyses_done; // before this call
    void *state;       // the format's own
} Report;

// An Analysis lasts only until `add` returns. One without a file carries the errors that concern
// the run as a whole. `begin` and `end` may be NULL.
typedef struct {
    const char *id; // for --format, and the extension of -o that implies it
    void (*begin)(Report *report);
    void (*add)(Report *report, const Analysis *analysis);
    void (*end)(Report *report);
} ReportFormat;

extern const ReportFormat text_format, json_format, csv_format, listing_format, sarif_format,
    html_format, markdown_format;
