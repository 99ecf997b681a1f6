#include "report/html/data.h"

#include "report/figures.h"
#include "report/findings.h"
#include "report/html/code.h"
#include "report/pack/grid_json.h"
#include "report/text/arithmetic.h"
#include "report/text/timeline.h"
#include "results/fields.h"
#include "rules/verdicts.h"
#include "support/map.h"

json_t *html_words(Arena *arena) {
    json_t *fields = json_object(), *units = json_object(), *states = json_array();
    for (int i = 0; i < field_count(); i++) {
        const FieldInfo *field = field_at(i);
        json_object_set_new(
            fields, field->name,
            json_pack("{ss ss}", "heading", field->heading, "meaning", field->meaning));
    }
    Text reasons = {.arena = arena};
    grid_print_reasons_json(&reasons);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_object_set_new(units, limit_id(limit), json_string(figure_limit(limit)));
    for (WaveState state = 0; state < WAVE_STATE_COUNT; state++)
        json_array_append_new(states, json_string(wave_state_name(state)));
    return json_pack("{so so so so}", "fields", fields, "reasons",
                     json_loads(text_string(&reasons), 0, NULL), "units", units, "states", states);
}

// Figures spelt as the text report spells them, by the name of their field.
static json_t *shown_to_json(Arena *arena, const Result *result) {
    const Estimate *estimate = result->estimate;
    const char *const shown[][2] = {
        {"gpu", result->gpu->short_name},
        {"arch", arch_name(result->gpu->target.arch)},
        {"alu", figure_alu(arena, result)},
        {"packing", figure_share(arena, estimate->counts.packing)},
        {"gprs", figure_count(arena, result->program->gprs)},
        {"bottleneck", figure_limit(estimate->ceiling.bottleneck)},
        {"threads_per_second",
         arena_printf(arena, "%s M",
                      figure_number(arena, estimate->ceiling.threads_per_second / 1e6))},
        {"seconds", figure_time(arena, result, estimate->seconds)},
        {"range", figure_time_range(arena, result)},
        {"occupancy.percent", figure_share(arena, estimate->occupancy.percent / 100)},
        {"items", figure_items(result->program->kernel->stage)},
        {"launch.global", figure_sizes(arena, estimate->global)},
        {"launch.local", figure_sizes(arena, estimate->local)},
    };
    json_t *object = json_object();
    for (int i = 0; i < COUNT_OF(shown); i++)
        json_object_set_new(object, shown[i][0], json_from_text(shown[i][1]));
    return object;
}

static json_t *occupancy_to_json(const Occupancy *occupancy) {
    json_t *array = json_array();
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const ResourceUse *use = &occupancy->resources[resource];
        if (!use->curve.count)
            continue;
        json_t *curve = json_array();
        for (int i = 0; i < use->curve.count; i++)
            json_array_append_new(
                curve, json_pack("[ii]", use->curve.items[i].amount, use->curve.items[i].waves));
        json_array_append_new(array, json_pack("{ss si sb si si so}", "id", resource_id(resource),
                                               "amount", use->amount, "limits", use->limits,
                                               "shedTo", use->shed_to, "wavesThen", use->waves_then,
                                               "curve", curve));
    }
    return json_pack("{si si so}", "waves", occupancy->waves, "most", occupancy->max_waves,
                     "resources", array);
}

static json_t *roofline_to_json(const Roofline *roofline) {
    return json_pack("{so so so so}", "operations",
                     json_from_number(roofline->operations_per_thread), "bytes",
                     json_from_number(roofline->bytes_per_thread), "peakOperations",
                     json_from_number(roofline->peak_operations_per_second), "peakBytes",
                     json_from_number(roofline->peak_bytes_per_second));
}

static json_t *timeline_to_json(const Timeline *timeline) {
    if (!timeline->waves.count)
        return json_null();
    json_t *waves = json_array();
    for (int i = 0; i < timeline->waves.count; i++) {
        const TimelineWave *wave = &timeline->waves.items[i];
        json_t *spans = json_array();
        for (int k = 0; k < wave->spans.count; k++) {
            TimelineSpan span = wave->spans.items[k];
            json_array_append_new(spans, json_pack("[ooii]", json_from_number(span.start),
                                                   json_from_number(span.end), (int)span.state,
                                                   span.instruction));
        }
        json_array_append_new(waves,
                              json_pack("{si si si si so}", "simd", wave->simd, "slot", wave->slot,
                                        "group", wave->group, "wave", wave->wave, "spans", spans));
    }
    return json_pack("{so sb so}", "clocks", json_from_number(timeline->clocks), "shortened",
                     timeline->shortened, "waves", waves);
}

