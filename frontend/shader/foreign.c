// The shader formats that are not read, each with the way from it to one that is.
#include "frontend/shader/shader.h"
#include "support/text.h"

#include <string.h>

static bool holds(const SourceFile *file, const char *text) {
    return memmem(file->text, file->length, text, strlen(text));
}

static bool has_line_starting(const SourceFile *file, const char *text) {
    const char *end = file->text + file->length;
    for (const char *at = file->text; (at = memmem(at, (size_t)(end - at), text, strlen(text)));
         at++) {
        const char *before = at;
        while (before > file->text &&
               (before[-1] == ' ' || before[-1] == '\t' || before[-1] & 0x80))
            before--;
        if (before == file->text || before[-1] == '\n')
            return true;
    }
    return false;
}

static const char *advice_for(const SourceFile *file) {
    // Both of Direct3D's formats come in the same container.
    if (file->length > 4 && memcmp(file->text, "DXBC", 4) == 0 &&
        memchr(file->text, 0, file->length))
        return holds(file, "DXIL")
                   ? "this is DXIL; analyse its HLSL source, or make SPIR-V of it with 'dxil-spirv "
                     "FILE --output FILE.spv'"
                   : "this is DXBC; analyse its HLSL source, or make SPIR-V of it with "
                     "'vkd3d-compiler -x dxbc-tpf -b spirv-binary -o FILE.spv FILE'";
    if (ends_with(file->path, ".wgsl") ||
        (holds(file, "fn ") &&
         (has_line_starting(file, "@compute") || has_line_starting(file, "@fragment") ||
          has_line_starting(file, "@vertex"))))
        return "this is WGSL; make SPIR-V of it with 'naga FILE FILE.spv' or 'tint FILE -o "
               "FILE.spv'";
    if (has_line_starting(file, "Shader \"") && holds(file, "SubShader"))
        return "this is Unity's ShaderLab; put the HLSL between HLSLPROGRAM or CGPROGRAM and its "
               "end in a file of its "
               "own, or have Unity build it for Vulkan and save the SPIR-V from a RenderDoc "
               "capture";
    return NULL;
}

bool shader_refuse_foreign(const SourceFile *file, Diagnostics *diagnostics) {
    const char *advice = advice_for(file);
    if (advice)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = file->path}, "%s", advice);
    return advice;
}
