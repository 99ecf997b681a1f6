// Statements.
#include "frontend/hlsl/check/check.h"

static HlslStatement *parse_statement(HlslParser *p);

static HlslStatement *new_statement(HlslParser *p, HlslStatementKind kind, const HlslToken *token) {
    HlslStatement *statement = ARENA_NEW(p->arena, HlslStatement);
    *statement = (HlslStatement){.kind = kind, .token = token};
    return statement;
}

static void open_scope(HlslParser *p) {
    p->at.scope = hlsl_new_scope(p, p->at.scope, NULL);
}

static void close_scope(HlslParser *p) {
    p->at.scope = p->at.scope->parent;
}

static HlslStatement *parse_body(HlslParser *p) {
    open_scope(p);
    HlslStatement *body = parse_statement(p);
    close_scope(p);
    return body;
}

static HlslExpression *parse_condition(HlslParser *p) {
    HlslExpression *condition = hlsl_parse_expression(p);
    if (hlsl_is_numeric(condition->type) && condition->type->count > 1)
        return hlsl_error(p, condition->token,
                          "a condition must be a scalar, and this is a '%s'; "
                          "use any() or all()",
                          hlsl_described(p, condition));
    return hlsl_convert(p, condition, hlsl_scalar(HLSL_BOOL));
}

// The condition of `if` or `while` may declare a variable, which then goes into `block`.
static HlslExpression *parse_head(HlslParser *p, HlslStatement *block) {
    hlsl_expect(p, "(");
    HlslExpression *condition;
    if (block && hlsl_at_declaration(p) && hlsl_is(hlsl_peek(p) + 2, "=")) {
        HlslSpecifiers specifiers = hlsl_parse_specifiers(p);
        const HlslToken *name = hlsl_peek(p);
        hlsl_parse_variable(p, &specifiers, &block->statements);
        const HlslSymbol *symbol = hlsl_find(p, name, false);
        condition =
            p->failed ? hlsl_expected(p, "a value") : hlsl_use_value(p, name, symbol->value);
        condition = hlsl_convert(p, condition, hlsl_scalar(HLSL_BOOL));
    } else {
        condition = parse_condition(p);
    }
    hlsl_expect(p, ")");
    return condition;
}

// if = "if" "(" condition ")" statement ("else" statement)?
static HlslStatement *parse_if(HlslParser *p, const HlslToken *keyword) {
    HlslStatement *block = new_statement(p, HLSL_BLOCK, keyword);
    HlslStatement *choice = new_statement(p, HLSL_IF, keyword);
    open_scope(p);
    choice->value = parse_head(p, block);
    choice->body = parse_body(p);
    if (hlsl_accept(p, "else"))
        choice->otherwise = parse_body(p);
    close_scope(p);
    ARRAY_PUSH(p->arena, &block->statements, choice);
    return block->statements.count > 1 ? block : choice;
}

static HlslStatement *parse_loop_body(HlslParser *p) {
    p->at.loops++;
    HlslStatement *body = parse_body(p);
    p->at.loops--;
    return body;
}

static HlslStatement *parse_simple(HlslParser *p) {
    const HlslToken *start = hlsl_peek(p);
    if (hlsl_accept(p, ";"))
        return new_statement(p, HLSL_BLOCK, start);
    if (hlsl_at_declaration(p)) {
        HlslStatement *block = new_statement(p, HLSL_BLOCK, start);
        hlsl_parse_declaration(p, &block->statements);
        return block;
    }
    HlslStatement *statement = new_statement(p, HLSL_EVALUATE, start);
    statement->value = hlsl_parse_expression(p);
    hlsl_expect(p, ";");
    return statement;
}

// Before HLSL 2021, a `for` loop's variables outlive it. Since then they still may, here, where
// that hides nothing.
static void leak_variables(HlslParser *p, const HlslScope *scope, HlslStatements declarations) {
    for (int i = 0; i < declarations.count && !p->failed; i++) {
        const HlslToken *name = declarations.items[i]->token;
        const HlslSymbol *hidden = hlsl_find(p, name, false);
        HlslSymbol leaked = *hlsl_declared_in(p, scope, name->text);
        leaked.is_leaked = true;
        if (!hidden || hidden->is_leaked || p->options->version < HLSL_2021)
            hlsl_declare(p, p->at.scope, name, leaked);
    }
}

