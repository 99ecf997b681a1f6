// A recursive-descent parser. Each rule returns its OpenCL text, or NULL after the first error.
#include "driver/pack/expression.h"

#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 40, MAX_VARIABLES = 128, MAX_BYTES = 4096 };

typedef struct {
    const char *name, *opencl;
    int operands;
} ExpressionFunction;

static const ExpressionFunction FUNCTIONS[] = {
    {"sin", "native_sin", 1},
    {"cos", "native_cos", 1},
    {"tan", "native_tan", 1},
    {"exp", "native_exp", 1},
    {"exp2", "native_exp2", 1},
    {"exp10", "native_exp10", 1},
    {"log", "native_log", 1},
    {"log2", "native_log2", 1},
    {"log10", "native_log10", 1},
    {"sqrt", "native_sqrt", 1},
    {"rsqrt", "native_rsqrt", 1},
    {"rcp", "native_recip", 1},
    {"recip", "native_recip", 1},
    {"pow", "native_powr", 2},
    {"powr", "native_powr", 2},
    {"divide", "native_divide", 2},
    {"abs", "fabs", 1},
    {"fabs", "fabs", 1},
    {"min", "fmin", 2},
    {"fmin", "fmin", 2},
    {"max", "fmax", 2},
    {"fmax", "fmax", 2},
    {"floor", "floor", 1},
    {"ceil", "ceil", 1},
    {"trunc", "trunc", 1},
    {"rint", "rint", 1},
    {"fract", "FRACT", 1},
    {"frac", "FRACT", 1},
    {"saturate", "SATURATE", 1},
    {"clamp", "clamp", 3},
    {"mad", "mad", 3},
    {"fma", "fma", 3},
    {"mix", "mix", 3},
    {"lerp", "mix", 3},
    {"step", "step", 2},
};

static const struct {
    const char *call, *definition;
} HELPERS[] = {{"FRACT(", "static float FRACT(float x) { return x - floor(x); }\n"},
               {"SATURATE(", "static float SATURATE(float x) { return clamp(x, 0.0f, 1.0f); }\n"}};

