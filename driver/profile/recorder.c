#include "driver/profile/recorder.h"

#include "driver/profile/analyst.h"
#include "driver/profile/card.h"
#include "frontend/digest.h"
#include "isa/gcn/gcn.h"
#include "layer/channel.h"
#include "report/figures.h"
#include "support/numbers.h"

#include <math.h>

enum {
    MAX_LIVE_ANALYSTS = 8,
    // Advice is tried by compiling again, so after these only a launch that is slower still gets
    // it.
    LAUNCHES_WITH_RULES = 8,
    MAX_NAMED_KERNELS = 6,
};

static const double SLOWER_STILL = 1.1;

typedef struct {
    ProgramSource source;
    Analyst analyst;
    int last_use;
} SeenProgram;

// Beside each of the recording's kernels.
typedef struct {
    SeenProgram *program;
    KernelFacts facts;
    const Analysis *failure; // why a call has no estimate
    const char *refusal;     // why the card refused one
    int estimates;
    double slowest_seconds;
} SeenKernel;

struct RunRecorder {
    Arena *arena;
    Recording *recording;
    Diagnostics *diagnostics;
    AnalyzeOptions limits;
    CardFacts card;
    int interrupts;
    SourceFinder finder;
    StringSet recipes, kernel_names, notes; // the first two number the programs and the kernels
    ARRAY(SeenProgram *) programs;
    ARRAY(SeenKernel) kernels;
    ARRAY(LaunchFacts) answers;
    Map answers_by_key, launches_by_outcome;
    int questions;
    bool is_loaded, troubles[TROUBLE_COUNT];
};

RunRecorder *recorder_create(Arena *arena, const Options *options, Recording *recording,
                             int interrupts, Diagnostics *diagnostics) {
    RunRecorder *recorder = ARENA_NEW(arena, RunRecorder);
    *recorder =
        (RunRecorder){.arena = arena,
                      .recording = recording,
                      .diagnostics = diagnostics,
                      .limits = {.timeout_seconds = options->timeout_seconds,
                                 .memory_mib = options->memory_mib,
                                 .generators = gcn_generators_create(arena)},
                      .card = card_facts(recording->gpu, &options->launch, !options->no_execute),
                      .interrupts = interrupts,
                      .finder = {arena,
                                 options,
                                 {.arena = arena},
                                 .searched = {.arena = arena},
                                 .unnamed = {.arena = arena}},
                      .recipes = {.arena = arena},
                      .kernel_names = {.arena = arena},
                      .notes = {.arena = arena},
                      .answers_by_key = {.arena = arena},
                      .launches_by_outcome = {.arena = arena}};
    recording->launch_seconds = recorder->card.launch_seconds;
    return recorder;
}

static int add_program(RunRecorder *recorder, int file) {
    Arena *arena = recorder->arena;
    size_t size = channel_file_size(file);
    char *recipe =
        size > sizeof RECIPE_MAGIC ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    if (recipe == MAP_FAILED)
        return -1;
    int id = string_set_index(&recorder->recipes, digest_of_bytes(arena, recipe, size));
    if (id == recorder->programs.count) {
        SeenProgram *program = ARENA_NEW(arena, SeenProgram);
        Diagnostics remarks = {.arena = arena};
        program->source =
            source_of_recipe(&recorder->finder,
                             memcpy(arena_alloc(arena, size + 1, 1), recipe, size), size, &remarks);
        for (int i = 0; i < remarks.count; i++)
            if (string_set_add(&recorder->notes, remarks.items[i].message))
                ARRAY_PUSH(arena, recorder->diagnostics, remarks.items[i]);
        program->source.request.gpus = (GpuList){&recorder->recording->gpu, 1, 1};
        program->analyst =
            (Analyst){.request = &program->source.request, .options = &recorder->limits};
        ARRAY_PUSH(arena, &recorder->programs, program);
    }
    munmap(recipe, size);
    return id;
}

static void make_room_for_analyst(RunRecorder *recorder) {
    SeenProgram *idlest = NULL;
    int live = 0;
    for (int i = 0; i < recorder->programs.count; i++) {
        SeenProgram *program = recorder->programs.items[i];
        live += program->analyst.worker.process != 0;
        if (program->analyst.worker.process && (!idlest || program->last_use < idlest->last_use))
            idlest = program;
    }
    if (idlest && live >= MAX_LIVE_ANALYSTS)
        analyst_retire(recorder->arena, &idlest->analyst);
    if (!recorder->questions) {
        frontend_warm_up();
        gcn_generators_warm_up(recorder->limits.generators, &recorder->recording->gpu->target);
    }
}

