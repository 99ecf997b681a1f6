#include "estimators/simulation/streams.h"

#include "estimators/least_traffic.h"

#include <math.h>

// Memory that the probe gives no addresses lies above its buffers, each piece far from the next.
static const uint64_t UNTRACED_BASE = UINT64_C(1) << 62, UNTRACED_SPAN = UINT64_C(1) << 44;

typedef struct {
    const Workload *work;
    const Gpu *gpu;
    const TypicalGroup *typical;
    double resident_groups;
} StreamContext;

// Each group has a piece of its own, after that of the group before.
static GroupShift in_dispatch_order(const Grid *grid, int64_t group_bytes) {
    uint64_t row = (uint64_t)group_bytes * (uint64_t)grid->groups[0];
    return (GroupShift){{group_bytes, (int64_t)row, (int64_t)(row * (uint64_t)grid->groups[1])},
                        .is_known = true};
}

static Stream untraced(const Grid *grid, StreamKind kind, int piece, double element_bytes) {
    int64_t group_bytes = (int64_t)(element_bytes * grid->group_waves * grid->wave_size);
    return (Stream){kind,
                    UNTRACED_BASE + (uint64_t)piece * UNTRACED_SPAN,
                    (double)UNTRACED_SPAN,
                    .region = -1,
                    .shift = in_dispatch_order(grid, group_bytes),
                    .element_bytes = element_bytes,
                    .is_spread = true};
}

static bool is_written(const Profile *profile, int argument) {
    for (int i = 0; i < profile->regions.count; i++)
        if (profile->regions.items[i].argument == argument && profile->regions.items[i].written)
            return true;
    return false;
}

static void apply_terascale_caching(const Workload *work, const Action *action, Stream *stream) {
    int argument = stream->region < 0 ? -1 : work->profile->regions.items[stream->region].argument;
    const Instruction *instruction = &work->program->instructions.items[action->first_instruction];
    bool may_change =
        argument >= 0 &&
        profile_access(work->profile, instruction->ir_access)->space == SPACE_GLOBAL &&
        !work->program->kernel->arguments.items[argument].read_only;
    stream->lasts_one_clause = may_change || stream->kind == STREAM_SCRATCH;
    stream->skips_l2 = action->kind != ACTION_ATOMIC &&
                       (action->kind == ACTION_STORE || stream->kind == STREAM_SCRATCH ||
                        (may_change && is_written(work->profile, argument)));
}

static Stream in_buffer(const StreamContext *context, const Instruction *instruction,
                        const AccessProfile *access) {
    const Workload *work = context->work;
    const RegionProfile *region = &work->profile->regions.items[access->region];
    AccessEdit edit = access_edit(work, instruction);
    Stream stream = {STREAM_TRACED,
                     region->lowest_address,
                     fmin(region->bytes, (double)UNTRACED_SPAN),
                     .shift = context->typical->shifts[instruction->ir_access],
                     .element_bytes = instruction->bytes,
                     .is_spread = edit == AS_SPREAD_OVER_CHANNELS || edit == AS_UNCONTENDED};
    if (edit == AS_COALESCED) {
        stream = untraced(work->grid, STREAM_IN_ORDER, 0, instruction->bytes);
        stream.lowest = region->lowest_address;
        stream.span_bytes = fmin(region->compulsory_bytes, stream.span_bytes);
    } else if (!stream.shift.is_known) {
        stream.shift = in_dispatch_order(
            work->grid, (int64_t)fmin(stream.span_bytes / work->grid->group_count, 0x1p40));
    }
    stream.region = access->region;
    stream.needed_bytes = region->compulsory_bytes;
    return stream;
}

static Stream stream_of(const StreamContext *context, const Action *action,
                        const AccessProfile *access) {
    const Workload *work = context->work;
    const Instruction *instruction = &work->program->instructions.items[action->first_instruction];
    int images = work->program->kernel->arguments.count + 1;
    if (instruction->traits & TRAIT_SCRATCH || (access && access->space == SPACE_PRIVATE)) {
        // A group takes over the scratch of the one whose place it takes.
        int thread_bytes = max_int(work->program->scratch_bytes, instruction->bytes);
        Stream stream = untraced(work->grid, STREAM_SCRATCH, 0, thread_bytes);
        stream.span_bytes = (double)stream.shift.step[0] * context->resident_groups;
        return stream;
    }
    if (instruction->traits & TRAIT_IMAGE)
        return untraced(work->grid, STREAM_IMAGE, 2 + instruction->argument,
                        texel_bytes(&work->texels, instruction));
    if (access && access->region >= 0)
        return in_buffer(context, instruction, access);
    return untraced(work->grid, STREAM_IN_ORDER, 2 + images + action->first_instruction,
                    instruction->bytes);
}

static bool is_same_stream(const Stream *a, const Stream *b) {
    const int64_t *tables[] = {a->shift.table, b->shift.table};
    bool same_table = tables[0] && tables[1]
                          ? !memcmp(tables[0], tables[1], sizeof(int64_t) * SHIFT_TABLE_GROUPS)
                          : tables[0] == tables[1];
    return a->kind == b->kind && a->lowest == b->lowest && a->region == b->region &&
           a->is_written == b->is_written && a->skips_l2 == b->skips_l2 &&
           a->is_spread == b->is_spread &&
           (a->kind == STREAM_TRACED || a->element_bytes == b->element_bytes) && same_table &&
           !memcmp(a->shift.step, b->shift.step, sizeof a->shift.step);
}

Streams streams_of(Arena *arena, const Workload *work, const Gpu *gpu, const Actions *actions,
                   const TypicalGroup *typical, double resident_groups) {
    StreamContext context = {work, gpu, typical, resident_groups};
    Streams streams = {.of_action = ARENA_ARRAY(arena, int, actions->all.count)};
    for (int i = 0; i < actions->all.count; i++) {
        const Action *action = &actions->all.items[i];
        const Instruction *instruction =
            &work->program->instructions.items[action->first_instruction];
        const AccessProfile *access = profile_access(work->profile, instruction->ir_access);
        streams.of_action[i] = NO_STREAM;
        bool has_data = action->kind == ACTION_SCALAR_LOAD ? access && access->region >= 0
                                                           : moves_data(work, instruction);
        if (!action_reaches_memory(action) || !has_data)
            continue;
        Stream stream = stream_of(&context, action, access);
        stream.is_written = action->kind == ACTION_STORE || action->kind == ACTION_ATOMIC;
        if (arch_is_vliw(gpu->target.arch))
            apply_terascale_caching(work, action, &stream);
        int same = 0;
        while (same < streams.all.count && !is_same_stream(&streams.all.items[same], &stream))
            same++;
        if (same == streams.all.count)
            ARRAY_PUSH(arena, &streams.all, stream);
        streams.of_action[i] = same;
    }
    return streams;
}