// for = "for" "(" simple-statement condition? ";" expression? ")" statement
static HlslStatement *parse_for(HlslParser *p, HlslStatement *loop) {
    HlslStatement *block = new_statement(p, HLSL_BLOCK, loop->token);
    hlsl_expect(p, "(");
    open_scope(p);
    const HlslScope *scope = p->at.scope;
    HlslStatement *first = parse_simple(p);
    if (!hlsl_at(p, ";"))
        loop->value = parse_condition(p);
    hlsl_expect(p, ";");
    if (!hlsl_at(p, ")"))
        loop->step = hlsl_parse_expression(p);
    hlsl_expect(p, ")");
    loop->body = parse_loop_body(p);
    loop->last = p->at.token - 1;
    close_scope(p);
    leak_variables(p, scope, first->statements);
    ARRAY_PUSH(p->arena, &block->statements, first);
    ARRAY_PUSH(p->arena, &block->statements, loop);
    return block;
}

// loop = for | "while" "(" condition ")" statement | "do" statement "while" "(" condition ")" ";"
static HlslStatement *parse_loop(HlslParser *p, const HlslToken *keyword, HlslUnrolling unrolling) {
    HlslStatement *loop = new_statement(p, hlsl_is(keyword, "do") ? HLSL_DO : HLSL_WHILE, keyword);
    loop->unrolling = unrolling;
    if (hlsl_is(keyword, "for"))
        return parse_for(p, loop);
    if (loop->kind == HLSL_WHILE)
        loop->value = parse_head(p, NULL);
    loop->body = parse_loop_body(p);
    if (loop->kind == HLSL_DO) {
        hlsl_expect(p, "while");
        loop->value = parse_head(p, NULL);
        hlsl_expect(p, ";");
    }
    return loop;
}

// label = ("case" constant | "default") ":"
static HlslStatement *parse_label(HlslParser *p, const HlslStatement *choice) {
    HlslStatement *label = new_statement(p, HLSL_CASE, hlsl_advance(p));
    if (hlsl_is(label->token, "case"))
        label->value = hlsl_integer(p, label->token, choice->value->type->scalar,
                                    hlsl_parse_constant(p, INT64_MIN, INT64_MAX, "a case"));
    hlsl_expect(p, ":");
    hlsl_spend(p, choice->statements.count / 64);
    for (int i = 0; i < choice->statements.count; i++) {
        const HlslStatement *other = choice->statements.items[i];
        if (other->kind == HLSL_CASE && !other->value == !label->value &&
            (!label->value || other->value->number.integer == label->value->number.integer))
            hlsl_error(p, label->token, "this switch already has such a case");
    }
    return label;
}

// A label can jump past a declaration, so its variable needs memory that is there all the same.
static void keep_in_memory(const HlslStatement *statement) {
    if (statement->kind == HLSL_DECLARE)
        statement->variable->is_written = true;
    for (int i = 0; statement->kind == HLSL_BLOCK && !hlsl_is(statement->token, "{") &&
                    i < statement->statements.count;
         i++)
        keep_in_memory(statement->statements.items[i]);
}

static void parse_statements(HlslParser *p, HlslStatement *block) {
    bool is_switch = block->kind == HLSL_SWITCH;
    hlsl_expect(p, "{");
    open_scope(p);
    while (hlsl_continues(p, "}")) {
        const HlslToken *start = hlsl_peek(p);
        bool is_label = is_switch && hlsl_is_any(start, "case default");
        ARRAY_PUSH(p->arena, &block->statements,
                   is_label ? parse_label(p, block) : parse_statement(p));
        if (is_switch)
            keep_in_memory(ARRAY_LAST(&block->statements));
        hlsl_recover(p, start);
    }
    close_scope(p);
}