static AnalystAnswer ask(RunRecorder *recorder, const LayerQuestion *question, int file,
                         bool with_rules) {
    SeenProgram *program = recorder->programs.items[question->program];
    if (!program->analyst.worker.process)
        make_room_for_analyst(recorder);
    program->last_use = ++recorder->questions;
    return analyst_ask(recorder->arena, &program->analyst, question, file, with_rules,
                       recorder->interrupts);
}

// What the chip lacks, if the analysis says so; else NULL.
static const char *shortage_in(const Analysis *analysis) {
    for (int i = 0; i < analysis->messages.count; i++)
        if (analysis->messages.items[i].diagnostic.kind == DIAGNOSTIC_UNSUPPORTED)
            return analysis->messages.items[i].diagnostic.message;
    return NULL;
}

// Compiles it when it is first asked about.
static int find_kernel(RunRecorder *recorder, const LayerQuestion *question) {
    Arena *arena = recorder->arena;
    char key[MAX_KERNEL_NAME + 16];
    snprintf(key, sizeof key, "%d %s", question->program, question->kernel);
    int id = string_set_index(&recorder->kernel_names, key);
    if (id < recorder->kernels.count)
        return id;
    LayerQuestion about_kernel = *question;
    about_kernel.topic = ASK_KERNEL;
    // A group that is too large is the launch's fault, and not the kernel's.
    const int64_t *local = question->local;
    if ((double)local[0] * (double)local[1] * (double)local[2] > recorder->card.max_group_size)
        memset(about_kernel.local, 0, sizeof about_kernel.local);
    const Analysis *analysis = ask(recorder, &about_kernel, NO_FILE, false).analysis;
    const Program *program = analysis->results.count ? analysis->results.items->program : NULL;
    SeenKernel seen = {recorder->programs.items[question->program],
                       program ? kernel_facts_of(program) : (KernelFacts){0},
                       .failure = program ? NULL : analysis,
                       .refusal = program ? NULL : shortage_in(analysis)};
    seen.facts.id = id;
    seen.facts.is_refused = seen.refusal != NULL;
    ARRAY_PUSH(arena, &recorder->kernels, seen);
    const SourceRequest *source = &seen.program->source.request.source;
    ARRAY_PUSH(
        arena, &recorder->recording->kernels,
        (RecordedKernel){arena_strdup(arena, question->kernel), program ? program->kernel : NULL,
                         source->path, defines_of(arena, source->build_options),
                         seen.program->source.macros, .seconds = NAN, .measured_seconds = NAN});
    return id;
}

// Launches that differ only in contents that make no difference to the figures are one.
static int record_launch(RunRecorder *recorder, int kernel, uint64_t shape_key,
                         const Analysis *analysis) {
    const Estimate *estimate = analysis->results.items->estimate;
    uint64_t key =
        shape_key ^ double_bits(estimate->seconds) ^ double_bits(estimate->ceiling.cycles_avg) << 1;
    int id = map_get(&recorder->launches_by_outcome, key);
    if (id != MAP_ABSENT)
        return id;
    Recording *recording = recorder->recording;
    analysis->results.items->measured_seconds = NAN;
    map_put(&recorder->launches_by_outcome, key, recording->launches.count);
    ARRAY_PUSH(recorder->arena, &recording->launches, (RecordedLaunch){*analysis, kernel});
    return recording->launches.count - 1;
}

