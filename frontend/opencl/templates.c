#include "frontend/opencl/templates.h"

#include "frontend/tokens.h"
#include "support/text.h"

#include <string.h>

static const char *parameter_names(const Tokens *tokens, int open) {
    Text names = {.arena = tokens->arena};
    for (int i = open + 1, end = tokens_next(tokens, open); i < end; i++)
        if (tokens_at(tokens, i)->is_word && tokens_is(tokens, i + 1, ", )"))
            text_printf(&names, "%s%s", names.length ? ", " : "", tokens_text(tokens, i));
    return text_string(&names);
}

// template __attribute__((mangled_name(Instance))) kernel void Template(parameters);
static void define_instance(Tokens *tokens, int keyword, int kernel) {
    int attribute = tokens_find(tokens, keyword, "mangled_name"), name = kernel + 2;
    int open = tokens_find_at_level(tokens, name, "("), end = tokens_next(tokens, open);
    if (attribute < 0 || attribute > kernel || !tokens_is(tokens, end, ";"))
        return;
    const char *instance = tokens_text(tokens, attribute + 2);
    tokens_replace(tokens, end, "{ %s(%s); }", tokens_spell(tokens, name, open),
                   parameter_names(tokens, open));
    tokens_erase(tokens, keyword, kernel - 1);
    tokens_erase(tokens, name, open - 1);
    tokens_replace(tokens, name, "%s", instance);
}

SourceFile without_kernel_templates(Arena *arena, SourceFile file) {
    if (!strstr(file.text, "mangled_name"))
        return file;
    Tokens tokens = tokens_scan(arena, file.path, file.text);
    for (int i = 0; (i = tokens_find(&tokens, i, "template")) >= 0; i++) {
        int kernel = tokens_find_at_level(&tokens, i, "kernel __kernel { ;");
        if (!tokens_is(&tokens, kernel, "kernel __kernel"))
            continue;
        if (tokens_is(&tokens, i + 1, "<"))
            tokens_erase(&tokens, kernel, kernel);
        else
            define_instance(&tokens, i, kernel);
    }
    file.text = tokens_render(&tokens);
    file.length = strlen(file.text);
    return file;
}
