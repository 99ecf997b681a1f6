#include "results/analysis.h"

#include "support/string_list.h"

const char *severity_id(Severity severity) {
    static const char *const IDS[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    return IDS[severity];
}

const char *language_id(Language language) {
    static const char *const IDS[] = {
        [LANGUAGE_OPENCL] = "opencl", [LANGUAGE_HLSL] = "hlsl", [LANGUAGE_GLSL] = "glsl",
        [LANGUAGE_SPIRV] = "spirv",   [LANGUAGE_HOST] = "host", [LANGUAGE_ISA] = "isa"};
    return IDS[language];
}

const char *stage_id(Stage stage) {
    static const char *const IDS[] = {
        [STAGE_COMPUTE] = "compute", [STAGE_PIXEL] = "pixel", [STAGE_VERTEX] = "vertex"};
    return IDS[stage];
}

bool analysis_has_kernel(const Analysis *analysis, const char *kernel) {
    for (int i = 0; i < analysis->results.count; i++)
        if (!kernel || string_equal(analysis->results.items[i].program->kernel->name, kernel))
            return true;
    return false;
}

static bool same_kernel(const Kernel *a, const Kernel *b) {
    return string_equal(a->name, b->name) && a->stage == b->stage;
}

int analysis_kernel_end(const Analysis *analysis, int first) {
    const Result *results = analysis->results.items;
    int end = first + 1;
    // A GPU that comes round again starts another kernel of the same name, as host programs have.
    while (end < analysis->results.count && results[end].gpu != results[first].gpu &&
           same_kernel(results[end].program->kernel, results[first].program->kernel))
        end++;
    return end;
}

bool message_is_failure(const Analysis *analysis, const Message *message) {
    if (message->diagnostic.kind == DIAGNOSTIC_UNSUPPORTED)
        return !analysis->may_not_fit && !analysis_has_kernel(analysis, message->kernel);
    return message->diagnostic.kind > DIAGNOSTIC_WARNING;
}
