#include "probe/data.h"

#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/arithmetic.h"
#include "isa/vliw/machine/usage.h"
#include "support/string_list.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool spelling_error(const Spelling *spelling, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(spelling->arena, format, arguments);
    va_end(arguments);
    return diagnose(spelling->diagnostics, DIAGNOSTIC_ERROR, (Location){0}, "--arg %s: %s",
                    spelling->name, reason);
}

static bool check_size(const Spelling *spelling, int64_t bytes) {
    return bytes <= MAX_DATA_BYTES ||
           diagnose(spelling->diagnostics, DIAGNOSTIC_LIMIT, (Location){0},
                    "--arg %s: this is more than the limit of 1 GiB", spelling->name);
}

static int base_of(const char *number) {
    return strncasecmp(number + (*number == '-' || *number == '+'), "0x", 2) == 0 ? 16 : 10;
}

bool spelling_count(const Spelling *spelling, const char **text, int64_t *count) {
    char *end;
    *count = strtoll(*text, &end, base_of(*text));
    if (!isdigit((unsigned char)**text) || (*end && *end != ':'))
        return spelling_error(spelling, "expected a whole number, not '%s'", *text);
    *text = end + (*end == ':');
    return check_size(spelling, *count);
}

static bool is_float(Scalar scalar) {
    return scalar == SCALAR_F16 || scalar == SCALAR_F32 || scalar == SCALAR_F64;
}

static bool is_signed(Scalar scalar) {
    return scalar == SCALAR_I8 || scalar == SCALAR_I16 || scalar == SCALAR_I32 ||
           scalar == SCALAR_I64;
}

static uint64_t bits_of_real(Scalar scalar, double value) {
    if (scalar == SCALAR_F64)
        return double_bits(value);
    return scalar == SCALAR_F32 ? float_bits((float)value) : vliw_half_from_float((float)value);
}

static bool parse_real(const char *text, Scalar scalar, uint64_t *bits) {
    char *end;
    double value = scalar == SCALAR_F64 ? strtod(text, &end) : strtof(text, &end);
    *bits = bits_of_real(scalar, value);
    return end != text && (!*end || strcasecmp(end, "f") == 0);
}

// In hexadecimal, any pattern of the type's bits is taken.
static bool parse_integer(const char *text, Scalar scalar, uint64_t *bits) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        *bits = *text == 't';
        return true;
    }
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, base_of(text));
    if (!isdigit((unsigned char)*digits) || errno)
        return false;
    if (*end == '.' || *end == 'e' || *end == 'E') {
        double value = strtod(digits, &end);
        if (value != floor(value) || value > 0x1p53)
            return false;
        magnitude = (uint64_t)value;
    }
    uint64_t largest = UINT64_MAX >> (64 - 8 * vliw_scalar_bytes(scalar));
    if (is_negative)
        largest = largest / 2 + 1;
    else if (is_signed(scalar) && base_of(text) == 10)
        largest /= 2;
    *bits = is_negative ? 0 - magnitude : magnitude;
    return magnitude <= largest && (!*end || strcasecmp(end, "u") == 0);
}

// Of a number in a struct: a float if it looks like one, and else a 32-bit integer.
static Scalar guess_scalar(const char *text) {
    if (base_of(text) == 10 && strpbrk(text, ".eEnNfF") && strcmp(text, "true") != 0 &&
        strcmp(text, "false") != 0)
        return SCALAR_F32;
    return *text == '-' ? SCALAR_I32 : SCALAR_U32;
}

static void append_number(Text *bytes, Scalar scalar, uint64_t bits) {
    size_t size = (size_t)vliw_scalar_bytes(scalar);
    while (bytes->length % size)
        text_append_char(bytes, 0);
    for (size_t i = 0; i < size; i++)
        text_append_char(bytes, (char)(bits >> 8 * i));
}

int type_stride(ValueType type) {
    bool is_padded = type.components == 3 && type.bytes == 4 * vliw_scalar_bytes(type.scalar);
    return is_padded && type.scalar != SCALAR_OPAQUE ? 4 : max_int(1, type.components);
}

static void append_component(Text *bytes, ValueType type, int64_t index, Scalar scalar,
                             uint64_t bits) {
    append_number(bytes, scalar, bits);
    if (type_stride(type) > type.components && index % 3 == 2)
        append_number(bytes, scalar, 0);
}

static void take_type(Arena *arena, const char **text, ValueType *type) {
    const char *colon = strchr(*text, ':');
    int scalar = colon ? vocabulary_find(&vliw_scalar_words,
                                         arena_strndup(arena, *text, (size_t)(colon - *text)))
                       : -1;
    if (scalar <= SCALAR_OPAQUE)
        return;
    *type = (ValueType){scalar, 1, vliw_scalar_bytes(scalar)};
    *text = colon + 1;
}

static bool read_list(const Spelling *spelling, const char *text, Data *data) {
    Text bytes = {.arena = spelling->arena};
    StringList items = strings_split(spelling->arena, text, ",");
    ValueType type = data->type;
    if (items.count > 1 && !*ARRAY_LAST(&items))
        items.count--;
    for (int i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        take_type(spelling->arena, &item, &type);
        Scalar scalar = type.scalar == SCALAR_OPAQUE ? guess_scalar(item) : type.scalar;
        uint64_t bits;
        if (!(is_float(scalar) ? parse_real : parse_integer)(item, scalar, &bits))
            return spelling_error(spelling, "'%s' is no %s", item,
                                  type.scalar == SCALAR_OPAQUE ? "number"
                                                               : vliw_scalar_words.names[scalar]);
        append_component(&bytes, type, i, scalar, bits);
    }
    *data = (Data){(uint8_t *)bytes.bytes, bytes.length, data->type, items.count};
    return true;
}

