// `kanalyze pack`: compiles files, or one expression, for VLIW with the packer's reasons kept.
#include "report/pack/pack.h"

#include "driver/commands/run.h"
#include "driver/pack/expression.h"
#include "driver/requests/requests.h"
#include "report/messages.h"

#include <string.h>

#define DEFAULT_GPU "hd5870"

static bool check_usage(const Options *options, Diagnostics *diagnostics) {
    if (options->expression && options->inputs.count)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "pack takes files or -e EXPRESSION, not both; an expression with spaces "
                        "needs quotes");
    if (!options->expression && !options->inputs.count)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "pack needs a file, or an expression as in: kanalyze pack -e 'a*b + c'");
    return true;
}

// Leaves out the GPUs that have no bundles. False if no other was asked for.
static bool choose_gpus(Arena *arena, Options *options, Diagnostics *diagnostics) {
    GpuList asked = options->gpus;
    options->gpus = (GpuList){0};
    for (int i = 0; i < asked.count; i++)
        if (arch_is_vliw(asked.items[i]->target.arch))
            ARRAY_PUSH(arena, &options->gpus, asked.items[i]);
    if (!asked.count)
        ARRAY_PUSH(arena, &options->gpus, gpu_find(DEFAULT_GPU));
    if (options->gpus.count < asked.count)
        diagnose(diagnostics, options->gpus.count ? DIAGNOSTIC_NOTE : DIAGNOSTIC_ERROR,
                 (Location){0},
                 "only VLIW5 and VLIW4 have bundles to pack; --annotate shows the code of GCN and "
                 "later GPUs");
    return options->gpus.count > 0;
}

// A mistake is shown here, where the expression's text is at hand for the caret.
static const char *translate_expression(Arena *arena, const char *expression) {
    Diagnostics mistakes = {.arena = arena};
    const char *kernel = expression_to_kernel(arena, expression, &mistakes);
    SourceFile typed = {EXPRESSION_PATH, expression, strlen(expression)};
    Console console = console_on(arena, stderr);
    for (int i = 0; i < mistakes.count; i++)
        print_diagnostic(&console, &mistakes.items[i], (SourceFiles){&typed, 1, 1});
    return kernel;
}

static RequestList expression_requests(Arena *arena, const Options *options,
                                       Diagnostics *diagnostics) {
    RequestList requests = {0};
    const char *kernel = translate_expression(arena, options->expression);
    if (!kernel)
        return requests;
    Request request = request_from_options(options, EXPRESSION_PATH);
    request.source.language = LANGUAGE_OPENCL;
    ARRAY_PUSH(arena, &request.source.overlays,
               (SourceFile){EXPRESSION_PATH, kernel, strlen(kernel)});
    // A warning would quote the kernel, which the user never wrote.
    ARRAY_PUSH(arena, &request.source.build_options, "-w");
    if (!options->compile.as_written)
        ARRAY_PUSH(arena, &request.source.build_options, "-cl-fast-relaxed-math");
    if (request_finish(arena, options, &request, diagnostics))
        ARRAY_PUSH(arena, &requests, request);
    return requests;
}

Outcome command_pack(Arena *arena, const Options *given, Diagnostics *diagnostics) {
    Options options = *given;
    options.compile.record_why = true;
    options.compile.bare |= options.expression != NULL;
    if (!check_usage(&options, diagnostics) || !choose_gpus(arena, &options, diagnostics))
        return OUTCOME_BAD_INPUT;
    RequestList requests = options.expression ? expression_requests(arena, &options, diagnostics)
                                              : requests_build(arena, &options, diagnostics);
    if (!requests.count)
        return OUTCOME_BAD_INPUT;
    if (options.format != &text_format)
        return run_report(arena, &options, requests, options.format, NULL, diagnostics);

    for (int i = 0; i < requests.count; i++) {
        requests.items[i].compile_only = true;
        requests.items[i].rules = NULL;
    }
    PackView view = {options.expression, options.compile.bare, options.steps};
    return run_report(arena, &options, requests, &pack_format, &view, diagnostics);
}
