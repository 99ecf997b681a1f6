// Each directive is a line of words and NAME=NUMBER settings. A name is written with %XX for every
// byte that would end the word.
#include "isa/vliw/listing/trailer.h"

#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

#include <ctype.h>
#include <stdlib.h>

#define KEY_GPRS "SQ_PGM_RESOURCES:NUM_GPRS"
#define KEY_STACK "SQ_PGM_RESOURCES:STACK_SIZE"
#define KEY_LDS_DWORDS "SQ_LDS_ALLOC:SIZE"
#define KEY_SCRATCH_REGISTERS "MaxScratchRegsNeeded"

enum { DATA_BYTES_PER_LINE = 32, REGISTERS_PER_LINE = 8, REGISTER_BYTES = 16, MAX_COMPONENTS = 64 };

static void print_name(Text *text, const char *directive, const char *name) {
    text_printf(text, "; %s %s", directive, name && *name ? "" : "%00");
    for (const unsigned char *byte = (const unsigned char *)name; byte && *byte; byte++)
        text_printf(text, *byte <= ' ' || *byte == '%' || *byte >= 0x7F ? "%%%02X" : "%c", *byte);
}

static void print_type(Text *text, ValueType type) {
    text_printf(text, " %s", vliw_scalar_words.names[type.scalar]);
    if (type.components > 1)
        text_printf(text, "%d", type.components);
    text_printf(text, " size=%d", type.bytes);
}

static void print_binding(Text *text, const char *name, int value) {
    if (value >= 0)
        text_printf(text, " %s=%d", name, value);
}

static void print_argument(Text *text, const Argument *argument, const VliwBinding *binding) {
    print_name(text, ".argument", argument->name);
    text_printf(text, " %s", vliw_argument_words.names[argument->kind]);
    if (argument->kind == ARGUMENT_IMAGE)
        text_printf(text, " %s", vliw_shape_words.names[argument->shape]);
    print_type(text, argument->type);
    print_binding(text, "length", argument->array_length ? argument->array_length : -1);
    print_binding(text, "constant", binding->constant);
    print_binding(text, "resource", binding->resource);
    print_binding(text, "rat", binding->rat);
    text_append(text, argument->read_only ? " read_only\n" : "\n");
    for (int i = 0; i < argument->uniforms.count; i++) {
        const Uniform *uniform = &argument->uniforms.items[i];
        print_name(text, ".uniform", uniform->name);
        print_type(text, uniform->type);
        text_printf(text, " offset=%d\n", uniform->offset_bytes);
    }
}

static void print_varying(Text *text, const Varying *varying, bool is_output) {
    print_name(text, is_output ? ".output" : ".input", varying->name);
    if (is_output)
        text_printf(text, " %s", vliw_output_words.names[varying->kind]);
    print_type(text, varying->type);
    text_printf(text, " location=%d\n", varying->location);
}

static void print_registers(Text *text, const char *directive, VliwNamedRegisters registers) {
    for (int i = 0; i < registers.count; i++) {
        VliwNamedRegister named = registers.items[i];
        if (i % REGISTERS_PER_LINE == 0)
            text_printf(text, "; %s", directive);
        text_printf(text, " %s%sR%d.%c", named.name ? named.name : "", named.name ? "=" : "",
                    named.gpr, VLIW_SLOT_LETTERS[named.channel]);
        if ((i + 1) % REGISTERS_PER_LINE == 0 || i + 1 == registers.count)
            text_append_char(text, '\n');
    }
}

