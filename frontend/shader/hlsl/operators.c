// Operators to which glslang gives GLSL's meaning without a word.
#include "frontend/shader/hlsl/dialect.h"
#include "support/string_list.h"

static bool is_pair(const Tokens *tokens, int index, const char *first, const char *second) {
    return tokens_is(tokens, index, first) && tokens_is(tokens, index + 1, second) &&
           tokens_at(tokens, index)->end == tokens_at(tokens, index + 1)->start;
}

static bool is_name(const Tokens *tokens, int index) {
    return tokens_at(tokens, index)->is_word && !tokens_is(tokens, index, "return else do");
}

static bool is_integer_type(const Tokens *tokens, int index) {
    static const char *const scalars[] = {"int",      "uint",      "dword",
                                          "min16int", "min16uint", "min12int"};
    for (int i = 0; i < COUNT_OF(scalars); i++)
        if (hlsl_is_type_of(tokens_text(tokens, index), scalars[i]))
            return true;
    return false;
}

// Of the variables, members and buffers that are declared with an integer type, in any scope.
static StringList integer_names(const Tokens *tokens) {
    StringList names = {0};
    for (int type = 0; type < tokens->list.count; type++) {
        int name = type + 1 + tokens_is(tokens, type + 1, ">");
        if (!is_integer_type(tokens, type))
            continue;
        while (is_name(tokens, name) && tokens_is(tokens, name + 1, "= , ; [ ) :")) {
            strings_add_once(tokens->arena, &names, tokens_text(tokens, name));
            name = tokens_find_at_level(tokens, name, ", ; ) }");
            name += tokens_is(tokens, name, ",");
        }
    }
    return names;
}

static bool has_any_name(const Tokens *tokens, int first, int end, StringList names) {
    for (int i = first; i < end; i = tokens_next(tokens, i))
        if (strings_find(names, tokens_text(tokens, i)) >= 0)
            return true;
    return false;
}

// The first token of `a.b[i].c`, given its last. -1 for any other form.
static int destination_start(const Tokens *tokens, int last) {
    for (int i = last;; i -= 2) {
        while (tokens_is(tokens, i, "]") && tokens_at(tokens, i)->partner < i)
            i = tokens_at(tokens, i)->partner - 1;
        if (!is_name(tokens, i) || is_pair(tokens, i - 2, ":", ":"))
            return -1;
        if (!tokens_is(tokens, i - 1, "."))
            return i;
    }
}

static bool may_have_effects(const Tokens *tokens, int first, int end) {
    for (int i = first; i < end; i++) {
        if ((is_name(tokens, i) && tokens_is(tokens, i + 1, "(") && !is_integer_type(tokens, i)) ||
            is_pair(tokens, i, "+", "+") || is_pair(tokens, i, "-", "-") ||
            tokens_is(tokens, i, "="))
            return true;
    }
    return false;
}

static int expression_end(const Tokens *tokens, int first) {
    for (int open_choices = 0;; first++) {
        first = tokens_find_at_level(tokens, first, "; , ) ] } ? :");
        if (is_pair(tokens, first, ":", ":"))
            first++;
        else if (tokens_is(tokens, first, "?"))
            open_choices++;
        else if (!tokens_is(tokens, first, ":") || open_choices-- == 0)
            return first;
    }
}

// In `i *= 1.5` glslang makes the float an integer first, so it becomes `i = (1.5) * i`. The value
// goes first where it can, since it may change the destination.
static void spell_out_assignment(Tokens *tokens, int sign, StringList integers) {
    int start = destination_start(tokens, sign - 1), last = expression_end(tokens, sign + 2) - 1;
    if (start < 0 || !has_any_name(tokens, start, sign, integers) ||
        may_have_effects(tokens, start, sign))
        return;
    const char *destination = tokens_spell(tokens, start, sign);
    char operation = *tokens_text(tokens, sign);
    if (operation == '+' || operation == '*') {
        tokens_replace(tokens, sign + 1, "= (");
        tokens_replace(tokens, last, "%s) %c %s", tokens_text(tokens, last), operation,
                       destination);
    } else {
        tokens_replace(tokens, sign + 1, "= %s %c (", destination, operation);
        tokens_replace(tokens, last, "%s)", tokens_text(tokens, last));
    }
    tokens_erase(tokens, sign, sign);
}

// mul(a, b) and a * b look alike in glslang's tree, so matrices.cpp knows the first by `(0, ...)`.
static void mark_matrix_product(Tokens *tokens, int name) {
    if (!tokens_is(tokens, name + 1, "(") || is_name(tokens, name - 1) ||
        tokens_is(tokens, name - 1, ".") || is_pair(tokens, name - 2, ":", ":"))
        return;
    tokens_replace(tokens, name, "(0, mul");
    tokens_replace(tokens, tokens_next(tokens, name + 1) - 1, "))");
}

void hlsl_rewrite_operators(Tokens *tokens) {
    for (int i = 0; (i = tokens_find(tokens, i, "mul")) >= 0; i++)
        mark_matrix_product(tokens, i);
    tokens_rescan(tokens);
    StringList integers = integer_names(tokens);
    for (int i = tokens->list.count - 1; i >= 0; i--) // inner ones first, for `a += b += c`
        if (is_pair(tokens, i, "+ - * / %", "="))
            spell_out_assignment(tokens, i, integers);
    tokens_rescan(tokens);
}
