// The HTML report of the weightiest launches, and the run's timeline for its page to draw.
#include "report/html/html.h"
#include "report/profile/recording.h"

#include <math.h>

// Each launch brings its source and its listing, and each bar its line of JSON.
enum { MAX_SHOWN_LAUNCHES = 200, MAX_BARS = 20000 };

// Returns each launch's place among the analyses. One that is left out has its kernel's first.
static int *add_launches(Report *report, const Recording *recording) {
    int *places = ARENA_ARRAY(report->arena, int, recording->launches.count);
    int kernels = recording->ranking.count;
    for (int i = 0; i < kernels; i++) {
        IntList launches = recording->kernels.items[recording->ranking.items[i]].launches;
        int room = i < MAX_SHOWN_LAUNCHES ? 1 + MAX_SHOWN_LAUNCHES / (kernels + 1) : 0;
        for (int k = 0; k < launches.count; k++) {
            int launch = launches.items[k];
            places[launch] = k < room ? report->analyses_done : room ? places[*launches.items] : -1;
            if (k >= room)
                continue;
            html_format.add(report, &recording->launches.items[launch].analysis);
            report->analyses_done++;
        }
    }
    return places;
}

// Neighbouring events, drawn as the longest of them.
typedef struct {
    RecordedEvent longest;
    double start, seconds, calls, bytes;
} TimelineBar;

static json_t *bar_to_json(const Recording *recording, const int *places, TimelineBar bar) {
    int launch = bar.longest.launch;
    bool is_call = launch != NO_LAUNCH;
    return json_pack(
        "{ss so sf sf so so si}", "kind", is_call ? "kernel" : transfer_id(bar.longest.transfer),
        "name",
        json_from_text(is_call ? recorded_result(recording, launch)->program->kernel->name : ""),
        "start", bar.start, "seconds", bar.seconds, "calls", json_from_count(bar.calls), "bytes",
        json_from_count(bar.bytes), "analysis", is_call ? places[launch] : -1);
}

static json_t *timeline_of(const Recording *recording, const int *places) {
    double per_bar = ceil(recording->event_count / MAX_BARS);
    recording_rewind(recording);
    json_t *bars = json_array();
    TimelineBar bar = {0};
    double clock = 0;
    for (RecordedEvent event; recording_next_event(recording, &event);) {
        clock += event.launch == NO_LAUNCH ? 0 : recording->launch_seconds;
        if (bar.calls == 0)
            bar = (TimelineBar){event, .start = clock};
        if (event.seconds > bar.longest.seconds)
            bar.longest = event;
        clock += event.seconds;
        bar.seconds = clock - bar.start;
        bar.bytes += event.bytes;
        if (++bar.calls < per_bar)
            continue;
        json_array_append_new(bars, bar_to_json(recording, places, bar));
        bar.calls = 0;
    }
    if (bar.calls > 0)
        json_array_append_new(bars, bar_to_json(recording, places, bar));
    return json_pack("{so sf so}", "program", json_from_text(recording->command), "seconds", clock,
                     "events", bars);
}

void recording_print_html(Report *report, const Recording *recording) {
    html_format.begin(report);
    const int *places = add_launches(report, recording);
    for (int i = 0; i < recording->remarks.count; i++)
        html_format.add(report, &recording->remarks.items[i]);
    html_add_data(report, "run", timeline_of(recording, places));
    html_format.end(report);
}
