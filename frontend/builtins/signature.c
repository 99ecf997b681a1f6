// Reads the small part of the Itanium C++ mangling that OpenCL's built-ins use.
#include "frontend/builtins/signature.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *next;
    ARRAY(ParameterType) substitutions; // what S_, S0_, S1_ and so on stand for
} Parser;

static bool accept(Parser *parser, const char *prefix) {
    if (!starts_with(parser->next, prefix))
        return false;
    parser->next += strlen(prefix);
    return true;
}

static long parse_number(Parser *parser) {
    char *end;
    long number = isdigit((unsigned char)*parser->next) ? strtol(parser->next, &end, 10) : -1;
    if (number >= 0)
        parser->next = end;
    return number;
}

static const char *parse_name(Parser *parser) {
    long length = parse_number(parser);
    if (length <= 0 || (size_t)length > strlen(parser->next))
        return NULL;
    parser->next += length;
    return arena_strndup(parser->arena, parser->next - length, (size_t)length);
}

static bool remember(Parser *parser, const ParameterType *type) {
    ARRAY_PUSH(parser->arena, &parser->substitutions, *type);
    return true;
}

static bool parse_substitution(Parser *parser, ParameterType *type) {
    long index = parse_number(parser);
    if (!accept(parser, "_") || !parser->substitutions.items ||
        index >= parser->substitutions.count - 1)
        return false;
    *type = parser->substitutions.items[index + 1];
    return true;
}

static bool parse_element(Parser *parser, ParameterType *type) {
    size_t length =
        starts_with(parser->next, "Dh") ? 2 : islower((unsigned char)*parser->next) != 0;
    *type = (ParameterType){arena_strndup(parser->arena, parser->next, length), 1, false};
    parser->next += length;
    return length > 0;
}

static bool parse_value_type(Parser *parser, ParameterType *type) {
    if (accept(parser, "S"))
        return parse_substitution(parser, type);
    if (accept(parser, "U7_Atomic"))
        return parse_element(parser, type) && remember(parser, type);
    if (accept(parser, "Dv")) {
        long components = parse_number(parser);
        if (components < 2 || components > 16 || !accept(parser, "_") ||
            !parse_element(parser, type))
            return false;
        type->components = (int)components;
        return remember(parser, type);
    }
    if (isdigit((unsigned char)*parser->next)) {
        *type = (ParameterType){parse_name(parser), 1, false};
        return type->element && remember(parser, type);
    }
    return parse_element(parser, type);
}

static bool parse_type(Parser *parser, ParameterType *type) {
    if (!accept(parser, "P"))
        return parse_value_type(parser, type);
    if (accept(parser, "U3AS") && *parser->next)
        parser->next++;
    accept(parser, "V");
    accept(parser, "K");
    if (!parse_value_type(parser, type))
        return false;
    // In OpenCL what is pointed at always has an address space, so it counts as a type of its own.
    remember(parser, type);
    type->is_pointer = true;
    return remember(parser, type);
}

bool signature_parse(Arena *arena, const char *symbol, Signature *signature) {
    Parser parser = {.arena = arena, .next = symbol};
    *signature = (Signature){.name = accept(&parser, "_Z") ? parse_name(&parser) : NULL};
    if (!signature->name)
        return false;
    accept(&parser, "v");
    while (*parser.next) {
        ParameterType type;
        if (!parse_type(&parser, &type))
            return false;
        ARRAY_PUSH(arena, &signature->parameters, type);
    }
    return true;
}

const char *signature_key(Arena *arena, const Signature *signature) {
    Text key = {.arena = arena};
    text_printf(&key, "%s(", signature->name);
    for (int i = 0; i < signature->parameters.count; i++) {
        const ParameterType *type = &signature->parameters.items[i];
        text_printf(&key, "%s%s%s", i ? "," : "", type->is_pointer ? "*" : "", type->element);
        if (type->components > 1)
            text_printf(&key, "%d", type->components);
    }
    text_append(&key, ")");
    return text_string(&key);
}
