// Types, literals, casts and names that Microsoft's compilers accept and glslang does not.
#include "frontend/shader/hlsl/dialect.h"

#include "frontend/shader/spirv/translate.h"

#include <ctype.h>
#include <string.h>

bool hlsl_is_type_of(const char *word, const char *scalar) {
    return starts_with(word, scalar) &&
           strspn(word + strlen(scalar), "1234x") == strlen(word + strlen(scalar));
}

static void rename_type(Tokens *tokens, int index, HlslDialect *dialect) {
    static const struct {
        const char *from, *to;
        bool has_16_bits;
    } names[] = {{"int32_t", "int", false},     {"uint32_t", "uint", false},
                 {"float32_t", "float", false}, {"float64_t", "double", false},
                 {"int16_t", "min16int", true}, {"uint16_t", "min16uint", true},
                 {"float16_t", "half", true},   {"min16float", "half", false},
                 {"min10float", "half", false}, {"FLOAT", "float", false},
                 {"DWORD", "uint", false}};
    const char *word = tokens_text(tokens, index);
    for (int i = 0; i < COUNT_OF(names); i++)
        if (hlsl_is_type_of(word, names[i].from)) {
            tokens_replace(tokens, index, "%s%s", names[i].to, word + strlen(names[i].from));
            dialect->has_16_bit_types |= names[i].has_16_bits;
        }
}

// `vector<half, 2>` becomes `half2`, as glslang takes few scalar types in those brackets.
static void name_generic_type(Tokens *tokens, int index) {
    bool is_matrix = tokens_is(tokens, index, "matrix");
    int close = index + (is_matrix ? 7 : 5);
    if (!tokens_is(tokens, index, "vector matrix") || !tokens_is(tokens, index + 1, "<") ||
        !tokens_is(tokens, index + 4, "1 2 3 4") || !tokens_is(tokens, close - 1, "1 2 3 4") ||
        !tokens_is(tokens, close, ">"))
        return;
    tokens_replace(tokens, index, "%s%s%s%s ", tokens_text(tokens, index + 2),
                   tokens_text(tokens, index + 4), is_matrix ? "x" : "",
                   is_matrix ? tokens_text(tokens, close - 1) : "");
    tokens_erase(tokens, index + 1, close);
}

// fxc takes these two in any case, unless the source has types of those names.
static void lower_case_types(Tokens *tokens) {
    static const char *const types[][2] = {
        {"Matrix", "matrix"}, {"MATRIX", "matrix"}, {"Vector", "vector"}, {"VECTOR", "vector"}};
    for (int t = 0; t < COUNT_OF(types); t++) {
        int first = tokens_find(tokens, 0, types[t][0]);
        for (int i = first; tokens_at(tokens, first + 1)->is_word && i >= 0;
             i = tokens_find(tokens, i + 1, types[t][0]))
            if (tokens_at(tokens, i + 1)->is_word)
                tokens_replace(tokens, i, "%s", types[t][1]);
    }
}

static void rewrite_qualifier(Tokens *tokens, int index) {
    const char *next = tokens_text(tokens, index + 1);
    if (tokens_is(tokens, index, "unsigned")) {
        tokens_replace(tokens, index, "u%s", hlsl_is_type_of(next, "int") ? next : "int");
        if (hlsl_is_type_of(next, "int"))
            tokens_erase(tokens, index + 1, index + 1);
    } else if (tokens_is(tokens, index, "export") && tokens_at(tokens, index + 1)->is_word) {
        tokens_erase(tokens, index, index);
    } else if (strcmp(next, "const") == 0 && tokens_is(tokens, index + 3, "= , ) [")) {
        tokens_replace(tokens, index + 1, "%s", tokens_text(tokens, index)); // float const x
        tokens_replace(tokens, index, "const");
    }
}

// 0.xxx
static void bracket_swizzled_literal(Tokens *tokens, int index) {
    const char *literal = tokens_text(tokens, index), *dot = strstr(literal, ".x");
    dot = dot ? dot : strstr(literal, ".r");
    if (dot)
        tokens_replace(tokens, index, "(%.*s)%s", (int)(dot - literal), literal, dot);
}

// In `ConstantBuffer<Scene> Scene`, the struct gives way.
static void rename_shadowed_struct(Tokens *tokens, int index) {
    const char *name = tokens_text(tokens, index);
    if (!tokens_is(tokens, index - 1, "<") || !tokens_is(tokens, index + 1, ">") ||
        !tokens_is(tokens, index + 2, name) || tokens_at(tokens, index)->depth > 0)
        return;
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (tokens_is(tokens, i - 1, "struct") || tokens_is(tokens, i + 1, ">") ||
            tokens_at(tokens, i + 1)->is_word)
            tokens_replace(tokens, i, RENAMED_PREFIX "%s", name);
}

