// Calls of intrinsics: fits the arguments to a row's signature, whose words intrinsics.h explains.
#include "frontend/hlsl/check/check.h"
#include "frontend/hlsl/intrinsics.h"
#include "support/numbers.h"
#include "support/text.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { MAX_PARAMETERS = 10, MAX_WORD_LENGTH = 24 };

typedef struct {
    char name[MAX_WORD_LENGTH];
    int length; // 0: the common shape
    bool is_out, is_place, is_optional;
} SignatureWord;

// A signature, as it is for one call.
typedef struct {
    const HlslIntrinsic *row;
    const HlslCall *call;
    SignatureWord result_word, words[MAX_PARAMETERS];
    int word_count;
    const HlslType *shape; // the common one, as `scalar` is
    HlslScalar scalar;
    const HlslType *result, *types[MAX_PARAMETERS];
    HlslRole roles[MAX_PARAMETERS];
} Fitting;

typedef enum { ONE, DIMENSIONS, COORDINATES, COORDINATES_AND_LEVEL } WordExtent;

static const struct {
    const char *name;
    HlslRole role;
    HlslScalar scalar;
    WordExtent extent;
} resource_words[] = {
    {"at", HLSL_ROLE_POSITION, HLSL_FLOAT, COORDINATES},
    {"across", HLSL_ROLE_POSITION, HLSL_FLOAT, DIMENSIONS},
    {"texel", HLSL_ROLE_POSITION, HLSL_INT, COORDINATES},
    {"texel_and_level", HLSL_ROLE_POSITION, HLSL_INT, COORDINATES_AND_LEVEL},
    {"index", HLSL_ROLE_LEVEL, HLSL_INT, ONE},
    {"level", HLSL_ROLE_LEVEL, HLSL_FLOAT, ONE},
    {"bias", HLSL_ROLE_BIAS, HLSL_FLOAT, ONE},
    {"reference", HLSL_ROLE_REFERENCE, HLSL_FLOAT, ONE},
    {"slope", HLSL_ROLE_GRADIENT, HLSL_FLOAT, DIMENSIONS},
    {"offset", HLSL_ROLE_OFFSET, HLSL_INT, DIMENSIONS},
    {"clamp", HLSL_ROLE_CLAMP, HLSL_FLOAT, ONE},
    {"status", HLSL_ROLE_STATUS, HLSL_UINT, ONE},
    {"address", HLSL_ROLE_ADDRESS, HLSL_UINT, ONE},
};

static bool is_word(const SignatureWord *word, const char *name) {
    return strcmp(word->name, name) == 0;
}

static SignatureWord read_word(const char **text) {
    SignatureWord word = {0};
    const char *at = *text + strspn(*text, " ");
    at += word.is_optional = *at == '?';
    at += word.is_out = *at == '&';
    at += word.is_place = *at == '@';
    size_t length = strcspn(at, " :");
    *text = at + length + strspn(at + length, " :");
    if (at[length - 1] >= '1' && at[length - 1] <= '4')
        word.length = at[--length] - '0';
    memcpy(word.name, at, length);
    return word;
}

// A cube has no offsets, and Direct3D 9's samplers are their own.
static bool applies(const SignatureWord *word, const HlslExpression *object) {
    if (!object)
        return true;
    const HlslResource *resource = object->type->resource;
    if (is_word(word, "offset"))
        return !hlsl_is_cube(resource);
    return !is_word(word, "sampler") || resource->kind != HLSL_COMBINED_SAMPLER;
}

// Whether the number of arguments suits the signature.
static bool read_signature(Fitting *f, const char *text) {
    f->result_word = read_word(&text);
    while (*text) {
        SignatureWord word = read_word(&text);
        if (applies(&word, f->call->object))
            f->words[f->word_count++] = word;
    }
    int given = f->call->arguments.count;
    return given == f->word_count || (given < f->word_count && f->words[given].is_optional);
}