static LaunchFacts estimate_launch(RunRecorder *recorder, const LayerQuestion *question, int file) {
    int id = find_kernel(recorder, question);
    SeenKernel *seen = &recorder->kernels.items[id];
    const Kernel *kernel = recorder->recording->kernels.items[id].kernel;
    if (kernel && !group_is_allowed(kernel, &seen->facts, question->local)) {
        seen->refusal = arena_printf(recorder->arena, "it can't run in groups of %s",
                                     figure_sizes(recorder->arena, question->local));
        return (LaunchFacts){NO_LAUNCH, LAUNCH_WRONG_GROUP, 0};
    }
    // After a crash or a hang, each further launch would only wait for the same.
    if (seen->failure)
        return (LaunchFacts){NO_LAUNCH, LAUNCH_RUNS, 0};
    bool with_rules = seen->estimates++ < LAUNCHES_WITH_RULES;
    const Analysis *analysis = ask(recorder, question, file, with_rules).analysis;
    if (!with_rules && analysis->results.count &&
        analysis->results.items->estimate->seconds > SLOWER_STILL * seen->slowest_seconds)
        analysis = ask(recorder, question, file, true).analysis;
    if (!analysis->results.count && shortage_in(analysis)) {
        seen->refusal = shortage_in(analysis);
        return (LaunchFacts){NO_LAUNCH, LAUNCH_LACKS_RESOURCES, 0};
    }
    if (!analysis->results.count) {
        seen->failure = analysis;
        return (LaunchFacts){NO_LAUNCH, LAUNCH_RUNS, 0};
    }
    double seconds = fmax(analysis->results.items->estimate->seconds, 0);
    seen->slowest_seconds = fmax(seen->slowest_seconds, seconds);
    return (LaunchFacts){record_launch(recorder, id, question->shape_key, analysis), LAUNCH_RUNS,
                         seconds};
}

static LaunchFacts answer_launch(RunRecorder *recorder, const LayerQuestion *question, int file) {
    int known = map_get(&recorder->answers_by_key, question->key);
    if (known != MAP_ABSENT)
        return recorder->answers.items[known];
    LaunchFacts facts = estimate_launch(recorder, question, file);
    map_put(&recorder->answers_by_key, question->key, recorder->answers.count);
    ARRAY_PUSH(recorder->arena, &recorder->answers, facts);
    return facts;
}

LayerAnswer recorder_answer(RunRecorder *recorder, const LayerQuestion *question, int file,
                            const char **text) {
    LayerAnswer answer;
    memset(&answer, 0, sizeof answer);
    bool has_program = question->program >= 0 && question->program < recorder->programs.count;
    if (question->topic == ASK_CARD) {
        recorder->is_loaded = true;
        answer.card = recorder->card;
    } else if (question->topic == ASK_PROGRAM) {
        answer.program = add_program(recorder, file);
    } else if (question->topic == ASK_BUILD && has_program) {
        AnalystAnswer built = ask(recorder, question, NO_FILE, false);
        answer.build = built.build;
        *text = built.text;
    } else if (question->topic == ASK_KERNEL && has_program) {
        int id = find_kernel(recorder, question);
        answer.kernel = recorder->kernels.items[id].facts;
    } else if (question->topic == ASK_LAUNCH && has_program) {
        answer.launch = answer_launch(recorder, question, file);
    }
    return answer;
}

void recorder_note(RunRecorder *recorder, const LayerNote *note) {
    Recording *recording = recorder->recording;
    RecordedEvent event = {NO_LAUNCH, note->thread, note->transfer, note->bytes, note->seconds};
    if (note->topic == NOTE_TRANSFER && note->transfer < TRANSFER_KINDS) {
        TransferTotal *total = &recording->transfers[note->transfer];
        *total = (TransferTotal){total->calls + 1, total->bytes + note->bytes,
                                 total->seconds + note->seconds};
    } else if (note->topic == NOTE_CALL && note->kernel >= 0 &&
               note->kernel < recording->kernels.count &&
               note->launch < recording->launches.count) {
        RecordedKernel *kernel = &recording->kernels.items[note->kernel];
        kernel->calls++;
        kernel->unexecuted_calls += !note->is_executed;
        kernel->sampled_calls += note->is_sampled;
        kernel->untimed_calls += note->launch < 0;
        if (note->launch < 0)
            return;
        Result *result = recorded_result(recording, note->launch);
        result->calls++;
        event.launch = note->launch;
        event.seconds = fmax(result->estimate->seconds, 0);
    } else {
        if (note->trouble < TROUBLE_COUNT)
            recorder->troubles[note->trouble] = true;
        return;
    }
    recording->event_count++;
    if (recording->events)
        fwrite(&event, sizeof event, 1, recording->events);
}

