// The operators. They work component by component, `*` on matrices too, after both operands have
// been brought to one type: the higher kind of number, in the smaller shape.
#include "frontend/hlsl/check/check.h"

static const char *const spellings[] = {
    [HLSL_ADD] = "+",           [HLSL_SUBTRACT] = "-",    [HLSL_MULTIPLY] = "*",
    [HLSL_DIVIDE] = "/",        [HLSL_REMAINDER] = "%",   [HLSL_SHIFT_LEFT] = "<<",
    [HLSL_SHIFT_RIGHT] = ">>",  [HLSL_BIT_AND] = "&",     [HLSL_BIT_OR] = "|",
    [HLSL_BIT_XOR] = "^",       [HLSL_EQUAL] = "==",      [HLSL_NOT_EQUAL] = "!=",
    [HLSL_LESS] = "<",          [HLSL_LESS_EQUAL] = "<=", [HLSL_GREATER] = ">",
    [HLSL_GREATER_EQUAL] = ">="};

// The operator that the first `length` characters spell.
static HlslOperator operator_of(const char *spelling, size_t length) {
    HlslOperator operation = 0;
    while (strncmp(spellings[operation], spelling, length) != 0 || spellings[operation][length])
        operation++;
    return operation;
}

static bool is_shift(HlslOperator operation) {
    return operation == HLSL_SHIFT_LEFT || operation == HLSL_SHIFT_RIGHT;
}

static bool is_bitwise(HlslOperator operation) {
    return operation >= HLSL_BIT_AND && operation <= HLSL_BIT_XOR;
}

static HlslExpression *invalid(HlslParser *p, const HlslToken *token, const char *spelling,
                               const HlslExpression *left, const HlslExpression *right) {
    if (left->type->kind == HLSL_OPAQUE)
        return hlsl_lacks(p, token, left->type->feature);
    if (!right)
        return hlsl_error(p, token, "'%s' can't be applied to a '%s'", spelling,
                          hlsl_described(p, left));
    return hlsl_error(p, token, "'%s' can't be applied to a '%s' and a '%s'", spelling,
                      hlsl_described(p, left), hlsl_described(p, right));
}

static HlslExpression *call_binary(HlslParser *p, const HlslToken *token, const char *spelling,
                                   HlslExpression *left, HlslExpression *right) {
    HlslExpression *call = hlsl_call_operator(p, token, spelling, left,
                                              (HlslExpressions){.items = &right, .count = !!right});
    return call ? call : invalid(p, token, spelling, left, right);
}

static HlslExpression *as_scalar_kind(HlslParser *p, HlslExpression *value, HlslScalar scalar) {
    return hlsl_convert(p, value, hlsl_with_scalar(p->arena, value->type, scalar));
}

// Only a number stays a literal through an operator; a choice between literals settles.
static HlslExpression *plain(HlslParser *p, HlslExpression *value) {
    return value->kind == HLSL_NUMBER ? value : hlsl_settle(p, value);
}

static HlslExpression *with_operation(HlslParser *p, HlslExpression *node, HlslOperator operation) {
    const HlslExpression *last = ARRAY_LAST(&node->operands);
    bool divides = operation == HLSL_DIVIDE || operation == HLSL_REMAINDER;
    node->operation = operation;
    if (divides && !hlsl_is_float(last->type->scalar) && last->traits & HLSL_VARIES)
        hlsl_make_dear(p, node);
    return hlsl_folded(p, node);
}

HlslExpression *hlsl_unary(HlslParser *p, const HlslToken *token, HlslExpression *operand) {
    if (!hlsl_is_numeric(operand->type))
        return call_binary(p, token, token->text, operand, NULL);
    operand = plain(p, operand);
    HlslScalar scalar = operand->type->scalar;
    if (hlsl_is(token, "~") && hlsl_is_float(scalar))
        return invalid(p, token, token->text, operand, NULL);
    operand = as_scalar_kind(p, operand,
                             hlsl_is(token, "!")   ? HLSL_BOOL
                             : scalar == HLSL_BOOL ? HLSL_INT
                                                   : scalar);
    if (hlsl_is(token, "+"))
        return operand;
    return with_operation(p, HLSL_NODE(p, HLSL_OPERATION, operand->type, token, operand),
                          hlsl_is(token, "-") ? HLSL_NEGATE : HLSL_COMPLEMENT);
}

