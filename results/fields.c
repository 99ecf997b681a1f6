// A row gives a field's name, its words, and where its value comes from: a member of the Program or
// the Estimate, or a function. A function's NULL leaves the field out.
#include "results/fields.h"

#include "results/assumptions.h"
#include "results/comparison.h"
#include "results/reason.h"
#include <math.h>
#include <stddef.h>
#include <string.h>

typedef struct Field Field;
typedef json_t *Reader(const Result *result, const Field *field);

struct Field {
    FieldInfo info;
    Reader *read;
    size_t offset;
    enum { EVERYWHERE, ONLY_VLIW, NOT_VLIW } applies;
};

static json_t *program_int(const Result *result, const Field *field) {
    return json_integer(*(const int *)((const char *)result->program + field->offset));
}

static const void *estimate_member(const Result *result, const Field *field) {
    return (const char *)result->estimate + field->offset;
}

static json_t *estimate_int(const Result *result, const Field *field) {
    return json_integer(*(const int *)estimate_member(result, field));
}

static json_t *estimate_number(const Result *result, const Field *field) {
    return json_from_number(*(const double *)estimate_member(result, field));
}

static json_t *estimate_limit(const Result *result, const Field *field) {
    double limit = *(const double *)estimate_member(result, field);
    return isfinite(limit) ? json_real(limit) : NULL;
}

static json_t *estimate_sizes(const Result *result, const Field *field) {
    return json_from_sizes(estimate_member(result, field));
}

static json_t *counter(const Result *result, const Field *field) {
    const Estimate *estimate = result->estimate;
    for (int i = 0; i < estimate->counters.count; i++)
        if (strcmp(estimate->counters.items[i].name, field->info.heading) == 0)
            return json_from_number(estimate->counters.items[i].value);
    return json_null();
}

static json_t *limiting_resources(const Occupancy *occupancy) {
    json_t *array = json_array();
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (occupancy->resources[resource].limits)
            json_array_append_new(array, json_string(resource_id(resource)));
    return array;
}

static json_t *assumptions_to_json(const Result *result) {
    Arena *arena = arena_create();
    json_t *list =
        json_from_strings(assumptions_of(arena, result->program->kernel, result->estimate));
    arena_destroy(arena);
    return list;
}

static json_t *reason_to_json(const Result *result) {
    Arena *arena = arena_create();
    json_t *text = json_from_text(reason_text(arena, result->estimate, result->gpu));
    arena_destroy(arena);
    return text;
}

static json_t *given_sizes(const int64_t sizes[3]) {
    return sizes[0] ? json_from_sizes(sizes) : json_null();
}

static json_t *given_arguments(const Result *result) {
    Arena *arena = arena_create();
    json_t *object = defines_to_json(result_arguments(arena, result));
    arena_destroy(arena);
    return object;
}

#define READER(name, value)                                                                        \
    static json_t *name(const Result *result, const Field *field) {                                \
        (void)field;                                                                               \
        return value;                                                                              \
    }

READER(read_file, json_from_text(result->file))
READER(read_kernel, json_from_text(result->program->kernel->name))
READER(read_language, json_from_text(language_id(result->program->kernel->language)))
READER(read_stage, json_from_text(stage_id(result->program->kernel->stage)))
READER(read_gpu, json_from_text(result->gpu->id))
READER(read_arch, json_from_text(arch_id(result->gpu->target.arch)))
READER(read_target, json_from_text(result->gpu->target.name))
READER(read_defines, defines_to_json(result->defines))
READER(read_bottleneck, json_from_text(limit_id(result->estimate->ceiling.bottleneck)))
READER(read_limited_by, limiting_resources(&result->estimate->occupancy))
READER(read_reason, reason_to_json(result))
READER(read_accesses, accesses_to_json(result->estimate))
READER(read_loops, loops_to_json(result->estimate))
READER(read_branches, branches_to_json(result->estimate))
READER(read_lines, lines_to_json(result->estimate))
READER(read_assumptions, assumptions_to_json(result))
READER(read_given_global, given_sizes(result->launch->global))
READER(read_given_local, given_sizes(result->launch->local))
READER(read_given_arguments, given_arguments(result))
READER(read_calls, result->calls > 0 ? json_from_count(result->calls) : NULL)
READER(read_total_seconds,
       result->calls > 0 ? json_from_number(result->calls * result->estimate->seconds) : NULL)
