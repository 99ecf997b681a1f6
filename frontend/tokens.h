// Source as tokens, for finding things in it and rewriting it with every line in its place.
// It is not a parser: a compiler judges the text afterwards.
#pragma once

#include "support/diagnostics.h"

typedef struct {
    const char *text; // as it will be written
    bool is_word;
    int start, end; // in the source
    int partner;    // of a bracket: the index of the other; else, or if unmatched, its own
    int depth;      // of the brackets around it
    Location location;
} Token;

typedef struct {
    Arena *arena;
    const char *path;
    char *source;
    ARRAY(Token) list;
    // Where #version, #extension, #pragma and the like start in the source. They make no tokens;
    // the lines of #define and #if do.
    IntList directives;
} Tokens;

// Follows #line directives, and takes the escapes out of their names, as glslang reads none.
Tokens tokens_scan(Arena *arena, const char *path, const char *text);

// Refuses parentheses that nest deeply enough to overflow a parser.
bool tokens_check_depth(const Tokens *tokens, Diagnostics *diagnostics);

const char *tokens_render(const Tokens *tokens);

// Outside the list, an empty token.
const Token *tokens_at(const Tokens *tokens, int index);

// Whether the token is one of the texts in `choices`, which are separated by spaces.
bool tokens_is(const Tokens *tokens, int index, const char *choices);

// The index of the first token from `first` on that is one of the choices, or -1.
int tokens_find(const Tokens *tokens, int first, const char *choices);

static inline bool tokens_have(const Tokens *tokens, const char *choices) {
    return tokens_find(tokens, 0, choices) >= 0;
}

// The index after the token, and after all that it encloses if it opens a bracket.
int tokens_next(const Tokens *tokens, int index);

void tokens_erase(Tokens *tokens, int first, int last);

// Whether the source has a function of this name of its own.
bool tokens_define_function(const Tokens *tokens, const char *name);

// As tokens_find, but passing over what further brackets enclose. The list's end if there is none.
int tokens_find_at_level(const Tokens *tokens, int first, const char *choices);

// The tokens from `first` to before `end`, on one line.
const char *tokens_spell(const Tokens *tokens, int first, int end);

static inline const char *tokens_text(const Tokens *tokens, int index) {
    return tokens_at(tokens, index)->text;
}

// Gives a token a new text, in which a line break needs a #line directive to undo it.
void tokens_replace(Tokens *tokens, int index, const char *format, ...) PRINTF_LIKE(3, 4);