// The kind of number that an operator works in; false if it takes no such operands.
static bool working_scalar(HlslOperator operation, const HlslExpression *left,
                           const HlslExpression *right, HlslScalar *scalar) {
    HlslScalar a = left->type->scalar, b = right->type->scalar;
    *scalar = hlsl_common_scalar(a, b);
    if (hlsl_is_float(*scalar) && (is_shift(operation) || is_bitwise(operation)))
        return false;
    if (is_shift(operation))
        *scalar = hlsl_is_literal(b) ? a : hlsl_settled_scalar(left);
    // What doesn't fold, such as a division by zero, is worked out at run time in a real type.
    bool folds =
        left->kind == HLSL_NUMBER && right->kind == HLSL_NUMBER &&
        (right->number.integer || (operation != HLSL_DIVIDE && operation != HLSL_REMAINDER));
    if (hlsl_is_literal(*scalar) && !folds)
        *scalar = hlsl_common_scalar(hlsl_settled_scalar(left), hlsl_settled_scalar(right));
    if (*scalar == HLSL_BOOL && !is_bitwise(operation))
        *scalar = HLSL_INT;
    return true;
}

static HlslExpression *operate(HlslParser *p, const HlslToken *token, HlslOperator operation,
                               HlslExpression *left, HlslExpression *right) {
    const HlslType *shape = hlsl_common_shape(left->type, right->type);
    HlslScalar scalar;
    if (!shape || !working_scalar(operation, left, right, &scalar))
        return invalid(p, token, spellings[operation], left, right);
    const HlslType *type = hlsl_with_scalar(p->arena, shape, scalar);
    const HlslType *result =
        operation >= HLSL_EQUAL ? hlsl_with_scalar(p->arena, shape, HLSL_BOOL) : type;
    return with_operation(p,
                          HLSL_NODE(p, HLSL_OPERATION, result, token, hlsl_convert(p, left, type),
                                    hlsl_convert(p, right, type)),
                          operation);
}

// Skipping an operand takes a branch, which is wasted where nobody could tell.
static bool is_worth_skipping(const HlslExpression *operand) {
    return operand->traits & (HLSL_IS_DEAR | HLSL_WRITES);
}

// Since HLSL 2021 these skip their second operand, if they are on scalars.
static HlslExpression *logical(HlslParser *p, const HlslToken *token, HlslExpression *left,
                               HlslExpression *right) {
    bool is_and = hlsl_is(token, "&&");
    left = as_scalar_kind(p, left, HLSL_BOOL);
    right = as_scalar_kind(p, right, HLSL_BOOL);
    if (p->options->version < HLSL_2021 || left->type->count > 1 || right->type->count > 1 ||
        !is_worth_skipping(right))
        return operate(p, token, is_and ? HLSL_BIT_AND : HLSL_BIT_OR, left, right);
    HlslExpression *decided = hlsl_integer(p, token, HLSL_BOOL, !is_and);
    return hlsl_choice(p, token, left, is_and ? right : decided, is_and ? decided : right, true);
}

HlslExpression *hlsl_binary(HlslParser *p, const HlslToken *token, const char *spelling,
                            HlslExpression *left, HlslExpression *right) {
    if (p->failed || !hlsl_is_numeric(left->type) || !hlsl_is_numeric(right->type))
        return call_binary(p, token, spelling, left, right);
    if (hlsl_is(token, "&&") || hlsl_is(token, "||"))
        return logical(p, token, left, right);
    return operate(p, token, operator_of(spelling, strlen(spelling)), left, right);
}

