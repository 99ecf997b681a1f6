// A recursive-descent parser. Each rule gives the index of its node, or FAILED after the first
// mistake.
#include "isa/vliw/expression/formula.h"

#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 40, MAX_VARIABLES = 128, MAX_BYTES = 4096, FAILED = -1 };

static const FormulaOperationInfo OPERATIONS[] = {
#define X(id, spelling, operands, exact) {spelling, operands, exact},
    FORMULA_OPERATIONS(X)
#undef X
};

// What C, OpenCL and HLSL call some of them.
static const char *const SYNONYMS[][2] = {{"recip", "rcp"},  {"powr", "pow"}, {"divide", "/"},
                                          {"fabs", "abs"},   {"fmin", "min"}, {"fmax", "max"},
                                          {"frac", "fract"}, {"lerp", "mix"}};

// The first operator of each level of precedence, from the loosest; then the first function.
static const FormulaOperation LEVELS[] = {FORMULA_OR,      FORMULA_AND, FORMULA_EQUAL,
                                          FORMULA_AT_MOST, FORMULA_ADD, FORMULA_MULTIPLY,
                                          FORMULA_SIN};

typedef struct {
    const char *name;
    int node;
    bool is_read;
} FormulaVariable;

typedef struct {
    Arena *arena;
    const char *start, *next;
    int nesting;
    Formula *formula;
    ARRAY(FormulaVariable) variables;
    Diagnostics *diagnostics;
} FormulaParser;

const FormulaOperationInfo *formula_info(FormulaOperation operation) {
    return &OPERATIONS[operation];
}

static int parse_choice(FormulaParser *parser);

static Location location_of(const FormulaParser *parser, const char *where) {
    Location location = {EXPRESSION_PATH, 1, 1};
    for (const char *at = parser->start; at < where; at++) {
        location.line += *at == '\n';
        location.column = *at == '\n' ? 1 : location.column + 1;
    }
    return location;
}

static int fail(FormulaParser *parser, const char *where, const char *message) {
    diagnose(parser->diagnostics, DIAGNOSTIC_ERROR, location_of(parser, where), "%s", message);
    return FAILED;
}

static int add_node(FormulaParser *parser, const char *where, FormulaNode node) {
    node.location = location_of(parser, where);
    ARRAY_PUSH(parser->arena, &parser->formula->nodes, node);
    return parser->formula->nodes.count - 1;
}

// As in C, any other value is true unless it is 0.
static int as_test(FormulaParser *parser, const char *where, int node) {
    if (formula_is_test(parser->formula->nodes.items[node].operation))
        return node;
    int zero = add_node(parser, where, (FormulaNode){.operation = FORMULA_NUMBER});
    return add_node(parser, where, (FormulaNode){FORMULA_NOT_EQUAL, .operands = {node, zero}});
}

static const char *skip_spaces(FormulaParser *parser) {
    while (isspace((unsigned char)*parser->next))
        parser->next++;
    return parser->next;
}

static bool take(FormulaParser *parser, const char *token) {
    if (!starts_with(skip_spaces(parser), token))
        return false;
    parser->next += strlen(token);
    return true;
}

static int fail_expecting(FormulaParser *parser, const char *wanted) {
    const char *where = skip_spaces(parser);
    bool power = *where == '^' || (*where == '*' && where > parser->start && where[-1] == '*');
    return fail(parser, where,
                arena_printf(parser->arena, "expected %s%s", wanted,
                             power    ? "; a power is written pow(x, y)"
                             : *where ? ""
                                      : ", but the expression ends"));
}

// A name may hold dots, so that `v.x` is a variable. NULL if none starts here.
static const char *take_name(FormulaParser *parser) {
    const char *start = skip_spaces(parser);
    if (!isalpha((unsigned char)*start) && *start != '_')
        return NULL;
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_' || *parser->next == '.')
        parser->next++;
    return arena_strndup(parser->arena, start, (size_t)(parser->next - start));
}