READER(read_measured_seconds, result->calls > 0 ? json_from_number(result->measured_seconds) : NULL)
READER(read_digest, json_from_text(result->digest))
READER(read_guesses, guesses_to_json(result->estimate))
READER(read_listing, json_from_text(result->program->listing))
READER(read_emitted, result->program->emitted ? json_from_text(result->program->emitted) : NULL)

#define FROM(reader) .read = (reader)
#define PROGRAM_INT(member) .read = program_int, .offset = offsetof(Program, member)
#define ESTIMATE(reader, member) .read = (reader), .offset = offsetof(Estimate, member)
#define INT(member) ESTIMATE(estimate_int, member)
#define NUMBER(member) ESTIMATE(estimate_number, member)
#define LIMIT(unit) ESTIMATE(estimate_limit, ceiling.limits[unit])
#define COUNTER(name, meaning, better) {{"counters." name, name, meaning, better}, FROM(counter)}

static const Field FIELDS[] = {
    {{"file", "File", "The file, as it was named on the command line.", BETTER_NEITHER},
     FROM(read_file)},
    {{"kernel", "Kernel", "The kernel or entry point.", BETTER_NEITHER}, FROM(read_kernel)},
    {{"language", "Language", "The source language: opencl, hlsl, glsl, spirv, host, isa or hip.",
      BETTER_NEITHER},
     FROM(read_language)},
    {{"stage", "Stage", "The kind of program: compute, pixel or vertex.", BETTER_NEITHER},
     FROM(read_stage)},
    {{"gpu", "GPU", "The card, by the id that --gpu takes.", BETTER_NEITHER}, FROM(read_gpu)},
    {{"arch", "Arch",
      "The card's architecture. VLIW5 and VLIW4 run bundles of up to five or four operations, "
      "packed by the compiler. GCN, RDNA and CDNA run one operation at a time for each thread.",
      BETTER_NEITHER},
     FROM(read_arch)},
    {{"target", "Target", "The chip that the code was made for, by LLVM's name.", BETTER_NEITHER},
     FROM(read_target)},
    {{"defines", "Macros", "The macros given with -D, and their values.", BETTER_NEITHER},
     FROM(read_defines)},

    {{"alu", "ALU",
      "Bundles on VLIW, vector ALU instructions elsewhere. Each is counted once, as the listing "
      "has it, however often it runs.",
      BETTER_LESS},
     INT(counts.alu)},
    {{"alu_ops", "Slots", "VLIW: the slots that hold an operation.", BETTER_LESS},
     INT(counts.alu_ops),
     .applies = ONLY_VLIW},
    {{"packing", "Packed",
      "VLIW: the share of the bundles' slots that hold an operation. An empty slot is ALU time "
      "that does no work.",
      BETTER_MORE},
     NUMBER(counts.packing),
     .applies = ONLY_VLIW},
    {{"alu_lower_bound", "At least",
      "VLIW: the bundles below which no schedule of these operations can go.", BETTER_LESS},
     PROGRAM_INT(alu_lower_bound),
     .applies = ONLY_VLIW},
    {{"salu", "SALU", "Scalar ALU instructions, which run once for a whole wavefront.",
      BETTER_LESS},
     INT(counts.salu),
     .applies = NOT_VLIW},
    {{"fetch", "Fetch", "Instructions that read buffers or images. Scalar loads are not counted.",
      BETTER_LESS},
     INT(counts.fetch)},
    {{"write", "Write", "Instructions that write buffers or images.", BETTER_LESS},
     INT(counts.write)},
    {{"lds_ops", "LDS ops", "Instructions that use local memory (the local data share).",
      BETTER_LESS},
     INT(counts.lds_ops)},
    {{"gprs", "GPRs",
      "A thread's registers: on VLIW, R registers of four values each, without the clause "
      "temporaries; elsewhere VGPRs of one value. The more a thread takes, the fewer threads fit.",
      BETTER_LESS},
     PROGRAM_INT(gprs)},
    {{"sgprs", "SGPRs", "A wavefront's scalar registers.", BETTER_LESS},
     PROGRAM_INT(sgprs),
     .applies = NOT_VLIW},
    {{"scratch_bytes", "Scratch",
      "Bytes of off-chip memory that one thread takes for private arrays and spilt registers.",
      BETTER_LESS},
     PROGRAM_INT(scratch_bytes)},
    {{"lds_bytes", "LDS", "Bytes of local memory that one group takes.", BETTER_LESS},
     INT(lds_bytes)},

    {{"cycles.min", "Min",
      "Clocks for 16 threads on the cheapest path through the code, by the slowest unit, bandwidth "
      "aside.",
      BETTER_LESS},
     NUMBER(ceiling.cycles_min)},
    {{"cycles.avg", "Avg",
      "Clocks for 16 threads with each branch and loop run as often as expected.", BETTER_LESS},
     NUMBER(ceiling.cycles_avg)},
    {{"cycles.max", "Max", "Clocks for 16 threads on the dearest path.", BETTER_LESS},
     NUMBER(ceiling.cycles_max)},
    {{"alu_tex_ratio", "ALU:TEX",
      "The ALU's time over the fetch units' time. Above 1 the ALU is the busier of the two.",
      BETTER_NEITHER},
     NUMBER(ceiling.alu_tex_ratio)},
    {{"limits.alu", "ALU alone", "The rate of threads if only the vector ALU held them back.",
      BETTER_MORE},
     LIMIT(LIMIT_ALU)},
    {{"limits.salu", "SALU alone", "The rate of threads that the scalar ALU allows.", BETTER_MORE},
     LIMIT(LIMIT_SALU)},
    {{"limits.fetch", "Fetch alone",
      "The rate of threads that the texture units allow, which serve every read, cached or not.",
      BETTER_MORE},
     LIMIT(LIMIT_FETCH)},
    {{"limits.write", "Write alone", "The rate of threads that the path for stores allows.",
      BETTER_MORE},
     LIMIT(LIMIT_WRITE)},
    {{"limits.lds", "LDS alone", "The rate of threads that local memory allows.", BETTER_MORE},
     LIMIT(LIMIT_LDS)},
    {{"limits.bandwidth", "Bandwidth alone",
      "The rate of threads that the card's memory allows, for the bytes that the caches don't "
      "serve.",
      BETTER_MORE},
     LIMIT(LIMIT_BANDWIDTH)},
    {{"limits.interpolation", "Interpolation alone",
      "The rate of pixels that the interpolation of their inputs allows.", BETTER_MORE},
     LIMIT(LIMIT_INTERPOLATION)},
    {{"limits.export", "Export alone",
      "The rate of pixels or vertices that the units which take their outputs allow.", BETTER_MORE},
     LIMIT(LIMIT_EXPORT)},
    {{"bottleneck", "Bottleneck",
      "The unit with the lowest limit. Only less work for that unit raises the ceiling.",
      BETTER_NEITHER},
     FROM(read_bottleneck)},
    {{"threads_per_second", "Threads/s",
      "The ceiling: threads a second with the bottleneck at its peak rate. A real launch is no "
      "faster.",
      BETTER_MORE},
     NUMBER(ceiling.threads_per_second)},
    {{"threads_per_clock", "Per clock", "The ceiling in threads for each tick of the core clock.",
      BETTER_MORE},
     NUMBER(ceiling.threads_per_clock)},

    {{"occupancy.waves", "Waves",
      "The wavefronts that one compute unit holds at once. That is a SIMD on VLIW, four SIMDs on "
      "GCN, and a workgroup processor on RDNA.",
      BETTER_MORE},
     INT(occupancy.waves)},
    {{"occupancy.max_waves", "Most waves", "The wavefronts that a compute unit could hold.",
      BETTER_NEITHER},
     INT(occupancy.max_waves)},
    {{"occupancy.percent", "Occupancy",
      "The wavefronts that a compute unit holds, in percent of the most it could. While one waits "
      "for memory, another can run.",
      BETTER_MORE},
     NUMBER(occupancy.percent)},
    {{"occupancy.limited_by", "Limited by",
      "What keeps more wavefronts out: any of gprs, sgprs, lds and group_size.", BETTER_NEITHER},
     FROM(read_limited_by)},

    {{"launch.global", "Threads", "The launch's threads in three dimensions, given or assumed.",
      BETTER_NEITHER},
     ESTIMATE(estimate_sizes, global)},
    {{"launch.local", "Group", "A group's threads in three dimensions, given or assumed.",
      BETTER_NEITHER},
     ESTIMATE(estimate_sizes, local)},
    {{"seconds", "Time",
      "The expected run time of the launch on the device, with latency, caches and a part-filled "
      "GPU counted in.",
      BETTER_LESS},
     NUMBER(seconds)},
    {{"seconds_low", "Time from",
      "The low end of the range in which four launches in five of this kind were measured. Guesses "
      "widen it.",
      BETTER_NEITHER},
     NUMBER(seconds_low)},
    {{"seconds_high", "Time to", "The high end of that range.", BETTER_NEITHER},
     NUMBER(seconds_high)},
    {{"flops_per_second", "FLOP/s",
      "The floating-point operations a second that the expected time comes to. A multiply-add is "
      "two.",
      BETTER_NEITHER},
     NUMBER(flops_per_second)},
    {{"bytes_per_second", "Bytes/s",
      "The bytes a second to and from the card's memory that the expected time comes to.",
      BETTER_NEITHER},
     NUMBER(bytes_per_second)},
    {{"ceiling_seconds", "At ceiling", "The time that the launch would take at the ceiling.",
      BETTER_LESS},
     NUMBER(ceiling.seconds)},
    {{"full_quad_seconds", "Full quads",
      "A pixel shader's time if every 2x2 quad were wholly covered. Pixels are shaded in quads, so "
      "a triangle's edges cost more than they show.",
      BETTER_LESS},
     NUMBER(full_quad_seconds)},
    {{"launch_seconds", "Launch",
      "What starting the kernel costs, on top of its run time. Set it with --launch-cost.",
      BETTER_LESS},
     NUMBER(overheads.launch_seconds)},
    {{"transfer_seconds", "Transfer",
      "What copying the kernel's buffers to the card and back costs. Set the rate with "
      "--transfer-rate.",
      BETTER_LESS},
     NUMBER(overheads.transfer_seconds)},
    {{"reason", "Reason", "What holds the expected time above the time at the ceiling.",
      BETTER_NEITHER},
     FROM(read_reason)},

    COUNTER("Wavefronts", "The wavefronts of the whole launch.", BETTER_NEITHER),
    COUNTER("VALUInsts", "Vector ALU instructions that a wavefront runs.", BETTER_LESS),
    COUNTER("SALUInsts", "Scalar ALU instructions that a wavefront runs.", BETTER_LESS),
    COUNTER("SFetchInsts", "Scalar memory reads that a wavefront runs.", BETTER_LESS),
    COUNTER("VFetchInsts", "Vector memory reads that a wavefront runs.", BETTER_LESS),
    COUNTER("VWriteInsts", "Vector memory writes that a wavefront runs.", BETTER_LESS),
    COUNTER("FlatVMemInsts",
            "Flat memory instructions that a wavefront runs. VFetchInsts and VWriteInsts leave "
            "them out.",
            BETTER_LESS),
    COUNTER("LDSInsts", "Local memory instructions that a wavefront runs.", BETTER_LESS),
    COUNTER(
        "VALUUtilization",
        "The percentage of lanes that are active. Divergence and part-filled wavefronts lower it.",
        BETTER_MORE),
    COUNTER("VALUBusy", "The percentage of the time in which the vector ALU works.",
            BETTER_NEITHER),
    COUNTER("SALUBusy", "The percentage of the time in which the scalar ALU works.",
            BETTER_NEITHER),
    COUNTER("FetchSize", "KiB read from the card's memory by the whole launch.", BETTER_LESS),
    COUNTER("WriteSize", "KiB written to the card's memory by the whole launch.", BETTER_LESS),
    COUNTER("CacheHit", "The percentage of the traffic to the L2 cache that goes no further.",
            BETTER_MORE),
    COUNTER("MemUnitBusy",
            "The percentage of the time in which the memory unit works or is stalled.",
            BETTER_NEITHER),
    COUNTER("MemUnitStalled", "The percentage of the time in which the memory unit is stalled.",
            BETTER_LESS),
    COUNTER("WriteUnitStalled", "The percentage of the time in which writes are stalled.",
            BETTER_LESS),
    COUNTER("LDSBankConflict",
            "The percentage of the time that is lost to bank conflicts in local memory.",
            BETTER_LESS),
    COUNTER("KernelOccupancy", "The occupancy, in percent.", BETTER_MORE),
    COUNTER("ScratchRegs", "The registers' worth of scratch that a thread takes.", BETTER_LESS),
    COUNTER("ALUInsts", "VLIW: bundles that a wavefront runs.", BETTER_LESS),
    COUNTER("ALUBusy", "VLIW: the percentage of the time in which a bundle runs, however full.",
            BETTER_NEITHER),
    COUNTER("ALUFetchRatio", "VLIW: bundles run for each fetch.", BETTER_NEITHER),
    COUNTER("ALUPacking", "VLIW: the percentage of those bundles' slots that hold an operation.",
            BETTER_MORE),

    {{"accesses", "Accesses",
      "Each memory operation: file, line, space, kind, the bytes for one thread, its frequency for "
      "each wavefront, its active lanes, the stride in bytes between neighbouring threads, the "
      "cache lines that a "
      "wavefront touches, and the n-way bank conflict. The last three are null where the address "
      "depends on data that was not given, and the stride also where the addresses are scattered.",
      BETTER_NEITHER},
     FROM(read_accesses)},
    {{"loops", "Loops", "Each loop: file, line, its trips, and whether they are assumed.",
      BETTER_NEITHER},
     FROM(read_loops)},
    {{"branches", "Branches",
      "Each branch: file, line, the share of threads that have taken it, the share of wavefronts "
      "that are divergent at it, and whether these are assumed.",
      BETTER_NEITHER},
     FROM(read_branches)},
    {{"lines", "Lines",
      "Each source line: file, line, its share of the ALU cost, its time_share of the expected "
      "time with the waits for it, and the most registers that are "
      "live. A built-in is charged to the line that calls it.",
      BETTER_NEITHER},
     FROM(read_lines)},
    {{"assumptions", "Assumed", "Each thing that was guessed, and the option that sets it.",
      BETTER_NEITHER},
     FROM(read_assumptions)},
    {{"guesses", "Guesses",
      "The same as records: the option that sets each, the name of its argument or its file and "
      "line, and the value that was taken. What doesn't apply is null.",
      BETTER_NEITHER},
     FROM(read_guesses)},
    {{"given.global", "Given threads", "What --global or the settings said, if anything.",
      BETTER_NEITHER},
     FROM(read_given_global)},
    {{"given.local", "Given group", "What --local or the settings said, if anything.",
      BETTER_NEITHER},
     FROM(read_given_local)},
    {{"given.args", "Given arguments", "What --arg or the settings gave to this kernel.",
      BETTER_NEITHER},
     FROM(read_given_arguments)},
    {{"digest", "Digest",
      "Stands for the kernel's sources, options and launch. While it is the same, the kernel "
      "passes "
      "its baseline.",
      BETTER_NEITHER},
     FROM(read_digest)},
    {{"calls", "Calls", "Only in a profile: how often the program made this launch.",
      BETTER_NEITHER},
     FROM(read_calls)},
    {{"total_seconds", "Total", "Only in a profile: the time of all those calls.", BETTER_LESS},
     FROM(read_total_seconds)},
    {{"measured_seconds", "Measured",
      "Only in a profile: the mean time of a call in the file of --measured.", BETTER_LESS},
     FROM(read_measured_seconds)},
    {{"isa", "Listing", "The program in AMD's syntax. Only with --isa.", BETTER_NEITHER},
     FROM(read_listing)},
    {{"emitted", "Emitted", "The optimised IR or the selected operations. Only with --emit.",
      BETTER_NEITHER},
     FROM(read_emitted)},
};

