#include "report/figures.h"

#include "report/console.h"
#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>

enum { MAX_NAMED_GPUS = 6 };

const char *figure_alu(Arena *arena, const Result *result) {
    int count = result->estimate->counts.alu;
    return arch_is_vliw(result->gpu->target.arch) ? figure_counted(arena, count, "bundle")
                                                  : arena_printf(arena, "%d instr.", count);
}

const char *figure_limit(Limit limit) {
    static const char *const ACRONYMS[LIMIT_COUNT] = {
        [LIMIT_ALU] = "ALU", [LIMIT_SALU] = "SALU", [LIMIT_LDS] = "LDS"};
    return ACRONYMS[limit] ? ACRONYMS[limit] : limit_id(limit);
}

const char *figure_items(Stage stage) {
    return stage == STAGE_PIXEL ? "pixels" : stage == STAGE_VERTEX ? "vertices" : "threads";
}

const char *figure_location(Arena *arena, Location location) {
    Text text = {.arena = arena};
    text_append(&text, location.file ? console_safe(arena, location.file) : "kanalyze");
    if (location.file && location.line)
        text_printf(&text, ":%d", location.line);
    if (location.file && location.line && location.column)
        text_printf(&text, ":%d", location.column);
    return text_string(&text);
}

const char *figure_gpus(Arena *arena, GpuList gpus) {
    StringList names = {0};
    int named = gpus.count > MAX_NAMED_GPUS ? MAX_NAMED_GPUS / 2 : gpus.count;
    for (int i = 0; i < named; i++)
        ARRAY_PUSH(arena, &names, gpus.items[i]->short_name);
    if (named < gpus.count)
        ARRAY_PUSH(arena, &names, arena_printf(arena, "%d more", gpus.count - named));
    return figure_list(arena, names);
}

const char *figure_gpus_among(Arena *arena, GpuList gpus, GpuList all) {
    StringList archs = {0};
    for (int i = 0; i < gpus.count; i++)
        strings_add_once(arena, &archs, arch_name(gpus.items[i]->target.arch));
    int covered = 0;
    for (int i = 0; i < all.count; i++)
        covered += strings_find(archs, arch_name(all.items[i]->target.arch)) >= 0;
    return covered == gpus.count && archs.count < gpus.count ? figure_list(arena, archs)
                                                             : figure_gpus(arena, gpus);
}

const char *figure_file(Arena *arena, const char *file, NamedValues defines) {
    Text text = {.arena = arena};
    text_append(&text, file);
    for (int i = 0; i < defines.count; i++)
        text_printf(&text, "%s%s=%s", i ? ", " : " [", defines.items[i].name,
                    defines.items[i].value);
    if (defines.count)
        text_append_char(&text, ']');
    return console_safe(arena, text_string(&text));
}

const char *figure_clause(Arena *arena, const char *sentence) {
    char *clause = arena_printf(arena, "%s%s", sentence, ends_with(sentence, ".") ? "" : ".");
    bool is_acronym = isupper((unsigned char)clause[1]) || isdigit((unsigned char)clause[1]);
    if (!is_acronym)
        clause[0] = (char)tolower((unsigned char)clause[0]);
    return clause;
}
