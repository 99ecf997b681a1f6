#include "frontend/hlsl/source_facts.h"

#include "frontend/hlsl/layout.h"
#include "support/string_list.h"

#include <string.h>

typedef struct {
    Arena *arena;
    SourceFacts *facts;
} FactRecorder;

static bool is_from_macro(const HlslToken *token) {
    return token->location.line != token->spelt.line ||
           token->location.column != token->spelt.column ||
           !string_equal(token->location.file, token->spelt.file);
}

// Of a macro's use, only the start is known.
static SourceRange range_of(const HlslToken *first, const HlslToken *last) {
    if (!first || last < first || !string_equal(first->location.file, last->location.file))
        return (SourceRange){0};
    Location start = first->location, end = last->location;
    return (SourceRange){start.file, start.line, start.column, end.line,
                         end.column + (is_from_macro(last) ? 1 : (int)strlen(last->text))};
}

static Extent extent_of(const HlslToken *first, const HlslToken *last) {
    Extent extent = {.range = range_of(first, last)};
    if (!extent.range.file)
        return extent;
    extent.in_macro = is_from_macro(first) || is_from_macro(last);
    Location spelt = first->spelt;
    if (!extent.in_macro)
        extent.spelling = extent.range;
    else if (first == last && spelt.file)
        extent.spelling = (SourceRange){spelt.file, spelt.line, spelt.column, spelt.line,
                                        spelt.column + (int)strlen(first->text)};
    return extent;
}

static SourceRange expression_range(const HlslExpression *expression) {
    return expression ? range_of(expression->first, expression->last) : (SourceRange){0};
}

static SourceRange statement_range(const HlslStatement *statement) {
    return statement ? range_of(statement->first, statement->last) : (SourceRange){0};
}

static ValueType value_type(const HlslType *type) {
    static const Scalar scalars[][3] = {{SCALAR_F16, SCALAR_I16, SCALAR_U16},
                                        {SCALAR_F32, SCALAR_I32, SCALAR_U32},
                                        {SCALAR_F64, SCALAR_I64, SCALAR_U64}};
    if (!hlsl_is_numeric(type))
        return (ValueType){SCALAR_OPAQUE, 1, hlsl_stride_bytes(type, HLSL_PACK_TIGHT)};
    int bits = hlsl_scalar_bits(type->scalar), kind = hlsl_is_float(type->scalar)    ? 0
                                                      : hlsl_is_signed(type->scalar) ? 1
                                                                                     : 2;
    return (ValueType){scalars[bits / 32][kind], type->count, type->count * bits / 8};
}

// The terms `a >= b` that a test joins with ||; 0 if it has anything else.
static int count_upper_bounds(const HlslExpression *test) {
    if (test->kind == HLSL_OPERATION && test->operation == HLSL_GREATER_EQUAL)
        return 1;
    if (strcmp(test->token->text, "||") != 0 || test->operands.count < 2)
        return 0;
    int left = count_upper_bounds(hlsl_operand(test, 0)),
        right = count_upper_bounds(ARRAY_LAST(&test->operands));
    return left && right ? left + right : 0;
}

static void record_operation(const FactRecorder *r, const HlslExpression *expression,
                             SourceOperationKind kind) {
    const HlslToken *token = expression->token;
    SourceOperation operation = {kind, token->location, arena_strdup(r->arena, token->text),
                                 extent_of(token, token), .type = value_type(expression->type)};
    if (kind != SOURCE_CALL) {
        for (int i = 0; i < 2; i++)
            operation.operands[i] =
                extent_of(hlsl_operand(expression, i)->first, hlsl_operand(expression, i)->last);
        operation.type = value_type(hlsl_operand(expression, 1)->type);
        operation.has_constant_divisor = !(hlsl_operand(expression, 1)->traits & HLSL_VARIES);
    }
    ARRAY_PUSH(r->arena, &r->facts->operations, operation);
}

static SourceVariable *array_record(const FactRecorder *r, const HlslVariable *variable) {
    Location location = variable->token->location;
    for (int i = 0; i < r->facts->variables.count; i++) {
        SourceVariable *known = &r->facts->variables.items[i];
        if (memcmp(&known->location, &location, sizeof location) == 0 &&
            strcmp(known->name, variable->token->text) == 0)
            return known;
    }
    SourceVariable record = {
        .name = arena_strdup(r->arena, variable->token->text),
        .function = variable->function ? arena_strdup(r->arena, variable->function->name) : NULL,
        .location = location,
        .token = extent_of(variable->token, variable->token),
        .storage = variable->storage == HLSL_GROUPSHARED ? STORAGE_LOCAL : STORAGE_PRIVATE,
        .type = value_type(hlsl_without_arrays(variable->type)),
        .is_parameter = variable->is_in || variable->is_out,
        .is_only_subscripted = true};
    for (const HlslType *type = variable->type; type->kind == HLSL_ARRAY; type = type->element)
        record.dimensions++;
    for (const HlslToken *open = variable->token + 1; strcmp(open->text, "[") == 0;
         open = hlsl_after(open))
        record.last_dimension = extent_of(open + 1, open + open->span - 1);
    ARRAY_PUSH(r->arena, &r->facts->variables, record);
    return &ARRAY_LAST(&r->facts->variables);
}

