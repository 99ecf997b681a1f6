#include "driver/profile/card.h"

#include "isa/slice/slice.h"
#include "support/numbers.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// Of the card's memory. AMD's drivers have allowed from a quarter to 85% in one buffer.
static const double EARLY_BUFFER_SHARE = 0.25, BUFFER_SHARE = 0.75;
static const double LEAST_BUFFER_BYTES = 128 << 20; // that OpenCL allows a device

// AMD's OpenCL compiles for no larger group, unless the kernel requires a size.
enum { DRIVER_GROUP_THREADS = 256 };

// "gfx1030" is major 10 and minor 3. TeraScale has the numbers that AMD's driver gave it.
static void describe_version(CardFacts *card, const Target *target) {
    size_t length = strlen(target->name);
    if (arch_is_vliw(target->arch)) {
        card->gfx_major = target->arch == ARCH_VLIW5 ? 4 : 5;
        return;
    }
    for (size_t i = strlen("gfx"); i + 2 < length; i++)
        card->gfx_major = 10 * card->gfx_major + target->name[i] - '0';
    card->gfx_minor = target->name[length - 2] - '0';
}

CardFacts card_facts(const Gpu *gpu, const Launch *launch, bool executes) {
    const Target *target = &gpu->target;
    const GenerationFacts *generation = generation_facts(gpu->generation);
    bool is_vliw = arch_is_vliw(target->arch);
    Overheads overheads = overheads_of(launch, gpu, 0);
    double memory_bytes = (double)gpu->memory_mib * (1 << 20);
    double buffer_bytes = memory_bytes * (is_vliw ? EARLY_BUFFER_SHARE : BUFFER_SHARE);
    CardFacts card = {
        .compute_units = gpu->compute_units,
        .simds = generation->simds_per_unit / generation->compute_units_per_unit,
        .simd_lanes = gpu->simd_lanes,
        .instruction_width = is_vliw ? vliw_width(target) : 1,
        .wave_size = target->wave_size,
        .core_mhz = (int)gpu->core_mhz,
        .memory_channels = gpu_memory_channels(gpu),
        .max_group_size = min_int(target->max_group_size, DRIVER_GROUP_THREADS),
        .lds_bytes = target->max_lds_bytes,
        .unit_lds_bytes = gpu->lds_kib << 10,
        .lds_banks = gpu->lds_banks,
        .cache_line_bytes = generation->l1_line_bytes,
        .cache_bytes = gpu->l1_kib << 10,
        .memory_bytes = (uint64_t)memory_bytes,
        .largest_buffer_bytes =
            (uint64_t)(buffer_bytes > LEAST_BUFFER_BYTES ? buffer_bytes : LEAST_BUFFER_BYTES),
        .is_vliw = is_vliw,
        .has_doubles = target->has_doubles,
        .has_halves = target->has_halves,
        .has_images = target->has_images,
        .shares_host_memory = gpu->shares_host_memory,
        .launch_seconds = overheads.launch_seconds,
        .bus_bytes_per_second = overheads.transfer_gbps * 1e9,
        .memory_bytes_per_second = gpu->memory_gbps * 1e9,
        .executes = executes};
    describe_version(&card, target);
    // AMD's drivers name a device after its chip, and since Vega after its instruction set.
    snprintf(card.name, sizeof card.name, "%s",
             gpu->generation >= GENERATION_GCN5 ? target->name : gpu->chip);
    snprintf(card.board, sizeof card.board, "AMD %s", gpu->name);
    return card;
}

static int largest_group(const Program *program) {
    const Target *target = &program->target;
    const int *required = program->kernel->required_local;
    if (required[0])
        return required[0] * max_int(required[1], 1) * max_int(required[2], 1);
    RegisterFile file = target_register_file(target);
    int waves = file.registers / (int)round_up(max_int(program->gprs, 1), file.granule) *
                generation_facts(target->generation)->simds_per_unit;
    return min_int(max_int(waves, 1) * target->wave_size,
                   min_int(target->max_group_size, DRIVER_GROUP_THREADS));
}

static bool may_write(const Slice *slice, const Argument *argument, int index) {
    for (int i = 0; i < slice->accesses.count && !argument->read_only; i++) {
        const SliceAccess *access = &slice->accesses.items[i];
        if (access->kind != ACCESS_READ && access->space == SPACE_GLOBAL &&
            (access->object == index || access->object < 0 || access->is_ambiguous))
            return true;
    }
    return argument->kind == ARGUMENT_IMAGE && !argument->read_only;
}

KernelFacts kernel_facts_of(const Program *program) {
    static const uint8_t USES[] = {[ARGUMENT_VALUE] = USE_VALUE,
                                   [ARGUMENT_BUFFER] = USE_BUFFER,
                                   [ARGUMENT_LOCAL] = USE_LOCAL,
                                   [ARGUMENT_IMAGE] = USE_IMAGE,
                                   [ARGUMENT_SAMPLER] = 0};
    const Kernel *kernel = program->kernel;
    KernelFacts facts = {.is_known = kernel->arguments.count <= MAX_KERNEL_ARGUMENTS,
                         .has_assembly = kernel->has_assembly,
                         .max_group_size = largest_group(program),
                         .lds_bytes = program->lds_bytes,
                         .scratch_bytes = program->scratch_bytes,
                         .argument_count = kernel->arguments.count};
    for (int i = 0; i < kernel->arguments.count && facts.is_known; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        facts.uses[i] = USES[argument->kind] |
                        (slice_reads_argument(program->slice, i) ? USE_DECIDES : 0) |
                        (may_write(program->slice, argument, i) ? USE_WRITTEN : 0);
    }
    return facts;
}

const char *kernel_stubs(Arena *arena, const Module *module) {
    Text text = {.arena = arena};
    for (int i = 0; i < module->kernels.count; i++) {
        const Kernel *kernel = &module->kernels.items[i].kernel;
        const int *required = kernel->required_local;
        if (required[0])
            text_printf(&text, "__attribute__((reqd_work_group_size(%d, %d, %d))) ", required[0],
                        required[1], required[2]);
        text_printf(&text, "kernel void %s(", kernel->name);
        for (int k = 0; k < kernel->arguments.count; k++)
            text_printf(&text, "%sint argument_%d", k ? ", " : "", k);
        text_append(&text, ") {}\n");
    }
    text_append(&text, "\n");
    return text_string(&text);
}

bool group_is_allowed(const Kernel *kernel, const KernelFacts *facts, const int64_t local[3]) {
    for (int d = 0; d < 3 && kernel->required_local[0] && local[0]; d++)
        if (local[d] != max_int(kernel->required_local[d], 1))
            return false;
    return (double)local[0] * (double)local[1] * (double)local[2] <= facts->max_group_size;
}
