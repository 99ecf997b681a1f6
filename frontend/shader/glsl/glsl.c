// GLSL: its stage, its includes and macros, and the choice between Vulkan's rules and OpenGL's.
// glslang's own preprocessor reads it, since #version and #extension belong to the language.
#include "frontend/build_options.h"
#include "frontend/preprocess.h"
#include "frontend/shader/glsl/dialect.h"
#include "frontend/shader/glslang.h"
#include "frontend/shader/languages.h"
#include "frontend/shader/stages.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

typedef struct {
    const ShaderJob *job;
    GlslDialect dialect;
    Stage stage;
    StringList included_once; // in this run of glslang
    bool has_both_stages;
    bool is_too_deep;
} Glsl;

static Stage stage_of_text(const Tokens *tokens) {
    static const struct {
        Stage stage;
        const char *pragma, *words;
    } signs[] = {
        {STAGE_COMPUTE, "shader_stage(compute)",
         "local_size_x local_size_x_id gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID"},
        {STAGE_VERTEX, "shader_stage(vertex)",
         "gl_Position gl_PointSize gl_VertexID gl_VertexIndex attribute"},
        {STAGE_PIXEL, "shader_stage(fragment)",
         "gl_FragColor gl_FragData gl_FragCoord gl_FragDepth discard dFdx fwidth mainImage"}};
    Stage stage = STAGE_UNKNOWN;
    int shown = 0;
    for (int i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(tokens->source, signs[i].pragma))
            return signs[i].stage;
        if (tokens_have(tokens, signs[i].words)) {
            stage = signs[i].stage;
            shown++;
        }
    }
    // Outputs without a position are colours.
    if (shown == 0 && tokens_have(tokens, "out"))
        return STAGE_PIXEL;
    return shown == 1 ? stage : STAGE_UNKNOWN;
}

static EntryPoint find_main(const Tokens *tokens, const char *path) {
    const char *name = glsl_is_shadertoy(tokens) ? "mainImage" : "main";
    EntryPoint entry = {.name = "main", .location = {.file = path}, .stage_is_guess = true};
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (tokens_is(tokens, i - 1, "void"))
            entry.location.line = tokens_at(tokens, i)->location.line;
    stages_read_path(path, &entry);
    if (entry.stage || entry.other_stage)
        return entry;
    if (tokens_have(tokens, "EmitVertex"))
        entry.other_stage = "geometry";
    else if (tokens_have(tokens, "gl_TessCoord gl_TessLevelOuter"))
        entry.other_stage = "tessellation";
    else
        entry.stage = stage_of_text(tokens);
    return entry;
}

static bool read_include(void *context, const char *name, const char *includer, int depth,
                         SourceFile *file) {
    Glsl *glsl = context;
    const SourceReader *reader = &glsl->job->reader;
    Arena *scratch = glsl->job->scratch;
    Location from = {.file = strcmp(includer, GENERATED_FILE) ? includer : reader->request->path};
    if (depth > MAX_INCLUDE_DEPTH) {
        glsl->is_too_deep = true;
        return diagnose(reader->diagnostics, DIAGNOSTIC_LIMIT, from,
                        "#include nested too deeply (the limit is %d)", MAX_INCLUDE_DEPTH);
    }
    const char *path = source_find_include(reader, name, from);
    if (!path || !source_read(reader, path, file))
        return false;
    Tokens tokens = tokens_scan(scratch, path, file->text);
    bool is_repeat = strings_find(glsl->included_once, path) >= 0;
    if (strstr(file->text, "#pragma once"))
        strings_add_once(scratch, &glsl->included_once, path);
    file->text = is_repeat ? "\n" : glsl_rewrite(&tokens, glsl->dialect, glsl->stage);
    file->length = strlen(file->text);
    return true;
}

static const char *preamble(const Glsl *glsl, Tokens *tokens) {
    const ShaderJob *job = glsl->job;
    BuildOptions options = build_options_of(job->scratch, job->reader.request->build_options);
    Text text = {.arena = job->scratch};
    text_append(&text, "#extension GL_GOOGLE_include_directive : enable\n"
                       "#line 1 \"" GENERATED_FILE "\"\n");
    text_append(&text, glsl_preamble(tokens, glsl->dialect, glsl->stage));
    text_append(&text, glsl_integer_dots(tokens));
    if (glsl->has_both_stages && tokens_have(tokens, "VERTEX"))
        text_printf(&text, "#define %s 1\n#define PARAMETER_UNIFORM 1\n",
                    glsl->stage == STAGE_VERTEX ? "VERTEX" : "FRAGMENT");
    for (int i = 0; i < options.macros.count; i++) {
        const char *macro = options.macros.items[i].text, *value = strchr(macro, '=');
        text_printf(&text, "#undef %.*s\n", (int)strcspn(macro, "=("), macro);
        if (!options.macros.items[i].undefine)
            text_printf(&text, "#define %.*s %s\n", (int)strcspn(macro, "="), macro,
                        value ? value + 1 : "1");
    }
    for (int i = 0; i < options.forced_includes.count; i++)
        text_printf(&text, "#include \"%s\"\n", options.forced_includes.items[i]);
    return text_string(&text);
}

static bool is_of_other_api(const char *log) {
    static const char *const signs[] = {"Vulkan",        "'gl_VertexI", "'gl_InstanceI",
                                        "'subpassInput", "'texture2D'", "descriptor set"};
    for (int i = 0; i < COUNT_OF(signs); i++)
        if (strstr(log, signs[i]))
            return true;
    return false;
}