static void print_interface(Text *text, const VliwProgram *program) {
    const Kernel *kernel = program->kernel;
    print_name(text, ".kernel", kernel->name);
    text_printf(text, "\n; .stage %s\n; .target %s %s\n", vliw_stage_words.names[kernel->stage],
                arch_id(program->target.arch), program->target.name);
    const int *size = kernel->required_local;
    if (size[0])
        text_printf(text, "; .group_size %d %d %d\n", size[0], size[1], size[2]);
    for (int i = 0; i < kernel->arguments.count; i++)
        print_argument(text, &kernel->arguments.items[i], &program->bindings[i]);
    for (int i = 0; i < kernel->inputs.count; i++)
        print_varying(text, &kernel->inputs.items[i], false);
    for (int i = 0; i < kernel->outputs.count; i++)
        print_varying(text, &kernel->outputs.items[i], true);
    print_registers(text, ".operands", program->operands);
    print_registers(text, ".results", program->results);
}

static void print_memory(Text *text, const VliwProgram *program) {
    if (!program->fetches_count_elements)
        text_append(text, "; .byte_addresses\n");
    if (program->lds_bytes || program->scratch_bytes)
        text_printf(text, "; .memory lds=%d scratch=%d spill=%d\n", program->lds_bytes,
                    program->scratch_bytes, program->spill_bytes);
    for (int i = 0; i < program->fixed_samplers.count; i++)
        text_printf(text, "; .sampler %d state=0x%X\n", program->fixed_samplers.items[i].sampler,
                    program->fixed_samplers.items[i].state);
    for (int i = 0; i < program->constant_data.count; i++) {
        uint8_t byte = program->constant_data.items[i];
        if (i % DATA_BYTES_PER_LINE == 0)
            text_append(text, "; .data");
        if (i % 4 == 0)
            text_append_char(text, ' ');
        text_append_char(text, "0123456789abcdef"[byte >> 4]);
        text_append_char(text, "0123456789abcdef"[byte & 15]);
        if ((i + 1) % DATA_BYTES_PER_LINE == 0 || i + 1 == program->constant_data.count)
            text_append_char(text, '\n');
    }
}

void trailer_print(Text *text, const VliwProgram *program, int stack_size) {
    text_printf(text, "; " KEY_GPRS " = %d\n", vliw_gpr_count(program));
    text_printf(text, "; " KEY_STACK " = %d\n", stack_size);
    text_printf(text, "; " KEY_LDS_DWORDS " = 0x%08X\n",
                (unsigned)divide_up(program->lds_bytes, 4));
    text_printf(text, "; " KEY_SCRATCH_REGISTERS " = %d\n",
                (int)divide_up(program->scratch_bytes, REGISTER_BYTES));
    print_interface(text, program);
    print_memory(text, program);
}

static bool read_hex_byte(LineScanner *scanner, uint8_t *byte) {
    const char *at = scanner->at;
    if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1]))
        return false;
    *byte = (uint8_t)strtol((char[]){at[0], at[1], '\0'}, NULL, 16);
    scanner->at += 2;
    return true;
}

static bool read_name(Arena *arena, LineScanner *scanner, const char **name) {
    Text text = {.arena = arena};
    if (!scan_peek(scanner))
        return scan_expected(scanner, "a name");
    while (*scanner->at && !isspace((unsigned char)*scanner->at)) {
        uint8_t byte = (uint8_t)*scanner->at++;
        if (byte == '%')
            read_hex_byte(scanner, &byte);
        text_append_char(&text, (char)byte);
    }
    *name = text_string(&text);
    return true;
}

static int read_choice(LineScanner *scanner, const Vocabulary *choices, const char *what) {
    LineScanner before = *scanner;
    int value = vocabulary_find(choices, scan_word(scanner).text);
    if (value < 0)
        scan_expected(&before, what);
    return value;
}

// NAME = NUMBER, where the number is not negative.
static bool read_value(LineScanner *scanner, const char *name, int *value) {
    LineScanner ahead = *scanner;
    int number;
    if (!scan_keyword(&ahead, name) || !scan_text(&ahead, "=") || !scan_integer(&ahead, &number) ||
        number < 0)
        return false;
    *scanner = ahead;
    *value = number;
    return true;
}