// From the loosest binding to the tightest; within a level, a longer operator before its prefix.
static const char *const OPERATORS[][5] = {
    {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/"}};

typedef struct {
    const char *name;   // as typed
    const char *opencl; // an argument's name, or a value's
    bool assigned, read;
} ExpressionVariable;

typedef struct {
    Arena *arena;
    const char *start, *next;
    int nesting;
    ARRAY(ExpressionVariable) variables;
    Diagnostics *diagnostics;
} ExpressionParser;

static const char *parse_choice(ExpressionParser *parser);

static const char *fail(ExpressionParser *parser, const char *where, const char *message) {
    Location location = {EXPRESSION_PATH, 1, (int)(where - parser->start) + 1};
    diagnose(parser->diagnostics, DIAGNOSTIC_ERROR, location, "%s", message);
    return NULL;
}

static void skip_spaces(ExpressionParser *parser) {
    while (isspace((unsigned char)*parser->next))
        parser->next++;
}

static bool take(ExpressionParser *parser, const char *token) {
    skip_spaces(parser);
    if (!starts_with(parser->next, token))
        return false;
    parser->next += strlen(token);
    return true;
}

static const char *fail_expecting(ExpressionParser *parser, const char *wanted) {
    skip_spaces(parser);
    bool power = *parser->next == '^' ||
                 (*parser->next == '*' && parser->next > parser->start && parser->next[-1] == '*');
    return fail(parser, parser->next,
                arena_printf(parser->arena, "expected %s%s", wanted,
                             power           ? "; a power is written pow(x, y)"
                             : *parser->next ? ""
                                             : ", but the expression ends"));
}

// A name may hold dots, so that `v.x` is a variable. NULL if none starts here.
static const char *take_name(ExpressionParser *parser) {
    skip_spaces(parser);
    const char *start = parser->next;
    if (!isalpha((unsigned char)*start) && *start != '_')
        return NULL;
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_' || *parser->next == '.')
        parser->next++;
    return arena_strndup(parser->arena, start, (size_t)(parser->next - start));
}

// `v.x` becomes `v$x`. A word that might mean something to OpenCL gets a `$` at its end.
static const char *opencl_name(Arena *arena, const char *name) {
    char *spelt = arena_strdup(arena, name);
    for (char *dot = strchr(spelt, '.'); dot; dot = strchr(dot, '.'))
        *dot = '$';
    bool harmless = !name[1 + strspn(name + 1, "0123456789")] || strchr(name, '.');
    return harmless ? spelt : arena_printf(arena, "%s$", spelt);
}

static const char *read_variable(ExpressionParser *parser, const char *name) {
    if (string_equal(name, "pi") || string_equal(name, "M_PI") || string_equal(name, "M_PI_F"))
        return "M_PI_F";
    for (int i = parser->variables.count - 1; i >= 0; i--)
        if (string_equal(parser->variables.items[i].name, name)) {
            parser->variables.items[i].read = true;
            return parser->variables.items[i].opencl;
        }
    ExpressionVariable argument = {
        .name = name, .opencl = opencl_name(parser->arena, name), .read = true};
    ARRAY_PUSH(parser->arena, &parser->variables, argument);
    return argument.opencl;
}

static const ExpressionFunction *find_function(ExpressionParser *parser, const char *name,
                                               const char *where) {
    const char *plain = starts_with(name, "native_") ? name + strlen("native_") : name;
    StringList names = {0};
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (string_equal(FUNCTIONS[i].name, plain) ||
            string_equal(arena_printf(parser->arena, "%sf", FUNCTIONS[i].name), plain))
            return &FUNCTIONS[i];
        ARRAY_PUSH(parser->arena, &names, FUNCTIONS[i].name);
    }
    fail(parser, where,
         arena_printf(parser->arena, "there is no function '%s' here; there are %s", name,
                      strings_join(parser->arena, names, ", ")));
    return NULL;
}

static const char *parse_call(ExpressionParser *parser, const char *name, const char *where) {
    const ExpressionFunction *function = find_function(parser, name, where);
    if (!function)
        return NULL;
    StringList operands = {0};
    do {
        const char *operand = parse_choice(parser);
        if (!operand)
            return NULL;
        ARRAY_PUSH(parser->arena, &operands, operand);
    } while (take(parser, ","));
    if (!take(parser, ")"))
        return fail_expecting(parser, "')'");
    if (operands.count != function->operands)
        return fail(parser, where,
                    arena_printf(parser->arena, "'%s' takes %d operand%s, not %d", name,
                                 function->operands, function->operands > 1 ? "s" : "",
                                 operands.count));
    return arena_printf(parser->arena, "%s(%s)", function->opencl,
                        strings_join(parser->arena, operands, ", "));
}

static const char *parse_number(ExpressionParser *parser) {
    const char *start = parser->next;
    char *end;
    float value = strtof(start, &end);
    if (end == start || !(isdigit((unsigned char)*start) || *start == '.'))
        return fail_expecting(parser, "a number, a name or '('");
    if (!isfinite(value))
        return fail(parser, start, "this number is too large for a float");
    parser->next = end + (*end == 'f' || *end == 'F');
    const char *digits = arena_printf(parser->arena, "%.9g", value);
    return arena_printf(parser->arena, strpbrk(digits, ".e") ? "%sf" : "%s.0f", digits);
}

static const char *parse_primary(ExpressionParser *parser) {
    skip_spaces(parser);
    const char *where = parser->next, *name = take_name(parser);
    if (name)
        return take(parser, "(") ? parse_call(parser, name, where) : read_variable(parser, name);
    if (!take(parser, "("))
        return parse_number(parser);
    const char *inner = parse_choice(parser);
    if (inner && !take(parser, ")"))
        return fail_expecting(parser, "')'");
    return inner ? arena_printf(parser->arena, "(%s)", inner) : NULL;
}

static const char *parse_signed(ExpressionParser *parser) {
    bool negative = false;
    for (;;) {
        if (take(parser, "-"))
            negative = !negative;
        else if (!take(parser, "+"))
            break;
    }
    const char *operand = parse_primary(parser);
    return operand && negative ? arena_printf(parser->arena, "-%s", operand) : operand;
}

static const char *take_operator(ExpressionParser *parser, int level) {
    for (const char *const *symbol = OPERATORS[level]; *symbol; symbol++)
        if (take(parser, *symbol))
            return *symbol;
    return NULL;
}

// A comparison is 1.0 or 0.0, so that every value is a float.
static const char *combine(Arena *arena, const char *left, const char *symbol, const char *right) {
    if (*symbol == '/')
        return arena_printf(arena, "native_divide(%s, %s)", left, right);
    return arena_printf(arena, strchr("+-*", *symbol) ? "%s %s %s" : "(float)(%s %s %s)", left,
                        symbol, right);
}

static const char *parse_binary(ExpressionParser *parser, int level) {
    if (level == COUNT_OF(OPERATORS))
        return parse_signed(parser);
    const char *left = parse_binary(parser, level + 1), *symbol;
    while (left && (symbol = take_operator(parser, level))) {
        const char *right = parse_binary(parser, level + 1);
        left = right ? combine(parser->arena, left, symbol, right) : NULL;
    }
    return left;
}

static const char *parse_arms(ExpressionParser *parser, const char *condition) {
    const char *chosen = parse_choice(parser);
    if (chosen && !take(parser, ":"))
        return fail_expecting(parser, "':'");
    const char *other = chosen ? parse_choice(parser) : NULL;
    return other ? arena_printf(parser->arena, "(%s != 0.0f ? %s : %s)", condition, chosen, other)
                 : NULL;
}

static const char *parse_choice(ExpressionParser *parser) {
    if (++parser->nesting > MAX_NESTING)
        return fail(parser, parser->next, "the expression is nested too deeply");
    const char *value = parse_binary(parser, 0);
    if (value && take(parser, "?"))
        value = parse_arms(parser, value);
    parser->nesting--;
    return value;
}

// `name =`, if that comes next; else an empty name, which nothing can read.
static const char *take_assigned_name(ExpressionParser *parser) {
    const char *start = parser->next, *name = take_name(parser);
    if (name && take(parser, "=") && *parser->next != '=')
        return name;
    parser->next = start;
    return "";
}

static bool parse_statements(ExpressionParser *parser, Text *body) {
    do {
        skip_spaces(parser);
        if (!*parser->next && body->length)
            return true;
        const char *name = take_assigned_name(parser), *value = parse_choice(parser);
        if (!value)
            return false;
        const char *opencl = arena_printf(parser->arena, "value%d", parser->variables.count);
        ARRAY_PUSH(parser->arena, &parser->variables,
                   (ExpressionVariable){name, opencl, .assigned = true});
        text_printf(body, "    float %s = %s;\n", opencl, value);
    } while (take(parser, ",") || take(parser, ";"));
    return !*parser->next || fail_expecting(parser, "an operator");
}

// The results are the values that nothing else reads.
static const char *write_kernel(const ExpressionParser *parser, const char *body) {
    Text kernel = {.arena = parser->arena}, stores = {.arena = parser->arena};
    for (int i = 0; i < COUNT_OF(HELPERS); i++)
        if (strstr(body, HELPERS[i].call))
            text_append(&kernel, HELPERS[i].definition);
    text_append(&kernel, "__kernel void expression(__global float *results");
    for (int i = 0, stored = 0; i < parser->variables.count; i++) {
        const ExpressionVariable *variable = &parser->variables.items[i];
        if (!variable->assigned)
            text_printf(&kernel, ", float %s", variable->opencl);
        else if (!variable->read)
            text_printf(&stores, "    results[%d] = %s;\n", stored++, variable->opencl);
    }
    text_printf(&kernel, ") {\n%s%s}\n", body, text_string(&stores));
    return text_string(&kernel);
}

const char *expression_to_kernel(Arena *arena, const char *expression, Diagnostics *diagnostics) {
    ExpressionParser parser = {arena, expression, expression, .diagnostics = diagnostics};
    Text body = {.arena = arena};
    if (strlen(expression) > MAX_BYTES)
        return fail(&parser, expression,
                    arena_printf(arena,
                                 "an expression has at most %d characters; put this one in "
                                 "a kernel",
                                 MAX_BYTES));
    if (!parse_statements(&parser, &body))
        return NULL;
    if (parser.variables.count > MAX_VARIABLES)
        return fail(&parser, expression,
                    arena_printf(arena, "an expression has at most %d variables and results",
                                 MAX_VARIABLES));
    return write_kernel(&parser, text_string(&body));
}