static bool read_file(const Spelling *spelling, const char *path, Data *data) {
    data->bytes = spelling->read_file ? spelling->read_file(spelling, path, &data->size) : NULL;
    return data->bytes ||
           (!spelling->read_file && spelling_error(spelling, "only emulate reads a file"));
}

static bool read_range(const Spelling *spelling, int64_t count, Data *data) {
    Scalar scalar = data->type.scalar == SCALAR_OPAQUE ? SCALAR_U32 : data->type.scalar;
    if (!check_size(spelling, count * vliw_scalar_bytes(scalar)))
        return false;
    Text bytes = {.arena = spelling->arena};
    for (int64_t i = 0; i < count; i++)
        append_component(&bytes, data->type, i, scalar,
                         is_float(scalar) ? bits_of_real(scalar, (double)i) : (uint64_t)i);
    data->bytes = (uint8_t *)bytes.bytes;
    data->size = bytes.length;
    return true;
}

static bool read_repeat(const Spelling *spelling, int64_t count, const char *list, Data *data) {
    Data once = *data;
    if (!read_list(spelling, list, &once) || !check_size(spelling, count * (int64_t)once.size))
        return false;
    data->size = (size_t)count * once.size;
    data->bytes = arena_alloc(spelling->arena, data->size, 1);
    for (size_t offset = 0; offset < data->size; offset += once.size)
        memcpy(data->bytes + offset, once.bytes, once.size);
    return true;
}

static bool take_prefix(const char **text, const char *prefix) {
    bool is_there = starts_with(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

bool data_read(const Spelling *spelling, const char *text, ValueType type, Data *data) {
    take_type(spelling->arena, &text, &type);
    *data = (Data){.type = type, .numbers = -1};
    if (take_prefix(&text, "@"))
        return read_file(spelling, text, data);
    bool is_zeros = take_prefix(&text, "zeros:"),
         is_range = !is_zeros && take_prefix(&text, "range:");
    if (!is_zeros && !is_range && !take_prefix(&text, "repeat:"))
        return read_list(spelling, text, data);
    int64_t count;
    if (!spelling_count(spelling, &text, &count))
        return false;
    if (!is_zeros && !is_range)
        return read_repeat(spelling, count, text, data);
    if (*text)
        return spelling_error(spelling, "nothing follows the count, but here is '%s'", text);
    if (is_range)
        return read_range(spelling, count, data);
    data->size = (size_t)count;
    data->bytes = arena_alloc(spelling->arena, data->size, 1);
    return true;
}

bool data_read_value(const Spelling *spelling, const char *text, ValueType type, uint8_t *bytes) {
    Data data;
    if (!data_read(spelling, text, type, &data))
        return false;
    bool is_typed = type.scalar != SCALAR_OPAQUE && data.type.scalar == type.scalar;
    if (is_typed && data.numbers > 1 && data.numbers != type.components)
        return spelling_error(spelling, "expected %d number%s, not %d", type.components,
                              type.components == 1 ? "" : "s", (int)data.numbers);
    if (data.size > (size_t)type.bytes)
        return spelling_error(spelling, "this is %zu bytes, and the value has only %d", data.size,
                              type.bytes);
    int copies =
        is_typed && data.numbers == 1 ? min_int(type.components, type.bytes / (int)data.size) : 1;
    for (int i = 0; i < copies && data.size; i++)
        memcpy(bytes + (size_t)i * data.size, data.bytes, data.size);
    return true;
}

bool data_read_local(const Spelling *spelling, int64_t *bytes) {
    const char *text = spelling->text;
    if (take_prefix(&text, "local:"))
        return spelling_count(spelling, &text, bytes);
    return spelling_error(spelling, "this is local memory, so give its size, as in %s=local:1024",
                          spelling->name);
}

static NumberText real_text(Scalar scalar, uint64_t bits) {
    double value = scalar == SCALAR_F64   ? double_from_bits(bits)
                   : scalar == SCALAR_F32 ? float_from_bits((uint32_t)bits)
                                          : vliw_float_from_half((uint16_t)bits);
    NumberText number = {.is_finite = isfinite(value)};
    if (!number.is_finite || value == 0) {
        const char *zero = signbit(value) ? "-0.0" : "0", *infinity = value < 0 ? "-inf" : "inf";
        snprintf(number.text, sizeof number.text, "%s",
                 isnan(value) ? "nan"
                 : value == 0 ? zero
                              : infinity);
        return number;
    }
    // %g drops trailing zeros, so fewer digits than these need no try of their own.
    int digits = scalar == SCALAR_F64 ? 15 : scalar == SCALAR_F32 ? 6 : 5;
    uint64_t read_back;
    do
        snprintf(number.text, sizeof number.text, "%.*g", digits++, value);
    while (digits <= 17 && parse_real(number.text, scalar, &read_back) && read_back != bits);
    return number;
}

NumberText number_text(Scalar scalar, const uint8_t *bytes) {
    int size = vliw_scalar_bytes(scalar), unused_bits = 64 - 8 * size;
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    if (is_float(scalar))
        return real_text(scalar, bits);
    NumberText number = {.is_finite = true};
    if (is_signed(scalar))
        snprintf(number.text, sizeof number.text, "%" PRId64,
                 (int64_t)(bits << unused_bits) >> unused_bits);
    else
        snprintf(number.text, sizeof number.text, "%" PRIu64, bits);
    return number;
}
