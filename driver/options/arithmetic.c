// A recursive descent over C's integer arithmetic. A macro is evaluated as if in parentheses.
#include "driver/options/arithmetic.h"

#include "support/string_list.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, MAX_STEPS = 10000 };

typedef struct {
    Arena *arena;
    NamedValues macros;
    const char *next;
    int depth, steps;
    bool is_moot;        // in an operand of && or || that the other has decided
    const char *problem; // the first
} ArithmeticReader;

typedef struct {
    const char *symbol;
    int precedence;
} Operator;

// A symbol comes before any that it starts with.
static const Operator OPERATORS[] = {
    {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4}, {"&", 5}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

static int64_t fail(ArithmeticReader *parser, const char *problem) {
    if (!parser->problem)
        parser->problem = problem;
    return 0;
}

static bool accept(ArithmeticReader *parser, const char *symbol) {
    parser->next += strspn(parser->next, " \t");
    if (strncmp(parser->next, symbol, strlen(symbol)) != 0)
        return false;
    parser->next += strlen(symbol);
    return true;
}

static int64_t expression(ArithmeticReader *parser, int least_precedence);

static int64_t number(ArithmeticReader *parser) {
    const char *start = parser->next;
    char *end;
    int64_t value = strtoll(start, &end, start[0] == '0' && tolower(start[1]) == 'x' ? 16 : 10);
    if (tolower(*end) == 'e' && isdigit((unsigned char)end[1])) // 1e6
        for (long zeros = strtol(end + 1, &end, 10); zeros > 0 && value && value < INT64_MAX;
             zeros--)
            value = value > INT64_MAX / 10 ? INT64_MAX : value * 10;
    parser->next = end + strspn(end, "uUlL");
    return value == INT64_MAX ? fail(parser, "it is too large") : value;
}

static int64_t macro(ArithmeticReader *parser) {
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

static int64_t operand(ArithmeticReader *parser) {
    if (accept(parser, "(")) {
        int64_t value = expression(parser, 0);
        return accept(parser, ")") ? value : fail(parser, "a ')' is missing");
    }
    if (accept(parser, "!"))
        return !expression(parser, INT_MAX);
    if (isdigit((unsigned char)*parser->next))
        return number(parser);
    if (isalpha((unsigned char)*parser->next) || *parser->next == '_')
        return macro(parser);
    return fail(parser, "expected a whole number, or arithmetic on macros");
}

// An operator's one or two characters, as a case label.
#define SYMBOL(first, second) ((first) << 8 | (second))

static int64_t apply(ArithmeticReader *parser, const char *symbol, int64_t a, int64_t b) {
    int64_t result = 0;
    bool overflows = false;
    switch (SYMBOL(symbol[0], symbol[1])) {
    case SYMBOL('|', '|'):
        return a || b;
    case SYMBOL('&', '&'):
        return a && b;
    case SYMBOL('|', 0):
        return a | b;
    case SYMBOL('^', 0):
        return a ^ b;
    case SYMBOL('&', 0):
        return a & b;
    case SYMBOL('=', '='):
        return a == b;
    case SYMBOL('!', '='):
        return a != b;
    case SYMBOL('<', '='):
        return a <= b;
    case SYMBOL('>', '='):
        return a >= b;
    case SYMBOL('<', 0):
        return a < b;
    case SYMBOL('>', 0):
        return a > b;
    case SYMBOL('/', 0):
    case SYMBOL('%', 0):
        if (b <= 0)
            return parser->is_moot ? 0 : fail(parser, "it divides by a number that is not above 0");
        return *symbol == '/' ? a / b : a % b;
    case SYMBOL('>', '>'):
        return b < 0 || b > 62 ? 0 : a >> b;
    case SYMBOL('<', '<'):
        overflows = b < 0 || b > 62 || __builtin_mul_overflow(a, INT64_C(1) << b, &result);
        break;
    case SYMBOL('*', 0):
        overflows = __builtin_mul_overflow(a, b, &result);
        break;
    case SYMBOL('+', 0):
        overflows = __builtin_add_overflow(a, b, &result);
        break;
    default:
        overflows = __builtin_sub_overflow(a, b, &result);
    }
    return overflows && !parser->is_moot ? fail(parser, "it is too large") : result;
}

static const Operator *accept_operator(ArithmeticReader *parser, int least_precedence) {
    const char *start = parser->next;
    for (int i = 0; i < COUNT_OF(OPERATORS) && !parser->problem; i++) {
        if (!accept(parser, OPERATORS[i].symbol))
            continue;
        if (OPERATORS[i].precedence >= least_precedence)
            return &OPERATORS[i];
        break;
    }
    parser->next = start;
    return NULL;
}

static int64_t expression(ArithmeticReader *parser, int least_precedence) {
    if (parser->depth == MAX_DEPTH || parser->steps++ >= MAX_STEPS)
        return fail(parser, "it nests too deeply");
    parser->depth++;
    int64_t value = operand(parser);
    for (const Operator *found; (found = accept_operator(parser, least_precedence));) {
        bool was_moot = parser->is_moot;
        parser->is_moot |= strcmp(found->symbol, value ? "||" : "&&") == 0;
        int64_t right = expression(parser, found->precedence + 1);
        parser->is_moot = was_moot;
        value = apply(parser, found->symbol, value, right);
    }
    parser->depth--;
    return value;
}

const char *arithmetic_evaluate(Arena *arena, const char **text, NamedValues macros,
                                int64_t *value) {
    ArithmeticReader parser = {.arena = arena, .macros = macros, .next = *text};
    *value = expression(&parser, 0);
    *text = parser.next + strspn(parser.next, " \t");
    return parser.problem;
}