// Making either API's built-ins takes most of the time, so the likelier goes first.
static bool looks_like_vulkan(const Tokens *tokens, GlslDialect dialect) {
    if (dialect.is_for_vulkan || dialect.is_rewritten)
        return dialect.is_for_vulkan;
    for (int i = 0; (i = tokens_find(tokens, i, "uniform")) >= 0; i++)
        if (!tokens_is(tokens, i - 1, ")") && !tokens_is(tokens, i + 2, "{") &&
            !tokens_is(tokens, i - 1, "readonly writeonly"))
            return false;
    return !tokens_have(tokens, "gl_VertexID gl_InstanceID");
}

static GlslangResult run_glslang(Glsl *glsl, Tokens *tokens, const char *path) {
    GlslangRequest request = {.is_for_vulkan = looks_like_vulkan(tokens, glsl->dialect),
                              .stage = glsl->stage,
                              .path = path,
                              .preamble = preamble(glsl, tokens),
                              .include = read_include,
                              .context = glsl};
    request.text = glsl_rewrite(tokens, glsl->dialect, glsl->stage);
    GlslangResult result = glslang_compile(glsl->job->scratch, &request);
    if (result.spirv || glsl->dialect.is_for_vulkan || glsl->dialect.is_rewritten ||
        !is_of_other_api(result.log))
        return result;
    request.is_for_vulkan = !request.is_for_vulkan;
    glsl->included_once.count = 0;
    return glslang_compile(glsl->job->scratch, &request);
}

static bool tests_macro(const Tokens *tokens, const char *name) {
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (tokens_is(tokens, i - 1, "ifdef defined") ||
            (tokens_is(tokens, i - 1, "(") && tokens_is(tokens, i - 2, "defined")))
            return true;
    return false;
}

// As libretro's shaders have: under macros, unless the user picks by those, or after pragmas, which
// in a .slang file may well be in an include.
static bool has_both_stages(const ShaderJob *job, const Tokens *tokens) {
    for (int i = 0; i < tokens->directives.count; i++)
        if (glsl_pragma_stage(tokens, i))
            return true;
    BuildOptions options = build_options_of(job->scratch, job->reader.request->build_options);
    for (int i = 0; i < options.macros.count; i++)
        if (starts_with(options.macros.items[i].text, "VERTEX") ||
            starts_with(options.macros.items[i].text, "FRAGMENT"))
            return false;
    return (tests_macro(tokens, "VERTEX") && tests_macro(tokens, "FRAGMENT")) ||
           (ends_with(tokens->path, ".slang") && strstr(tokens->source, "#include"));
}

// Its own main(), of the two, is the one in its own part of the file.
static EntryPoint half_of(const Tokens *tokens, Stage stage) {
    EntryPoint entry = {"main",
                        {.file = tokens->path},
                        stage,
                        .variant = stage == STAGE_VERTEX ? "vertex" : "fragment"};
    const char *macro = stage == STAGE_VERTEX ? "VERTEX" : "FRAGMENT";
    int start = tokens_at(tokens, tokens_find(tokens, 0, macro))->start;
    for (int i = 0; i < tokens->directives.count; i++)
        if (glsl_pragma_stage(tokens, i) == stage)
            start = tokens->directives.items[i];
    for (int i = 0; !entry.location.line && (i = tokens_find(tokens, i, "main")) >= 0; i++)
        if (tokens_at(tokens, i)->start > start)
            entry.location.line = tokens_at(tokens, i)->location.line;
    return entry;
}

static bool translate_entry(const ShaderJob *job, const SourceFile *file, const EntryPoint *entry) {
    Diagnostics *diagnostics = job->reader.diagnostics;
    Tokens tokens = tokens_scan(job->scratch, file->path, file->text);
    Glsl glsl = {.job = job,
                 .dialect = glsl_dialect(&tokens),
                 .stage = entry->stage,
                 .has_both_stages = entry->variant};
    GlslangResult result = run_glslang(&glsl, &tokens, file->path);
    if (glsl.is_too_deep)
        return false;
    if (!result.spirv && strstr(result.log, "Missing entry point"))
        return stages_select(&(EntryPoints){0}, job->reader.request, job->module, diagnostics);
    if (!result.spirv) {
        glslang_report(result.log, file->path, diagnostics);
        return false;
    }
    job->module->shader_tables = result.tables;
    SpirvOptions options = {.request = job->reader.request,
                            .target = job->target,
                            .language = LANGUAGE_GLSL,
                            .name = entry->variant,
                            .entry = entry->location.line ? entry->location : (Location){0}};
    return spirv_translate(result.spirv, result.spirv_bytes, &options, job->module, diagnostics);
}

bool glsl_translate(const ShaderJob *job, const SourceFile *file) {
    Diagnostics *diagnostics = job->reader.diagnostics;
    Tokens tokens = tokens_scan(job->scratch, file->path, file->text);
    EntryPoints found = {0};
    EntryPoint entry = find_main(&tokens, file->path);
    if (has_both_stages(job, &tokens)) {
        ARRAY_PUSH(job->scratch, &found, half_of(&tokens, STAGE_VERTEX));
        ARRAY_PUSH(job->scratch, &found, half_of(&tokens, STAGE_PIXEL));
    } else if (entry.location.line || (entry.stage && strstr(file->text, "#include"))) {
        ARRAY_PUSH(job->scratch, &found, entry); // main() may be in an include
    }
    if (!stages_select(&found, job->reader.request, job->module, diagnostics) ||
        !tokens_check_depth(&tokens, diagnostics))
        return false;
    bool may_have_macros = strstr(file->text, "define") || strstr(file->text, "include") ||
                           job->module->facts.unused_macros.count;
    if (may_have_macros && !preprocess_stays_within_limits(&job->reader, file, &job->module->facts))
        return false;
    for (int i = 0; i < found.count; i++)
        if (found.items[i].is_selected && !translate_entry(job, file, &found.items[i]))
            return false;
    return true;
}
