// The values that --spec gives to specialisation constants.
#include "frontend/shader/spirv/emit.h"
#include "support/string_list.h"

#include <errno.h>
#include <stdlib.h>

// Whether "ID=VALUE" is about the constant, by its number or by its name.
static bool is_about(const SpirvModule *spirv, uint32_t id, const char *given) {
    int number = spirv_decoration(spirv, id, NO_MEMBER, SpvDecorationSpecId);
    const char *key = arena_strndup(spirv->arena, given, strcspn(given, "="));
    return number != UNDECORATED && (string_equal(key, arena_printf(spirv->arena, "%d", number)) ||
                                     (*key && string_equal(key, spirv_name(spirv, id, NO_MEMBER))));
}

// NULL if the text is no value of the type.
static LLVMValueRef read_value(const Type *type, const char *text) {
    char *end;
    errno = 0;
    if (type->kind == TYPE_FLOAT) {
        double value = strtod(text, &end);
        return end > text && !*end ? LLVMConstReal(type->scalar, value) : NULL;
    }
    if (type->kind == TYPE_BOOL && (string_equal(text, "true") || string_equal(text, "false")))
        text = *text == 't' ? "1" : "0";
    unsigned bits = width_bits(type->scalar);
    uint64_t value = strtoull(text, &end, 0),
             size = *text == '-' ? (-value - 1) << 1 | (bits == 1) << 1 : value;
    bool fits = !errno && (bits == 64 || size >> bits == 0);
    return end > text && !*end && fits ? LLVMConstInt(type->scalar, value, false) : NULL;
}

bool spirv_specialise(Translator *t) {
    StringList given = t->options->request->specialisations;
    for (int i = given.count - 1; i >= 0; i--) {
        if (!is_about(t->spirv, t->instruction->result_id, given.items[i]))
            continue;
        const Type *type = spirv_result_type(t);
        const char *text = strchr(given.items[i], '=');
        bool is_scalar =
            type->kind == TYPE_BOOL || type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
        LLVMValueRef value = text && is_scalar ? read_value(type, text + 1) : NULL;
        if (value)
            spirv_define_scalar(t, value);
        else
            spirv_fail(t, DIAGNOSTIC_ERROR, "--spec %s: expected %s", given.items[i],
                       type->kind == TYPE_BOOL    ? "true or false"
                       : type->kind == TYPE_FLOAT ? "a number"
                                                  : "an integer that fits");
        return true;
    }
    return false;
}

void spirv_warn_of_unused_specialisations(const SpirvModule *spirv, const SourceRequest *request,
                                          Diagnostics *diagnostics) {
    for (int i = 0; i < request->specialisations.count; i++) {
        const char *given = request->specialisations.items[i];
        bool is_used = false;
        for (int k = 0; k < spirv->first_function && !is_used; k++)
            is_used = is_about(spirv, spirv->instructions.items[k].result_id, given);
        if (!is_used)
            diagnose(diagnostics, DIAGNOSTIC_WARNING, (Location){.file = spirv->path},
                     "--spec %s: this shader uses no such specialisation constant", given);
    }
}
