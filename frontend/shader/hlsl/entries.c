#include "frontend/shader/hlsl/entries.h"

#include "support/hash.h"
#include "support/map.h"
#include "support/text.h"

#include <string.h>

// What the semantics of a declaration, and of its struct's members, amount to.
typedef enum {
    SEMANTIC_ANY = 1,
    SEMANTIC_POSITION = 2,
    SEMANTIC_TARGET = 4,
    SEMANTIC_OLD_POSITION = 8,
    SEMANTIC_OLD_TARGET = 16,
    SEMANTIC_OF_PIXEL = 32, // an input that only that stage has, as the next two
    SEMANTIC_OF_VERTEX = 64,
    SEMANTIC_OF_THREAD = 128,
} Semantics;

typedef struct {
    int first, name; // tokens: the start of its attributes, and its name
    int inputs, outputs;
    bool is_bound; // every parameter and the result has a semantic, or needs none
} Function;

typedef struct {
    const Tokens *tokens;
    Map struct_semantics, called, technique_stages; // by the hash of a name
    ARRAY(Function) functions;
} Finder;

static const char *text_at(const Finder *finder, int index) {
    return tokens_text(finder->tokens, index);
}

static uint64_t key_at(const Finder *finder, int index) {
    return name_key(text_at(finder, index), strlen(text_at(finder, index)));
}

static int semantic_named(const char *name) {
    static const struct {
        const char *name;
        Semantics semantic;
    } known[] = {{"SV_Position", SEMANTIC_POSITION},
                 {"SV_Target", SEMANTIC_TARGET},
                 {"SV_Depth", SEMANTIC_TARGET},
                 {"SV_DepthGreaterEqual", SEMANTIC_TARGET},
                 {"SV_DepthLessEqual", SEMANTIC_TARGET},
                 {"SV_Coverage", SEMANTIC_TARGET},
                 {"SV_StencilRef", SEMANTIC_TARGET},
                 {"POSITION", SEMANTIC_OLD_POSITION},
                 {"COLOR", SEMANTIC_OLD_TARGET},
                 {"DEPTH", SEMANTIC_OLD_TARGET},
                 {"VPOS", SEMANTIC_OF_PIXEL},
                 {"VFACE", SEMANTIC_OF_PIXEL},
                 {"SV_IsFrontFace", SEMANTIC_OF_PIXEL},
                 {"SV_SampleIndex", SEMANTIC_OF_PIXEL},
                 {"SV_VertexID", SEMANTIC_OF_VERTEX},
                 {"SV_InstanceID", SEMANTIC_OF_VERTEX},
                 {"SV_DispatchThreadID", SEMANTIC_OF_THREAD},
                 {"SV_GroupThreadID", SEMANTIC_OF_THREAD},
                 {"SV_GroupID", SEMANTIC_OF_THREAD},
                 {"SV_GroupIndex", SEMANTIC_OF_THREAD}};
    size_t length = strcspn(name, "0123456789");
    for (int i = 0; i < COUNT_OF(known); i++)
        if (strlen(known[i].name) == length && strncasecmp(name, known[i].name, length) == 0)
            return SEMANTIC_ANY | (int)known[i].semantic;
    return SEMANTIC_ANY;
}

// Of the declarations from `first` to before `end`, with nested brackets passed over.
static int semantics_between(const Finder *finder, int first, int end) {
    const Tokens *tokens = finder->tokens;
    int semantics = 0;
    for (int i = first; i < end; i = tokens_next(tokens, i)) {
        int of_struct = map_get(&finder->struct_semantics, key_at(finder, i));
        if (of_struct != MAP_ABSENT)
            semantics |= of_struct;
        else if (tokens_is(tokens, i - 1, ":") && !tokens_is(tokens, i - 2, ":") &&
                 tokens_at(tokens, i)->is_word && !tokens_is(tokens, i, "register packoffset"))
            semantics |= semantic_named(text_at(finder, i));
    }
    return semantics;
}

static bool has_between(const Finder *finder, int first, int end, const char *choices) {
    for (int i = first; i < end; i++)
        if (tokens_is(finder->tokens, i, choices))
            return true;
    return false;
}

// `struct Name : Base { ... }`, and `typedef struct { ... } Name;`
static void read_struct(Finder *finder, int keyword, int body) {
    int end = tokens_next(finder->tokens, body);
    int semantics =
        semantics_between(finder, body + 1, end) |
        (body > keyword + 3 ? semantics_between(finder, body - 1, body) & ~SEMANTIC_ANY : 0);
    bool is_typedef = tokens_is(finder->tokens, keyword - 1, "typedef");
    if (body > keyword + 1)
        map_put(&finder->struct_semantics, key_at(finder, keyword + 1), semantics);
    if (is_typedef)
        map_put(&finder->struct_semantics, key_at(finder, end), semantics);
}