// `subscripts` is how many of them are applied to the expression, one after the other.
static void record_expression(const FactRecorder *r, const HlslExpression *expression,
                              int subscripts) {
    if (!expression)
        return;
    HlslExpressionKind kind = expression->kind;
    bool is_operator = kind == HLSL_OPERATION || kind == HLSL_UPDATE;
    if (kind == HLSL_INTRINSIC || (kind == HLSL_CALL && expression->function->is_intrinsic)) {
        record_operation(r, expression, SOURCE_CALL);
    } else if (is_operator &&
               (expression->operation == HLSL_DIVIDE || expression->operation == HLSL_REMAINDER)) {
        record_operation(r, expression,
                         expression->operation == HLSL_DIVIDE ? SOURCE_DIVISION : SOURCE_REMAINDER);
    } else if ((kind == HLSL_SELECTION || kind == HLSL_CONDITIONAL) &&
               strcmp(expression->token->text, "?") == 0) {
        const HlslToken *start = hlsl_operand(expression, 0)->first
                                     ? hlsl_operand(expression, 0)->first
                                     : expression->token;
        ARRAY_PUSH(r->arena, &r->facts->conditions,
                   (SourceCondition){start->location, expression_range(hlsl_operand(expression, 0)),
                                     expression_range(hlsl_operand(expression, 1)),
                                     expression_range(hlsl_operand(expression, 2)),
                                     .in_macro = is_from_macro(expression->token)});
    } else if (kind == HLSL_VARIABLE && expression->type->kind == HLSL_ARRAY &&
               !expression->type->has_resources) {
        SourceVariable *array = array_record(r, expression->variable);
        array->is_only_subscripted &= subscripts >= array->dimensions;
        ARRAY_PUSH(r->arena, &array->uses, expression->token->location);
    }
    for (int i = 0; i < expression->operands.count; i++)
        record_expression(r, hlsl_operand(expression, i),
                          kind == HLSL_INDEX && i == 0 ? subscripts + 1 : 0);
}

// Whether the arm ends in a jump; or, if `only`, is nothing else.
static bool jumps(const HlslStatement *arm, bool only) {
    while (arm && arm->kind == HLSL_BLOCK && arm->statements.count &&
           (!only || arm->statements.count == 1))
        arm = ARRAY_LAST(&arm->statements);
    return arm && arm->kind >= HLSL_BREAK;
}

static void record_statement(const FactRecorder *r, const HlslStatement *statement) {
    if (!statement)
        return;
    const HlslStatement *body = statement->body, *otherwise = statement->otherwise;
    if (statement->kind == HLSL_IF)
        ARRAY_PUSH(r->arena, &r->facts->conditions,
                   (SourceCondition){
                       statement->token->location, expression_range(statement->value),
                       statement_range(body), statement_range(otherwise), jumps(body, false),
                       jumps(otherwise, false), jumps(body, true) || jumps(otherwise, true),
                       count_upper_bounds(statement->value) > 1, is_from_macro(statement->token)});
    if (statement->kind == HLSL_WHILE || statement->kind == HLSL_DO)
        ARRAY_PUSH(r->arena, &r->facts->loops,
                   (SourceLoop){.location = statement->token->location,
                                .statement = extent_of(statement->token, statement->last),
                                .test = expression_range(statement->value),
                                .has_unroll_hint = statement->unrolling != HLSL_UNROLL_FREELY});
    if (statement->variable)
        record_expression(r, statement->variable->initializer, 0);
    record_expression(r, statement->value, 0);
    record_expression(r, statement->step, 0);
    record_statement(r, body);
    record_statement(r, otherwise);
    for (int i = 0; i < statement->statements.count; i++)
        record_statement(r, statement->statements.items[i]);
}

void hlsl_record_facts(Arena *arena, const HlslProgram *program, SourceFacts *facts) {
    for (int i = 0; i < program->definitions.count; i++) {
        HlslDefinition *definition = program->definitions.items[i];
        const HlslFunction *function = definition->function;
        if (!definition->is_reached || definition->is_recorded || !function ||
            function->is_intrinsic || definition->errors.count)
            continue;
        definition->is_recorded = true;
        record_statement(&(FactRecorder){arena, facts}, function->body);
    }
}
