#include "probe/arguments/data.h"

#include "isa/slice/slice.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/arithmetic.h"
#include "probe/random.h"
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
    uint64_t largest = UINT64_MAX >> (64 - 8 * scalar_bytes(scalar));
    if (is_negative)
        largest = largest / 2 + 1;
    else if (scalar_is_signed(scalar) && base_of(text) == 10)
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

static bool read_number(const Spelling *spelling, const char *text, Scalar declared,
                        uint64_t *bits) {
    Scalar scalar = declared == SCALAR_OPAQUE ? guess_scalar(text) : declared;
    return (is_float(scalar) ? parse_real : parse_integer)(text, scalar, bits) ||
           spelling_error(spelling, "'%s' is no %s", text,
                          declared == SCALAR_OPAQUE ? "number" : vliw_scalar_words.names[scalar]);
}

static void append_number(Text *bytes, Scalar scalar, uint64_t bits) {
    size_t size = (size_t)scalar_bytes(scalar);
    while (bytes->length % size)
        text_append_char(bytes, 0);
    for (size_t i = 0; i < size; i++)
        text_append_char(bytes, (char)(bits >> 8 * i));
}

int type_stride(ValueType type) {
    bool is_padded = type.components == 3 && type.bytes == 4 * scalar_bytes(type.scalar);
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
    *type = (ValueType){scalar, 1, scalar_bytes(scalar)};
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
        uint64_t bits = 0;
        if (!read_number(spelling, item, type.scalar, &bits))
            return false;
        append_component(&bytes, type, i, scalar, bits);
    }
    data->listed = (const uint8_t *)bytes.bytes;
    data->size = data->period = bytes.length;
    data->numbers = items.count;
    return true;
}

static bool read_file(const Spelling *spelling, const char *path, Data *data) {
    for (int i = 0; i < spelling->files.count; i++) {
        const DataFile *file = &spelling->files.items[i];
        if (!string_equal(file->path, path))
            continue;
        for (int k = 0; k < file->problems.count; k++) {
            const Diagnostic *problem = &file->problems.items[k];
            diagnose(spelling->diagnostics, problem->kind, problem->location, "%s",
                     problem->message);
        }
        data->listed = file->bytes;
        data->size = data->period = file->size;
        return file->bytes;
    }
    return spelling_error(spelling, "can't read '%s'", path);
}

// Of so many numbers, with the padding of three-component vectors.
static bool set_count(const Spelling *spelling, int64_t count, Data *data) {
    int64_t padding = type_stride(data->type) > data->type.components ? count / 3 : 0;
    data->size = (size_t)(count + padding) * (size_t)scalar_bytes(data->type.scalar);
    return check_size(spelling, (int64_t)data->size);
}

static bool read_range(const Spelling *spelling, int64_t count, Data *data) {
    if (data->type.scalar == SCALAR_OPAQUE)
        data->type = (ValueType){SCALAR_U32, 1, 4};
    data->kind = DATA_COUNTING;
    return set_count(spelling, count, data);
}

static bool read_repeat(const Spelling *spelling, int64_t count, const char *list, Data *data) {
    if (!read_list(spelling, list, data))
        return false;
    data->size *= (size_t)count;
    data->numbers = -1;
    return check_size(spelling, (int64_t)data->size);
}

static double real_of(Scalar scalar, uint64_t bits) {
    return scalar == SCALAR_F64   ? double_from_bits(bits)
           : scalar == SCALAR_F32 ? float_from_bits((uint32_t)bits)
                                  : vliw_float_from_half((uint16_t)bits);
}

static bool is_ordered(Scalar scalar, uint64_t low, uint64_t high) {
    if (is_float(scalar))
        return real_of(scalar, low) <= real_of(scalar, high) &&
               isfinite(real_of(scalar, high) - real_of(scalar, low));
    int bits = integer_bits(scalar);
    return scalar_is_signed(scalar) ? as_signed(low, bits) <= as_signed(high, bits)
                                    : (low & width_mask(bits)) <= (high & width_mask(bits));
}

