#include "frontend/shader/shader.h"

#include "frontend/finish.h"
#include "frontend/shader/languages.h"

#include <glslang/build_info.h>
#include <string.h>

#define SPELL(major, minor, patch) #major "." #minor "." #patch
#define VERSION_STRING(major, minor, patch) SPELL(major, minor, patch)

const char *shader_glslang_version(void) {
    return VERSION_STRING(GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
}

// Some projects give their HLSL the extensions that go with GLSL: .vert, .frag and .comp.
static bool is_hlsl_in_disguise(const SourceFile *file) {
    if (strstr(file->text, "#version"))
        return false;
    Language language = source_language_of_text(file->text, file->length);
    return language == LANGUAGE_HLSL ||
           (language != LANGUAGE_GLSL && strstr(file->text, "float4") &&
            !strstr(file->text, "vec4"));
}

static bool translate(const ShaderJob *job) {
    const SourceRequest *request = job->reader.request;
    SourceFile file;
    if (request->language == LANGUAGE_SPIRV) {
        SpirvOptions options = {request, job->target, LANGUAGE_SPIRV, {0}};
        return source_read_binary(&job->reader, request->path, &file) &&
               spirv_translate(file.text, file.length, &options, job->module,
                               job->reader.diagnostics);
    }
    if (!source_read(&job->reader, request->path, &file))
        return false;
    if (request->language == LANGUAGE_HLSL || is_hlsl_in_disguise(&file))
        return hlsl_translate(job, &file);
    return glsl_translate(job, &file);
}

bool shader_compile(Arena *arena, const SourceRequest *request, const Target *target,
                    Module *module, Diagnostics *diagnostics) {
    module_create(module, target);
    ShaderJob job = {.scratch = arena_create(),
                     .reader = {arena, request, &module->sources, diagnostics},
                     .target = target,
                     .module = module};
    bool translated = translate(&job);
    arena_destroy(job.scratch);
    return translated && module_finish(module, request, target, diagnostics);
}