static bool read_type(LineScanner *scanner, ValueType *type) {
    for (int scalar = 0; scalar < vliw_scalar_words.count; scalar++) {
        const char *name = vliw_scalar_words.names[scalar];
        int components = 1;
        if (!scan_numbered(scanner, name, &components) && !scan_keyword(scanner, name))
            continue;
        if (components < 1 || components > MAX_COMPONENTS)
            break;
        *type = (ValueType){scalar, components, components * vliw_scalar_bytes(scalar)};
        read_value(scanner, "size", &type->bytes);
        return true;
    }
    return scan_expected(scanner, "a type such as float4");
}

static bool read_argument(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    Argument argument = {0};
    VliwBinding binding = {-1, -1, -1};
    if (!read_name(arena, scanner, &argument.name))
        return false;
    int kind = read_choice(scanner, &vliw_argument_words,
                           "value, buffer, local, uniforms, image or sampler");
    int shape =
        kind == ARGUMENT_IMAGE ? read_choice(scanner, &vliw_shape_words, "a shape such as 2d") : 0;
    if (kind < 0 || shape < 0 || !read_type(scanner, &argument.type))
        return false;
    while (read_value(scanner, "length", &argument.array_length) ||
           read_value(scanner, "constant", &binding.constant) ||
           read_value(scanner, "resource", &binding.resource) ||
           read_value(scanner, "rat", &binding.rat))
        continue;
    argument.kind = kind;
    argument.shape = shape;
    argument.read_only = scan_keyword(scanner, "read_only");
    ARRAY_PUSH(arena, &trailer->kernel->arguments, argument);
    ARRAY_PUSH(arena, &trailer->bindings, binding);
    return true;
}

static bool read_uniform(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    Uniform uniform = {0};
    if (trailer->kernel->arguments.count == 0)
        return scan_error(scanner, "a uniform follows the .argument that holds it");
    if (!read_name(arena, scanner, &uniform.name) || !read_type(scanner, &uniform.type))
        return false;
    read_value(scanner, "offset", &uniform.offset_bytes);
    ARRAY_PUSH(arena, &ARRAY_LAST(&trailer->kernel->arguments).uniforms, uniform);
    return true;
}

static bool read_varying(Arena *arena, LineScanner *scanner, bool is_output, Varying *varying) {
    if (!read_name(arena, scanner, &varying->name))
        return false;
    int kind = is_output
                   ? read_choice(scanner, &vliw_output_words, "colour, depth, position or varying")
                   : 0;
    if (kind < 0 || !read_type(scanner, &varying->type))
        return false;
    varying->kind = kind;
    read_value(scanner, "location", &varying->location);
    return varying->type.components <= 4 ||
           scan_error(scanner, "a varying has at most 4 components");
}

static bool read_input(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    Varying input = {0};
    bool read = read_varying(arena, scanner, false, &input);
    ARRAY_PUSH(arena, &trailer->kernel->inputs, input);
    return read;
}

static bool read_output(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    Varying output = {0};
    bool read = read_varying(arena, scanner, true, &output);
    ARRAY_PUSH(arena, &trailer->kernel->outputs, output);
    return read;
}

static bool read_place(LineScanner *scanner, VliwNamedRegister *named) {
    LineScanner start = *scanner;
    bool found = scan_numbered(scanner, "R", &named->gpr) && named->gpr < VLIW_MAX_GPRS &&
                 scan_text(scanner, ".") && (named->channel = scan_letter(scanner, "xyzw")) >= 0;
    scan_text(scanner, ",");
    return found || scan_expected(&start, "one channel of a register, such as R0.x");
}

static bool read_operands(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    while (scan_peek(scanner)) {
        size_t length = strcspn(scanner->at, "= \t");
        VliwNamedRegister operand = {.name = arena_strndup(arena, scanner->at, length)};
        LineScanner start = *scanner;
        scanner->at += length;
        if (!length || !scan_text(scanner, "="))
            return scan_expected(&start, "a name and its register, such as a=R0.x");
        if (!read_place(scanner, &operand))
            return false;
        ARRAY_PUSH(arena, &trailer->program->operands, operand);
    }
    return true;
}