static HlslScalar within_domain(HlslScalar scalar, HlslDomain domain) {
    bool is_float = hlsl_is_float(scalar), is_signed = hlsl_is_signed(scalar);
    switch (domain) {
    case HLSL_NUMBERS:
        return scalar == HLSL_BOOL ? HLSL_INT : scalar;
    case HLSL_INTEGERS:
        return is_float || scalar == HLSL_BOOL ? HLSL_UINT : scalar;
    case HLSL_FLOATS:
        return is_float ? scalar : HLSL_FLOAT;
    case HLSL_SINGLES:
        return is_float && scalar != HLSL_DOUBLE ? scalar : HLSL_FLOAT;
    case HLSL_16_BITS:
        return is_float ? HLSL_FLOAT16 : is_signed ? HLSL_INT16 : HLSL_UINT16;
    case HLSL_32_BITS:
        return is_float ? HLSL_FLOAT : is_signed ? HLSL_INT : HLSL_UINT;
    case HLSL_WORDS:
        return is_signed && !is_float ? HLSL_INT : HLSL_UINT;
    default:
        return scalar;
    }
}

// Literals take the type of the other arguments, if there are any.
static HlslScalar common_scalar(const HlslExpression *const *arguments, int count,
                                HlslDomain domain) {
    HlslScalar scalar = count ? arguments[0]->type->scalar : HLSL_FLOAT, settled = HLSL_BOOL;
    for (int i = 0; i < count; i++) {
        scalar = hlsl_common_scalar(scalar, arguments[i]->type->scalar);
        settled = hlsl_common_scalar(settled, hlsl_settled_scalar(arguments[i]));
    }
    return within_domain(hlsl_is_literal(scalar) ? settled : scalar, domain);
}

static int resource_word_index(const SignatureWord *word) {
    for (int i = 0; i < COUNT_OF(resource_words); i++)
        if (is_word(word, resource_words[i].name))
            return i;
    return -1;
}

static bool find_common_type(Fitting *f) {
    const HlslExpression *generic[MAX_PARAMETERS];
    int generic_count = 0;
    f->shape = hlsl_scalar(HLSL_FLOAT);
    for (int i = 0; i < f->call->arguments.count; i++) {
        const SignatureWord *word = &f->words[i];
        const HlslExpression *argument = f->call->arguments.items[i];
        if (word->is_place) {
            f->scalar = argument->type->scalar;
            return hlsl_is_numeric(argument->type) && argument->type->count == 1 &&
                   within_domain(f->scalar, f->row->domain) == f->scalar &&
                   hlsl_scalar_bits(f->scalar) >= 32;
        }
        if (word->is_out || !hlsl_is_numeric(argument->type))
            continue;
        if (is_word(word, "T"))
            generic[generic_count++] = argument;
        if (!word->length && !f->call->object &&
            !(f->shape = hlsl_common_shape(f->shape, argument->type)))
            return false;
    }
    f->scalar = common_scalar(generic, generic_count, f->row->domain);
    // On a raw buffer, the method's name says how wide the number is.
    if (f->row->lowering == HLSL_LOWER_ATOMIC && f->row->detail == 64)
        f->scalar = hlsl_is_signed(f->scalar) ? HLSL_INT64 : HLSL_UINT64;
    else if (f->row->lowering == HLSL_LOWER_ATOMIC)
        f->scalar = within_domain(f->scalar, HLSL_32_BITS);
    return f->row->domain != HLSL_ONLY_LONGS || f->scalar == HLSL_INT64 || f->scalar == HLSL_UINT64;
}

static const HlslType *resource_word_type(HlslParser *p, int index, const HlslResource *resource) {
    WordExtent extent = resource_words[index].extent;
    int length = extent == ONE ? 1
                 : extent == DIMENSIONS
                     ? hlsl_dimension_count(resource)
                     : hlsl_coordinate_count(resource) + (extent == COORDINATES_AND_LEVEL);
    return hlsl_scalar_or_vector(p->arena, resource_words[index].scalar,
                                 min_int(length, HLSL_MAX_ORDER));
}

// `argument` is NULL for the result.
static const HlslType *own_type(HlslParser *p, const Fitting *f, HlslExpression *argument) {
    const HlslCall *call = f->call;
    if (call->template_arguments.count && call->template_arguments.items[0].type)
        return call->template_arguments.items[0].type;
    if (!argument && !call->object)
        argument = call->arguments.items[0];
    return argument ? hlsl_settle(p, argument)->type : hlsl_scalar(HLSL_UINT);
}

