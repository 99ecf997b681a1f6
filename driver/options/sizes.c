// A recursive descent over C's integer arithmetic. A macro is evaluated as if in parentheses.
#include "driver/options/sizes.h"

#include "support/string_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, MAX_STEPS = 10000 };

static const int64_t MAX_SIZE = INT64_C(1) << 40;

typedef struct {
    Arena *arena;
    NamedValues macros;
    const char *next;
    int depth, steps;
    const char *problem; // the first
} Parser;

typedef struct {
    const char *symbol;
    int precedence;
} Operator;

static const Operator OPERATORS[] = {{"<<", 1}, {">>", 1}, {"+", 2}, {"-", 2},
                                     {"*", 3},  {"/", 3},  {"%", 3}};

static int64_t fail(Parser *parser, const char *problem) {
    if (!parser->problem)
        parser->problem = problem;
    return 0;
}

static bool accept(Parser *parser, const char *symbol) {
    parser->next += strspn(parser->next, " \t");
    if (strncmp(parser->next, symbol, strlen(symbol)) != 0)
        return false;
    parser->next += strlen(symbol);
    return true;
}

static int64_t expression(Parser *parser, int least_precedence);

static int64_t number(Parser *parser) {
    const char *start = parser->next;
    char *end;
    int64_t value = strtoll(start, &end, start[0] == '0' && tolower(start[1]) == 'x' ? 16 : 10);
    if (tolower(*end) == 'e' && isdigit((unsigned char)end[1])) // 1e6
        for (long zeros = strtol(end + 1, &end, 10); zeros > 0 && value && value < INT64_MAX;
             zeros--)
            value = value > MAX_SIZE ? INT64_MAX : value * 10;
    parser->next = end + strspn(end, "uUlL");
    return value == INT64_MAX ? fail(parser, "it is too large") : value;
}

static int64_t macro(Parser *parser) {
    const char *start = parser->next;
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_')
        parser->next++;
    const char *name = arena_strndup(parser->arena, start, (size_t)(parser->next - start));
    for (int i = 0; i < parser->macros.count; i++) {
        if (!string_equal(parser->macros.items[i].name, name))
            continue;
        const char *after = parser->next;
        parser->next = parser->macros.items[i].value;
        int64_t value = expression(parser, 0);
        if (parser->next[strspn(parser->next, " \t")])
            fail(parser, arena_printf(parser->arena, "the macro %s is not a whole number", name));
        parser->next = after;
        return value;
    }
    return fail(parser, arena_printf(parser->arena, "%s has no value; give it one with -D", name));
}

static int64_t operand(Parser *parser) {
    if (accept(parser, "(")) {
        int64_t value = expression(parser, 0);
        return accept(parser, ")") ? value : fail(parser, "a ')' is missing");
    }
    if (isdigit((unsigned char)*parser->next))
        return number(parser);
    if (isalpha((unsigned char)*parser->next) || *parser->next == '_')
        return macro(parser);
    return fail(parser, "a size is a whole number above 0, or arithmetic on macros");
}

static int64_t apply(Parser *parser, char symbol, int64_t a, int64_t b) {
    int64_t result = 0;
    bool overflows = false;
    switch (symbol) {
    case '/':
    case '%':
        if (b <= 0)
            return fail(parser, "it divides by a number that is not above 0");
        return symbol == '/' ? a / b : a % b;
    case '>':
        return b < 0 || b > 62 ? 0 : a >> b;
    case '<':
        overflows = b < 0 || b > 62 || __builtin_mul_overflow(a, INT64_C(1) << b, &result);
        break;
    case '*':
        overflows = __builtin_mul_overflow(a, b, &result);
        break;
    case '+':
        overflows = __builtin_add_overflow(a, b, &result);
        break;
    default:
        overflows = __builtin_sub_overflow(a, b, &result);
    }
    return overflows ? fail(parser, "it is too large") : result;
}

static const Operator *accept_operator(Parser *parser, int least_precedence) {
    for (int i = 0; i < COUNT_OF(OPERATORS) && !parser->problem; i++)
        if (OPERATORS[i].precedence >= least_precedence && accept(parser, OPERATORS[i].symbol))
            return &OPERATORS[i];
    return NULL;
}

static int64_t expression(Parser *parser, int least_precedence) {
    if (parser->depth == MAX_DEPTH || parser->steps++ >= MAX_STEPS)
        return fail(parser, "it nests too deeply");
    parser->depth++;
    int64_t value = operand(parser);
    for (const Operator *found; (found = accept_operator(parser, least_precedence));)
        value = apply(parser, *found->symbol, value, expression(parser, found->precedence + 1));
    parser->depth--;
    return value;
}

const char *sizes_ungrouped(Arena *arena, const char *text) {
    StringList groups = strings_split(arena, text, ",");
    for (int i = 0; i < groups.count; i++) {
        size_t digits = strspn(groups.items[i], "0123456789");
        if (groups.items[i][digits] || digits > 3 || (i && digits < 3))
            return NULL;
    }
    return groups.count > 1 ? strings_join(arena, groups, "") : NULL;
}

const char *sizes_evaluate(Arena *arena, const char *text, NamedValues macros, int64_t sizes[3]) {
    Parser parser = {.arena = arena, .macros = macros, .next = text};
    int64_t total = 1;
    int count = 0;
    sizes[0] = sizes[1] = sizes[2] = 1;
    do {
        if (count && parser.next[0] == '0' && isdigit((unsigned char)parser.next[1]))
            return sizes_ungrouped(arena, text)
                       ? arena_printf(arena, "commas part the dimensions, so write %s",
                                      sizes_ungrouped(arena, text))
                       : "commas part the dimensions, so write a number without them";
        if (count == 3)
            return "it has more than three dimensions";
        int64_t size = expression(&parser, 0);
        if (parser.problem)
            return parser.problem;
        if (size <= 0)
            return arena_printf(arena, "a size must be above 0, not %lld", (long long)size);
        if (__builtin_mul_overflow(total, size, &total) || total > MAX_SIZE)
            return "it is too large";
        sizes[count++] = size;
    } while (accept(&parser, ",") || accept(&parser, "x") || accept(&parser, "×"));
    return *parser.next ? arena_printf(arena, "'%s' is not part of a size", parser.next) : NULL;
}