static json_t *derivations_to_json(Derivations derivations) {
    json_t *array = json_array();
    for (int i = 0; i < derivations.count; i++)
        json_array_append_new(array, json_pack("[so]", derivations.items[i].field,
                                               json_from_text(derivations.items[i].text)));
    return array;
}

// The card's own, in its own figures; then those that no rule made, such as a baseline's.
static json_t *findings_to_json(Arena *arena, const Analysis *analysis, const Result *result) {
    Analysis alone = {.sources = analysis->sources};
    ARRAY_PUSH(arena, &alone.results, *result);
    findings_merge(arena, &alone);
    json_t *array = json_array();
    for (int i = 0; i < alone.findings.count; i++)
        json_array_append_new(array, finding_to_json(&alone.findings.items[i]));
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (!finding->cause && (!finding->gpus.count || gpu_list_has(finding->gpus, result->gpu)) &&
            (!finding->kernel || string_equal(finding->kernel, result->program->kernel->name)))
            json_array_append_new(array, finding_to_json(finding));
    }
    return array;
}

// The JSON report's object, with what only the page draws.
static json_t *card_to_json(Arena *arena, const Result *result, int program) {
    const Estimate *estimate = result->estimate;
    json_t *card = result_to_json(result, false);
    json_object_set_new(card, "program", json_integer(program));
    json_object_set_new(card, "weights", html_weights(result));
    json_object_set_new(card, "shown", shown_to_json(arena, result));
    json_object_set_new(card, "residency", occupancy_to_json(&estimate->occupancy));
    json_object_set_new(card, "roofline", roofline_to_json(&estimate->roofline));
    json_object_set_new(card, "timeline", timeline_to_json(&estimate->timeline));
    json_object_set_new(card, "workings", derivations_to_json(derivations_of(arena, result)));
    return card;
}

// GPUs that share a target share a program.
static json_t *kernel_to_json(Arena *arena, const Analysis *analysis, const Result *results,
                              int count) {
    json_t *cards = json_array(), *programs = json_array();
    Map numbers = {.arena = arena};
    for (const Result *result = results; result < results + count; result++) {
        if (map_get(&numbers, pointer_key(result->program)) == MAP_ABSENT) {
            map_put(&numbers, pointer_key(result->program), (int)json_array_size(programs));
            json_array_append_new(programs, html_program(arena, result->program));
        }
        json_t *card = card_to_json(arena, result, map_get(&numbers, pointer_key(result->program)));
        json_object_set_new(card, "findings", findings_to_json(arena, analysis, result));
        json_array_append_new(cards, card);
    }
    const Kernel *kernel = results->program->kernel;
    return json_pack("{so so si so so}", "name", json_from_text(kernel->name), "file",
                     json_from_text(kernel->location.file), "line", kernel->location.line, "cards",
                     cards, "programs", programs);
}

json_t *html_analysis(Arena *arena, const Analysis *analysis) {
    json_t *sources = json_array(), *kernels = json_array();
    json_t *messages = json_array();
    for (int i = 0; analysis->results.count && i < analysis->sources.count; i++) {
        const SourceFile *source = &analysis->sources.items[i];
        json_array_append_new(
            sources, json_pack("{so so}", "path", json_from_text(source->path), "text",
                               json_from_text(arena_strndup(arena, source->text, source->length))));
    }
    for (int first = 0, end; first < analysis->results.count; first = end) {
        end = analysis_kernel_end(analysis, first);
        json_array_append_new(
            kernels, kernel_to_json(arena, analysis, &analysis->results.items[first], end - first));
    }
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        json_t *object = message_to_json(message);
        json_object_set_new(object, "message",
                            json_from_text(message_sentence(arena, analysis, message)));
        json_array_append_new(messages, object);
    }
    const char *title = analysis->file ? figure_file(arena, analysis->file, analysis->defines) : "";
    return json_pack("{so so so so}", "title", json_from_text(title), "sources", sources, "kernels",
                     kernels, "messages", messages);
}
