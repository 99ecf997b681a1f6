// Namespaces, enumerations, static members and base structs, which glslang lacks or gets wrong.
// The last three are put in terms of namespaces and plain structs, and then `N::name` becomes the
// global `N__name`.
#include "frontend/shader/hlsl/dialect.h"
#include "support/string_list.h"

#include <string.h>

static bool is_scope_operator(const Tokens *tokens, int index) {
    return tokens_is(tokens, index, ":") && tokens_is(tokens, index + 1, ":");
}

// Whether the word belongs to what stands before it: a.word, N::word.
static bool is_qualified(const Tokens *tokens, int index) {
    return tokens_is(tokens, index - 1, ".") || is_scope_operator(tokens, index - 2);
}

// The opening brace of the struct that is defined here, or -1.
static int struct_body(const Tokens *tokens, int keyword) {
    if (!tokens_is(tokens, keyword, "struct class"))
        return -1;
    int open = tokens_find_at_level(tokens, keyword, "{ ;");
    return tokens_is(tokens, open, "{") ? open : -1;
}

static void add_declared_names(const Tokens *tokens, int first, int end, StringList *names) {
    for (int i = first; i < end; i = tokens_next(tokens, i)) {
        if (tokens_is(tokens, i, "=")) {
            i = tokens_find_at_level(tokens, i, ", ;");
        } else if (tokens_is(tokens, i, "cbuffer tbuffer")) {
            i = tokens_find_at_level(tokens, i, "{");
            add_declared_names(tokens, i + 1, tokens_next(tokens, i), names);
        } else if (tokens_at(tokens, i)->is_word && tokens_is(tokens, i + 1, "( = ; [ { : ,") &&
                   !is_scope_operator(tokens, i + 1) && !tokens_is(tokens, i - 1, "namespace") &&
                   (tokens_at(tokens, i - 1)->is_word || tokens_is(tokens, i - 1, "> ,"))) {
            strings_add_once(tokens->arena, names, tokens_text(tokens, i));
        }
    }
}

// Puts the prefix before each use of the names, unless a struct's member hides it.
static void prefix_uses(Tokens *tokens, int first, int end, StringList names, const char *prefix) {
    StringList members = {0};
    for (int i = first, members_end = 0; i < end; i++) {
        int body = i >= members_end ? struct_body(tokens, i) : -1;
        if (body >= 0) {
            members.count = 0;
            members_end = tokens_next(tokens, body);
            add_declared_names(tokens, body + 1, members_end, &members);
        }
        const char *word = tokens_text(tokens, i);
        if (tokens_at(tokens, i)->is_word && !is_qualified(tokens, i) &&
            strings_find(names, word) >= 0 && (i >= members_end || strings_find(members, word) < 0))
            tokens_replace(tokens, i, "%s%s", prefix, word);
    }
}

static bool opens_namespace(const Tokens *tokens, int index, const char *name) {
    return tokens_is(tokens, index, "namespace") && tokens_is(tokens, index + 2, "{") &&
           (!name || tokens_is(tokens, index + 1, name));
}

static void flatten_namespace(Tokens *tokens, const char *name) {
    StringList names = {0};
    for (int i = 0; i < tokens->list.count; i++)
        if (opens_namespace(tokens, i, name))
            add_declared_names(tokens, i + 3, tokens_next(tokens, i + 2), &names);
    const char *prefix = arena_printf(tokens->arena, "%s__", name);
    for (int i = 0; i < tokens->list.count; i++) {
        if (opens_namespace(tokens, i, name)) {
            int close = tokens_next(tokens, i + 2) - 1;
            prefix_uses(tokens, i + 3, close, names, prefix);
            tokens_erase(tokens, i, i + 2);
            tokens_erase(tokens, close, close);
        } else if (tokens_is(tokens, i, "using") && tokens_is(tokens, i + 1, "namespace") &&
                   tokens_is(tokens, i + 2, name) && tokens_is(tokens, i + 3, ";")) {
            prefix_uses(tokens, i + 4, tokens_find_at_level(tokens, i, "}"), names, prefix);
            tokens_erase(tokens, i, i + 3);
        }
    }
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (is_scope_operator(tokens, i + 1) &&
            strings_find(names, tokens_text(tokens, i + 3)) >= 0) {
            tokens_replace(tokens, i + 3, "%s%s", prefix, tokens_text(tokens, i + 3));
            tokens_erase(tokens, i, i + 2);
        }
}

// The name of a namespace that holds no other, or NULL.
static const char *innermost_namespace(const Tokens *tokens) {
    int deepest = -1;
    for (int i = 0; (i = tokens_find(tokens, i, "namespace")) >= 0; i++)
        if (opens_namespace(tokens, i, NULL) && tokens_at(tokens, i + 1)->is_word &&
            tokens_at(tokens, i)->depth >= tokens_at(tokens, deepest)->depth)
            deepest = i;
    return deepest < 0 ? NULL : tokens_text(tokens, deepest + 1);
}

static void declare_enumerators(Tokens *tokens, int open, const char *type) {
    int close = tokens_next(tokens, open) - 1;
    const char *value = "0";
    for (int i = open + 1; i < close; i++) {
        const char *name = tokens_text(tokens, i);
        bool has_value = tokens_is(tokens, i + 1, "=");
        tokens_replace(tokens, i, "static const %s %s%s%s", type, name, has_value ? "" : " = ",
                       has_value ? "" : value);
        value = arena_printf(tokens->arena, "%s + 1", name);
        i = tokens_find_at_level(tokens, i, ", }");
        tokens_replace(tokens, i, i == close ? ";}" : ";");
    }
}

