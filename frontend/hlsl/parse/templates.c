// The declarations of templates. Each is only skimmed, for its parameters, its name and its end.
#include "frontend/hlsl/parse/parser.h"

static void skip_to_next_parameter(HlslParser *p, const char *ends) {
    while (hlsl_peek(p)->kind != HLSL_TOKEN_END && !hlsl_is_any(p->at.token, ends) &&
           !hlsl_is_any(p->at.token, "; } ) ]"))
        p->at.token = hlsl_at(p, "<") ? hlsl_after_angles(p->at.token) : hlsl_after(p->at.token);
}

// template-parameter = ("typename" | "class" | type) name? ("=" default)?
static HlslTemplateParameter parse_parameter(HlslParser *p) {
    const HlslToken *start = hlsl_peek(p);
    HlslTemplateParameter parameter = {0};
    skip_to_next_parameter(p, ", > =");
    if (p->at.token == start || p->failed) {
        hlsl_expected(p, "a template's parameter");
        return parameter;
    }
    const HlslToken *last = p->at.token - 1;
    if (last > start && last->kind == HLSL_TOKEN_WORD && !hlsl_is(last - 1, "::"))
        parameter.name = last;
    if (!hlsl_is_any(start, "typename class") || last > start + 1)
        parameter.type = start;
    if (hlsl_accept(p, "="))
        parameter.fallback = p->at.token;
    skip_to_next_parameter(p, ", >");
    return parameter;
}

// `template <> float twice<float>(float x) { ... }`
static void parse_written_out(HlslParser *p) {
    HlslInstance instance = {0};
    HlslSpecifiers specifiers = hlsl_parse_specifiers(p);
    HlslFunction *function = instance.function =
        hlsl_parse_signature(p, &specifiers, &instance.arguments);
    function->is_instance = true;
    hlsl_skip_body(p, function);
    bool has_template = false;
    const HlslSymbol *symbol = hlsl_find_member(p, function->scope, function->name);
    for (; symbol; symbol = symbol->earlier)
        if (symbol->kind == HLSL_NAMES_FUNCTION_TEMPLATE) {
            ARRAY_PUSH(p->arena, &symbol->template->written_out, instance);
            has_template = true;
        }
    if (!has_template)
        hlsl_error(p, function->token, "no function template is named '%s'", function->name);
}

static void declare_type_template(HlslParser *p, HlslTemplate *template) {
    hlsl_advance(p);
    template->name = hlsl_expect_name(p);
    const HlslSymbol *earlier = hlsl_declared_in(p, p->at.scope, template->name->text);
    HlslTemplate *primary =
        earlier && earlier->kind == HLSL_NAMES_TYPE_TEMPLATE ? earlier->template : NULL;
    bool is_specialisation = hlsl_at(p, "<");
    if (is_specialisation && !primary) {
        hlsl_error(p, template->name, "no template is named '%s'", template->name->text);
    } else if (is_specialisation) {
        ARRAY_PUSH(p->arena, &primary->specialisations, template);
    } else if (primary && hlsl_is(primary->name + 1, ";")) {
        primary->name = template->name;
        primary->parameters = template->parameters;
    } else if (primary) {
        hlsl_error(p, template->name, "redefinition of '%s'", template->name->text);
    } else {
        hlsl_declare(p, p->at.scope, template->name,
                     (HlslSymbol){HLSL_NAMES_TYPE_TEMPLATE, .template = template});
    }
}

// `template <typename T> void Stack<T>::push(T item) { ... }`
static void declare_outer_method(HlslParser *p, HlslTemplate *method, const HlslToken *name) {
    const HlslToken *owner = method->declaration;
    while (owner < name && !(hlsl_is(owner + 1, "<") && hlsl_after_angles(owner + 1) == name - 1))
        owner++;
    HlslTemplate *template = hlsl_template_named(hlsl_find(p, owner, true), owner);
    if (!template || template->parameters.count != method->parameters.count) {
        hlsl_lacks(p, name, "a member template that is defined outside its struct");
        return;
    }
    method->name = name;
    ARRAY_PUSH(p->arena, &template->outer_methods, method);
    for (int i = 0; i < template->instances.count; i++)
        hlsl_define_outer_method(p, method, template->instances.items[i].type);
}

static void declare_variable_template(HlslParser *p, HlslTemplate *template) {
    skip_to_next_parameter(p, "= [");
    template->name = p->at.token - 1;
    if (template->name->kind != HLSL_TOKEN_WORD || template->name <= template->declaration)
        hlsl_error(p, template->declaration, "expected a struct, a function or a constant");
    hlsl_declare(p, p->at.scope, template->name,
                 (HlslSymbol){HLSL_NAMES_VARIABLE_TEMPLATE, .template = template});
}

static void declare_function_template(HlslParser *p, HlslTemplate *template,
                                      const HlslToken *name) {
    p->at.token = name;
    template->name = hlsl_parse_function_name(p);
    template->signature = p->at.token;
    hlsl_declare(p, p->at.scope, template->name,
                 (HlslSymbol){HLSL_NAMES_FUNCTION_TEMPLATE, .template = template});
}

// template = "template" "<" (template-parameter ("," template-parameter)*)? ">" declaration
void hlsl_parse_template(HlslParser *p) {
    HlslTemplate *template = ARENA_NEW(p->arena, HlslTemplate);
    hlsl_advance(p);
    hlsl_expect(p, "<");
    for (bool has_more = !hlsl_at(p, ">"); has_more; has_more = hlsl_accept(p, ","))
        ARRAY_PUSH(p->arena, &template->parameters, parse_parameter(p));
    hlsl_expect(p, ">");
    if (p->failed)
        return;
    template->scope = p->at.scope;
    template->declaration = p->at.token;
    const HlslToken *function = hlsl_function_name(template->declaration);
    if (hlsl_is_any(template->declaration, "struct class using"))
        declare_type_template(p, template);
    else if (!template->parameters.count)
        parse_written_out(p);
    else if (!function)
        declare_variable_template(p, template);
    else if (hlsl_is(function - 1, "::"))
        declare_outer_method(p, template, function);
    else
        declare_function_template(p, template, function);
    p->at.token = hlsl_after_statement(template->declaration);
}
