// HLSL fills an array component by component, whatever the shape of the values that it is given.
// glslang wants one value for each element.
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/spirv/translate.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CAST_ELEMENTS = 4096, MAX_DIMENSIONS = 4 };

// The components of each element, if a variable of this name is an array of vectors; else 0.
static int vector_array_width(const Tokens *tokens, const char *name) {
    int declared = tokens_find(tokens, 0, name);
    const char *type = tokens_text(tokens, declared - 1);
    if (!*type || !tokens_is(tokens, declared + 1, "["))
        return 0;
    char last = type[strlen(type) - 1];
    return last >= '2' && last <= '4' ? last - '0' : 1;
}

// `= (float[8])vectors;` unpacks a constant buffer's registers. It becomes a list of components.
static void expand_array_cast(Tokens *tokens, int equals) {
    static const char *const pattern[] = {"=", "(", NULL, "[", NULL, "]", ")"};
    enum { LENGTH = 4, OPERAND = COUNT_OF(pattern) };
    for (int i = 0; i < COUNT_OF(pattern); i++)
        if (pattern[i] && !tokens_is(tokens, equals + i, pattern[i]))
            return;
    long length = strtol(tokens_text(tokens, equals + LENGTH), NULL, 0);
    int end = tokens_find_at_level(tokens, equals + OPERAND, "; ,");
    if (length < 1 || length > MAX_CAST_ELEMENTS || tokens_is(tokens, equals + OPERAND, "0"))
        return;
    const char *operand = tokens_spell(tokens, equals + OPERAND, end);
    int width = end == equals + OPERAND + 1 ? vector_array_width(tokens, operand) : 0;
    Text list = {.arena = tokens->arena};
    for (int i = 0; i < length; i++) {
        text_printf(&list, "%s(%s)[%d]", i ? ", " : "", operand, width ? i / width : i);
        if (width > 1)
            text_printf(&list, "[%d]", i % width);
    }
    tokens_erase(tokens, equals, end - 1);
    tokens_replace(tokens, equals, "= {%s}", text_string(&list));
}

// Of a numeric type, by its name: 12 for float3x4. 0 for any other type.
static int component_count(const char *type) {
    static const char *const scalars[] = {"float", "half", "double", "int", "uint", "bool"};
    for (int i = 0; i < COUNT_OF(scalars); i++) {
        if (!hlsl_is_type_of(type, scalars[i]))
            continue;
        int count = 1;
        for (const char *size = type + strlen(scalars[i]); *size; size++)
            count *= *size == 'x' ? 1 : *size - '0';
        return count;
    }
    return 0;
}

// The first token of each value in the braces, and then the closing brace. Empty if the values
// have braces or constructors of their own.
static IntList flat_values(const Tokens *tokens, int open, bool *has_literal) {
    IntList starts = {0};
    int close = tokens_next(tokens, open) - 1;
    for (int i = open + 1; i < close; i++) {
        if (tokens_is(tokens, i, "{") || component_count(tokens_text(tokens, i)) > 1)
            return (IntList){0};
        ARRAY_PUSH(tokens->arena, &starts, i);
        bool is_literal = true;
        for (int end = tokens_find_at_level(tokens, i, ", }"); i < end; i++)
            is_literal &= !tokens_at(tokens, i)->is_word;
        *has_literal |= is_literal;
    }
    ARRAY_PUSH(tokens->arena, &starts, close);
    return starts;
}

static void bracket_runs(Tokens *tokens, IntList starts, int length, const char *open,
                         const char *close) {
    for (int i = 0; length > 1 && i + length < starts.count; i += length) {
        int first = starts.items[i], last = starts.items[i + length] - 1;
        last -= tokens_is(tokens, last, ",");
        tokens_replace(tokens, first, "%s%s", open, tokens_text(tokens, first));
        tokens_replace(tokens, last, "%s%s", tokens_text(tokens, last), close);
    }
}

// `float2 taps[] = {1, 0, 0, 1}` has two elements.
static void group_scalars(Tokens *tokens, int equals) {
    long lengths[MAX_DIMENSIONS]; // innermost first; 0 if not a literal
    int dimensions = 0, name = equals - 1;
    for (; tokens_is(tokens, name, "]") && dimensions < MAX_DIMENSIONS; name--) {
        bool is_literal = tokens_at(tokens, name)->partner == name - 2;
        lengths[dimensions++] = is_literal ? strtol(tokens_text(tokens, name - 1), NULL, 0) : 0;
        name = tokens_at(tokens, name)->partner;
    }
    const char *type = tokens_text(tokens, name - 1);
    int width = component_count(type);
    if (!dimensions || !width || !tokens_is(tokens, equals + 1, "{"))
        return;
    bool has_literal = false;
    IntList starts = flat_values(tokens, equals + 1, &has_literal);
    int count = starts.count - 1;
    if (count < 1 || count % width || !(has_literal || count / width == lengths[0]))
        return;
    bracket_runs(tokens, starts, width, arena_printf(tokens->arena, "%s(", type), ")");
    for (int i = 0; i < dimensions - 1 && lengths[i] > 0 && lengths[i] <= count / width; i++) {
        width *= (int)lengths[i];
        bracket_runs(tokens, starts, width, "{", "}");
    }
}

// glslang takes a call in a global's initial value to be made by the function before it, which may
// look like recursion. So an empty function goes between the two.
static void separate_from_functions(Tokens *tokens) {
    int function_end = -1;
    for (int i = 0; i < tokens->list.count; i = tokens_next(tokens, i)) {
        if (tokens_is(tokens, i, "{") && tokens_is(tokens, i - 1, ")"))
            function_end = tokens_next(tokens, i) - 1;
        if (tokens_is(tokens, i, "=") && function_end >= 0) {
            tokens_replace(tokens, function_end, "%s void " RENAMED_PREFIX "separator%d() {}",
                           tokens_text(tokens, function_end), i);
            function_end = -1;
        }
    }
}

void hlsl_rewrite_initializers(Tokens *tokens) {
    separate_from_functions(tokens);
    for (int i = 0; (i = tokens_find(tokens, i, "=")) >= 0; i++) {
        group_scalars(tokens, i);
        expand_array_cast(tokens, i);
    }
}