// `enum class E : uint { A, B }` becomes a typedef, and constants in a namespace of the same name.
static bool rewrite_enumeration(Tokens *tokens, int keyword) {
    int open = tokens_find_at_level(tokens, keyword, "{ ;"), close = tokens_next(tokens, open) - 1;
    if (!tokens_is(tokens, keyword, "enum") || !tokens_is(tokens, open, "{") ||
        !tokens_is(tokens, close + 1, ";"))
        return false;
    bool is_scoped = tokens_is(tokens, keyword + 1, "class struct");
    const Token named = *tokens_at(tokens, keyword + 1 + is_scoped);
    const char *type = tokens_is(tokens, open - 2, ":") ? tokens_text(tokens, open - 1) : "int";
    declare_enumerators(tokens, open, type);
    tokens_erase(tokens, keyword, open);
    if (named.is_word)
        tokens_replace(tokens, keyword, "typedef %s %s;", type, named.text);
    if (is_scoped) {
        tokens_replace(tokens, open, " namespace %s {", named.text);
        return true;
    }
    tokens_replace(tokens, close, ";");
    for (int i = 0; named.is_word && (i = tokens_find(tokens, i, named.text)) >= 0; i++)
        if (is_scope_operator(tokens, i + 1))
            tokens_erase(tokens, i, i + 2);
    return true;
}

static bool copy_base_members(Tokens *tokens, int keyword) {
    int open = struct_body(tokens, keyword);
    if (open < 0 || !tokens_is(tokens, keyword + 2, ":"))
        return false;
    for (int base = 0; base < keyword; base++) {
        if (struct_body(tokens, base) != base + 2 ||
            tokens_at(tokens, base)->depth != tokens_at(tokens, keyword)->depth ||
            !tokens_is(tokens, base + 1, tokens_text(tokens, open - 1)))
            continue;
        const char *members =
            tokens_spell_elsewhere(tokens, base + 3, tokens_next(tokens, base + 2) - 1, open);
        tokens_erase(tokens, keyword + 2, open - 1);
        tokens_replace(tokens, open, "{%s", members);
        return true;
    }
    return false;
}

static bool mentions(const Tokens *tokens, int first, int end, const char *word) {
    int found = tokens_find(tokens, first, word);
    return found >= 0 && found < end;
}

// A static variable goes before its struct. A static function that takes or returns the struct
// goes after it, where glslang knows that type.
static bool move_static_member(Tokens *tokens, int keyword) {
    int open = struct_body(tokens, keyword), close = tokens_next(tokens, open) - 1;
    if (open != keyword + 2 || !tokens_is(tokens, close + 1, ";"))
        return false;
    const char *name = tokens_text(tokens, keyword + 1);
    for (int i = open + 1; i < close; i = tokens_next(tokens, i)) {
        if (!tokens_is(tokens, i, "static"))
            continue;
        bool is_function = tokens_is(tokens, tokens_find_at_level(tokens, i, "( = ; }"), "(");
        int last = tokens_find_at_level(tokens, i, is_function ? "{ }" : "; }");
        if (last >= close || (is_function && !mentions(tokens, i, last, name)))
            continue;
        int end = tokens_next(tokens, last), to = is_function ? close + 1 : keyword;
        StringList names = {0};
        add_declared_names(tokens, i, end, &names);
        const char *qualifier = arena_printf(tokens->arena, "%s::", name);
        const char *member = tokens_spell_elsewhere(tokens, i, end, to);
        tokens_erase(tokens, i, end - 1);
        prefix_uses(tokens, open, close, names, qualifier);
        tokens_replace(tokens, to, "; namespace %s {%s} %s", name, member, tokens_text(tokens, to));
        return true;
    }
    return false;
}

// `using Name = type;`
static bool rewrite_alias(Tokens *tokens, int keyword) {
    if (!tokens_is(tokens, keyword, "using") || !tokens_is(tokens, keyword + 2, "="))
        return false;
    tokens_replace(tokens, tokens_find_at_level(tokens, keyword, ";"), " %s;",
                   tokens_text(tokens, keyword + 1));
    tokens_replace(tokens, keyword, "typedef");
    tokens_erase(tokens, keyword + 1, keyword + 2);
    return true;
}

void hlsl_rewrite_scopes(Tokens *tokens) {
    for (int i = 0; (i = tokens_find(tokens, i, "enum using struct class")) >= 0;) {
        if (rewrite_enumeration(tokens, i) || rewrite_alias(tokens, i) ||
            copy_base_members(tokens, i) || move_static_member(tokens, i))
            tokens_rescan(tokens);
        else
            i++;
    }
    for (const char *name; (name = innermost_namespace(tokens)); tokens_rescan(tokens))
        flatten_namespace(tokens, name);
    for (int i = 0; i < tokens->list.count; i++) // ::global
        if (is_scope_operator(tokens, i) &&
            (!tokens_at(tokens, i - 1)->is_word || tokens_is(tokens, i - 1, "return")))
            tokens_erase(tokens, i, i + 1);
}