static bool read_random(const Spelling *spelling, const char *text, Data *data) {
    const char *dots = strstr(text, "..");
    if (!dots)
        return spelling_error(spelling, "expected a range, as in random:0..255");
    const char *low = arena_strndup(spelling->arena, text, (size_t)(dots - text));
    const char *high = arena_strndup(spelling->arena, dots + 2, strcspn(dots + 2, ":"));
    if (data->type.scalar == SCALAR_OPAQUE)
        data->type = (ValueType){guess_scalar(is_float(guess_scalar(high)) ? high : low), 1, 4};
    Scalar scalar = data->type.scalar;
    if (!read_number(spelling, low, scalar, &data->low) ||
        !read_number(spelling, high, scalar, &data->high))
        return false;
    if (!is_ordered(scalar, data->low, data->high))
        return spelling_error(spelling, "there is no number from %s up to %s", low, high);
    data->kind = DATA_RANDOM;
    data->seed = random_hash(0, (uint64_t)spelling->seed);
    data->size = SIZE_MAX;
    int64_t count = spelling->elements * max_int(1, data->type.components);
    const char *rest = strchr(dots, ':');
    rest = rest ? rest + 1 : NULL;
    if (rest && !spelling_count(spelling, &rest, &count))
        return false;
    if (rest && *rest)
        return spelling_error(spelling, "nothing follows the count, but here is '%s'", rest);
    return (!rest && !count) || set_count(spelling, count, data);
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
    if (take_prefix(&text, "random:"))
        return read_random(spelling, text, data);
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
    data->period = sizeof(uint64_t);
    data->listed = arena_alloc(spelling->arena, data->period, 1);
    return true;
}

const char *data_file_path(const char *text) {
    const char *at = strchr(text, '@');
    return at && (at == text || at[-1] == ':') ? at + 1 : NULL;
}

// The number at a place in memory, counted in numbers.
static uint64_t number_by_rule(const Data *data, uint64_t place) {
    Scalar scalar = data->type.scalar;
    bool is_padded = type_stride(data->type) > data->type.components;
    uint64_t index = is_padded ? place - place / 4 : place;
    if (is_padded && place % 4 == 3)
        return 0;
    if (data->kind == DATA_COUNTING)
        return is_float(scalar) ? bits_of_real(scalar, (double)index) : index;
    uint64_t bits = random_hash(data->seed, index);
    if (is_float(scalar)) {
        double low = real_of(scalar, data->low), high = real_of(scalar, data->high);
        return bits_of_real(scalar, low + (high - low) * random_fraction(bits));
    }
    uint64_t choices = ((data->high - data->low) & width_mask(integer_bits(scalar))) + 1;
    return data->low + (choices ? bits % choices : bits);
}

uint64_t data_load(const Data *data, uint64_t offset, int bytes) {
    uint64_t bits = 0, each = (uint64_t)scalar_bytes(data->type.scalar);
    if (!data->size)
        return 0;
    offset = offset < data->size ? offset : offset % data->size;
    if (data->kind != DATA_LISTED && each == (uint64_t)bytes && !(offset & (each - 1)))
        return number_by_rule(data, offset >> __builtin_ctzll(each)) & width_mask(8 * bytes);
    if (data->kind == DATA_LISTED && offset + bytes <= data->period) {
        memcpy(&bits, data->listed + offset, (size_t)bytes);
        return bits;
    }
    for (int i = 0; i < bytes; i++, offset++) {
        uint8_t byte = data->kind == DATA_LISTED
                           ? data->listed[offset % data->period]
                           : number_by_rule(data, offset / each) >> offset % each * 8;
        bits |= (uint64_t)byte << 8 * i;
    }
    return bits;
}

uint8_t *data_bytes(Arena *arena, const Data *data) {
    uint8_t *bytes = arena_alloc(arena, data->size, 1);
    size_t part =
        data->kind == DATA_LISTED ? data->period : (size_t)scalar_bytes(data->type.scalar);
    for (size_t offset = 0; offset < data->size; offset += part) {
        uint64_t number = data->kind == DATA_LISTED ? 0 : number_by_rule(data, offset / part);
        memcpy(bytes + offset, data->kind == DATA_LISTED ? data->listed : (const uint8_t *)&number,
               part < data->size - offset ? part : data->size - offset);
    }
    return bytes;
}

Spelling spelling_of_member(Spelling whole, NamedValues given, const Argument *argument,
                            const Uniform *member) {
    whole.name = arena_printf(whole.arena, "%s.%s", argument->name, member->name);
    if (!named_value(given, whole.name) && argument->kind == ARGUMENT_UNIFORMS)
        whole.name = member->name;
    whole.text = named_value(given, whole.name);
    whole.seed += member->offset_bytes << 8;
    return whole;
}

bool data_read_value(const Spelling *spelling, const char *text, ValueType type, uint8_t *bytes) {
    Data data;
    Spelling single = *spelling;
    single.elements = 1;
    if (!data_read(&single, text, type, &data))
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
        memcpy(bytes + (size_t)i * data.size, data_bytes(spelling->arena, &data), data.size);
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
    double value = real_of(scalar, bits);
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
    int size = scalar_bytes(scalar), unused_bits = 64 - 8 * size;
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    if (is_float(scalar))
        return real_text(scalar, bits);
    NumberText number = {.is_finite = true};
    if (scalar_is_signed(scalar))
        snprintf(number.text, sizeof number.text, "%" PRId64,
                 (int64_t)(bits << unused_bits) >> unused_bits);
    else
        snprintf(number.text, sizeof number.text, "%" PRIu64, bits);
    return number;
}
