// Works out a template's arguments, by laying the tokens of a pattern such as `vector<T, N>` beside
// an actual type. It only proposes: the caller then reads the pattern with those arguments in
// place, and sees whether it fits.
#include "frontend/hlsl/check/check.h"

typedef struct {
    const HlslTemplate *template;
    HlslTemplateArgument *deduced;
} Deduction;

// The first value that a parameter is seen to have stands.
static void propose(Deduction d, const HlslToken *name, HlslTemplateArgument value) {
    for (int i = 0; i < d.template->parameters.count; i++) {
        const HlslToken *parameter = d.template->parameters.items[i].name;
        if (parameter && parameter->text == name->text && d.deduced[i].value == HLSL_UNDEDUCED)
            d.deduced[i] = value;
    }
}

// The start of the next in a list of patterns, or the bracket that closes the list.
static const HlslToken *next_pattern(const HlslToken *token) {
    while (token->kind != HLSL_TOKEN_END && !hlsl_is_any(token, ", > ) ] } ;"))
        token = hlsl_is(token, "<") ? hlsl_after_angles(token) : hlsl_after(token);
    return token + hlsl_is(token, ",");
}

static bool ends_list(const HlslToken *token) {
    return token->kind == HLSL_TOKEN_END || hlsl_is_any(token, "> ) ] } ;");
}

static void match(Deduction d, const HlslToken *pattern, HlslTemplateArgument actual);

static void match_list(Deduction d, const HlslToken *open, const HlslTemplateArgument *actual,
                       int count) {
    const HlslToken *pattern = open + 1;
    for (int i = 0; i < count && !ends_list(pattern); i++, pattern = next_pattern(pattern))
        match(d, pattern, actual[i]);
}

static void match_arguments(Deduction d, const HlslToken *open, const HlslType *type) {
    if (type->kind == HLSL_STRUCT && type->is_constant_buffer &&
        hlsl_is(open - 1, "ConstantBuffer")) {
        match_list(d, open, &(HlslTemplateArgument){.type = type}, 1);
    } else if (type->kind == HLSL_STRUCT) {
        match_list(d, open, type->record->arguments.items, type->record->arguments.count);
    } else if (type->kind == HLSL_RESOURCE) {
        match_list(d, open, &(HlslTemplateArgument){.type = type->element}, 1);
    } else if (hlsl_is_numeric(type)) {
        HlslTemplateArgument parts[] = {
            {.type = hlsl_scalar(type->scalar)},
            {.value = type->kind == HLSL_MATRIX ? type->rows : type->columns},
            {.value = type->columns}};
        match_list(d, open, parts, COUNT_OF(parts));
    }
}

// pattern = qualifier-word* (name "::")* name ("<" patterns ">")? name? ("[" name "]")*
static void match(Deduction d, const HlslToken *pattern, HlslTemplateArgument actual) {
    const HlslToken *name = pattern;
    while (hlsl_is_qualifier(name) || hlsl_is(name, "["))
        name = hlsl_after(name);
    bool is_qualified = hlsl_is(name + 1, "::");
    while (name->kind == HLSL_TOKEN_WORD && hlsl_is(name + 1, "::"))
        name += 2;
    if (name->kind != HLSL_TOKEN_WORD)
        return;
    bool has_arguments = hlsl_is(name + 1, "<");
    const HlslToken *rest = has_arguments ? hlsl_after_angles(name + 1) : name + 1;
    if (!actual.type) {
        if (hlsl_is_any(rest, ", >"))
            propose(d, name, actual);
        return;
    }
    if (hlsl_is(rest, "::"))
        return;
    while (rest->kind == HLSL_TOKEN_WORD)
        rest++;
    for (; hlsl_is(rest, "[") && actual.type->kind == HLSL_ARRAY; rest = hlsl_after(rest)) {
        if (rest->span == 2)
            propose(d, rest + 1, (HlslTemplateArgument){.value = actual.type->length});
        actual.type = actual.type->element;
    }
    if (has_arguments)
        match_arguments(d, name + 1, actual.type);
    else if (!is_qualified)
        propose(d, name, actual);
}

// Literals go last, as they take whatever type the other arguments have.
void hlsl_deduce_from_call(HlslParser *p, const HlslTemplate *template, const HlslCall *call,
                           HlslTemplateArgument *deduced) {
    for (int literals = false; literals <= true && hlsl_is(template->signature, "("); literals++) {
        const HlslToken *pattern = template->signature + 1;
        for (int i = 0; i < call->arguments.count && !ends_list(pattern); i++) {
            HlslExpression *argument = call->arguments.items[i];
            if (hlsl_is_literal(argument->type->scalar) == literals)
                match((Deduction){template, deduced}, pattern,
                      (HlslTemplateArgument){.type = hlsl_settle(p, argument)->type});
            pattern = next_pattern(pattern);
        }
    }
}

void hlsl_deduce_from_arguments(const HlslTemplate *specialisation, HlslTemplateArguments given,
                                HlslTemplateArgument *deduced) {
    match_list((Deduction){specialisation, deduced}, specialisation->name + 1, given.items,
               given.count);
}