// A static within a cbuffer is no member of it.
static void move_statics_out(Tokens *tokens, int cbuffer) {
    int open = tokens_find_at_level(tokens, cbuffer, "{"), close = tokens_next(tokens, open) - 1;
    for (int i = open + 1; i < close; i = tokens_next(tokens, i)) {
        if (!tokens_is(tokens, i, "static"))
            continue;
        int end = tokens_find_at_level(tokens, i, "; }");
        tokens_replace(tokens, close, "%s; %s;", tokens_text(tokens, close),
                       tokens_spell(tokens, i, end));
        tokens_erase(tokens, i, end < close ? end : close - 1);
    }
}

// A semicolon too many, as after a macro that ends in one.
static void drop_empty_members(Tokens *tokens, int keyword) {
    int open = tokens_find_at_level(tokens, keyword, "{ ;");
    for (int i = tokens_next(tokens, open) - 2; i > open; i--)
        if (tokens_is(tokens, i, ";") && tokens_is(tokens, i - 1, "; {") &&
            tokens_at(tokens, i)->depth == tokens_at(tokens, open)->depth + 1)
            tokens_erase(tokens, i, i);
}

// InterlockedCompareStore is an exchange whose result goes nowhere.
static void exchange_for_store(Tokens *tokens, Text *preamble) {
    if (tokens_have(tokens, "InterlockedCompareStore"))
        text_append(preamble, "static uint " RENAMED_PREFIX "unused;\n");
    for (int i = 0; (i = tokens_find(tokens, i, "InterlockedCompareStore")) >= 0; i++) {
        tokens_replace(tokens, i, "InterlockedCompareExchange");
        tokens_replace(tokens, tokens_next(tokens, i + 1) - 1, ", " RENAMED_PREFIX "unused)");
    }
}

static void define_missing_functions(const Tokens *tokens, Text *preamble) {
    static const struct {
        const char *name, *definition;
    } functions[] = {{"select", "(c, a, b) ((c) ? (a) : (b))"},
                     {"and", "(a, b) ((a) && (b))"},
                     {"or", "(a, b) ((a) || (b))"},
                     // glslang's multiplies by the exponent.
                     {"lit", "(l, h, m) float4(1, max(l, 0), min(l, h) < 0 ? 0 : pow(h, m), 1)"},
                     {"NonUniformResourceIndex", "(index) (index)"}};
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (!tokens_define_function(tokens, functions[i].name))
            text_printf(preamble, "#define %s%s\n", functions[i].name, functions[i].definition);
}

HlslDialect hlsl_rewrite(Tokens *tokens, Diagnostics *diagnostics) {
    hlsl_rewrite_scopes(tokens);
    hlsl_rewrite_handles(tokens, diagnostics);
    HlslDialect dialect = {.has_direct3d9_samplers = hlsl_rewrite_effect(tokens)};
    lower_case_types(tokens);
    for (int i = 0; i < tokens->list.count; i++) {
        if (tokens_at(tokens, i)->is_word) {
            rewrite_qualifier(tokens, i);
            rename_type(tokens, i, &dialect);
            rename_shadowed_struct(tokens, i);
        } else if (isdigit((unsigned char)*tokens_text(tokens, i))) {
            bracket_swizzled_literal(tokens, i);
        }
    }
    for (int i = 0; (i = tokens_find(tokens, i, "vector matrix")) >= 0; i++)
        name_generic_type(tokens, i);
    hlsl_rewrite_operators(tokens);
    hlsl_rewrite_initializers(tokens);
    for (int i = 0; (i = tokens_find(tokens, i, "struct class cbuffer")) >= 0; i++)
        drop_empty_members(tokens, i);
    for (int i = 0; (i = tokens_find(tokens, i, "cbuffer")) >= 0; i++)
        move_statics_out(tokens, i);

    Text preamble = {.arena = tokens->arena};
    text_append(&preamble, "#line 1 \"" GENERATED_FILE "\"\n");
    define_missing_functions(tokens, &preamble);
    exchange_for_store(tokens, &preamble);
    hlsl_rewrite_raw_buffers(tokens, &preamble);
    dialect.preamble = text_string(&preamble);
    return dialect;
}
