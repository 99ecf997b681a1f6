// Functions and methods: their names, signatures and bodies.
#include "frontend/hlsl/check/check.h"

const HlslToken *hlsl_function_name(const HlslToken *declaration) {
    for (const HlslToken *token = declaration;;) {
        if (token->kind == HLSL_TOKEN_END || hlsl_is_any(token, "; = { } : , ( )"))
            return NULL;
        const HlslToken *next = hlsl_after(token);
        if (hlsl_is(token, "operator"))
            return token;
        if (hlsl_is(next, "<"))
            next = hlsl_after_angles(next);
        if (token->kind == HLSL_TOKEN_WORD && hlsl_is(next, "("))
            return token;
        token = next;
    }
}

const HlslToken *hlsl_operator_name(HlslParser *p, const HlslToken *at, const char *spelling) {
    HlslToken *name = arena_copy(p->arena, at, sizeof *at);
    const char *text = arena_printf(p->arena, "operator%s", spelling);
    name->kind = HLSL_TOKEN_WORD;
    name->text = hlsl_intern(p->lexer, text, strlen(text));
    return name;
}

// function-name = name | "operator" punctuator
const HlslToken *hlsl_parse_function_name(HlslParser *p) {
    const HlslToken *name = hlsl_expect_name(p);
    if (!hlsl_is(name, "operator"))
        return name;
    const HlslToken *sign = hlsl_advance(p);
    if (sign->kind != HLSL_TOKEN_PUNCTUATOR)
        hlsl_error(p, name, "HLSL has no conversion operators");
    if (sign->starts_shift)
        hlsl_advance(p);
    return hlsl_operator_name(p, name,
                              sign->starts_shift   ? ">>"
                              : hlsl_is(sign, "(") ? "()"
                              : hlsl_is(sign, "[") ? "[]"
                                                   : sign->text);
}

// parameter = specifiers (declarator | dimensions) ("=" initializer)?
static HlslVariable *parse_parameter(HlslParser *p, HlslFunction *function) {
    static const HlslToken unnamed = {.text = ""};
    HlslSpecifiers specifiers = hlsl_parse_specifiers(p);
    HlslDeclarator declarator =
        hlsl_peek(p)->kind == HLSL_TOKEN_WORD
            ? hlsl_parse_declarator(p, &specifiers)
            : (HlslDeclarator){&unnamed, hlsl_parse_dimensions(p, specifiers.type), {0}};
    if (declarator.type->kind == HLSL_VOID)
        hlsl_error(p, function->token, "a parameter can't have the type 'void'");
    HlslVariable *parameter = hlsl_new_variable(p, declarator, HLSL_LOCAL);
    unsigned given = specifiers.qualifiers;
    parameter->is_out = parameter->is_written = given & HLSL_IS_OUT;
    parameter->is_in = given & HLSL_IS_IN || !parameter->is_out;
    parameter->is_const = given & HLSL_IS_CONST;
    parameter->is_uniform = given & HLSL_IS_UNIFORM;
    if (hlsl_accept(p, "=")) {
        HlslDefinition *outer = p->at.definition;
        hlsl_begin_definition(p, &function->definition);
        parameter->initializer = hlsl_parse_initializer(p, parameter->type);
        p->at.definition = outer;
        if (p->failed && !p->at.is_on_trial && !p->has_given_up) {
            p->failed = false; // so that the function is missed for a reason that is shown
            hlsl_error(p, function->token, "'%s' has an invalid default argument", function->name);
        }
    }
    return parameter;
}

static HlslType *owner_of(const HlslScope *scope) {
    while (scope && !scope->owner)
        scope = scope->parent;
    return scope ? scope->owner : NULL;
}

// signature = qualifier function-name template-arguments? "(" parameters ")" "const"? bindings
HlslFunction *hlsl_parse_signature(HlslParser *p, const HlslSpecifiers *specifiers,
                                   HlslTemplateArguments *specialised) {
    HlslFunction *function = ARENA_NEW(p->arena, HlslFunction);
    HlslScope *outer = p->at.scope, *home = hlsl_parse_qualifier(p);
    const HlslToken *name = hlsl_parse_function_name(p);
    *function = (HlslFunction){.name = name->text,
                               .token = name,
                               .result = specifiers->type,
                               .attributes = specifiers->attributes,
                               .scope = home ? home : outer,
                               .is_instance = p->template_depth > 0};
    if (specifiers->is_auto)
        hlsl_lacks(p, name, "a function that returns 'auto'");
    if (specialised && hlsl_at(p, "<"))
        *specialised = hlsl_parse_template_arguments(p);
    const HlslType *owner = owner_of(function->scope);
    if (owner && !(specifiers->qualifiers & HLSL_IS_STATIC)) {
        function->self = hlsl_new_variable(p, (HlslDeclarator){name, owner, {0}}, HLSL_LOCAL);
        function->self->is_in = true;
    }
    p->at.scope = function->scope;
    hlsl_expect(p, "(");
    if (hlsl_at(p, "void") && hlsl_is(p->at.token + 1, ")"))
        hlsl_advance(p);
    for (bool has_more = !hlsl_at(p, ")"); has_more; has_more = hlsl_accept(p, ","))
        ARRAY_PUSH(p->arena, &function->parameters, parse_parameter(p, function));
    hlsl_expect(p, ")");
    p->at.scope = outer;
    function->result = hlsl_parse_dimensions(p, function->result);
    hlsl_accept(p, "const");
    hlsl_parse_bindings(p, &function->attributes);
    return function;
}

