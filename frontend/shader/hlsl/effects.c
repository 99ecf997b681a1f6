// Direct3D 9's samplers, and what effect files have around their shaders.
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/hlsl/entries.h"
#include "support/text.h"

#include <string.h>

// Techniques and render states say nothing about what a shader costs.
static void remove_effect_syntax(Tokens *tokens, int index) {
    static const char *const states =
        "BlendState DepthStencilState RasterizerState VertexShader "
        "PixelShader GeometryShader HullShader DomainShader ComputeShader texture Texture "
        "textureCUBE texture1D texture3D "
        "texture2D";
    if (tokens_is(tokens, index, HLSL_TECHNIQUES)) {
        tokens_erase(tokens, index,
                     tokens_next(tokens, tokens_find_at_level(tokens, index, "{")) - 1);
    } else if (tokens_is(tokens, index, "sampler_state") && tokens_is(tokens, index - 1, "=")) {
        tokens_erase(tokens, index - 1, tokens_next(tokens, index + 1) - 1);
    } else if (tokens_is(tokens, index, "SamplerState SamplerComparisonState")) {
        int state = tokens_find_at_level(tokens, index, "{ ;");
        if (tokens_is(tokens, state, "{") && !tokens_is(tokens, index + 2, "("))
            tokens_erase(tokens, state - tokens_is(tokens, state - 1, "="),
                         tokens_next(tokens, state) - 1);
    } else if (tokens_is(tokens, index, states) && tokens_at(tokens, index + 1)->is_word) {
        int first = index, end = tokens_find_at_level(tokens, index, "; <");
        if (tokens_is(tokens, end, "<")) // annotations
            end = tokens_find_at_level(tokens, tokens_find_at_level(tokens, end, ">"), ";");
        while (tokens_is(tokens, first - 1, "uniform extern shared const"))
            first--;
        tokens_erase(tokens, first, end);
    }
}

// "2D" for tex2D or tex2Dlod; NULL for a word that is no such function.
static const char *sampled_shape(const char *word) {
    static const char *const shapes[] = {"1D", "2D", "3D", "CUBE"};
    static const char *const forms[] = {"", "lod", "bias", "proj", "grad"};
    if (!starts_with(word, "tex"))
        return NULL;
    word += strlen("tex");
    for (int i = 0; i < COUNT_OF(shapes); i++)
        for (int form = 0; form < COUNT_OF(forms) && starts_with(word, shapes[i]); form++)
            if (strcmp(word + strlen(shapes[i]), forms[form]) == 0)
                return shapes[i];
    return NULL;
}

// The shape that the sampler of this name, or any if NULL, is first used with.
static const char *shape_in_use(const Tokens *tokens, const char *name) {
    for (int i = 0; i < tokens->list.count; i++) {
        const char *shape = sampled_shape(tokens_text(tokens, i));
        if (shape && tokens_is(tokens, i + 1, "(") &&
            (!name || strcmp(tokens_text(tokens, i + 2), name) == 0))
            return shape;
    }
    return NULL;
}

// A bare `sampler` takes its shape from its use, and the state in braces after any goes.
static void plain_sampler(Tokens *tokens, int index) {
    if (tokens_is(tokens, index, "sampler")) {
        const char *shape = shape_in_use(tokens, tokens_text(tokens, index + 1));
        tokens_replace(tokens, index, "sampler%s", shape ? shape : "2D");
    }
    int state = tokens_find_at_level(tokens, index, "; {");
    if (tokens_at(tokens, index)->depth == 0 && tokens_is(tokens, state, "{"))
        tokens_erase(tokens, state, tokens_next(tokens, state) - 1);
}

bool hlsl_rewrite_effect(Tokens *tokens) {
    bool has_old_samplers = shape_in_use(tokens, NULL) != NULL;
    for (int i = 0; i < tokens->list.count; i = tokens_next(tokens, i))
        remove_effect_syntax(tokens, i);
    for (int i = 0; has_old_samplers && i < tokens->list.count; i++)
        if (tokens_is(tokens, i, "sampler sampler1D sampler2D sampler3D samplerCUBE"))
            plain_sampler(tokens, i);
    return has_old_samplers;
}
