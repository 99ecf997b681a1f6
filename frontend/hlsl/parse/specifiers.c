// The parts of a declaration that make its type: qualifiers, the type's name, and array sizes.
#include "frontend/hlsl/parse/parser.h"
#include "support/text.h"

enum { MAX_TYPE_DEPTH = 48 };

// Those without a bit change nothing here. A contextual one may also be a variable's name.
static const struct {
    const char *word;
    unsigned bits;
    bool is_contextual;
} qualifiers[] = {
    {"const", HLSL_IS_CONST, false},
    {"constexpr", HLSL_IS_CONST, false},
    {"static", HLSL_IS_STATIC, false},
    {"uniform", HLSL_IS_UNIFORM, false},
    {"groupshared", HLSL_IS_GROUPSHARED, false},
    {"typedef", HLSL_IS_TYPEDEF, false},
    {"in", HLSL_IS_IN, false},
    {"out", HLSL_IS_OUT, false},
    {"inout", HLSL_IS_IN | HLSL_IS_OUT, false},
    {"row_major", HLSL_IS_ROW_MAJOR, false},
    {"column_major", HLSL_IS_COLUMN_MAJOR, false},
    {"unsigned", HLSL_IS_UNSIGNED, false},
    {"nointerpolation", HLSL_IS_FLAT, false},
    {"precise", HLSL_IS_PRECISE, true},
    {"extern", 0, false},
    {"inline", 0, false},
    {"volatile", 0, false},
    {"typename", 0, false},
    {"signed", 0, false},
    {"snorm", 0, false},
    {"unorm", 0, false},
    {"noperspective", 0, false},
    {"globallycoherent", 0, true},
    {"export", 0, true},
    {"shared", 0, true},
    {"linear", 0, true},
    {"center", 0, true},
    {"centroid", 0, true},
    {"sample", 0, true},
    {"point", 0, true},
    {"line", 0, true},
    {"lineadj", 0, true},
    {"triangle", 0, true},
    {"triangleadj", 0, true},
    {"vertices", 0, true},
    {"indices", 0, true},
    {"primitives", 0, true},
    {"payload", 0, true},
};

static int qualifier_index(const HlslToken *token) {
    for (int i = 0; token->kind == HLSL_TOKEN_WORD && i < COUNT_OF(qualifiers); i++)
        if (hlsl_is(token, qualifiers[i].word)) {
            bool comes_before_type =
                token[1].kind == HLSL_TOKEN_WORD && !hlsl_is_any(token + 2, "; , = ) ( [ :");
            return comes_before_type || !qualifiers[i].is_contextual ? i : -1;
        }
    return -1;
}

bool hlsl_is_qualifier(const HlslToken *token) {
    return qualifier_index(token) >= 0;
}

static void parse_qualifiers(HlslParser *p, HlslSpecifiers *specifiers) {
    for (int index; (index = qualifier_index(hlsl_peek(p))) >= 0; hlsl_advance(p))
        specifiers->qualifiers |= qualifiers[index].bits;
}

bool hlsl_at_type(HlslParser *p) {
    const HlslToken *start = hlsl_peek(p);
    if (start->kind != HLSL_TOKEN_WORD && !hlsl_is(start, "::"))
        return false;
    if (hlsl_is_qualifier(start) || hlsl_is_any(start, "struct class interface enum auto"))
        return true;
    const HlslToken *name = start;
    const HlslSymbol *symbol = hlsl_is(start, "::") || hlsl_is_any(start + 1, ":: <")
                                   ? hlsl_parse_name(p, &name, false)
                                   : hlsl_find(p, start, start[1].kind == HLSL_TOKEN_WORD);
    p->at.token = start;
    return symbol && (symbol->kind == HLSL_NAMES_TYPE || symbol->kind == HLSL_NAMES_TYPE_TEMPLATE);
}

static const HlslType *in_order(HlslParser *p, const HlslType *type, bool is_row_major) {
    if (type->kind == HLSL_ARRAY)
        return hlsl_array(p->arena, in_order(p, type->element, is_row_major), type->length);
    if (type->kind != HLSL_MATRIX || type->is_row_major == is_row_major)
        return type;
    HlslType *matrix = hlsl_matrix(p->arena, type->scalar, type->rows, type->columns);
    matrix->is_row_major = is_row_major;
    return matrix;
}

