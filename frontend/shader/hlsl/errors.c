// What to do about an error from glslang: mend the source and try again, or name what it lacks.
#include "frontend/shader/hlsl/dialect.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

static bool is_on_line(const Token *token, Location location) {
    return token->location.line == location.line &&
           string_equal(token->location.file, location.file);
}

// The name in "'name': complaint", or NULL if the error is another.
static const char *subject_of(Arena *arena, Diagnostic error, const char *complaint) {
    if (error.message[0] != '\'' || !ends_with(error.message, complaint))
        return NULL;
    return arena_strndup(arena, error.message + 1, strcspn(error.message + 1, "'"));
}

bool hlsl_drop_repeated_overload(Tokens *tokens, Diagnostic error) {
    const char *name = subject_of(tokens->arena, error, "function already has a body");
    if (!name || !tokens_have(tokens, "half half2 half3 half4 min16int min16uint"))
        return false;
    for (int i = tokens->list.count - 1; i > 0; i--) {
        int body = tokens_next(tokens, i + 1);
        if (tokens_is(tokens, i, name) && tokens_is(tokens, body, "{") &&
            (is_on_line(tokens_at(tokens, i), error.location) ||
             is_on_line(tokens_at(tokens, body), error.location))) {
            tokens_erase(tokens, tokens_statement_start(tokens, i), tokens_next(tokens, body) - 1);
            return true;
        }
    }
    return false;
}

bool hlsl_widen_loop_variable(Tokens *tokens, Diagnostic error) {
    const char *name = subject_of(tokens->arena, error, "unknown variable");
    if (!name)
        return false;
    int use = tokens->list.count - 1;
    while (use >= 0 &&
           !(is_on_line(tokens_at(tokens, use), error.location) && tokens_is(tokens, use, name)))
        use--;
    // Back through the blocks that enclose the use, to `for (Type name`.
    for (int i = use - 1; i >= 0 && tokens_at(tokens, i)->depth > 0; i--) {
        if (tokens_at(tokens, i)->partner < i)
            i = tokens_at(tokens, i)->partner;
        if (!tokens_is(tokens, i, "for") || !tokens_at(tokens, i + 2)->is_word ||
            !tokens_is(tokens, i + 3, name))
            continue;
        int first = i;
        while (tokens_is(tokens, first - 1, "]")) // attributes
            first = tokens_at(tokens, first - 1)->partner;
        if (!tokens_is(tokens, first - 1, "; { }"))
            return false;
        tokens_replace(tokens, first - 1, "%s %s %s;", tokens_text(tokens, first - 1),
                       tokens_text(tokens, i + 2), name);
        tokens_erase(tokens, i + 2, i + 2);
        return true;
    }
    return false;
}

static bool has_arguments_after_offset(const Tokens *tokens, int method) {
    int count = 1, end = tokens_next(tokens, method + 1);
    for (int i = method + 2; i < end; i = tokens_next(tokens, i))
        count += tokens_is(tokens, i, ",");
    return count > (tokens_is(tokens, method, "Load")         ? 2
                    : tokens_is(tokens, method, "Sample")     ? 3
                    : tokens_is(tokens, method, "SampleGrad") ? 5
                                                              : 4);
}

// glslang crashes on the first three, and then its error has no line.
static bool calls_missing_function(const Tokens *tokens, int index, Diagnostic error) {
    static const char *const names =
        "noise msad4 GetRenderTargetSampleCount sizeof SampleCmpLevel SampleCmpBias SampleCmpGrad "
        "dot2add dot4add_u8packed dot4add_i8packed pack_u8 pack_s8 pack_clamp_u8 pack_clamp_s8 "
        "unpack_u8u32 unpack_s8s32 unpack_u8u16 unpack_s8s16 asuint16 asint16 asfloat16 "
        "EvaluateAttributeCentroid IsHelperLane WaveMatch QuadAny QuadAll";
    return (!error.location.line || is_on_line(tokens_at(tokens, index), error.location)) &&
           tokens_is(tokens, index, names) && tokens_is(tokens, index + 1, "(") &&
           !tokens_define_function(tokens, tokens_text(tokens, index));
}

const char *hlsl_missing_construct(const Tokens *tokens, Diagnostic error) {
    static const struct {
        const char *words, *construct;
    } constructs[] = {
        {"template", "templates"},
        {"operator", "operator overloading"},
        {"interface", "interfaces"},
        {"DispatchMesh", "amplification shaders"},
        {"GlobalRootSignature LocalRootSignature", "state objects"},
        {"RayQuery RayDesc RaytracingAccelerationStructure TraceRay", "ray tracing"},
        {"ResourceDescriptorHeap SamplerDescriptorHeap",
         "descriptor heaps, other than as a variable's first value"},
        {"GetAttributeAtVertex SV_Barycentrics", "barycentrics"},
        {"CheckAccessFullyMapped", "sparse residency"},
        {"RasterizerOrderedTexture2D RasterizerOrderedBuffer RasterizerOrderedStructuredBuffer",
         "rasterizer-ordered views"},
        {"FeedbackTexture2D FeedbackTexture2DArray", "sampler feedback"},
        {"uint64_t int64_t", "64-bit integers"},
        {"RawBufferLoad RawBufferStore BufferPointer", "buffer addresses"}};
    for (int i = 0; i < tokens->list.count; i++) {
        if (calls_missing_function(tokens, i, error))
            return tokens_text(tokens, i);
        if (!is_on_line(tokens_at(tokens, i), error.location))
            continue;
        if (tokens_is(tokens, i, "Load Store") && tokens_is(tokens, i + 1, "<"))
            return "loads and stores of structs in raw buffers";
        if (tokens_is(tokens, i, "Load Sample SampleLevel SampleBias SampleGrad SampleCmp") &&
            starts_with(error.message,
                        arena_printf(tokens->arena, "'%s'", tokens_text(tokens, i))) &&
            has_arguments_after_offset(tokens, i))
            return "the clamp and status arguments of a texture's methods";
        for (int c = 0; c < COUNT_OF(constructs); c++)
            if (tokens_is(tokens, i, constructs[c].words))
                return constructs[c].construct;
    }
    return NULL;
}