static void say_of_kernels(RunRecorder *recorder, DiagnosticKind kind, StringList names,
                           const char *before, const char *after) {
    if (names.count > MAX_NAMED_KERNELS) {
        names.items[MAX_NAMED_KERNELS] = "others";
        names.count = MAX_NAMED_KERNELS + 1;
    }
    if (names.count)
        diagnose(recorder->diagnostics, kind, (Location){0}, "%s%s%s", before,
                 figure_list(recorder->arena, names), after);
}

static void report_kernels(RunRecorder *recorder) {
    Arena *arena = recorder->arena;
    Recording *recording = recorder->recording;
    StringList unexecuted = {0}, sampled = {0};
    for (int i = 0; i < recording->kernels.count; i++) {
        const RecordedKernel *kernel = &recording->kernels.items[i];
        const SeenKernel *seen = &recorder->kernels.items[i];
        const char *name = arena_printf(arena, "'%s'", kernel->name);
        if (seen->refusal && string_set_add(&recorder->notes, name))
            diagnose(recorder->diagnostics, DIAGNOSTIC_WARNING,
                     kernel->kernel ? kernel->kernel->location : (Location){.file = kernel->file},
                     "the %s refuses a launch of %s: %s", recording->gpu->short_name, name,
                     seen->refusal);
        if (seen->failure && kernel->calls > 0) {
            ARRAY_PUSH(arena, &recording->remarks, *seen->failure);
            diagnose(recorder->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = kernel->file},
                     "%s of %s could not be estimated, so the totals leave them out, and their "
                     "events have the CPU's times",
                     figure_counted(arena, kernel->untimed_calls, "call"), name);
        }
        if (kernel->unexecuted_calls > 0 && recorder->card.executes)
            strings_add_once(arena, &unexecuted, name);
        if (kernel->sampled_calls > 0)
            strings_add_once(arena, &sampled, name);
    }
    say_of_kernels(recorder, DIAGNOSTIC_WARNING, unexecuted, "estimated but not executed: ",
                   ". The installed OpenCL can't build this code, so the program did not get its "
                   "results");
    say_of_kernels(
        recorder, DIAGNOSTIC_NOTE, sampled, "the launches of ",
        " keep changing, so a sample of them was estimated, and each of the others counts "
        "as the latest one like it");
}

static void report_run(const RunRecorder *recorder) {
    Diagnostics *diagnostics = recorder->diagnostics;
    const Location nowhere = {0};
    if (!recorder->card.executes && recorder->recording->ranking.count)
        diagnose(diagnostics, DIAGNOSTIC_NOTE, nowhere,
                 "the kernels were not executed, so what they would have written is unknown");
    if (recorder->troubles[TROUBLE_FOREIGN_BINARY])
        diagnose(diagnostics, DIAGNOSTIC_NOTE, nowhere,
                 "another device's binary was refused, as the card would refuse it; if the program "
                 "did not then build from source, delete its cache of binaries");
    if (recorder->troubles[TROUBLE_NO_SOURCE])
        diagnose(diagnostics, DIAGNOSTIC_ERROR, nowhere,
                 "kernels without OpenCL source, such as SPIR-V, were launched, and are left out");
    if (recorder->recording->ranking.count)
        return;
    diagnose(
        diagnostics, DIAGNOSTIC_ERROR, nowhere, "the program launched no kernel: %s",
        recorder->troubles[TROUBLE_NO_DEVICE]
            ? "no OpenCL device is installed. Install one, such as Debian's pocl-opencl-icd"
        : recorder->is_loaded
            ? "give it the arguments that make it run one on a GPU, which is how the card appears"
            : "it did not load the layer. Check that it calls OpenCL, and that OpenCL is "
              "installed with a loader that has layers, such as Debian's pocl-opencl-icd and "
              "ocl-icd-libopencl1");
}

void recorder_finish(RunRecorder *recorder) {
    for (int i = 0; i < recorder->programs.count; i++)
        analyst_retire(recorder->arena, &recorder->programs.items[i]->analyst);
    gcn_generators_dispose(recorder->limits.generators);
    recording_rank(recorder->arena, recorder->recording);
    report_kernels(recorder);
    report_run(recorder);
}

const ProgramSource *recorder_source_of(const RunRecorder *recorder, int kernel) {
    return &recorder->kernels.items[kernel].program->source;
}