static bool read_results(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    while (scan_peek(scanner)) {
        VliwNamedRegister result = {0};
        if (!read_place(scanner, &result))
            return false;
        ARRAY_PUSH(arena, &trailer->program->results, result);
    }
    return true;
}

static bool read_kernel(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    return read_name(arena, scanner, &trailer->kernel->name);
}

static bool read_stage(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    (void)arena;
    int stage = read_choice(scanner, &vliw_stage_words, "compute, pixel or vertex");
    trailer->kernel->stage = stage < 0 ? STAGE_UNKNOWN : stage;
    return stage >= 0;
}

static bool read_target(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    if (scan_keyword(scanner, arch_id(ARCH_VLIW4)))
        trailer->arch = ARCH_VLIW4;
    else if (scan_keyword(scanner, arch_id(ARCH_VLIW5)))
        trailer->arch = ARCH_VLIW5;
    else
        return scan_expected(scanner, "vliw5 or vliw4");
    trailer->states_arch = true;
    return !scan_peek(scanner) || read_name(arena, scanner, &trailer->chip);
}

static bool read_group_size(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    (void)arena;
    int *sizes = trailer->kernel->required_local;
    for (int i = 0; i < 3; i++) {
        sizes[i] = 1;
        bool given = scan_integer(scanner, &sizes[i]);
        if ((i == 0 && !given) || sizes[i] < 1 || sizes[i] > MAX_GROUP_THREADS)
            return scan_error(scanner, "a group's sizes are from 1 to %d", MAX_GROUP_THREADS);
    }
    return true;
}

static bool read_byte_addresses(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    (void)arena, (void)scanner;
    trailer->byte_addresses = true;
    return true;
}

static bool read_memory(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    (void)arena;
    VliwProgram *program = trailer->program;
    while (read_value(scanner, "lds", &program->lds_bytes) ||
           read_value(scanner, "scratch", &program->scratch_bytes) ||
           read_value(scanner, "spill", &program->spill_bytes))
        continue;
    return true;
}

static bool read_sampler(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    int sampler, state;
    if (!scan_integer(scanner, &sampler) || !read_value(scanner, "state", &state))
        return scan_expected(scanner, "a sampler's number and state=BITS");
    ARRAY_PUSH(arena, &trailer->program->fixed_samplers,
               (VliwFixedSampler){sampler, (unsigned)state});
    return true;
}

static bool read_data(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    for (uint8_t byte; scan_peek(scanner) && read_hex_byte(scanner, &byte);)
        ARRAY_PUSH(arena, &trailer->program->constant_data, byte);
    return true;
}

static const struct {
    const char *name;
    bool (*read)(Arena *arena, Trailer *trailer, LineScanner *scanner);
} directives[] = {
    {".kernel", read_kernel},     {".stage", read_stage},
    {".target", read_target},     {".group_size", read_group_size},
    {".argument", read_argument}, {".uniform", read_uniform},
    {".input", read_input},       {".output", read_output},
    {".memory", read_memory},     {".byte_addresses", read_byte_addresses},
    {".sampler", read_sampler},   {".data", read_data},
    {".operands", read_operands}, {".results", read_results},
};

void trailer_read(Arena *arena, Trailer *trailer, LineScanner *scanner) {
    int value;
    if (read_value(scanner, KEY_LDS_DWORDS, &value))
        trailer->program->lds_bytes = 4 * value;
    else if (read_value(scanner, KEY_SCRATCH_REGISTERS, &value))
        trailer->program->scratch_bytes = REGISTER_BYTES * value;
    else if (read_value(scanner, KEY_GPRS, &trailer->gprs) || scan_peek(scanner) != '.')
        return;
    for (int i = 0; i < COUNT_OF(directives); i++) {
        if (!scan_keyword(scanner, directives[i].name))
            continue;
        if (directives[i].read(arena, trailer, scanner) && scan_peek(scanner))
            scan_expected(scanner, "the directive's end");
        return;
    }
}
