#include "frontend/hlsl/lexer.h"

#include "frontend/source.h"
#include "support/hash.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

const char *hlsl_intern(HlslLexer *lexer, const char *text, size_t length) {
    uint64_t key = name_key(text, length);
    for (int index; (index = map_get(&lexer->spelling_indices, key)) != MAP_ABSENT; key++) {
        const char *known = lexer->spellings.items[index];
        if (strncmp(known, text, length) == 0 && !known[length])
            return known;
    }
    map_put(&lexer->spelling_indices, key, lexer->spellings.count);
    ARRAY_PUSH(lexer->arena, &lexer->spellings, arena_strndup(lexer->arena, text, length));
    return ARRAY_LAST(&lexer->spellings);
}

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

static const char *word_end(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '_' || *at == '$' || *at & 0x80)
        at++;
    return at;
}

// A swizzle may follow a number, so `1.xxx` ends before its dot, and `1.f` doesn't.
static const char *number_end(const char *at) {
    at += strspn(at, DIGITS);
    if (at[0] == '.' && at[1] != 'x' && at[1] != 'r')
        at += 1 + strspn(at + 1, DIGITS);
    if (tolower((unsigned char)at[0]) == 'e' && (at[1] == '+' || at[1] == '-'))
        at += 2;
    return word_end(at);
}

static const char *quoted_end(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static const char *punctuator_end(const char *at) {
    static const char *const long_ones[] = {
        "<<=", ">>=", "<<", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::"};
    for (int i = 0; at[1] && i < COUNT_OF(long_ones); i++)
        if (starts_with(at, long_ones[i]))
            return at + strlen(long_ones[i]);
    return at + 1;
}

static const char *token_end(const char *at, HlslTokenKind *kind) {
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        *kind = HLSL_TOKEN_NUMBER;
        return number_end(at);
    }
    if (*at == '"' || *at == '\'') {
        *kind = HLSL_TOKEN_QUOTED;
        return quoted_end(at);
    }
    const char *end = word_end(at);
    *kind = end > at ? HLSL_TOKEN_WORD : HLSL_TOKEN_PUNCTUATOR;
    return end > at ? end : punctuator_end(at);
}

void hlsl_lex(HlslLexer *lexer, const char *text, Location location, Location spelt) {
    for (const char *at = text; *(at += strspn(at, " \t\n"));) {
        HlslToken token = {
            .location = location, .spelt = spelt, .is_row_major = lexer->is_row_major};
        const char *end = token_end(at, &token.kind);
        token.text = hlsl_intern(lexer, at, (size_t)(end - at));
        token.starts_shift = end == at + 1 && starts_with(at, ">>");
        token.spelt.column += (int)(at - text);
        ARRAY_PUSH(lexer->arena, &lexer->tokens, token);
        at = end;
    }
}

static char closer_of(const HlslToken *token) {
    char opener = token->text[0];
    return opener == '(' ? ')' : opener == '[' ? ']' : opener == '{' ? '}' : 0;
}

static bool match_brackets(HlslToken *tokens, Diagnostics *diagnostics) {
    HlslToken *open[MAX_BRACKET_DEPTH];
    int depth = 0;
    for (HlslToken *token = tokens;; token++) {
        if (closer_of(token)) {
            if (depth == MAX_BRACKET_DEPTH)
                return diagnose(diagnostics, DIAGNOSTIC_LIMIT, token->location,
                                "brackets are nested more than the limit of %d deep", depth);
            open[depth++] = token;
        } else if (strchr(")]}", token->text[0])) { // the end too, whose text is empty
            if (depth == 0)
                return token->kind == HLSL_TOKEN_END ||
                       diagnose(diagnostics, DIAGNOSTIC_ERROR, token->location,
                                "this '%s' closes nothing", token->text);
            HlslToken *opener = open[--depth];
            if (closer_of(opener) != token->text[0])
                return diagnose(diagnostics, DIAGNOSTIC_ERROR, opener->location,
                                "expected a '%c' to close this '%s'", closer_of(opener),
                                opener->text);
            opener->span = (int)(token - opener);
        }
    }
}

const HlslToken *hlsl_take_tokens(HlslLexer *lexer, Diagnostics *diagnostics) {
    HlslToken end = {.kind = HLSL_TOKEN_END, .text = ""};
    if (lexer->tokens.count)
        end.location = ARRAY_LAST(&lexer->tokens).location;
    // Several, so that the parser can look ahead from the last token without a check.
    for (int i = 0; i < 4; i++)
        ARRAY_PUSH(lexer->arena, &lexer->tokens, end);
    HlslToken *tokens = lexer->tokens.items;
    memset(&lexer->tokens, 0, sizeof lexer->tokens);
    return match_brackets(tokens, diagnostics) ? tokens : NULL;
}
