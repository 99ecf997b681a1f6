#include "frontend/opencl/dialect.h"

#include "frontend/build_options.h"
#include "frontend/opencl/quoting.h"
#include "support/embedded.h"
#include "support/numbers.h"
#include "support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

extern const EmbeddedFile opencl_headers[];

enum { DEFAULT_VERSION = 120 };

static const char *const fixed_arguments[] = {
    "-x", "cl", "-cl-std=CL1.2", "-fdeclare-opencl-builtins", "-ffp-contract=on",
    // As for optimised code, with line tables that name files as the reader does.
    "-O3", "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-discard-value-names",
    "-cl-uniform-work-group-size", "-D__IMAGE_SUPPORT__=1", "-D__GPU__=1", "-D__AMD__=1",
    // (int)INFINITY must saturate as on the hardware, and not leave the kernel undefined.
    "-fno-strict-float-cast-overflow",
    // Older compilers only warned of these.
    "-Wno-error=implicit-int", "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
    "-Wno-c++11-narrowing"};

// The first pattern that matches an identifier says what it is a sign of.
static const struct {
    const char *pattern;
    unsigned bits;
} words[] = {
    {"__attribute__", 0},
    {"__OPENCL_*", 0},
    {"__VA_ARGS__", 0},
    {"__SIZE_TYPE__", 0},
    {"__IMAGE_SUPPORT__", ASPECT_IMAGES},
    {"__*__", ASPECT_NAME},
    {"__AMDGCN_*", ASPECT_NAME},
    {"__builtin_amdgcn_*", ASPECT_NAME},
    {"__builtin_r600_*", ASPECT_NAME},
    {"__has_builtin", ASPECT_NAME},
    {"FP_FAST_*", ASPECT_NAME},
    {"asm", ASPECT_NAME},
    {"__asm", ASPECT_NAME},
    {"*sub_group*", ASPECT_NAME | SIGN_OF_VERSION_2},
    {"*double*", ASPECT_DOUBLES},
    {"*_fp64", ASPECT_DOUBLES},
    {"DBL_*", ASPECT_DOUBLES},
    {"M_*_F", 0},
    {"M_*", ASPECT_DOUBLES},
    {"HUGE_VAL", ASPECT_DOUBLES},
    {"nan", ASPECT_DOUBLES | ASPECT_HALVES},
    {"*half*", ASPECT_HALVES},
    {"*_fp16", ASPECT_HALVES},
    {"*_imageh", ASPECT_HALVES},
    {"work_group_*", SIGN_OF_VERSION_2},
    {"atomic_*int", SIGN_OF_VERSION_2},
    {"atomic_*_explicit", SIGN_OF_VERSION_2},
    {"atomic_fetch_*", SIGN_OF_VERSION_2},
    {"get_*_linear_id", SIGN_OF_VERSION_2},
    {"*read_write", SIGN_OF_VERSION_2 | SIGN_OF_READ_WRITE},
    {"to_global", SIGN_OF_VERSION_2},
    {"*_pipe", SIGN_OF_VERSION_2},
    {"ctz", SIGN_OF_VERSION_2},
    {"class", SIGN_OF_CXX},
    {"template", SIGN_OF_CXX},
    {"namespace", SIGN_OF_CXX},
};

static unsigned classify_word(const char *word) {
    for (int i = 0; i < COUNT_OF(words); i++)
        if (fnmatch(words[i].pattern, word, 0) == 0)
            return words[i].bits;
    return 0;
}

static void add_extensions(ClangJob *job, const Target *target, OpenclDialect dialect) {
    clang_add_argument(
        job, "-cl-ext=+cl_amd_media_ops,+cl_amd_media_ops2,+cl_khr_3d_image_writes,"
             "-cl_khr_mipmap_image,-cl_khr_mipmap_image_writes,+cl_khr_depth_images,"
             "+__opencl_c_images,+__opencl_c_3d_image_writes,+__opencl_c_read_write_images,"
             "+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables,"
             "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst");
    char doubles = dialect.has_doubles ? '+' : '-';
    clang_add_argument(job, "-cl-ext=%ccl_khr_fp64,%c__opencl_c_fp64", doubles, doubles);
    clang_add_argument(job, "-cl-ext=%ccl_khr_fp16", dialect.has_halves ? '+' : '-');
    clang_add_argument(job, "-cl-ext=%ccl_khr_subgroups", arch_is_vliw(target->arch) ? '-' : '+');
    if (!arch_is_vliw(target->arch)) {
        clang_add_argument(job, "-Dcl_khr_subgroup_shuffle=1");
        clang_add_argument(job, "-Dcl_khr_subgroup_shuffle_relative=1");
    }
    if (dialect.has_doubles)
        clang_add_argument(job, "-Dcl_amd_fp64=1");
    if (dialect.float_literals)
        clang_add_argument(job, "-cl-single-precision-constant");
    if (!target->has_images)
        clang_add_argument(job, "-U__IMAGE_SUPPORT__");
}

static void add_chip(ClangJob *job, const Target *target, const BuildOptions *options) {
    clang_add_chip(job, target, options->flush_denormals);
    clang_add_argument(job, "-D__%c%s__=1", toupper((unsigned char)*target->name),
                       target->name + 1);
    clang_add_argument(job, "-D__OPENCL_VERSION__=%d", max_int(options->version, DEFAULT_VERSION));
    clang_add_argument(job, target->has_fast_fma ? "-DFP_FAST_FMAF=1" : "-UFP_FAST_FMAF");
}

// Declaring AMD's operations takes a tenth of the time that a small kernel takes to parse.
static bool may_use_amd_operations(const ClangJob *job, const BuildOptions *options) {
    for (int i = 0; i < options->macros.count; i++)
        if (strstr(options->macros.items[i].text, "amd"))
            return true;
    const char *main = job->stand_ins.items[0].text;
    return strstr(main, "amd") || strstr(main, "include") || options->forced_includes.count;
}

void dialect_configure(ClangJob *job, const Target *target, OpenclDialect dialect) {
    Arena *arena = job->reader->arena;
    BuildOptions options = build_options_of(arena, job->reader->request->build_options);
    for (int i = 0; i < COUNT_OF(fixed_arguments); i++)
        ARRAY_PUSH(arena, &job->arguments, fixed_arguments[i]);
    job->classify_word = classify_word;
    job->prepare = without_quoting;
    if (dialect.standard || ends_with(job->path, ".clcpp")) {
        clang_add_argument(job, "-cl-std=%s", dialect.standard ? dialect.standard : "CLC++");
        options.version = max_int(options.version, 200);
    }
    add_chip(job, target, &options);
    add_extensions(job, target, dialect);
    for (int i = 0; i < options.clang_flags.count; i++)
        ARRAY_PUSH(arena, &job->arguments, options.clang_flags.items[i]);
    for (const EmbeddedFile *header = opencl_headers; header->name; header++) {
        if ((starts_with(header->name, "amd_") && !may_use_amd_operations(job, &options)) ||
            (starts_with(header->name, "sampled_") && !dialect.samples_writable))
            continue;
        const char *path = arena_printf(arena, "<%s>", header->name);
        clang_add_argument(job, "-include%s", path);
        ARRAY_PUSH(arena, &job->stand_ins, (SourceFile){path, header->bytes, header->size});
    }
}