static int add_variable(FormulaParser *parser, const char *where, FormulaVariable variable) {
    if (parser->variables.count == MAX_VARIABLES)
        return fail(parser, where,
                    arena_printf(parser->arena,
                                 "an expression has at most %d variables and results",
                                 MAX_VARIABLES));
    ARRAY_PUSH(parser->arena, &parser->variables, variable);
    return variable.node;
}

static int read_variable(FormulaParser *parser, const char *name, const char *where) {
    if (string_equal(name, "pi") || string_equal(name, "M_PI") || string_equal(name, "M_PI_F"))
        return add_node(parser, where, (FormulaNode){FORMULA_NUMBER, .number = (float)M_PI});
    for (int i = parser->variables.count - 1; i >= 0; i--)
        if (string_equal(parser->variables.items[i].name, name)) {
            parser->variables.items[i].is_read = true;
            return parser->variables.items[i].node;
        }
    StringList *inputs = &parser->formula->inputs;
    int node = add_node(parser, where, (FormulaNode){FORMULA_INPUT, .input = inputs->count});
    ARRAY_PUSH(parser->arena, inputs, name);
    return add_variable(parser, where, (FormulaVariable){name, node, true});
}

// With or without C's f at the end.
static bool is_called(const char *name, const char *function) {
    return starts_with(name, function) &&
           (!name[strlen(function)] || string_equal(name + strlen(function), "f"));
}

static int find_function(FormulaParser *parser, const char *name, const char *where) {
    const char *plain = starts_with(name, "native_") ? name + strlen("native_") : name;
    for (int i = 0; i < COUNT_OF(SYNONYMS); i++)
        plain = is_called(plain, SYNONYMS[i][0]) ? SYNONYMS[i][1] : plain;
    StringList names = {0};
    for (int operation = FORMULA_DIVIDE; operation < FORMULA_OPERATION_COUNT; operation++) {
        if (is_called(plain, OPERATIONS[operation].spelling))
            return operation;
        if (operation >= FORMULA_SIN)
            ARRAY_PUSH(parser->arena, &names, OPERATIONS[operation].spelling);
    }
    return fail(parser, where,
                arena_printf(parser->arena, "there is no function '%s' here; there are %s", name,
                             strings_join(parser->arena, names, ", ")));
}

static int parse_call(FormulaParser *parser, const char *name, const char *where) {
    int function = find_function(parser, name, where), count = 0;
    if (function == FAILED)
        return FAILED;
    FormulaNode call = {.operation = function};
    int wanted = OPERATIONS[function].operand_count;
    do {
        int operand = parse_choice(parser);
        if (operand == FAILED)
            return FAILED;
        if (count++ < wanted)
            call.operands[count - 1] = operand;
    } while (take(parser, ","));
    if (!take(parser, ")"))
        return fail_expecting(parser, "')'");
    if (count != wanted)
        return fail(parser, where,
                    arena_printf(parser->arena, "'%s' takes %d operand%s, not %d", name, wanted,
                                 wanted > 1 ? "s" : "", count));
    return add_node(parser, where, call);
}

static int parse_number(FormulaParser *parser) {
    const char *start = parser->next;
    char *end;
    float number = strtof(start, &end);
    if (end == start || !(isdigit((unsigned char)*start) || *start == '.'))
        return fail_expecting(parser, "a number, a name or '('");
    if (!isfinite(number))
        return fail(parser, start, "this number is too large for a float");
    parser->next = end + (*end == 'f' || *end == 'F');
    return add_node(parser, start, (FormulaNode){FORMULA_NUMBER, .number = number});
}

static int parse_primary(FormulaParser *parser) {
    const char *where = skip_spaces(parser), *name = take_name(parser);
    if (name)
        return take(parser, "(") ? parse_call(parser, name, where)
                                 : read_variable(parser, name, where);
    if (!take(parser, "("))
        return parse_number(parser);
    int inner = parse_choice(parser);
    return inner == FAILED || take(parser, ")") ? inner : fail_expecting(parser, "')'");
}

