// Hands a request to the front end for its language.
#include "frontend/frontend.h"

#include "frontend/build_options.h"
#include "frontend/hip/hip.h"
#include "frontend/language.h"
#include "frontend/missing_macros.h"
#include "frontend/opencl/opencl.h"
#include "frontend/shader/shader.h"
#include "frontend/source.h"
#include "support/string_list.h"

#include <llvm-c/Target.h>
#include <string.h>
#include <sys/resource.h>

enum { STACK_BYTES = 100 << 20 };

static Language language_of_contents(const SourceReader *reader) {
    const char *path = reader->request->path;
    SourceFiles unlisted = {0};
    SourceReader peek = *reader;
    peek.files = &unlisted;
    SourceFile file;
    if (!source_read_binary(&peek, path, &file) ||
        shader_refuse_foreign(&file, reader->diagnostics))
        return LANGUAGE_UNKNOWN;
    if (source_language_of_text(file.text, file.length) == LANGUAGE_SPIRV)
        return LANGUAGE_SPIRV;
    if (!source_read(reader, path, &file))
        return LANGUAGE_UNKNOWN;
    Language language = source_language_of_text(file.text, file.length);
    if (language == LANGUAGE_UNKNOWN)
        diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                 "neither the name nor the text of this file tells its language; give it with -x");
    return language;
}

// C++ files hold HIP as often as they hold OpenCL's strings.
static Language language_of_program(const SourceReader *reader) {
    SourceFile file;
    if (!source_read(reader, reader->request->path, &file))
        return LANGUAGE_UNKNOWN;
    return source_is_hip_program(file.text) ? LANGUAGE_HIP : LANGUAGE_HOST;
}

void frontend_warm_up(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    // Clang recurses once for each term of an expression, and generated kernels have thousands.
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES) {
        stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

static bool compile_language(const SourceReader *reader, const Target *target, Module *module) {
    const SourceRequest *request = reader->request;
    switch (request->language) {
    case LANGUAGE_OPENCL:
    case LANGUAGE_HOST:
        return opencl_compile(reader, target, module);
    case LANGUAGE_HIP:
        return hip_compile(reader, target, module);
    case LANGUAGE_HLSL:
    case LANGUAGE_GLSL:
    case LANGUAGE_SPIRV:
        return shader_compile(reader->arena, request, target, module, reader->diagnostics);
    case LANGUAGE_ISA:
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = request->path},
                        "this is a VLIW listing; give -x isa to read it");
    case LANGUAGE_UNKNOWN:
        break;
    }
    return false;
}

static StringList defined_names(Arena *arena, const BuildOptions *options) {
    StringList names = {0};
    for (int i = 0; i < options->macros.count; i++) {
        const char *text = options->macros.items[i].text;
        if (!options->macros.items[i].undefine)
            strings_add_once(arena, &names, arena_strndup(arena, text, strcspn(text, "=(")));
    }
    return names;
}

bool frontend_compile(Arena *arena, const SourceRequest *request, const Target *target,
                      Module *module, Diagnostics *diagnostics) {
    frontend_warm_up();
    *module = (Module){.arena = arena};
    BuildOptions options;
    if (!build_options_parse(arena, request->build_options, &options, diagnostics))
        return false;
    module->facts.unused_macros = defined_names(arena, &options);
    SourceRequest resolved = *request;
    SourceReader reader = {arena, &resolved, &module->sources, diagnostics};
    resolved.language = frontend_language(request);
    if (resolved.language == LANGUAGE_UNKNOWN)
        resolved.language = language_of_contents(&reader);
    if (resolved.language == LANGUAGE_HOST && !request->language)
        resolved.language = language_of_program(&reader);

    bool compiled = compile_language(&reader, target, module);
    report_missing_macros(&reader, target, module, compile_language);
    return compiled;
}
