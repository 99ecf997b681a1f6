#include "estimators/least_traffic.h"

#include <math.h>

// Addresses that span more than this have wrapped round, or are not known.
static const double WRAPPED_SPAN_BYTES = 0x1p40;

double colour_bytes_written(const Workload *work) {
    double bytes = 0;
    for (int i = 0; i < work->program->kernel->outputs.count; i++)
        bytes += work->texels.colour_bytes[i];
    if (!work->profile->slice) // a listing declares no outputs
        bytes = 4 * instructions_run(work, UNIT_EXPORT, TRAIT_COLOUR);
    return bytes * work->grid->thread_count;
}

// Outside a vertex shader, the only fetch of TeraScale's that the slice lacks is an atomic's
// result.
bool moves_data(const Workload *work, const Instruction *instruction) {
    const Program *program = work->program;
    if (instruction->ir_access || instruction->traits & (TRAIT_IMAGE | TRAIT_SCRATCH))
        return true;
    bool collects_result = work->profile->slice && arch_is_vliw(program->target.arch) &&
                           instruction->unit == UNIT_FETCH &&
                           program->kernel->stage != STAGE_VERTEX;
    return instruction->bytes > 0 && !collects_result;
}

// The threads are taken to lie side by side in images, and wherever the probe has seen no
// addresses. However many taps a thread takes of an image, about one texel comes from memory for
// each.
static double untraced_bytes(Arena *scratch, const Workload *work) {
    const Program *program = work->program;
    // By image, the first being any unnamed one: the share of its texels that has been counted.
    double *counted = ARENA_ARRAY(scratch, double, program->kernel->arguments.count + 1), bytes = 0;
    for (int i = 0; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        bool is_image = instruction->traits & TRAIT_IMAGE;
        if ((instruction->unit != UNIT_FETCH && instruction->unit != UNIT_WRITE) ||
            instruction->traits & TRAIT_SCRATCH || (instruction->ir_access && !is_image) ||
            !moves_data(work, instruction))
            continue;
        double runs = instruction_frequency(work, i) * instruction_lanes(work, i) *
                      work->grid->wave_count / work->grid->thread_count;
        if (is_image && instruction->unit == UNIT_FETCH) {
            runs = fmin(runs, 1 - counted[instruction->argument + 1]);
            counted[instruction->argument + 1] += runs;
        }
        bytes += runs * (is_image ? texel_bytes(&work->texels, instruction) : instruction->bytes);
    }
    return bytes * work->grid->thread_count;
}

LeastTraffic least_traffic_of(Arena *scratch, const Workload *work) {
    double untraced = untraced_bytes(scratch, work);
    LeastTraffic least = {untraced + colour_bytes_written(work), untraced};
    for (int i = 0; i < work->profile->regions.count; i++) {
        const RegionProfile *region = &work->profile->regions.items[i];
        least.memory_bytes += region->compulsory_bytes;
        if (region->argument >= 0)
            least.transfer_bytes +=
                region->bytes < WRAPPED_SPAN_BYTES ? region->bytes : region->compulsory_bytes;
    }
    return least;
}
