// Clang's preprocessor, or scripts.c, yields the host program's tokens. String literals that the
// program joins, in any of the usual ways, make one text, which is kept if it looks like OpenCL.
#include "frontend/host/programs.h"

#include "frontend/host/scripts.h"
#include "support/text.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

enum { MAX_GLUE_BYTES = 200, MAX_TRACKED_DEPTH = 64 };

#define NAME "[A-Za-z_][A-Za-z_0-9]*"
#define SPACE "[[:space:]]"

typedef enum {
    PATTERN_KERNEL,     // the head of one
    PATTERN_HIP_KERNEL, // likewise
    PATTERN_SHARED,     // what a text of helpers has
    PATTERN_JOIN,       // the tokens, each with a space after it, between two parts of a text
    PATTERN_NEW_LINE,   // likewise, where they add one
    PATTERN_INSERTION,  // likewise, where they add a value that is only known at run time
    PATTERN_COUNT,
} Pattern;

static const char *const patterns[PATTERN_COUNT] = {
    [PATTERN_KERNEL] = "kernel" SPACE "+(__attribute__[^;{]*[)]" SPACE "*)?void" SPACE
                       "+(__attribute__[^;{]*[)]" SPACE "*)?(" NAME ")" SPACE "*[(]",
    [PATTERN_HIP_KERNEL] = "__global__[^;{]*[(][^;{]*[)]" SPACE "*[{]",
    [PATTERN_SHARED] =
        "^" SPACE "*(#" SPACE
        "*(define|pragma|include|if)[a-z]*[ \t(<\"]+[^[:space:]]|typedef|(__)?constant )|"
        "[)]" SPACE "*[{].*;.*[}]",
    [PATTERN_JOIN] = "^([)] )?([+] |<< |; " NAME " ([+]=|<<) |(; " NAME
                     " )?[.] (append|push_str) [(] )((std :: )?string [(] )?$",
    [PATTERN_NEW_LINE] = "^<< (std :: )?endl (; " NAME " )?<< $",
    [PATTERN_INSERTION] = "^([+]|<<) ([^;]* )?([A-Za-z_0-9][^ ]*) ([)] )*([+]|<<) $",
};

enum { KERNEL_NAME_GROUP = 3, INSERTED_WORD_GROUP = 3, GROUP_COUNT };

typedef struct {
    Arena *arena;
    regex_t patterns[PATTERN_COUNT];
    HostPrograms *found;
    SourceFacts *facts;
    Text shared_source, hip_source;
    PlacedText text; // the one being gathered
    Text glue;       // the tokens since its last literal
    char brackets[MAX_TRACKED_DEPTH];
    int depth;
    bool has_stringified;         // the text has a part that a macro made
    bool follows_whole_directive; // its last part doesn't leave a space for a value to follow
} Scanner;

static bool matches(const Scanner *scanner, Pattern pattern, const char *text) {
    return regexec(&scanner->patterns[pattern], text, 0, NULL, 0) == 0;
}

// Where a group of the pattern matches, or -1.
static regmatch_t find_group(const Scanner *scanner, Pattern pattern, int group, const char *text) {
    regmatch_t groups[GROUP_COUNT];
    bool found = regexec(&scanner->patterns[pattern], text, GROUP_COUNT, groups, 0) == 0;
    return found ? groups[group] : (regmatch_t){-1, -1};
}

static const char *excerpt(Arena *arena, const char *text, regmatch_t part) {
    return arena_strndup(arena, text + part.rm_so, (size_t)(part.rm_eo - part.rm_so));
}

static void add_program(Scanner *scanner, HostProgram program) {
    for (int i = 0; i < scanner->found->programs.count; i++)
        if (strcmp(scanner->found->programs.items[i].source, program.source) == 0)
            return; // a macro that is used twice
    ARRAY_PUSH(scanner->arena, &scanner->found->programs, program);
}

static void end_text(Scanner *scanner) {
    bool is_formatted = starts_with(text_string(&scanner->glue), "% ");
    PlacedText named = placed_text_name_placeholders(scanner->arena, &scanner->text, is_formatted);
    const PlacedText *text = &named;
    const char *plain = placed_text_string(scanner->arena, text);
    regmatch_t name = find_group(scanner, PATTERN_KERNEL, KERNEL_NAME_GROUP, plain);
    if (matches(scanner, PATTERN_HIP_KERNEL, plain))
        text_printf(&scanner->hip_source, "%s\n", placed_text_lay_out(scanner->arena, text));
    else if (name.rm_so >= 0)
        add_program(scanner, (HostProgram){placed_text_lay_out(scanner->arena, text),
                                           excerpt(scanner->arena, plain, name),
                                           text->items[name.rm_so].location});
    else if (matches(scanner, PATTERN_SHARED, plain) && !strstr(plain, "main"))
        text_printf(&scanner->shared_source, "%s\n", placed_text_lay_out(scanner->arena, text));
    scanner->text.count = 0;
    scanner->has_stringified = false;
}

static bool is_in_braces(const Scanner *scanner) {
    return scanner->depth > 0 && scanner->depth <= MAX_TRACKED_DEPTH &&
           scanner->brackets[scanner->depth - 1] == '{';
}

// A value that is inserted at run time stands as its name, which -D can define.
static void join_or_end_text(Scanner *scanner, Location location) {
    const char *glue = text_string(&scanner->glue);
    if (!*glue || (strcmp(glue, ", ") == 0 && is_in_braces(scanner)) ||
        matches(scanner, PATTERN_JOIN, glue))
        return;
    regmatch_t word = find_group(scanner, PATTERN_INSERTION, INSERTED_WORD_GROUP, glue);
    if (matches(scanner, PATTERN_NEW_LINE, glue))
        placed_text_add(scanner->arena, &scanner->text, "\n", location);
    else if (word.rm_so >= 0)
        placed_text_add(scanner->arena, &scanner->text, excerpt(scanner->arena, glue, word),
                        location);
    else
        end_text(scanner);
}