// `n *= 1.5` multiplies as floats, and only then goes back to an integer.
static HlslExpression *update(HlslParser *p, const HlslToken *token, HlslOperator operation,
                              HlslExpression *target, HlslExpression *value) {
    HlslScalar scalar;
    if (!working_scalar(operation, target, value, &scalar))
        return invalid(p, token, token->text, target, value);
    hlsl_require_writable(p, target);
    value = hlsl_convert(p, value, hlsl_with_scalar(p->arena, target->type, scalar));
    return with_operation(p, HLSL_NODE(p, HLSL_UPDATE, target->type, token, target, value),
                          operation);
}

HlslExpression *hlsl_assign(HlslParser *p, const HlslToken *token, HlslExpression *target,
                            HlslExpression *value) {
    if (hlsl_is(token, "=")) {
        hlsl_require_writable(p, target);
        return HLSL_NODE(p, HLSL_ASSIGNMENT, target->type, token, target,
                         hlsl_convert(p, value, target->type));
    }
    if (p->failed || !hlsl_is_numeric(target->type) || !hlsl_is_numeric(value->type))
        return call_binary(p, token, token->text, target, value);
    return update(p, token, operator_of(token->text, strlen(token->text) - 1), target, value);
}

HlslExpression *hlsl_increment(HlslParser *p, const HlslToken *token, HlslExpression *target,
                               bool is_postfix) {
    if (p->failed || !hlsl_is_numeric(target->type))
        return invalid(p, token, token->text, target, NULL);
    HlslExpression *node = update(p, token, hlsl_is(token, "++") ? HLSL_ADD : HLSL_SUBTRACT, target,
                                  hlsl_integer(p, token, HLSL_LITERAL_INT, 1));
    node->gives_old_value = is_postfix;
    return node;
}

// The type that both arms can have; NULL if there is none.
static const HlslType *chosen_type(HlslParser *p, const HlslType *condition,
                                   const HlslExpression *if_true, const HlslExpression *if_false) {
    const HlslType *a = if_true->type, *b = if_false->type;
    if (!hlsl_is_numeric(a) || !hlsl_is_numeric(b)) {
        if (condition->count > 1)
            return NULL;
        return hlsl_conversion_cost(b, a) != HLSL_NO_CONVERSION   ? a
               : hlsl_conversion_cost(a, b) != HLSL_NO_CONVERSION ? b
                                                                  : NULL;
    }
    if (condition->count == 1 && hlsl_same_type(a, b))
        return a;
    const HlslType *shape = hlsl_common_shape(a, b);
    if (shape && condition->count > 1)
        shape = hlsl_common_shape(shape, condition);
    if (!shape)
        return NULL;
    HlslScalar scalar = hlsl_common_scalar(a->scalar, b->scalar);
    if (hlsl_is_literal(scalar) && shape->kind != HLSL_SCALAR)
        scalar = hlsl_common_scalar(hlsl_settled_scalar(if_true), hlsl_settled_scalar(if_false));
    return hlsl_with_scalar(p->arena, shape, scalar);
}

HlslExpression *hlsl_choice(HlslParser *p, const HlslToken *token, HlslExpression *condition,
                            HlslExpression *if_true, HlslExpression *if_false, bool may_skip) {
    if (!hlsl_is_numeric(condition->type))
        return hlsl_convert(p, condition, hlsl_scalar(HLSL_BOOL));
    const HlslType *type = chosen_type(p, condition->type, if_true, if_false);
    if (!type)
        return hlsl_error(p, token, "a '%s' can't choose between a '%s' and a '%s'",
                          hlsl_described(p, condition), hlsl_described(p, if_true),
                          hlsl_described(p, if_false));
    bool is_one_choice = condition->type->count == 1;
    bool branches = is_one_choice &&
                    (type->has_resources || type->kind == HLSL_VOID ||
                     (may_skip && (is_worth_skipping(if_true) || is_worth_skipping(if_false))));
    condition = hlsl_convert(p, condition,
                             is_one_choice ? hlsl_scalar(HLSL_BOOL)
                                           : hlsl_with_scalar(p->arena, type, HLSL_BOOL));
    return hlsl_folded(p, HLSL_NODE(p, branches ? HLSL_CONDITIONAL : HLSL_SELECTION, type, token,
                                    condition, hlsl_convert(p, if_true, type),
                                    hlsl_convert(p, if_false, type)));
}