static const HlslType *type_of_word(HlslParser *p, const Fitting *f, const SignatureWord *word,
                                    HlslExpression *argument) {
    const HlslType *object = f->call->object ? f->call->object->type : NULL;
    int index = resource_word_index(word);
    if (object && index >= 0)
        return resource_word_type(p, index, object->resource);
    if (is_word(word, "X"))
        return own_type(p, f, argument);
    if (is_word(word, "sampler") && argument && hlsl_is_resource(argument->type, HLSL_SAMPLER))
        return argument->type;
    const HlslType *type = is_word(word, "T")             ? hlsl_scalar(f->scalar)
                           : is_word(word, "E") && object ? object->element
                                                          : hlsl_builtin_type(p, word->name);
    if (word->length)
        return hlsl_scalar_or_vector(p->arena, type->scalar, word->length);
    return type->kind == HLSL_SCALAR && !is_word(word, "E")
               ? hlsl_with_scalar(p->arena, f->shape, type->scalar)
               : type;
}

static HlslRole role_of(const SignatureWord *word) {
    int index = resource_word_index(word);
    return index >= 0                 ? resource_words[index].role
           : is_word(word, "sampler") ? HLSL_ROLE_SAMPLER
           : word->is_place           ? HLSL_ROLE_PLACE
           : word->is_out             ? HLSL_ROLE_RESULT
                                      : HLSL_ROLE_VALUE;
}

static bool is_output(HlslRole role) {
    return role == HLSL_ROLE_RESULT || role == HLSL_ROLE_STATUS;
}

// Of the functions on whole vectors, only one takes a matrix, and that a square one.
static bool suits_shape(const Fitting *f) {
    const HlslType *shape = f->shape;
    if (f->row->lowering == HLSL_LOWER_GEOMETRIC && f->row->detail == GLSLstd450Determinant)
        return shape->kind == HLSL_MATRIX && shape->rows == shape->columns;
    return shape->kind != HLSL_MATRIX ||
           (f->row->lowering != HLSL_LOWER_GEOMETRIC && f->row->lowering != HLSL_LOWER_PRODUCT);
}

static bool fit_signature(HlslParser *p, Fitting *f, const char *signature) {
    if (!read_signature(f, signature) || !find_common_type(f) || !suits_shape(f))
        return false;
    f->result = type_of_word(p, f, &f->result_word, NULL);
    for (int i = 0; i < f->call->arguments.count; i++) {
        HlslExpression *argument = f->call->arguments.items[i];
        const HlslType *type = f->types[i] = type_of_word(p, f, &f->words[i], argument);
        f->roles[i] = role_of(&f->words[i]);
        if (is_word(&f->words[i], "X") && (!type->has_data || type->has_resources))
            return false;
        if (HLSL_NO_CONVERSION == (is_output(f->roles[i])
                                       ? hlsl_conversion_cost(type, argument->type)
                                       : hlsl_conversion_cost(argument->type, type)))
            return false;
    }
    return !f->result->has_resources && (f->result->has_data || !is_word(&f->result_word, "X"));
}

// GetDimensions gives every size that its object has, and of a texture's level also their number.
static const char *size_signature(HlslParser *p, const HlslCall *call) {
    const HlslResource *resource = call->object->type->resource;
    int count = hlsl_coordinate_count(resource) - hlsl_is_cube(resource) +
                !!(resource->kind & (HLSL_MULTISAMPLED | HLSL_STRUCTURED_BUFFER));
    bool has_level = resource->kind == HLSL_TEXTURE && call->arguments.count > count;
    Text text = {.arena = p->arena};
    text_append(&text, has_level ? "void: index" : "void:");
    for (int i = 0; i < count + has_level; i++)
        text_append(&text, " &uint1");
    return text_string(&text);
}

