#include "frontend/shader/shader.h"

#include "frontend/finish.h"
#include "frontend/shader/languages.h"
#include "frontend/tokens.h"

#include <glslang/build_info.h>
#include <string.h>

#define SPELL(major, minor, patch) #major "." #minor "." #patch
#define VERSION_STRING(major, minor, patch) SPELL(major, minor, patch)

const char *shader_glslang_version(void) {
    return VERSION_STRING(GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
}

// Some projects give their HLSL the extensions that go with GLSL: .vert, .frag and .comp.
static bool is_hlsl_in_disguise(Arena *scratch, const SourceFile *file) {
    if (strstr(file->text, "#version"))
        return false;
    Tokens tokens = tokens_scan(scratch, file->path, file->text);
    return tokens_have(&tokens,
                       "float2 float3 float4 uint3 cbuffer numthreads register Texture2D") &&
           !tokens_have(&tokens, "vec2 vec3 vec4");
}

static bool translate(const ShaderJob *job) {
    const SourceRequest *request = job->reader.request;
    SourceFile file;
    if (request->language == LANGUAGE_SPIRV) {
        SpirvOptions options = {
            .request = request, .target = job->target, .language = LANGUAGE_SPIRV};
        return source_read_binary(&job->reader, request->path, &file) &&
               spirv_translate(file.text, file.length, &options, job->module,
                               job->reader.diagnostics);
    }
    if (!source_read(&job->reader, request->path, &file))
        return false;
    if (request->language == LANGUAGE_HLSL || is_hlsl_in_disguise(job->scratch, &file))
        return hlsl_translate(job, &file);
    return glsl_translate(job, &file);
}

bool shader_compile(Arena *arena, const SourceRequest *request, const Target *target,
                    Module *module, Diagnostics *diagnostics) {
    module_create(module, target);
    module->knows_aspects = true;
    ShaderJob job = {.scratch = arena_create(),
                     .reader = {arena, request, &module->sources, diagnostics},
                     .target = target,
                     .module = module};
    bool translated = translate(&job);
    arena_destroy(job.scratch);
    return translated && module_finish(module, request, target, diagnostics);
}
