// Preprocessed text as tokens. Equal spellings share one string, so names compare as pointers.
#pragma once

#include "support/diagnostics.h"
#include "support/map.h"

typedef enum {
    HLSL_TOKEN_END,
    HLSL_TOKEN_WORD,
    HLSL_TOKEN_NUMBER,
    HLSL_TOKEN_QUOTED, // a string or a character, with its quotes
    HLSL_TOKEN_PUNCTUATOR,
} HlslTokenKind;

typedef struct {
    HlslTokenKind kind;
    int span; // from an opening bracket to the one that closes it; else 0
    const char *text;
    Location location; // where the macro that made it is used; no file in an intrinsic's body
    Location spelt;    // where it is written
    bool starts_shift; // `>>` is two tokens, since it may close two lists of template arguments
    bool is_row_major; // as #pragma pack_matrix has it here
} HlslToken;

// Start with the arena set, here and in the map.
typedef struct {
    Arena *arena;
    Map spelling_indices;
    StringList spellings;
    ARRAY(HlslToken) tokens;
    bool is_row_major;
} HlslLexer;

// The one copy of a spelling.
const char *hlsl_intern(HlslLexer *lexer, const char *text, size_t length);

// Adds the tokens of a text that stands on one line.
void hlsl_lex(HlslLexer *lexer, const char *text, Location location, Location spelt);

// Takes the tokens so far, with an end after them. NULL, with a diagnostic, if their brackets
// don't match or nest too deeply.
const HlslToken *hlsl_take_tokens(HlslLexer *lexer, Diagnostics *diagnostics);

// The token after this one, and after all that it encloses.
static inline const HlslToken *hlsl_after(const HlslToken *token) {
    return token->kind == HLSL_TOKEN_END ? token : token + token->span + 1;
}