// A vector is a row on the left and a column on the right. What is too long is cut short.
static bool fit_product(HlslParser *p, Fitting *f) {
    const HlslType *a = f->call->arguments.items[0]->type, *b = f->call->arguments.items[1]->type;
    HlslScalar scalar =
        common_scalar((const HlslExpression *const *)f->call->arguments.items, 2, f->row->domain);
    bool is_row = a->kind == HLSL_VECTOR, is_column = b->kind == HLSL_VECTOR;
    int inner = min_int(a->columns, is_column ? b->columns : b->rows);
    const HlslType *line = hlsl_vector(p->arena, scalar, inner);
    f->types[0] = is_row ? line : hlsl_matrix(p->arena, scalar, a->rows, inner);
    f->types[1] = is_column ? line : hlsl_matrix(p->arena, scalar, inner, b->columns);
    f->result = is_row && is_column   ? hlsl_scalar(scalar)
                : is_row || is_column ? hlsl_vector(p->arena, scalar, is_row ? b->columns : a->rows)
                                      : hlsl_matrix(p->arena, scalar, a->rows, b->columns);
    return true;
}

static bool fit_transpose(HlslParser *p, Fitting *f) {
    const HlslType *matrix = f->types[0] = f->call->arguments.items[0]->type;
    f->result = hlsl_matrix(p->arena, matrix->scalar, matrix->columns, matrix->rows);
    return matrix->kind == HLSL_MATRIX;
}

static bool are_numbers(HlslExpressions arguments, int count) {
    for (int i = 0; i < arguments.count; i++)
        if (!hlsl_is_numeric(arguments.items[i]->type))
            return false;
    return arguments.count == count;
}

static bool fit(HlslParser *p, Fitting *f) {
    if (f->row->signature)
        return fit_signature(p, f, f->row->signature);
    if (f->row->lowering == HLSL_LOWER_SIZE)
        return fit_signature(p, f, size_signature(p, f->call));
    if (f->row->lowering == HLSL_LOWER_PRODUCT)
        return are_numbers(f->call->arguments, 2) && fit_product(p, f);
    return f->row->lowering == HLSL_LOWER_TRANSPOSE && are_numbers(f->call->arguments, 1) &&
           fit_transpose(p, f);
}

// Two of the intrinsics are operators by another name.
static HlslExpression *as_operator(HlslParser *p, const HlslIntrinsic *row, const HlslCall *call) {
    HlslExpression *const *x = call->arguments.items;
    if (row->lowering == HLSL_LOWER_SELECT && call->arguments.count == 3)
        return hlsl_choice(p, call->name, x[0], x[1], x[2], false);
    if (row->lowering == HLSL_LOWER_PRODUCT && !row->signature && are_numbers(call->arguments, 2) &&
        (x[0]->type->kind == HLSL_SCALAR || x[1]->type->kind == HLSL_SCALAR))
        return hlsl_binary(p, call->name, "*", x[0], x[1]);
    return NULL;
}

static void add_parameter(HlslParser *p, HlslFunction *function, const HlslType *type,
                          bool is_out) {
    HlslToken *name = ARENA_NEW(p->arena, HlslToken);
    name->text = hlsl_intern(p->lexer, &(char){(char)('a' + function->parameters.count)}, 1);
    HlslVariable *parameter = hlsl_new_variable(p, (HlslDeclarator){name, type, {0}}, HLSL_LOCAL);
    parameter->is_in = !is_out;
    parameter->is_out = parameter->is_written = is_out;
    ARRAY_PUSH(p->arena, &function->parameters, parameter);
}

// The row's body, as a function of the types that were fitted. It sees none of the user's names.
static HlslFunction *function_for(HlslParser *p, const Fitting *f) {
    HlslFunction *function = ARENA_NEW(p->arena, HlslFunction);
    *function = (HlslFunction){f->row->name, f->call->name, f->result, .scope = p->builtins,
                               .is_intrinsic = true};
    if (f->call->object)
        add_parameter(p, function, f->call->object->type, false);
    for (int i = 0; i < f->call->arguments.count; i++)
        add_parameter(p, function, f->types[i], is_output(f->roles[i]));
    for (int i = 0; i < p->intrinsic_functions.count; i++) {
        HlslFunction *known = p->intrinsic_functions.items[i];
        if (known->name == function->name && hlsl_same_parameters(known, function))
            return known;
    }
    ARRAY_PUSH(p->arena, &p->intrinsic_functions, function);
    hlsl_lex(p->lexer, arena_printf(p->arena, "{%s}", f->row->body), (Location){0}, (Location){0});
    function->unread_body = hlsl_take_tokens(p->lexer, p->diagnostics);
    hlsl_read_body(p, function);
    return function;
}