// block = "{" statement* "}"
HlslStatement *hlsl_parse_block(HlslParser *p) {
    HlslStatement *block = new_statement(p, HLSL_BLOCK, hlsl_peek(p));
    parse_statements(p, block);
    return block;
}

// switch = "switch" "(" expression ")" "{" (label | statement)* "}"
static HlslStatement *parse_switch(HlslParser *p, const HlslToken *keyword) {
    HlslStatement *choice = new_statement(p, HLSL_SWITCH, keyword);
    hlsl_expect(p, "(");
    HlslExpression *value = hlsl_parse_expression(p);
    HlslScalar scalar = value->type->scalar;
    choice->value = hlsl_convert(
        p, value,
        hlsl_scalar(hlsl_is_float(scalar) ? HLSL_INT : hlsl_common_scalar(scalar, HLSL_INT)));
    hlsl_expect(p, ")");
    p->at.switches++;
    parse_statements(p, choice);
    p->at.switches--;
    return choice;
}

// return = "return" expression? ";"
static HlslStatement *parse_return(HlslParser *p, const HlslToken *keyword) {
    HlslStatement *statement = new_statement(p, HLSL_RETURN, keyword);
    HlslFunction *function = p->at.function;
    if (!hlsl_at(p, ";"))
        statement->value = hlsl_convert(p, hlsl_parse_expression(p), function->result);
    else if (function->result->kind != HLSL_VOID)
        hlsl_error(p, keyword, "'%s' must return a '%s'", function->name,
                   hlsl_type_name(p->arena, function->result));
    hlsl_expect(p, ";");
    function->return_count++;
    function->returns_from_loop |= p->at.loops || p->at.switches;
    return statement;
}

static HlslStatement *parse_jump(HlslParser *p, const HlslToken *keyword) {
    HlslStatementKind kind = hlsl_is(keyword, "break")      ? HLSL_BREAK
                             : hlsl_is(keyword, "continue") ? HLSL_CONTINUE
                                                            : HLSL_DISCARD;
    if (kind != HLSL_DISCARD && !p->at.loops && (kind == HLSL_CONTINUE || !p->at.switches))
        hlsl_error(p, keyword, "this '%s' is not in a loop", keyword->text);
    hlsl_expect(p, ";");
    return new_statement(p, kind, keyword);
}

static HlslStatement *parse_after_attributes(HlslParser *p, HlslUnrolling unrolling) {
    const HlslToken *first = hlsl_peek(p);
    if (hlsl_is(first, "{"))
        return hlsl_parse_block(p);
    if (hlsl_is(first, "if"))
        return parse_if(p, hlsl_advance(p));
    if (hlsl_is(first, "return"))
        return parse_return(p, hlsl_advance(p));
    if (hlsl_is(first, "switch"))
        return parse_switch(p, hlsl_advance(p));
    if (hlsl_is_any(first, "for while do"))
        return parse_loop(p, hlsl_advance(p), unrolling);
    if (hlsl_is_any(first, "break continue discard"))
        return parse_jump(p, hlsl_advance(p));
    if (hlsl_is_any(first, "case default"))
        hlsl_error(p, first, "a '%s' must stand directly within a switch", first->text);
    if (hlsl_is(first, "else"))
        hlsl_error(p, first, "this 'else' follows no 'if'");
    return parse_simple(p);
}

// statement = attributes (block | if | switch | loop | jump | return | simple-statement)
static HlslStatement *parse_statement(HlslParser *p) {
    HlslAttributes attributes = {0};
    const HlslToken *first = hlsl_peek(p);
    hlsl_nest(p);
    hlsl_parse_attributes(p, &attributes);
    HlslStatement *statement = p->failed ? new_statement(p, HLSL_BLOCK, hlsl_peek(p))
                                         : parse_after_attributes(p, attributes.unrolling);
    p->nesting--;
    statement->first = first;
    statement->last = p->at.token - 1;
    return statement;
}