static void read_parameter(const Finder *finder, int first, int end, Function *function) {
    if (first == end || has_between(finder, first, end, "uniform void"))
        return;
    int semantics = semantics_between(finder, first, end);
    if (has_between(finder, first, end, "out inout"))
        function->outputs |= semantics;
    if (!has_between(finder, first, end, "out"))
        function->inputs |= semantics;
    function->is_bound &= semantics != 0;
}

static void read_function(Finder *finder, int first, int name, int body) {
    const Tokens *tokens = finder->tokens;
    int close = tokens_next(tokens, name + 1) - 1;
    Function function = {.first = first, .name = name};
    function.outputs =
        semantics_between(finder, first, name) | semantics_between(finder, close + 1, body);
    function.is_bound = function.outputs || tokens_is(tokens, name - 1, "void");
    for (int start = name + 2, i = start; i <= close; i = tokens_next(tokens, i))
        if (i == close || tokens_is(tokens, i, ",")) {
            read_parameter(finder, start, i, &function);
            start = i + 1;
        }
    ARRAY_PUSH(tokens->arena, &finder->functions, function);
    for (int i = body, end = tokens_next(tokens, body); i < end; i++)
        if (tokens_is(tokens, i + 1, "(") && !tokens_is(tokens, i - 1, ".") &&
            strcmp(text_at(finder, i), text_at(finder, name)) != 0)
            map_put(&finder->called, key_at(finder, i), true);
}

// An effect's passes name their shaders: `compile ps_2_0 Name()`, `CompileShader(vs_4_0, Name())`.
static void read_technique(Finder *finder, int body) {
    for (int i = body, end = tokens_next(finder->tokens, body); i < end; i++) {
        const char *profile = text_at(finder, i);
        Stage stage = starts_with(profile, "ps_")   ? STAGE_PIXEL
                      : starts_with(profile, "vs_") ? STAGE_VERTEX
                                                    : STAGE_UNKNOWN;
        int name = i + 1 + tokens_is(finder->tokens, i + 1, ",");
        if (stage)
            map_put(&finder->technique_stages, key_at(finder, name), (int)stage);
    }
}

// Reads the declaration that starts at `first` and has a body in braces at `body`.
static void read_declaration(Finder *finder, int first, int body) {
    const Tokens *tokens = finder->tokens;
    for (int i = first; i < body; i = tokens_next(tokens, i)) {
        if (tokens_is(tokens, i, "= : cbuffer tbuffer namespace"))
            return;
        if (tokens_is(tokens, i, "struct class")) {
            read_struct(finder, i, body);
            return;
        }
        if (tokens_is(tokens, i, HLSL_TECHNIQUES)) {
            read_technique(finder, body);
            return;
        }
        if (i > first && tokens_at(tokens, i)->is_word && tokens_is(tokens, i + 1, "(")) {
            read_function(finder, first, i, body);
            return;
        }
    }
}

static void read_declarations(Finder *finder) {
    const Tokens *tokens = finder->tokens;
    for (int first = 0, i = 0; i < tokens->list.count; i = tokens_next(tokens, i)) {
        if (tokens_is(tokens, i, "{"))
            read_declaration(finder, first, i);
        // A technique's annotations hold semicolons.
        if (tokens_is(tokens, i, "{") ||
            (tokens_is(tokens, i, ";") && !tokens_is(tokens, first, HLSL_TECHNIQUES)))
            first = tokens_next(tokens, i);
    }
}

static bool read_attribute(const Finder *finder, int index, EntryPoint *entry) {
    static const struct {
        const char *word;
        Stage stage;
        const char *other_stage;
    } attributes[] = {{"maxvertexcount", STAGE_UNKNOWN, "geometry"},
                      {"outputcontrolpoints", STAGE_UNKNOWN, "hull"},
                      {"domain", STAGE_UNKNOWN, "tessellation"},
                      {"outputtopology", STAGE_UNKNOWN, "mesh"},
                      {"numthreads", STAGE_COMPUTE, NULL},
                      {"earlydepthstencil", STAGE_PIXEL, NULL},
                      {"\"compute\"", STAGE_COMPUTE, NULL},
                      {"\"pixel\"", STAGE_PIXEL, NULL},
                      {"\"vertex\"", STAGE_VERTEX, NULL}};
    const char *word = text_at(finder, index);
    bool names_stage = strcmp(word, "shader") == 0;
    if (names_stage)
        word = text_at(finder, index + 2);
    for (int i = 0; i < COUNT_OF(attributes); i++)
        if (strcasecmp(word, attributes[i].word) == 0) {
            entry->other_stage =
                entry->other_stage ? entry->other_stage : attributes[i].other_stage;
            entry->stage = entry->other_stage ? STAGE_UNKNOWN : attributes[i].stage;
            return true;
        }
    if (names_stage && strlen(word) > 2)
        entry->other_stage = arena_strndup(finder->tokens->arena, word + 1, strlen(word) - 2);
    return names_stage;
}

