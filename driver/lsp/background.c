#include "driver/lsp/background.h"

#include "driver/lsp/digest.h"
#include "driver/lsp/headers.h"
#include "driver/requests/misnamed.h"
#include "driver/requests/project.h"
#include "driver/requests/requests.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Someone who is typing can't wait for thousands; `kanalyze check` takes them all.
enum { MAX_PERMUTATIONS_ON_SAVE = 8 };

typedef struct {
    const Document *document;
    json_t *digest;
    Misnamed *misnamed;
} Gathering;

static void deliver(void *context, const Request *request, const Analysis *analysis) {
    Gathering *gathering = context;
    if (!analysis->results.count && looks_like_header(document_source(gathering->document),
                                                      frontend_language(&request->source)))
        return;
    digest_add(gathering->digest, request->source.path, analysis);
    misnamed_observe(gathering->misnamed, request, analysis);
}

// Whether the document is one to compile, and if so in which language.
static bool choose_language(const Document *document, Request *request) {
    Language language = frontend_language(&request->source);
    if (language == LANGUAGE_UNKNOWN)
        language = request->source.language = document->language;
    return language != LANGUAGE_UNKNOWN && language != LANGUAGE_SPIRV &&
           !has_header_extension(document->path);
}

// One card for each back end gives nearly all the findings of the usual six, in half the time.
static void choose_gpus(Arena *arena, Request *request) {
    if (request->gpus.count || frontend_language(&request->source) == LANGUAGE_ISA)
        return;
    ARRAY_PUSH(arena, &request->gpus, gpu_find("hd5770"));
    ARRAY_PUSH(arena, &request->gpus, gpu_find("hd7970"));
}

static RequestList requests_for(Arena *arena, const Document *document, const Document *documents,
                                const Options *options, Diagnostics *diagnostics) {
    Request request = request_from_options(options, document->path);
    request.may_lack_kernel = true;
    for (const Document *open = documents; open; open = open->next)
        ARRAY_PUSH(arena, &request.source.overlays, document_source(open));
    RequestList expanded = {0}, requests = {0};
    // Mistakes in the settings are not a header's business.
    if (!project_expand(arena, &(Projects){.arena = arena}, options, &request, &expanded,
                        diagnostics) &&
        !choose_language(document, &request))
        diagnostics->count = 0;
    for (int i = 0; i < expanded.count && i < MAX_PERMUTATIONS_ON_SAVE; i++) {
        Request *each = &expanded.items[i];
        choose_gpus(arena, each);
        if (choose_language(document, each) && request_finish(arena, options, each, diagnostics))
            ARRAY_PUSH(arena, &requests, *each);
    }
    return requests;
}

static _Noreturn void run_analysis(const Document *document, const Document *documents,
                                   const Options *options, GcnGenerators *generators,
                                   int descriptor) {
    // On this signal analyze() ends its own workers first.
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    json_t *digest = digest_create();
    RequestList requests = requests_for(arena, document, documents, options, &diagnostics);
    Misnamed *misnamed = misnamed_create(arena);
    analyze(requests, &(AnalyzeOptions){.workers = options->workers,
                                        .timeout_seconds = options->timeout_seconds,
                                        .memory_mib = options->memory_mib,
                                        .cancel_descriptor = -1,
                                        .generators = generators,
                                        .deliver = deliver,
                                        .context = &(Gathering){document, digest, misnamed}});
    misnamed_report(misnamed, &diagnostics);
    digest_add_diagnostics(digest, document_source(document), &diagnostics);
    FILE *stream = fdopen(descriptor, "w");
    if (stream) {
        json_dumpf(digest, stream, JSON_COMPACT);
        fclose(stream);
    }
    _exit(0);
}

bool background_start(Document *document, const Document *documents, const Options *options,
                      GcnGenerators *generators) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        run_analysis(document, documents, options, generators, ends[1]);
    }
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    document->process = process;
    document->descriptor = ends[0];
    return true;
}

json_t *background_failure(const Document *document, const char *reason) {
    Diagnostics diagnostics = {.arena = arena_create()};
    diagnose(&diagnostics, DIAGNOSTIC_FAULT, (Location){0}, "%s", reason);
    json_t *digest = digest_create();
    digest_add_diagnostics(digest, document_source(document), &diagnostics);
    arena_destroy(diagnostics.arena);
    return digest;
}

json_t *background_listen(Document *document) {
    if (inbox_read(&document->output, document->descriptor))
        return NULL;
    json_t *digest = json_loadb(document->output.bytes, document->output.end, 0, NULL);
    return digest ? digest : background_failure(document, "the analysis ended without a result");
}

void background_warm_up(const Document *document, const Options *options,
                        GcnGenerators *generators) {
    json_t *tables = json_object_get(document->digest, "shader_tables");
    analyze_warm_up((ShaderTables)json_integer_value(tables), options->memory_mib);
    const char *chip;
    json_t *wave_size;
    json_object_foreach(json_object_get(document->digest, "targets"), chip, wave_size) {
        const Gpu *gpu = gpu_find(chip);
        if (!gpu)
            continue;
        Target target = gpu->target;
        target.wave_size = (int)json_integer_value(wave_size);
        gcn_generators_warm_up(generators, &target);
    }
}

void background_stop(Document *document) {
    if (!document->process)
        return;
    kill(document->process, SIGTERM);
    close(document->descriptor);
    waitpid(document->process, NULL, 0);
    inbox_release(&document->output);
    document->process = 0;
}
