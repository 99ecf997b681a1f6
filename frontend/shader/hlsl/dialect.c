#include "frontend/shader/hlsl/dialect.h"

#include "frontend/shader/hlsl/entries.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

static const char *text_at(const Tokens *tokens, int index) {
    return tokens_at(tokens, index)->text;
}

// The index of the next of the choices that is not within further brackets, or the list's end.
static int find_at_level(const Tokens *tokens, int index, const char *choices) {
    while (index < tokens->list.count && !tokens_is(tokens, index, choices))
        index = tokens_next(tokens, index);
    return index;
}

// Whether "float3x4" is `scalar` with a size, or none, after it.
static bool is_type_of(const char *word, const char *scalar) {
    return starts_with(word, scalar) &&
           strspn(word + strlen(scalar), "1234x") == strlen(word + strlen(scalar));
}

static void rename_type(Tokens *tokens, int index) {
    static const struct {
        const char *from, *to;
    } names[] = {{"int32_t", "int"},         {"uint32_t", "uint"},    {"float32_t", "float"},
                 {"float64_t", "double"},    {"int16_t", "min16int"}, {"uint16_t", "min16uint"},
                 {"float16_t", "min16float"}};
    Token *token = &tokens->list.items[index];
    if (strcmp(token->text, "unsigned") == 0) {
        const char *next = text_at(tokens, index + 1);
        bool has_type = is_type_of(next, "int");
        token->text = has_type ? arena_printf(tokens->arena, "u%s", next) : "uint";
        if (has_type)
            tokens_erase(tokens, index + 1, index + 1);
    }
    for (int i = 0; i < COUNT_OF(names); i++)
        if (is_type_of(token->text, names[i].from))
            token->text = arena_printf(tokens->arena, "%s%s", names[i].to,
                                       token->text + strlen(names[i].from));
}

// Techniques and render states say nothing about what a shader costs.
static void remove_effect_syntax(Tokens *tokens, int index) {
    static const char *const states = "BlendState DepthStencilState RasterizerState VertexShader "
                                      "PixelShader texture Texture textureCUBE texture1D texture3D "
                                      "texture2D";
    if (tokens_is(tokens, index, HLSL_TECHNIQUES)) {
        tokens_erase(tokens, index, tokens_next(tokens, find_at_level(tokens, index, "{")) - 1);
    } else if (tokens_is(tokens, index, "sampler_state") && tokens_is(tokens, index - 1, "=")) {
        tokens_erase(tokens, index - 1, tokens_next(tokens, index + 1) - 1);
    } else if (tokens_is(tokens, index, states) && tokens_at(tokens, index + 1)->is_word) {
        int first = index, end = find_at_level(tokens, index, "; <");
        if (tokens_is(tokens, end, "<")) // annotations
            end = find_at_level(tokens, find_at_level(tokens, end, ">"), ";");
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
        const char *shape = sampled_shape(text_at(tokens, i));
        if (shape && tokens_is(tokens, i + 1, "(") &&
            (!name || strcmp(text_at(tokens, i + 2), name) == 0))
            return shape;
    }
    return NULL;
}

// A bare `sampler` takes its shape from its use.
static void shape_samplers(Tokens *tokens) {
    for (int i = 0; (i = tokens_find(tokens, i, "sampler")) >= 0; i++) {
        const char *shape = shape_in_use(tokens, text_at(tokens, i + 1));
        tokens->list.items[i].text = arena_printf(tokens->arena, "sampler%s", shape ? shape : "2D");
    }
}

static const char *missing_functions(const Tokens *tokens) {
    static const struct {
        const char *name, *definition;
    } functions[] = {{"select", "(c, a, b) ((c) ? (a) : (b))"},
                     {"and", "(a, b) ((a) && (b))"},
                     {"or", "(a, b) ((a) || (b))"},
                     {"NonUniformResourceIndex", "(index) (index)"}};
    Text text = {.arena = tokens->arena};
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (!tokens_define_function(tokens, functions[i].name))
            text_printf(&text, "#define %s%s\n", functions[i].name, functions[i].definition);
    return text_string(&text);
}

HlslDialect hlsl_rewrite(Tokens *tokens) {
    for (int i = 0; i < tokens->list.count; i++) {
        if (!tokens->list.items[i].is_word)
            continue;
        rename_type(tokens, i);
        if (tokens->list.items[i].depth == 0)
            remove_effect_syntax(tokens, i);
    }
    HlslDialect dialect = {missing_functions(tokens), shape_in_use(tokens, NULL) != NULL};
    if (dialect.has_direct3d9_samplers)
        shape_samplers(tokens);
    return dialect;
}

static bool is_on_line(const Token *token, Location location) {
    return token->location.line == location.line &&
           string_equal(token->location.file, location.file);
}

bool hlsl_widen_loop_variable(Tokens *tokens, Diagnostic error) {
    if (error.message[0] != '\'' || !ends_with(error.message, "': unknown variable"))
        return false;
    const char *name =
        arena_strndup(tokens->arena, error.message + 1, strcspn(error.message + 1, "'"));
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
        Token *before = &tokens->list.items[first - 1];
        before->text =
            arena_printf(tokens->arena, "%s %s %s;", before->text, text_at(tokens, i + 2), name);
        tokens_erase(tokens, i + 2, i + 2);
        return true;
    }
    return false;
}

const char *hlsl_missing_construct(const Tokens *tokens, Diagnostic error) {
    static const struct {
        const char *words, *construct;
    } constructs[] = {
        {"template", "templates"},
        {"operator", "operator overloading"},
        {"interface", "interfaces"},
        {"enum", "enumerations"},
        {"RayQuery RayDesc RaytracingAccelerationStructure TraceRay", "ray tracing"},
        {"ResourceDescriptorHeap SamplerDescriptorHeap", "descriptor heaps"},
        {"GetAttributeAtVertex SV_Barycentrics", "barycentrics"},
        {"CheckAccessFullyMapped", "sparse residency"},
        {"RasterizerOrderedTexture2D RasterizerOrderedBuffer RasterizerOrderedStructuredBuffer",
         "rasterizer-ordered views"},
        {"FeedbackTexture2D FeedbackTexture2DArray", "sampler feedback"},
        {"uint64_t int64_t", "64-bit integers"},
        {"RawBufferLoad RawBufferStore BufferPointer", "buffer addresses"}};
    for (int i = 0; i < tokens->list.count; i++) {
        if (!is_on_line(tokens_at(tokens, i), error.location))
            continue;
        if (tokens_is(tokens, i, "Load Store") && tokens_is(tokens, i + 1, "<"))
            return "templated loads and stores";
        for (int c = 0; c < COUNT_OF(constructs); c++)
            if (tokens_is(tokens, i, constructs[c].words))
                return constructs[c].construct;
    }
    return NULL;
}
