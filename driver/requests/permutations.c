#include "driver/requests/permutations.h"

#include "frontend/build_options.h"
#include "support/string_list.h"

#include <string.h>

// The macros that -D and -U speak of.
static StringList command_line_macros(Arena *arena, StringList words) {
    StringList names = {0};
    BuildOptions parsed = {0};
    build_options_parse(arena, words, &parsed, &(Diagnostics){.arena = arena});
    for (int i = 0; i < parsed.macros.count; i++) {
        const char *text = parsed.macros.items[i].text;
        ARRAY_PUSH(arena, &names, arena_strndup(arena, text, strcspn(text, "=")));
    }
    return names;
}

Macros permutations_gather(Arena *arena, Scopes files, StringList command_line) {
    StringList taken = command_line_macros(arena, command_line);
    Macros macros = {0};
    StringList names = {0};
    for (int i = 0; i < files.count; i++)
        for (int k = 0; k < files.items[i]->macros.count; k++) {
            MacroChoices macro = files.items[i]->macros.items[k];
            if (strings_find(taken, macro.name) >= 0)
                continue;
            int index = strings_add_once(arena, &names, macro.name);
            if (macros.items && index < macros.count)
                macros.items[index] = macro;
            else
                ARRAY_PUSH(arena, &macros, macro);
        }
    return macros;
}

int permutations_count(Macros macros) {
    int count = 1;
    for (int i = 0; i < macros.count && count <= MAX_PERMUTATIONS; i++)
        count *= macros.items[i].values.count;
    return count;
}

static void append_words(Arena *arena, StringList *words, StringList more, bool folders) {
    for (int i = 0; i < more.count; i++) {
        bool is_folder =
            strcmp(more.items[i], "-I") == 0 || (i > 0 && strcmp(more.items[i - 1], "-I") == 0);
        if (is_folder == folders)
            ARRAY_PUSH(arena, words, more.items[i]);
    }
}

// The last macro changes fastest from one permutation to the next.
static const char *macro_value(Macros macros, int index, int permutation) {
    for (int i = macros.count - 1; i > index; i--)
        permutation /= macros.items[i].values.count;
    return macros.items[index].values.items[permutation % macros.items[index].values.count];
}

const char *permutation_describe(Arena *arena, Macros macros, int permutation) {
    StringList parts = {0};
    for (int i = 0; i < macros.count; i++) {
        const char *name = macros.items[i].name, *value = macro_value(macros, i, permutation);
        if (macros.items[i].values.count > 1)
            ARRAY_PUSH(arena, &parts,
                       value ? arena_printf(arena, "%s=%s", name, value)
                             : arena_printf(arena, "no %s", name));
    }
    return parts.count ? strings_join(arena, parts, ", ") : NULL;
}

// The last option wins, but the first folder, so the command line stands between the two.
StringList permutation_build_options(Arena *arena, StringList command_line, Scopes files,
                                     Macros macros, int permutation) {
    StringList words = {0};
    for (int i = 0; i < macros.count; i++) {
        const char *value = macro_value(macros, i, permutation);
        if (value)
            ARRAY_PUSH(arena, &words, arena_printf(arena, "-D%s=%s", macros.items[i].name, value));
    }
    for (int i = 0; i < files.count; i++)
        append_words(arena, &words, files.items[i]->build_options, false);
    for (int i = 0; i < command_line.count; i++)
        ARRAY_PUSH(arena, &words, command_line.items[i]);
    for (int i = files.count - 1; i >= 0; i--)
        append_words(arena, &words, files.items[i]->build_options, true);
    return words;
}