static Stage stage_of_outputs(int outputs) {
    if (outputs & SEMANTIC_TARGET)
        return STAGE_PIXEL;
    if (outputs & (SEMANTIC_POSITION | SEMANTIC_OLD_POSITION))
        return STAGE_VERTEX;
    return outputs & SEMANTIC_OLD_TARGET ? STAGE_PIXEL : STAGE_UNKNOWN;
}

// A vertex shader that feeds tessellation has no position, and a pixel shader may have no result.
static Stage guess_stage(const Function *function) {
    if (function->inputs & SEMANTIC_OF_THREAD)
        return STAGE_COMPUTE;
    if (function->outputs || function->inputs & SEMANTIC_OF_VERTEX)
        return STAGE_VERTEX;
    return function->inputs & (SEMANTIC_OF_PIXEL | SEMANTIC_POSITION) ? STAGE_PIXEL : STAGE_UNKNOWN;
}

// How sure it is that a function is an entry point. Only the surest kind in a file count.
typedef enum { SURE_NOT, SURE_PERHAPS, SURE_IN_INCLUDE, SURE } Sureness;

static Sureness describe(const Finder *finder, const Function *function, const char *path,
                         EntryPoint *entry) {
    const Token *name = tokens_at(finder->tokens, function->name);
    *entry = (EntryPoint){.name = name->text, .location = name->location};
    bool is_declared = false;
    for (int i = function->first; i < function->name; i++)
        if (tokens_is(finder->tokens, i - 1, "[ ,"))
            is_declared |= read_attribute(finder, i, entry);
    int in_technique = map_get(&finder->technique_stages, key_at(finder, function->name));
    if (!is_declared)
        entry->stage =
            in_technique != MAP_ABSENT ? (Stage)in_technique : stage_of_outputs(function->outputs);
    if (!entry->stage && !entry->other_stage) {
        entry->stage = guess_stage(function);
        entry->stage_is_guess = true;
        stages_read_path(path, entry);
    }
    if (in_technique != MAP_ABSENT || strcmp(name->text, "main") == 0)
        return SURE;
    bool is_called = map_get(&finder->called, key_at(finder, function->name)) != MAP_ABSENT;
    bool has_semantics = function->is_bound && (function->inputs | function->outputs);
    if (is_declared ? is_called && !function->is_bound : is_called || !has_semantics)
        return SURE_NOT;
    bool is_named_as_one =
        strstr(name->text, "VS") || strstr(name->text, "PS") || strcasestr(name->text, "main");
    if (entry->stage_is_guess && !is_named_as_one)
        return SURE_PERHAPS;
    return strcmp(name->location.file, path) == 0 ? SURE : SURE_IN_INCLUDE;
}

HlslEntries hlsl_find_entries(const Tokens *tokens, const char *path) {
    Arena *arena = tokens->arena;
    Finder finder = {.tokens = tokens};
    finder.struct_semantics = finder.called = finder.technique_stages = (Map){.arena = arena};
    read_declarations(&finder);

    HlslEntries entries = {0};
    Sureness *sureness = ARENA_ARRAY(arena, Sureness, finder.functions.count), best = SURE_PERHAPS;
    for (int i = 0; i < finder.functions.count; i++) {
        const Function *function = &finder.functions.items[i];
        EntryPoint entry;
        sureness[i] = describe(&finder, function, path, &entry);
        best = sureness[i] > best ? sureness[i] : best;
        ARRAY_PUSH(arena, &entries.points, entry);
        if (stage_of_outputs(function->outputs) &&
            !(function->outputs & (SEMANTIC_POSITION | SEMANTIC_TARGET)))
            ARRAY_PUSH(arena, &entries.of_direct3d9, entry.name);
    }
    for (int i = 0; i < entries.points.count; i++)
        entries.points.items[i].only_by_name = sureness[i] < best;
    return entries;
}