// named-type = qualifier name template-arguments?
const HlslType *hlsl_parse_named_type(HlslParser *p) {
    if (hlsl_peek(p)->kind != HLSL_TOKEN_WORD && !hlsl_at(p, "::"))
        return hlsl_expected(p, "a type")->type;
    const HlslToken *name;
    const HlslSymbol *symbol = hlsl_parse_name(p, &name, true);
    if (!symbol || symbol->kind == HLSL_NAMES_NAMESPACE)
        return hlsl_undeclared(p, name, "unknown type name")->type;
    HlslTemplate *template = hlsl_template_named(symbol, name);
    if (template)
        return hlsl_instantiate_type(p, template, name);
    const HlslType *type = symbol->type;
    if (type->record || symbol != hlsl_declared_in(p, p->builtins, name->text))
        return type;
    if (type->kind != HLSL_SCALAR && type->kind != HLSL_VOID && hlsl_at(p, "<"))
        type = hlsl_parse_builtin_arguments(p, name, type);
    return in_order(p, type, name->is_row_major);
}

// `unsigned` alone is a uint.
static const HlslType *parse_unsigned(HlslParser *p) {
    const char *next = hlsl_peek(p)->text;
    if (!(starts_with(next, "int") || starts_with(next, "min16int")) || !hlsl_at_type(p))
        return hlsl_scalar(HLSL_UINT);
    const HlslType *type = hlsl_parse_named_type(p);
    if (!hlsl_is_numeric(type) || hlsl_is_float(type->scalar) || !hlsl_is_signed(type->scalar))
        return type;
    return hlsl_with_scalar(p->arena, type, type->scalar + 1);
}

static const HlslType *parse_base_type(HlslParser *p, unsigned given) {
    if (given & HLSL_IS_UNSIGNED)
        return parse_unsigned(p);
    if (hlsl_is_any(hlsl_peek(p), "struct class interface"))
        return hlsl_parse_struct(p);
    if (hlsl_at(p, "enum"))
        return hlsl_parse_enum(p);
    return hlsl_parse_named_type(p);
}

// specifiers = (attributes | qualifier-word)* (struct | enum | named-type | "auto") qualifier-word*
HlslSpecifiers hlsl_parse_specifiers(HlslParser *p) {
    HlslSpecifiers specifiers = {0};
    hlsl_nest(p);
    do {
        hlsl_parse_attributes(p, &specifiers.attributes);
        parse_qualifiers(p, &specifiers);
    } while (hlsl_at(p, "["));
    specifiers.is_auto = hlsl_accept(p, "auto");
    specifiers.type = specifiers.is_auto ? hlsl_void() : parse_base_type(p, specifiers.qualifiers);
    parse_qualifiers(p, &specifiers);
    unsigned given = specifiers.qualifiers;
    if (given & (HLSL_IS_ROW_MAJOR | HLSL_IS_COLUMN_MAJOR))
        specifiers.type = in_order(p, specifiers.type, given & HLSL_IS_ROW_MAJOR);
    specifiers.attributes.is_flat = given & HLSL_IS_FLAT;
    specifiers.attributes.is_precise = given & HLSL_IS_PRECISE;
    if (specifiers.type->depth > MAX_TYPE_DEPTH)
        hlsl_exceed(p, p->at.token, "types are nested", MAX_TYPE_DEPTH);
    p->nesting--;
    return specifiers;
}

// dimensions = ("[" constant? "]")*
const HlslType *hlsl_parse_dimensions(HlslParser *p, const HlslType *element) {
    const HlslToken *open = hlsl_peek(p);
    if (!hlsl_accept(p, "["))
        return element;
    hlsl_nest(p);
    int64_t length =
        hlsl_at(p, "]") ? 0 : hlsl_parse_constant(p, 1, HLSL_MAX_COUNT, "an array's size");
    hlsl_expect(p, "]");
    element = hlsl_parse_dimensions(p, element);
    p->nesting--;
    if (element->kind == HLSL_VOID || (element->kind == HLSL_ARRAY && !element->length))
        hlsl_error(p, open, "an array can't hold '%s'", hlsl_type_name(p->arena, element));
    if (element->depth >= MAX_TYPE_DEPTH)
        hlsl_exceed(p, open, "types are nested", MAX_TYPE_DEPTH);
    return p->failed ? element : hlsl_array(p->arena, element, (int)length);
}

const HlslType *hlsl_parse_type(HlslParser *p) {
    return hlsl_parse_dimensions(p, hlsl_parse_specifiers(p).type);
}

// declarator = name dimensions bindings
HlslDeclarator hlsl_parse_declarator(HlslParser *p, const HlslSpecifiers *specifiers) {
    HlslDeclarator declarator = {.name = hlsl_expect_name(p), .attributes = specifiers->attributes};
    declarator.type = hlsl_parse_dimensions(p, specifiers->type);
    hlsl_parse_bindings(p, &declarator.attributes);
    return declarator;
}