static int parse_signed(FormulaParser *parser) {
    const char *where = skip_spaces(parser);
    bool negative = false;
    for (;;) {
        if (take(parser, "-"))
            negative = !negative;
        else if (!take(parser, "+"))
            break;
    }
    int operand = parse_primary(parser);
    return operand != FAILED && negative
               ? add_node(parser, where, (FormulaNode){FORMULA_NEGATE, .operands = {operand}})
               : operand;
}

static int take_operator(FormulaParser *parser, int level) {
    for (FormulaOperation operation = LEVELS[level]; operation < LEVELS[level + 1]; operation++)
        if (take(parser, OPERATIONS[operation].spelling))
            return (int)operation;
    return FAILED;
}

static int parse_binary(FormulaParser *parser, int level) {
    if (level == COUNT_OF(LEVELS) - 1)
        return parse_signed(parser);
    int left = parse_binary(parser, level + 1), operation;
    while (left != FAILED && (operation = take_operator(parser, level)) != FAILED) {
        const char *where = parser->next - strlen(OPERATIONS[operation].spelling);
        int right = parse_binary(parser, level + 1);
        if (right == FAILED)
            return FAILED;
        if (operation == FORMULA_OR || operation == FORMULA_AND) {
            left = as_test(parser, where, left);
            right = as_test(parser, where, right);
        }
        left = add_node(parser, where, (FormulaNode){operation, .operands = {left, right}});
    }
    return left;
}

static int parse_arms(FormulaParser *parser, int condition) {
    const char *where = parser->next - 1;
    int test = as_test(parser, where, condition), chosen = parse_choice(parser);
    if (chosen == FAILED)
        return FAILED;
    int other = take(parser, ":") ? parse_choice(parser) : fail_expecting(parser, "':'");
    if (other == FAILED)
        return FAILED;
    return add_node(parser, where,
                    (FormulaNode){FORMULA_CHOOSE, .operands = {test, chosen, other}});
}

static int parse_choice(FormulaParser *parser) {
    if (++parser->nesting > MAX_NESTING)
        return fail(parser, parser->next, "the expression is nested too deeply");
    int value = parse_binary(parser, 0);
    if (value != FAILED && take(parser, "?"))
        value = parse_arms(parser, value);
    parser->nesting--;
    return value;
}

// `name =`, if that comes next; else an empty name, which nothing can read.
static const char *take_assigned_name(FormulaParser *parser) {
    const char *start = parser->next, *name = take_name(parser);
    if (name && take(parser, "=") && *parser->next != '=')
        return name;
    parser->next = start;
    return "";
}

static int parse_statements(FormulaParser *parser) {
    int value;
    do {
        const char *where = skip_spaces(parser), *name = take_assigned_name(parser);
        value = parse_choice(parser);
        if (value != FAILED)
            value = add_variable(parser, where, (FormulaVariable){name, value, false});
    } while (value != FAILED && (take(parser, ",") || take(parser, ";")) && *skip_spaces(parser));
    return value == FAILED || !*parser->next ? value : fail_expecting(parser, "an operator");
}

const Formula *formula_parse(Arena *arena, const char *text, Diagnostics *diagnostics) {
    Formula *formula = ARENA_NEW(arena, Formula);
    FormulaParser parser = {arena, text, text, .formula = formula, .diagnostics = diagnostics};
    if (strlen(text) > MAX_BYTES) {
        fail(&parser, text,
             arena_printf(arena,
                          "an expression has at most %d characters; put this one in a kernel",
                          MAX_BYTES));
        return NULL;
    }
    if (parse_statements(&parser) == FAILED)
        return NULL;
    for (int i = 0; i < parser.variables.count; i++)
        if (!parser.variables.items[i].is_read)
            ARRAY_PUSH(arena, &formula->results, parser.variables.items[i].node);
    return formula;
}
