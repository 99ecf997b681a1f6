// Numbers, characters, `true` and `false`.
#include "frontend/hlsl/check/check.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static HlslExpression *malformed(HlslParser *p, const HlslToken *token) {
    return hlsl_error(p, token, "'%.40s' is not a valid number", token->text);
}

// Since HLSL 202x, a literal without a suffix has a type from the start, as in C.
static HlslExpression *typed(HlslParser *p, HlslExpression *literal) {
    return p->options->version >= HLSL_202X ? hlsl_settle(p, literal) : literal;
}

static HlslExpression *parse_real(HlslParser *p, const HlslToken *token) {
    char *end;
    HlslNumber value = {.real = strtod(token->text, &end)};
    const char *suffix = end;
    if (hlsl_accept(p, "#")) { // 1.#INF
        const HlslToken *word = hlsl_advance(p);
        if (strncmp(word->text, "INF", strlen("INF")) != 0)
            return malformed(p, token);
        value.real = INFINITY;
        suffix = word->text + strlen("INF");
    }
    HlslScalar half = p->options->has_16_bit_types ? HLSL_FLOAT16 : HLSL_HALF;
    HlslScalar scalar = !*suffix                       ? HLSL_LITERAL_FLOAT
                        : strcasecmp(suffix, "f") == 0 ? HLSL_FLOAT
                        : strcasecmp(suffix, "h") == 0 ? half
                        : strcasecmp(suffix, "l") == 0 ? HLSL_DOUBLE
                                                       : HLSL_BOOL;
    if (scalar == HLSL_BOOL)
        return malformed(p, token);
    HlslExpression *literal = hlsl_number(p, token, hlsl_scalar(HLSL_LITERAL_FLOAT), value);
    return typed(p, hlsl_convert(p, literal, hlsl_scalar(scalar)));
}

static HlslExpression *parse_integer(HlslParser *p, const HlslToken *token) {
    bool is_binary = strncasecmp(token->text, "0b", 2) == 0;
    char *suffix;
    errno = 0;
    uint64_t value = strtoull(token->text + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    if (errno == ERANGE)
        return hlsl_error(p, token, "'%.40s' has more than 64 bits", token->text);
    if (suffix[strspn(suffix, "uUlL")] || strlen(suffix) > 3)
        return malformed(p, token);
    bool is_unsigned = strpbrk(suffix, "uU") || value > INT64_MAX;
    bool is_long = strpbrk(suffix, "lL") || (is_unsigned && value > UINT32_MAX);
    // In C, a decimal that no int holds is long, and not unsigned.
    is_long |= p->options->version >= HLSL_202X && !is_unsigned && token->text[0] != '0' &&
               value > INT32_MAX;
    HlslScalar scalar = is_long       ? (is_unsigned ? HLSL_UINT64 : HLSL_INT64)
                        : is_unsigned ? HLSL_UINT
                                      : HLSL_LITERAL_INT;
    return typed(p, hlsl_integer(p, token, scalar, (int64_t)value));
}

static HlslExpression *parse_character(HlslParser *p, const HlslToken *token) {
    static const char escapes[] = "n\nt\tr\r\\\\''\"\"0";
    const char *text = token->text;
    if (text[0] != '\'')
        return hlsl_lacks(p, token, "a string");
    if (strlen(text) == 3 && text[1] != '\\')
        return hlsl_integer(p, token, HLSL_UINT, (unsigned char)text[1]);
    for (int i = 0; strlen(text) == 4 && text[1] == '\\' && i < COUNT_OF(escapes); i += 2)
        if (escapes[i] == text[2])
            return hlsl_integer(p, token, HLSL_UINT, escapes[i + 1]);
    return hlsl_error(p, token, "%.40s is not a valid character", text);
}

HlslExpression *hlsl_parse_literal(HlslParser *p) {
    const HlslToken *token = hlsl_advance(p);
    if (token->kind == HLSL_TOKEN_WORD)
        return hlsl_integer(p, token, HLSL_BOOL, hlsl_is(token, "true"));
    if (token->kind == HLSL_TOKEN_QUOTED)
        return parse_character(p, token);
    bool is_real = strncasecmp(token->text, "0x", 2) != 0 && strpbrk(token->text, ".eEfFhH");
    return is_real ? parse_real(p, token) : parse_integer(p, token);
}
