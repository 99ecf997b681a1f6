#include "isa/gcn/read/read.h"

#include "gpus/names.h"
#include "isa/gcn/read/code_object.h"
#include "isa/gcn/read/program.h"
#include "isa/gcn/read/text.h"
#include "support/paths.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

static ByteRange bytes_of(const SourceFile *file) {
    return (ByteRange){file->text, file->length};
}

static bool is_ptx(const char *text) {
    return strstr(text, ".target sm_") || strstr(text, ".visible .entry");
}

bool gcn_names_listing(const char *path) {
    return ends_with(path, ".s") || ends_with(path, ".hsaco") || ends_with(path, ".co");
}

bool gcn_load_listing(const SourceReader *reader, const char *path, SourceFile *file) {
    SourceReader trial = *reader;
    trial.files = &(SourceFiles){0};
    if (!source_read_binary(&trial, path, file))
        return false;
    return gcn_is_binary(bytes_of(file)) ? source_read_binary(reader, path, file)
                                         : source_read(reader, path, file);
}

bool gcn_claims_listing(const SourceFile *file) {
    return gcn_is_binary(bytes_of(file)) || is_ptx(file->text) || gcn_is_assembly(file->text);
}

static bool find_kernels(Arena *arena, const SourceFile *file, ListedKernels *kernels,
                         Diagnostics *diagnostics) {
    Location whole = {.file = file->path};
    if (gcn_is_binary(bytes_of(file))) {
        const char *problem = gcn_read_binary(arena, bytes_of(file), kernels);
        return !problem || diagnose(diagnostics, DIAGNOSTIC_ERROR, whole, "%s", problem);
    }
    if (is_ptx(file->text))
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, whole,
                        "this is PTX, NVIDIA's assembly; give the kernel's source instead");
    if (!gcn_split_text(arena, file->path, file->text, kernels, diagnostics))
        return false;
    // RGA's listings name at most a generation, and their files the chip.
    const char *chip = gcn_chip_named_in(arena, path_name(file->path));
    for (int i = 0; chip && i < kernels->count; i++)
        if (!kernels->items[i].chip || kernels->items[i].spans.count)
            kernels->items[i].chip = chip;
    return true;
}

// For code that names no chip. The first row whose word it uses decides.
static const char *suggested_chip(const char *text) {
    static const char *const clues[][2] = {
        {"s_wait_", "gfx1201"},       {"s_load_b", "gfx1100"},    {"s_delay_alu", "gfx1100"},
        {"v_dual_", "gfx1100"},       {"vcc_lo", "gfx1030"},      {"_nc_", "gfx1030"},
        {" null", "gfx1030"},         {"s_code_end", "gfx1030"},  {"s_clause", "gfx1030"},
        {"v_lshl_add_u64", "gfx942"}, {" sc0", "gfx942"},         {"v_mfma", "gfx90a"},
        {"v_accvgpr", "gfx90a"},      {"v_pk_fma_f32", "gfx90a"}, {"v_pk_add_f32", "gfx90a"},
        {"v_pk_mul_f32", "gfx90a"},   {"v_pk_mov", "gfx90a"},     {"v_fmac_f64", "gfx90a"},
        {"global_", "gfx906"},        {"_co_u32", "gfx906"},      {"v_lshl_add", "gfx906"},
        {"v_add_u32", "gfx803"},      {"flat_", "gfx702"},
    };
    for (int i = 0; i < COUNT_OF(clues); i++)
        if (strstr(text, clues[i][0]))
            return clues[i][1];
    return "gfx600";
}

static StringList chips_of(Arena *arena, ListedKernels kernels) {
    StringList chips = {0};
    for (int i = 0; i < kernels.count; i++)
        if (kernels.items[i].chip)
            strings_add_once(arena, &chips, kernels.items[i].chip);
    return chips;
}

GpuList gcn_listing_gpus(Arena *arena, const SourceFile *file) {
    Arena *scratch = arena_create();
    ListedKernels kernels = {0};
    find_kernels(scratch, file, &kernels, &(Diagnostics){.arena = scratch});
    StringList chips = chips_of(scratch, kernels);
    GpuList gpus = {0};
    for (int i = 0; i < chips.count; i++) {
        const Gpu *gpu = gpu_for_code(chips.items[i]);
        if (gpu && !gpu_list_has(gpus, gpu))
            ARRAY_PUSH(arena, &gpus, gpu);
    }
    if (!gpus.count)
        ARRAY_PUSH(arena, &gpus, gpu_for_code(suggested_chip(file->text)));
    arena_destroy(scratch);
    return gpus;
}

// The target's own chip, else the first with its instruction set; NULL if there is none.
static const char *chip_for(StringList chips, const Target *target) {
    if (strings_find(chips, target->name) >= 0)
        return target->name;
    for (int i = 0; i < chips.count; i++) {
        const Gpu *gpu = gpu_for_code(chips.items[i]);
        if (gpu && gpu->target.generation == target->generation)
            return chips.items[i];
    }
    return NULL;
}

static bool refuse_target(Arena *scratch, const char *path, StringList chips, const Target *target,
                          Diagnostics *diagnostics) {
    bool knows_any = !chips.count;
    for (int i = 0; i < chips.count; i++)
        knows_any |= gpu_for_code(chips.items[i]) != NULL;
    const char *names = chips.count ? strings_join(scratch, chips, ", ") : "GCN or later";
    Location whole = {.file = path};
    return knows_any ? diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, whole,
                                "the code is for %s, and doesn't run on %s", names, target->name)
                     : diagnose(diagnostics, DIAGNOSTIC_ERROR, whole,
                                "the code is for %s, which this release doesn't know", names);
}

// Where a file declares its kernels, its other functions are those that they call.
static ProgramList read_programs(Arena *arena, const char *path, ListedKernels kernels,
                                 const char *chip, const Target *target, Diagnostics *diagnostics) {
    bool declares_kernels = false;
    for (int i = 0; i < kernels.count; i++)
        declares_kernels |= kernels.items[i].is_declared;
    ProgramList programs = {0};
    for (int i = 0; i < kernels.count; i++) {
        const ListedKernel *kernel = &kernels.items[i];
        bool is_wanted = (!kernel->chip || string_equal(kernel->chip, chip)) &&
                         kernel->is_declared == declares_kernels;
        Program *program =
            is_wanted ? gcn_listed_program(arena, path, *kernel, target, diagnostics) : NULL;
        if (program)
            ARRAY_PUSH(arena, &programs, program);
    }
    if (!programs.count && !diagnostics_failed(diagnostics))
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                 "the file holds no kernel");
    return programs;
}

ProgramList gcn_read_listing(Arena *arena, const SourceFile *file, const Target *target,
                             Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    ListedKernels kernels = {0};
    ProgramList programs = {0};
    if (find_kernels(scratch, file, &kernels, diagnostics)) {
        StringList chips = chips_of(scratch, kernels);
        const char *chip = chip_for(chips, target);
        if (arch_is_vliw(target->arch) || (chips.count && !chip))
            refuse_target(scratch, file->path, chips, target, diagnostics);
        else
            programs = read_programs(arena, file->path, kernels, chip, target, diagnostics);
    }
    arena_destroy(scratch);
    return programs;
}