static void track_brackets(Scanner *scanner, char token) {
    if (token == '(' || token == '{') {
        if (scanner->depth < MAX_TRACKED_DEPTH)
            scanner->brackets[scanner->depth] = token;
        scanner->depth++;
    } else if ((token == ')' || token == '}') && scanner->depth > 0) {
        scanner->depth--;
    }
}

// The first visible character of the text's last line, or 0.
static char start_of_last_line(const PlacedText *text) {
    enum { LONGEST_DIRECTIVE = 4096 };
    char first = 0;
    for (int i = text->count - 1; i >= 0 && text->items[i].character != '\n'; i--) {
        if (text->count - i > LONGEST_DIRECTIVE)
            return ';';
        if (!isspace((unsigned char)text->items[i].character))
            first = text->items[i].character;
    }
    return first;
}

// Stringified text has no lines, so hosts put their directives in strings between such texts, and
// break the lines when they run.
static bool needs_line_break(const Scanner *scanner, const PlacedText *value) {
    bool is_directive = value->count > 1 && value->items[0].character == '#' &&
                        islower((unsigned char)value->items[1].character);
    if (!scanner->has_stringified)
        return false;
    char first = start_of_last_line(&scanner->text);
    return first == '#' ? scanner->follows_whole_directive : first && is_directive;
}

static void add_string(Scanner *scanner, const PlacedText *value, Location location,
                       bool is_stringified) {
    if (scanner->text.count > 0)
        join_or_end_text(scanner, location);
    scanner->has_stringified |= is_stringified;
    if (needs_line_break(scanner, value))
        placed_text_add(scanner->arena, &scanner->text, "\n", location);
    for (int i = 0; i < value->count; i++)
        ARRAY_PUSH(scanner->arena, &scanner->text, value->items[i]);
    if (value->count > 1)
        scanner->follows_whole_directive = !isspace((unsigned char)ARRAY_LAST(value).character);
    scanner->glue = (Text){.arena = scanner->arena};
}

static void take_string(void *state, const PlacedText *value, Location location) {
    add_string(state, value, location, false);
}

static void take_other(void *state, const char *spelling) {
    Scanner *scanner = state;
    track_brackets(scanner, *spelling);
    bool repeats_end = *spelling == ';' && ends_with(text_string(&scanner->glue), "; ");
    if (scanner->text.count > 0 && !repeats_end)
        text_printf(&scanner->glue, "%s ", spelling);
    if (scanner->text.count > 0 && scanner->glue.length > MAX_GLUE_BYTES)
        end_text(scanner);
}

static void take_token(void *state, const ClangToken *token) {
    Scanner *scanner = state;
    if (!token->is_string) {
        take_other(scanner, token->spelling);
        return;
    }
    PlacedText value = {0};
    placed_text_add_literal(scanner->arena, &value, token);
    add_string(scanner, &value, token->location, token->is_stringified);
}

// A kernel that stands unquoted in the brackets of a macro, which a missing header defines. Gives
// the macro's name, or NULL.
static const char *macro_around_kernel(const Scanner *scanner, const char *text) {
    regoff_t at = find_group(scanner, PATTERN_KERNEL, 0, text).rm_so;
    for (int depth = 1; depth > 0 && at > 0;) {
        at--;
        depth += (text[at] == ')') - (text[at] == '(');
    }
    regmatch_t name = {at, at};
    while (name.rm_so > 0 &&
           (isalnum((unsigned char)text[name.rm_so - 1]) || text[name.rm_so - 1] == '_'))
        name.rm_so--;
    return name.rm_so < at ? excerpt(scanner->arena, text, name) : NULL;
}

static bool scan(Scanner *scanner, const SourceReader *reader, SourceFile host,
                 const char *stringifying_macro) {
    Arena *arena = scanner->arena;
    ClangJob job = {.reader = reader, .path = host.path, .facts = scanner->facts};
    ARRAY_PUSH(arena, &job.arguments, ends_with(host.path, ".c") ? "-xc" : "-xc++");
    if (stringifying_macro)
        ARRAY_PUSH(arena, &job.arguments,
                   arena_printf(arena, "-D%s(...)=#__VA_ARGS__", stringifying_macro));
    ARRAY_PUSH(arena, &job.stand_ins, host);
    scanner->shared_source = scanner->hip_source = (Text){.arena = arena};
    ScriptLanguage language = script_language_of(host);
    if (language)
        script_scan(arena, host, language, (ScriptListener){scanner, take_string, take_other});
    bool ok = language || clang_scan(&job, take_token, scanner);
    end_text(scanner);
    return ok;
}

bool host_find_programs(Arena *arena, const SourceReader *reader, SourceFile host,
                        SourceFacts *facts, HostPrograms *found) {
    *found = (HostPrograms){0};
    Scanner scanner = {.arena = arena, .found = found, .facts = facts};
    for (int i = 0; i < PATTERN_COUNT; i++)
        regcomp(&scanner.patterns[i], patterns[i], REG_EXTENDED);
    bool ok = scan(&scanner, reader, host, NULL);
    const char *macro =
        ok && !found->programs.count ? macro_around_kernel(&scanner, host.text) : NULL;
    if (macro)
        ok = scan(&scanner, reader, host, macro);
    found->hip_source = text_string(&scanner.hip_source);
    found->shared_source = text_string(&scanner.shared_source);
    for (int i = 0; i < PATTERN_COUNT; i++)
        regfree(&scanner.patterns[i]);
    return ok;
}
