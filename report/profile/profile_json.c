// The usual JSON report, with a result for each distinct launch, and the run's totals beside it.
#include "report/json_report.h"
#include "report/profile/recording.h"

static json_t *kernels_to_json(const Recording *recording) {
    json_t *list = json_array();
    for (int i = 0; i < recording->ranking.count; i++) {
        const RecordedKernel *kernel = &recording->kernels.items[recording->ranking.items[i]];
        json_array_append_new(
            list,
            json_pack("{so so so so so so so so so}", "file", json_from_text(kernel->file),
                      "kernel", json_from_text(kernel->name), "defines",
                      defines_to_json(kernel->defines), "calls", json_from_count(kernel->calls),
                      "total_seconds", json_from_number(kernel->seconds), "measured_seconds",
                      json_from_number(kernel->measured_seconds), "untimed_calls",
                      json_from_count(kernel->untimed_calls), "unexecuted_calls",
                      json_from_count(kernel->unexecuted_calls), "sampled_calls",
                      json_from_count(kernel->sampled_calls)));
    }
    return list;
}

static json_t *transfers_to_json(const Recording *recording) {
    json_t *list = json_array();
    for (TransferKind kind = 0; kind < TRANSFER_KINDS; kind++) {
        const TransferTotal *total = &recording->transfers[kind];
        if (total->calls > 0)
            json_array_append_new(list, json_pack("{ss so so so}", "kind", transfer_id(kind),
                                                  "bytes", json_from_count(total->bytes), "calls",
                                                  json_from_count(total->calls), "seconds",
                                                  json_from_number(total->seconds)));
    }
    return list;
}

void recording_print_json(const Console *console, const Recording *recording, bool with_listing) {
    json_t *report = json_report_create();
    Analyses analyses = recording_analyses(console->arena, recording);
    for (int i = 0; i < analyses.count; i++) {
        const Analysis *analysis = &analyses.items[i];
        if (analysis->results.count)
            json_array_append_new(json_object_get(report, "results"),
                                  result_to_json(analysis->results.items, with_listing));
        json_report_add_remarks(report, analysis);
    }
    json_object_set_new(report, "kernels", kernels_to_json(recording));
    json_object_set_new(report, "transfers", transfers_to_json(recording));
    json_report_print(console->stream, report);
    json_decref(report);
}