static HlslExpression *call_body(HlslParser *p, const Fitting *f) {
    HlslFunction *function = function_for(p, f);
    if (function->definition.errors.count) {
        function->definition.lacks_feature = true; // so that they are not shown
        return NULL;
    }
    HlslCall call = {.name = f->call->name};
    if (f->call->object)
        ARRAY_PUSH(p->arena, &call.arguments, f->call->object);
    for (int i = 0; i < f->call->arguments.count; i++)
        ARRAY_PUSH(p->arena, &call.arguments, f->call->arguments.items[i]);
    return hlsl_call_function(p, function, &call);
}

static HlslExpression *operand_for(HlslParser *p, const Fitting *f, int index) {
    HlslExpression *argument = f->call->arguments.items[index];
    if (!is_output(f->roles[index]) && f->roles[index] != HLSL_ROLE_PLACE)
        return hlsl_convert(p, argument, f->types[index]);
    hlsl_require_writable(p, argument);
    if (f->roles[index] == HLSL_ROLE_PLACE)
        hlsl_note_atomic(argument);
    argument->traits |= HLSL_WRITES;
    return argument;
}

static HlslExpression *call_row(HlslParser *p, const Fitting *f) {
    const HlslCall *call = f->call;
    HlslExpressions operands = {0};
    HlslRole *roles = ARENA_ARRAY(p->arena, HlslRole, call->arguments.count + 1);
    if (call->object) {
        roles[0] = HLSL_ROLE_PLACE;
        ARRAY_PUSH(p->arena, &operands, call->object);
    }
    for (int i = 0; i < call->arguments.count; i++) {
        roles[operands.count] = f->roles[i];
        ARRAY_PUSH(p->arena, &operands, operand_for(p, f, i));
    }
    HlslLowering lowering = f->row->lowering;
    bool writes = lowering == HLSL_LOWER_ATOMIC || lowering == HLSL_LOWER_COUNTER ||
                  lowering == HLSL_LOWER_RAW_STORE;
    if (writes && call->object && !call->object->type->resource->is_writable)
        return hlsl_error(p, call->name, "a '%s' can't be written",
                          hlsl_described(p, call->object));
    HlslExpression *node = hlsl_node_of(p, HLSL_INTRINSIC, f->result, call->name, operands);
    node->intrinsic = f->row;
    node->roles = roles;
    if (lowering >= HLSL_LOWER_BARRIER)
        hlsl_make_dear(p, node)->traits |= HLSL_VARIES;
    return node;
}

static bool is_row_for(const HlslIntrinsic *row, const HlslCall *call) {
    return hlsl_is(call->name, row->name) &&
           (call->object ? hlsl_is_resource(call->object->type, row->owners) : !row->owners);
}

// The first row with the call's name, or the end of the table.
static const HlslIntrinsic *first_row(HlslParser *p, const HlslCall *call) {
    int index = map_get(&p->intrinsic_names, pointer_key(call->name->text));
    if (index == MAP_ABSENT) {
        for (index = 0; hlsl_intrinsics()[index].name; index++)
            if (hlsl_is(call->name, hlsl_intrinsics()[index].name))
                break;
        map_put(&p->intrinsic_names, pointer_key(call->name->text), index);
    }
    return hlsl_intrinsics() + index;
}

bool hlsl_is_intrinsic(HlslParser *p, const HlslCall *call) {
    const HlslIntrinsic *row = first_row(p, call);
    while (row->name && !is_row_for(row, call))
        row++;
    return row->name;
}

HlslExpression *hlsl_call_intrinsic(HlslParser *p, const HlslCall *call, bool is_last_resort) {
    for (const HlslIntrinsic *row = first_row(p, call); row->name; row++) {
        if (!is_row_for(row, call))
            continue;
        if (row->lowering == HLSL_LOWER_LACKING)
            return is_last_resort ? hlsl_lacks(p, call->name, row->body) : NULL;
        HlslExpression *node = as_operator(p, row, call);
        Fitting fitting = {.row = row, .call = call};
        if (!node && fit(p, &fitting))
            node =
                row->lowering == HLSL_LOWER_BODY ? call_body(p, &fitting) : call_row(p, &fitting);
        if (node)
            return node;
    }
    return NULL;
}
