// GLSL evaluates a call's arguments from left to right, but glslang reads a variable only after
// all the others: to it, `f(i, ++i)` has two equal arguments. So where a later argument may change
// something, an earlier one is passed through a function that returns it, which reads it in time.
#include "frontend/shader/glsl/dialect.h"
#include "frontend/shader/spirv/translate.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

#define COPY RENAMED_PREFIX "copy"

// Where each of the items in a pair of parentheses starts, and then where the last one's comma
// would end.
static IntList item_starts(const Tokens *tokens, int open) {
    IntList starts = {0};
    int close = tokens_next(tokens, open) - 1;
    for (int i = open; i <= close; i = i == open ? i + 1 : tokens_next(tokens, i))
        if (i == open || i == close || tokens_is(tokens, i, ","))
            ARRAY_PUSH(tokens->arena, &starts, i + 1);
    return starts;
}

static bool is_definition(const Tokens *tokens, int name) {
    return tokens_at(tokens, name)->depth == 0 && tokens_at(tokens, name)->is_word &&
           tokens_at(tokens, name - 1)->is_word && tokens_is(tokens, name + 1, "(") &&
           tokens_is(tokens, tokens_next(tokens, name + 1), "{");
}

// Operators are single characters here, so `++` is two tokens, and `<=` and `+=` both end in `=`.
static bool may_change(const Tokens *tokens, StringList functions, int first, int end) {
    for (int i = first; i < end; i++) {
        bool is_doubled = tokens_is(tokens, i, tokens_text(tokens, i - 1));
        if ((tokens_is(tokens, i, "+ -") && is_doubled) ||
            (tokens_is(tokens, i, "=") && !tokens_is(tokens, i + 1, "=") &&
             !tokens_is(tokens, i - 1, "= !")) ||
            (tokens_is(tokens, i + 1, "(") && strings_find(functions, tokens_text(tokens, i)) >= 0))
            return true;
    }
    return false;
}

// The type of a plain `in` parameter that is one word, and can be returned; else NULL.
static const char *copyable_type(const Tokens *tokens, int first, int end) {
    while (tokens_is(tokens, first, "in lowp mediump highp"))
        first++;
    const char *type = tokens_text(tokens, first);
    bool is_opaque = strstr(type, "sampler") || strstr(type, "image") || strstr(type, "texture") ||
                     strstr(type, "subpass");
    return end == first + 2 && !is_opaque && !tokens_is(tokens, first, "const out inout") ? type
                                                                                          : NULL;
}

// `definition` is the function's only one.
static void copy_arguments(Tokens *tokens, StringList functions, int definition, int call) {
    IntList parameters = item_starts(tokens, definition + 1),
            arguments = item_starts(tokens, call + 1);
    for (int i = 0; parameters.count == arguments.count && i + 2 < arguments.count; i++) {
        int first = arguments.items[i], comma = arguments.items[i + 1] - 1;
        const char *type = copyable_type(tokens, parameters.items[i], parameters.items[i + 1] - 1);
        if (!type || !tokens_at(tokens, first)->is_word || tokens_is(tokens, first + 1, "(") ||
            !may_change(tokens, functions, comma, ARRAY_LAST(&arguments)))
            continue;
        const char *copy =
            arena_printf(tokens->arena, COPY "_%s_%d", tokens_text(tokens, definition), i);
        int end = tokens_next(tokens, tokens_next(tokens, definition + 1)) - 1;
        if (!strstr(tokens_text(tokens, end), arena_printf(tokens->arena, "%s(", copy)))
            tokens_replace(tokens, end, "%s %s %s(const %s x_) { return x_; }",
                           tokens_text(tokens, end), type, copy, type);
        tokens_replace(tokens, first, "%s(%s", copy, tokens_text(tokens, first));
        tokens_replace(tokens, comma, "),");
    }
}

void glsl_order_arguments(Tokens *tokens) {
    StringList functions = {0};
    int *definitions = ARENA_ARRAY(tokens->arena, int, tokens->list.count); // -1 if it has several
    for (int i = 0; i < tokens->list.count; i = tokens_next(tokens, i))
        if (is_definition(tokens, i)) {
            int index = strings_add_once(tokens->arena, &functions, tokens_text(tokens, i));
            definitions[index] = definitions[index] ? -1 : i;
        }
    // From the end, so that a call's arguments still read as they were written.
    for (int i = tokens->list.count - 1; i >= 0; i--) {
        bool is_call = tokens_at(tokens, i)->is_word && tokens_at(tokens, i)->depth > 0 &&
                       tokens_is(tokens, i + 1, "(");
        int index = is_call ? strings_find(functions, tokens_text(tokens, i)) : -1;
        if (index >= 0 && definitions[index] >= 0 && definitions[index] < i)
            copy_arguments(tokens, functions, definitions[index], i);
    }
}
