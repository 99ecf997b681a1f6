// HLSL: Clang's preprocessor, our rewriting, and then glslang once for each entry point.
#include "frontend/preprocess.h"
#include "frontend/shader/glslang.h"
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/hlsl/entries.h"
#include "frontend/shader/languages.h"
#include "support/string_list.h"

enum { MAX_MENDED_ERRORS = 256 };

typedef struct {
    const ShaderJob *job;
    Tokens tokens;
    HlslEntries entries;
    HlslDialect dialect;
    int dropped_overloads;
} Hlsl;

static GlslangResult run_glslang(Hlsl *hlsl, const EntryPoint *entry) {
    bool is_old = hlsl->dialect.has_direct3d9_samplers ||
                  strings_find(hlsl->entries.of_direct3d9, entry->name) >= 0;
    GlslangRequest request = {.dialect = is_old ? DIALECT_DIRECT3D9 : DIALECT_HLSL,
                              .stage = entry->stage,
                              .path = hlsl->job->reader.request->path,
                              .text = tokens_render(&hlsl->tokens),
                              .preamble = hlsl->dialect.preamble,
                              .entry = entry->name,
                              .has_16_bit_types = hlsl->dialect.has_16_bit_types};
    return glslang_compile(hlsl->job->scratch, &request);
}

static bool report_errors(const Hlsl *hlsl, const char *log, Diagnostic first) {
    const SourceReader *reader = &hlsl->job->reader;
    const char *construct = hlsl_missing_construct(&hlsl->tokens, first);
    if (construct)
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, first.location,
                        "glslang, which reads the HLSL, lacks %s; try the .spv from 'dxc -spirv'",
                        construct);
    glslang_report(log, reader->request->path, reader->diagnostics);
    return false;
}

static bool mend(Hlsl *hlsl, Diagnostic error) {
    if (hlsl_drop_repeated_overload(&hlsl->tokens, error)) {
        if (hlsl->dropped_overloads++ == 0)
            diagnose(hlsl->job->reader.diagnostics, DIAGNOSTIC_WARNING, error.location,
                     "half and min16float have 32 bits, so overloads such as this repeat earlier "
                     "ones, which are called in their place");
    } else if (!hlsl_widen_loop_variable(&hlsl->tokens, error)) {
        return false;
    }
    tokens_rescan(&hlsl->tokens);
    return true;
}

static bool translate_entry(Hlsl *hlsl, const EntryPoint *entry) {
    const ShaderJob *job = hlsl->job;
    const SourceRequest *request = job->reader.request;
    GlslangResult result = run_glslang(hlsl, entry);
    for (int mended = 0; !result.spirv; mended++) {
        Diagnostic error = glslang_first_error(job->scratch, result.log, request->path);
        if (mended == MAX_MENDED_ERRORS || !mend(hlsl, error))
            return report_errors(hlsl, result.log, error);
        result = run_glslang(hlsl, entry);
    }
    if (entry->stage == STAGE_COMPUTE && entry->stage_is_guess)
        diagnose(job->reader.diagnostics, DIAGNOSTIC_WARNING, entry->location,
                 "'%s' has no [numthreads], so its groups have one thread", entry->name);
    job->module->shader_tables = result.tables;
    SpirvOptions options = {.request = request,
                            .target = job->target,
                            .language = LANGUAGE_HLSL,
                            .entry = entry->location,
                            .packs_as_direct3d = !tokens_have(&hlsl->tokens, "packoffset vk")};
    options.entry.file = arena_strdup(job->module->arena, entry->location.file);
    return spirv_translate(result.spirv, result.spirv_bytes, &options, job->module,
                           job->reader.diagnostics);
}

bool hlsl_translate(const ShaderJob *job, const SourceFile *file) {
    const char *text = preprocess(&job->reader, file, &job->module->facts);
    if (!text)
        return false;
    Hlsl hlsl = {.job = job, .tokens = tokens_scan(job->scratch, file->path, text)};
    if (!tokens_check_depth(&hlsl.tokens, job->reader.diagnostics))
        return false;
    hlsl.entries = hlsl_find_entries(&hlsl.tokens, file->path);
    EntryPoints *points = &hlsl.entries.points;
    if (!stages_select(points, job->reader.request, job->module, job->reader.diagnostics))
        return false;
    hlsl.dialect = hlsl_rewrite(&hlsl.tokens, job->reader.diagnostics);
    for (int i = 0; i < points->count; i++)
        if (points->items[i].is_selected && !translate_entry(&hlsl, &points->items[i]))
            return false;
    return true;
}
