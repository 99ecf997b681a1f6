#include "frontend/opencl/dialect.h"

#include "frontend/build_options.h"
#include "frontend/finish.h"
#include "support/embedded.h"
#include "support/numbers.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

extern const EmbeddedFile opencl_headers[];

enum { DEFAULT_VERSION = 120 };

static const char *const fixed_arguments[] = {
    "-x", "cl", "-cl-std=CL1.2", "-fdeclare-opencl-builtins", "-ffp-contract=on",
    // As for optimised code, with line tables that name files as the reader does.
    "-O3", "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-discard-value-names",
    "-cl-uniform-work-group-size", "-D__IMAGE_SUPPORT__=1", "-D__GPU__=1", "-D__AMD__=1",
    // Older compilers only warned of these.
    "-Wno-error=implicit-int", "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types"};

static void add(ClangJob *job, const char *format, ...) PRINTF_LIKE(2, 3);
static void add(ClangJob *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    ARRAY_PUSH(job->reader->arena, &job->arguments,
               arena_vprintf(job->reader->arena, format, values));
    va_end(values);
}

static void add_extensions(ClangJob *job, const Target *target, Dialect dialect) {
    add(job, "-cl-ext=+cl_amd_media_ops,+cl_amd_media_ops2,+cl_khr_3d_image_writes,"
             "-cl_khr_mipmap_image,-cl_khr_mipmap_image_writes,-cl_khr_subgroups,"
             "+__opencl_c_images,+__opencl_c_3d_image_writes,+__opencl_c_read_write_images,"
             "+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables,"
             "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst");
    char doubles = dialect.has_doubles ? '+' : '-';
    add(job, "-cl-ext=%ccl_khr_fp64,%c__opencl_c_fp64", doubles, doubles);
    add(job, "-cl-ext=%ccl_khr_fp16", dialect.has_halves ? '+' : '-');
    if (dialect.has_doubles)
        add(job, "-Dcl_amd_fp64=1");
    if (dialect.float_literals)
        add(job, "-cl-single-precision-constant");
    if (!target->has_images)
        add(job, "-U__IMAGE_SUPPORT__");
}

static void add_chip(ClangJob *job, const Target *target, const BuildOptions *options) {
    add(job, "-triple=%s", module_triple(target));
    add(job, "-target-cpu");
    add(job, "%s", target->name);
    if (target->arch == ARCH_RDNA) {
        add(job, "-target-feature");
        add(job, "+wavefrontsize%d", target->wave_size);
    }
    add(job, "-D__%c%s__=1", toupper((unsigned char)*target->name), target->name + 1);
    add(job, "-D__OPENCL_VERSION__=%d", max_int(options->version, DEFAULT_VERSION));
    add(job, target->has_fast_fma ? "-DFP_FAST_FMAF=1" : "-UFP_FAST_FMAF");
    if (options->flush_denormals || target->generation < GENERATION_GCN5)
        add(job, "-fdenormal-fp-math-f32=preserve-sign");
}

// Declaring AMD's operations takes a tenth of the time that a small kernel takes to parse.
static bool may_use_amd_operations(const ClangJob *job, const BuildOptions *options) {
    SourceFile main;
    return !source_read(job->reader, job->path, &main) || strstr(main.text, "amd_") ||
           strstr(main.text, "include") || options->macros.count || options->forced_includes.count;
}

void dialect_configure(ClangJob *job, const Target *target, Dialect dialect) {
    Arena *arena = job->reader->arena;
    BuildOptions options = build_options_of(arena, job->reader->request->build_options);
    for (int i = 0; i < COUNT_OF(fixed_arguments); i++)
        ARRAY_PUSH(arena, &job->arguments, fixed_arguments[i]);
    if (ends_with(job->path, ".clcpp"))
        add(job, "-cl-std=CLC++");
    add_chip(job, target, &options);
    add_extensions(job, target, dialect);
    for (int i = 0; i < options.clang_flags.count; i++)
        ARRAY_PUSH(arena, &job->arguments, options.clang_flags.items[i]);
    for (const EmbeddedFile *header = opencl_headers; header->name; header++) {
        if (starts_with(header->name, "amd_") && !may_use_amd_operations(job, &options))
            continue;
        const char *path = arena_printf(arena, "<%s>", header->name);
        add(job, "-include%s", path);
        ARRAY_PUSH(arena, &job->stand_ins, (SourceFile){path, header->bytes, header->size});
    }
}

// Repairs

static SourceFile *stand_in_for(const SourceReader *reader, SourceFiles *stand_ins,
                                const char *path) {
    for (int i = 0; i < stand_ins->count; i++)
        if (strcmp(stand_ins->items[i].path, path) == 0)
            return &stand_ins->items[i];
    for (int i = 0; i < reader->files->count; i++)
        if (strcmp(reader->files->items[i].path, path) == 0) {
            ARRAY_PUSH(reader->arena, stand_ins, reader->files->items[i]);
            return &ARRAY_LAST(stand_ins);
        }
    return NULL;
}

static void splice(Arena *arena, SourceFile *file, size_t start, size_t end, const char *text) {
    file->text = arena_printf(arena, "%.*s%s%s", (int)start, file->text, text, file->text + end);
    file->length = strlen(file->text);
}

static bool blank_out_qualifier(Arena *arena, SourceFile *file, size_t start) {
    size_t length = strspn(file->text + start, "_readonlywit");
    if (length > 0)
        splice(arena, file, start, start + length, arena_printf(arena, "%*s", (int)length, ""));
    return length > 0;
}

// `name` is where the variable is named. Its declaration must say `const`.
static bool make_constant(Arena *arena, SourceFile *file, size_t name) {
    for (size_t at = name; at-- > 0 && !strchr(";{}\n", file->text[at]);)
        if (starts_with(file->text + at, "const") && isspace((unsigned char)file->text[at + 5])) {
            splice(arena, file, at, at + strlen("const"), "constant");
            return true;
        }
    return false;
}

static const struct {
    bool (*apply)(Arena *arena, SourceFile *file, size_t offset);
    const char *warning;
} repairs[] = {
    [OBJECTION_ACCESS_QUALIFIER] = {blank_out_qualifier,
                                    "an access qualifier belongs only on an image; like AMD's "
                                    "compiler, this one ignores it"},
    [OBJECTION_UNPLACED_CONSTANT] = {make_constant,
                                     "a variable outside functions must be __constant; like AMD's "
                                     "compiler, this one takes 'const' to mean that"},
};

bool dialect_repair(const ClangJob *failed, SourceFiles *stand_ins, Diagnostics *warnings) {
    Location first[COUNT_OF(repairs)] = {0};
    // From the last, so that the offsets of the others hold.
    for (int i = failed->objections.count - 1; i >= 0; i--) {
        const Objection *objection = &failed->objections.items[i];
        if ((int)objection->kind >= COUNT_OF(repairs))
            continue;
        SourceFile *file = stand_in_for(failed->reader, stand_ins, objection->path);
        if (file && objection->offset < file->length &&
            repairs[objection->kind].apply(failed->reader->arena, file, objection->offset))
            first[objection->kind] = objection->location;
    }
    bool repaired = false;
    for (int kind = 0; kind < COUNT_OF(repairs); kind++)
        if (first[kind].file) {
            diagnose(warnings, DIAGNOSTIC_WARNING, first[kind], "%s", repairs[kind].warning);
            repaired = true;
        }
    return repaired;
}
