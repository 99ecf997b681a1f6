// The records of a job's workers, merged into one Analysis.
#include "driver/workers/job.h"
#include "frontend/build_options.h"
#include "support/string_list.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Record *record;
    int rank; // of its kernel among the file's; 0 for the file itself
    int arrival;
} Entry;

typedef ARRAY(Entry) Entries;

static void remove_define(NamedValues *defines, const char *name) {
    int kept = 0;
    for (int i = 0; i < defines->count; i++)
        if (strcmp(defines->items[i].name, name) != 0)
            defines->items[kept++] = defines->items[i];
    defines->count = kept;
}

NamedValues defines_of(Arena *arena, StringList build_options) {
    BuildOptions options = build_options_of(arena, build_options);
    NamedValues defines = {0};
    for (int i = 0; i < options.macros.count; i++) {
        const MacroOption *macro = &options.macros.items[i];
        size_t length = strcspn(macro->text, "=");
        const char *name = arena_strndup(arena, macro->text, length);
        remove_define(&defines, name);
        if (!macro->undefine)
            ARRAY_PUSH(arena, &defines,
                       (NamedValue){name, macro->text[length] ? macro->text + length + 1 : "1"});
    }
    return defines;
}

static int compare_by_target(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->record->target != b->record->target)
        return a->record->target - b->record->target;
    if (a->record->kernel != b->record->kernel)
        return a->record->kernel - b->record->kernel;
    return a->arrival - b->arrival;
}

static int compare_by_kernel(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->rank != b->rank ? a->rank - b->rank : compare_by_target(a, b);
}

// Targets may see different kernels, so kernels are matched by name. Those that share a name within
// a target are matched in order.
static void rank_kernels(Arena *arena, Entries entries) {
    StringList names = {0};
    IntList last_targets = {0};
    for (int i = 0; i < entries.count; i++) {
        const Record *record = entries.items[i].record;
        if (record->kernel == WHOLE_FILE)
            continue;
        int index = 0;
        while (index < names.count && (last_targets.items[index] == record->target ||
                                       !string_equal(names.items[index], record->kernel_name)))
            index++;
        if (index == names.count) {
            ARRAY_PUSH(arena, &names, record->kernel_name);
            ARRAY_PUSH(arena, &last_targets, 0);
        }
        last_targets.items[index] = record->target;
        entries.items[i].rank = index + 1;
    }
}

static Entries ordered_entries(Arena *arena, const Job *job) {
    Entries entries = {0};
    for (const Record *record = job->last_record; record; record = record->previous)
        ARRAY_PUSH(arena, &entries, (Entry){.record = record, .arrival = -entries.count});
    if (!entries.count)
        return entries;
    qsort(entries.items, (size_t)entries.count, sizeof(Entry), compare_by_target);
    rank_kernels(arena, entries);
    qsort(entries.items, (size_t)entries.count, sizeof(Entry), compare_by_kernel);
    return entries;
}

static bool same_diagnostic(const Diagnostic *a, const Diagnostic *b) {
    return a->kind == b->kind && a->location.line == b->location.line &&
           a->location.column == b->location.column && string_equal(a->message, b->message) &&
           string_equal(a->location.file, b->location.file);
}

static Message *message_for(Arena *arena, Analysis *analysis, Diagnostic diagnostic,
                            const char *kernel) {
    if (!diagnostic.location.file)
        diagnostic.location = (Location){.file = analysis->file};
    for (int i = 0; i < analysis->messages.count; i++) {
        Message *message = &analysis->messages.items[i];
        if (same_diagnostic(&message->diagnostic, &diagnostic) &&
            string_equal(message->kernel, kernel))
            return message;
    }
    ARRAY_PUSH(arena, &analysis->messages, (Message){.diagnostic = diagnostic, .kernel = kernel});
    return &ARRAY_LAST(&analysis->messages);
}

// The union of two lists, in the order of `all`.
static GpuList united(Arena *arena, GpuList all, GpuList a, GpuList b) {
    GpuList both = {0};
    for (int i = 0; i < all.count; i++)
        if (gpu_list_has(a, all.items[i]) || gpu_list_has(b, all.items[i]))
            ARRAY_PUSH(arena, &both, all.items[i]);
    return both;
}

static void add_messages(Arena *arena, Analysis *analysis, const Record *record, GpuList gpus) {
    // A launch may fail on only some of a target's GPUs.
    GpuList failed = {0};
    for (int i = 0; record->estimates && i < gpus.count; i++)
        if (!record->estimates[i])
            ARRAY_PUSH(arena, &failed, gpus.items[i]);
    for (int i = 0; i < record->diagnostics.count; i++) {
        Diagnostic diagnostic = record->diagnostics.items[i];
        Message *message = message_for(arena, analysis, diagnostic, record->kernel_name);
        bool only_failed = failed.count && diagnostic.kind > DIAGNOSTIC_WARNING;
        message->gpus = united(arena, analysis->gpus, message->gpus, only_failed ? failed : gpus);
    }
}

static void add_sources(Arena *arena, Analysis *analysis, SourceFiles sources) {
    for (int i = 0; i < sources.count; i++) {
        bool known = false;
        for (int j = 0; j < analysis->sources.count && !known; j++)
            known = string_equal(analysis->sources.items[j].path, sources.items[i].path);
        if (!known)
            ARRAY_PUSH(arena, &analysis->sources, sources.items[i]);
    }
}

static void add_result(Arena *arena, Analysis *analysis, const Job *job, const Record *record,
                       const Gpu *gpu) {
    GpuList gpus = job->targets.items[record->target].gpus;
    for (int i = 0; record->program && i < gpus.count; i++) {
        const Estimate *estimate = record->estimates ? record->estimates[i] : NULL;
        if (gpus.items[i] == gpu && (estimate || job->request->compile_only))
            ARRAY_PUSH(arena, &analysis->results,
                       (Result){analysis->file, analysis->defines, gpu, record->program, estimate});
    }
}

Analysis job_collect(Arena *arena, const Job *job) {
    const Request *request = job->request;
    Analysis analysis = {.file = request->source.path,
                         .defines = defines_of(arena, request->source.build_options),
                         .variant = request->variant,
                         .gpus = request->gpus,
                         .may_not_fit = request->may_not_fit};
    Entries entries = ordered_entries(arena, job);
    for (int first = 0, end = 0; first < entries.count; first = end) {
        for (; end < entries.count && entries.items[end].rank == entries.items[first].rank; end++) {
            const Record *record = entries.items[end].record;
            add_sources(arena, &analysis, record->sources);
            if (record->shader_tables)
                analysis.shader_tables = record->shader_tables;
            add_messages(arena, &analysis, record, job->targets.items[record->target].gpus);
        }
        for (int gpu = 0; gpu < request->gpus.count; gpu++)
            for (int i = first; i < end; i++)
                add_result(arena, &analysis, job, entries.items[i].record,
                           request->gpus.items[gpu]);
    }
    return analysis;
}