bool hlsl_same_parameters(const HlslFunction *a, const HlslFunction *b) {
    if (a->parameters.count != b->parameters.count)
        return false;
    for (int i = 0; i < a->parameters.count; i++) {
        const HlslVariable *one = a->parameters.items[i], *other = b->parameters.items[i];
        if (!hlsl_same_type(one->type, other->type) || one->is_out != other->is_out)
            return false;
    }
    return true;
}

void hlsl_skip_body(HlslParser *p, HlslFunction *function) {
    if (hlsl_at(p, "{"))
        function->unread_body = hlsl_advance(p);
    else
        hlsl_expect(p, ";");
}

void hlsl_read_body(HlslParser *p, HlslFunction *function) {
    if (!function->unread_body || p->failed)
        return;
    HlslPosition outer = p->at;
    p->at = (HlslPosition){.token = function->unread_body,
                           .scope = hlsl_new_scope(p, function->scope, NULL),
                           .function = function};
    function->unread_body = NULL;
    function->definition.function = function;
    function->definition.lacks_feature = function->attributes.other_stage;
    hlsl_begin_definition(p, &function->definition);
    for (int i = 0; i < function->parameters.count; i++)
        if (*function->parameters.items[i]->name)
            hlsl_declare_variable(p, function->parameters.items[i]);
    function->body = hlsl_parse_block(p);
    p->failed = p->has_given_up;
    p->at = outer;
}

static HlslFunction *earlier_declaration(HlslParser *p, const HlslFunction *function) {
    const HlslSymbol *symbol = hlsl_declared_in(p, function->scope, function->name);
    for (; symbol; symbol = symbol->earlier, hlsl_spend(p, 1))
        if (symbol->kind == HLSL_NAMES_FUNCTION && hlsl_same_parameters(symbol->function, function))
            return symbol->function;
    return NULL;
}

// Calls that were read before now point at the prototype, so it becomes the definition.
static void complete_prototype(HlslParser *p, HlslFunction *prototype, HlslFunction *function) {
    if (prototype->body || prototype->unread_body)
        hlsl_error(p, function->token, "redefinition of '%s'", function->name);
    if (!hlsl_same_type(prototype->result, function->result))
        hlsl_error(p, function->token, "'%s' was declared to return '%s'", function->name,
                   hlsl_type_name(p->arena, prototype->result));
    if (p->failed)
        return;
    for (int i = 0; i < function->parameters.count; i++)
        if (!function->parameters.items[i]->initializer)
            function->parameters.items[i]->initializer =
                prototype->parameters.items[i]->initializer;
    ARRAY_PUSH(p->arena, &prototype->definition.uses, &function->definition);
    prototype->token = function->token;
    prototype->parameters = function->parameters;
    prototype->attributes = function->attributes;
    prototype->unread_body = function->unread_body;
}

// function = signature (block | ";")
void hlsl_parse_function(HlslParser *p, const HlslSpecifiers *specifiers) {
    HlslFunction *function = hlsl_parse_signature(p, specifiers, NULL);
    hlsl_skip_body(p, function);
    HlslFunction *earlier = earlier_declaration(p, function);
    if (earlier && !function->unread_body)
        return;
    if (earlier) {
        complete_prototype(p, earlier, function);
        function = earlier;
    } else {
        hlsl_declare(p, function->scope, function->token,
                     (HlslSymbol){HLSL_NAMES_FUNCTION, .function = function});
    }
    if (p->failed || !function->unread_body || function->is_instance)
        return;
    if (!function->scope->owner)
        ARRAY_PUSH(p->arena, &p->program->functions, function);
    if (p->at.scope->owner)
        ARRAY_PUSH(p->arena, &p->unread_methods, function);
    else
        hlsl_read_body(p, function);
}