int field_count(void) {
    return COUNT_OF(FIELDS);
}

const FieldInfo *field_at(int index) {
    return &FIELDS[index].info;
}

const FieldInfo *field_find(const char *name) {
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        if (strcmp(FIELDS[i].info.name, name) == 0)
            return &FIELDS[i].info;
    return NULL;
}

void field_set(json_t *object, const char *name, json_t *value) {
    const char *dot = strchr(name, '.');
    if (dot) {
        size_t length = (size_t)(dot - name);
        if (!json_object_getn(object, name, length))
            json_object_setn_new(object, name, length, json_object());
        field_set(json_object_getn(object, name, length), dot + 1, value);
    } else if (value) {
        json_object_set_new(object, name, value);
    }
}

json_t *result_to_json(const Result *result, bool with_listing) {
    bool vliw = arch_is_vliw(result->gpu->target.arch);
    json_t *object = json_object();
    for (int i = 0; i < COUNT_OF(FIELDS); i++) {
        const Field *field = &FIELDS[i];
        if (field->read == read_listing && !with_listing)
            continue;
        bool applies = field->applies != (vliw ? NOT_VLIW : ONLY_VLIW);
        field_set(object, field->info.name, applies ? field->read(result, field) : json_null());
    }
    return object;
}

json_t *field_value(const json_t *result, const char *name) {
    const char *dot = strchr(name, '.');
    if (dot)
        return field_value(json_object_getn(result, name, (size_t)(dot - name)), dot + 1);
    return json_object_get(result, name);
}

double field_number(const json_t *result, const char *name) {
    const json_t *value = field_value(result, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
