// Makes the nodes of expressions, each with the traits that it has of its operands and of itself.
#include "frontend/hlsl/check/check.h"
#include "frontend/hlsl/fold.h"
#include "support/numbers.h"

// A sum of many terms is as high as it is long, and every walk of the tree is recursive.
enum { MAX_HEIGHT = 10000 };

HlslExpression *hlsl_node_of(HlslParser *p, HlslExpressionKind kind, const HlslType *type,
                             const HlslToken *token, HlslExpressions operands) {
    HlslExpression *node = ARENA_NEW(p->arena, HlslExpression);
    *node = (HlslExpression){.kind = kind, .type = type, .token = token};
    node->operands.items = ARENA_ARRAY(p->arena, HlslExpression *, operands.count);
    node->operands.count = node->operands.capacity = operands.count;
    for (int i = 0; i < operands.count; i++) {
        HlslExpression *operand = node->operands.items[i] = operands.items[i];
        node->traits |= operand->traits;
        node->height = max_int(node->height, operand->height + 1);
    }
    if (kind == HLSL_HEAP_ENTRY)
        node->traits |= HLSL_VARIES;
    if (kind == HLSL_ASSIGNMENT || kind == HLSL_UPDATE)
        node->traits |= HLSL_VARIES | HLSL_WRITES;
    if (node->height > MAX_HEIGHT)
        hlsl_exceed(p, token, "this expression is", MAX_HEIGHT);
    return node;
}

HlslExpression *hlsl_make_dear(HlslParser *p, HlslExpression *node) {
    node->traits |= HLSL_IS_DEAR;
    if (p->at.function)
        p->at.function->is_dear = true;
    return node;
}

HlslExpression *hlsl_number(HlslParser *p, const HlslToken *token, const HlslType *type,
                            HlslNumber value) {
    HlslExpression *node = hlsl_node_of(p, HLSL_NUMBER, type, token, (HlslExpressions){0});
    node->number = value;
    return node;
}

HlslExpression *hlsl_integer(HlslParser *p, const HlslToken *token, HlslScalar scalar,
                             int64_t value) {
    return hlsl_number(p, token, hlsl_scalar(scalar),
                       hlsl_convert_number((HlslNumber){.integer = value}, HLSL_INT64, scalar));
}

HlslExpression *hlsl_variable(HlslParser *p, const HlslToken *token, HlslVariable *variable) {
    HlslExpression *node =
        hlsl_node_of(p, HLSL_VARIABLE, variable->type, token, (HlslExpressions){0});
    node->variable = variable;
    if (hlsl_is_constant(variable))
        node->height = variable->initializer->height + 1;
    else
        node->traits = HLSL_VARIES;
    // Used before it has a value, as in its own initialiser, it needs memory from the start.
    variable->is_written |= !variable->initializer && !variable->is_in;
    return node;
}

// A node of its own for each use of a name. A constant scalar stands for its value.
HlslExpression *hlsl_use_value(HlslParser *p, const HlslToken *token, const HlslExpression *value) {
    if (value->kind == HLSL_NUMBER)
        return hlsl_number(p, token, value->type, value->number);
    if (value->kind == HLSL_FIELD)
        return hlsl_field(p, token, hlsl_use_value(p, token, hlsl_operand(value, 0)), value->field);
    HlslVariable *variable = value->variable;
    HlslExpression *node = hlsl_variable(p, token, variable);
    HlslNumber number;
    if (node->type->kind == HLSL_SCALAR && hlsl_fold(node, 0, &number))
        return hlsl_number(p, token, node->type, number);
    if (variable->storage != HLSL_LOCAL)
        hlsl_note_use(p, &variable->definition);
    else if (variable->function != p->at.function && p->at.function)
        return hlsl_error(p, token, "'%s' belongs to an enclosing function", token->text);
    return node;
}

HlslExpression *hlsl_folded(HlslParser *p, HlslExpression *expression) {
    HlslNumber number;
    if (p->failed || expression->type->kind != HLSL_SCALAR || !hlsl_fold(expression, 0, &number))
        return expression;
    return hlsl_number(p, expression->token, expression->type, number);
}

const char *hlsl_described(HlslParser *p, const HlslExpression *expression) {
    return hlsl_type_name(p->arena, expression->type);
}
