#include "rules/facts.h"

#include "results/fields.h"
#include "rules/expressions.h"

static json_t *location_facts(Location location) {
    return json_pack("{so si si}", "file", json_from_text(location.file), "line", location.line,
                     "column", location.column);
}

static json_t *device_facts(const Result *result) {
    const Gpu *gpu = result->gpu;
    const GenerationFacts *generation = generation_facts(gpu->generation);
    int simds =
        gpu->compute_units / generation->compute_units_per_unit * generation->simds_per_unit;
    return json_pack("{so ss si si si sf sf sf}", "name", json_from_text(gpu->short_name),
                     "generation", generation->name, "wave_size", gpu->target.wave_size,
                     "compute_units", gpu->compute_units, "simds", simds, "core_mhz", gpu->core_mhz,
                     "memory_gbps", gpu->memory_gbps, "fp64_ratio", gpu->fp64_ratio);
}

static json_t *argument_facts(const Kernel *kernel) {
    static const char *const KINDS[] = {
        [ARGUMENT_VALUE] = "value", [ARGUMENT_BUFFER] = "buffer",
        [ARGUMENT_LOCAL] = "local", [ARGUMENT_UNIFORMS] = "uniforms",
        [ARGUMENT_IMAGE] = "image", [ARGUMENT_SAMPLER] = "sampler"};
    static const char *const SCALARS[] = {
        [SCALAR_I8] = "char",    [SCALAR_U8] = "uchar",  [SCALAR_I16] = "short",
        [SCALAR_U16] = "ushort", [SCALAR_I32] = "int",   [SCALAR_U32] = "uint",
        [SCALAR_I64] = "long",   [SCALAR_U64] = "ulong", [SCALAR_F16] = "half",
        [SCALAR_F32] = "float",  [SCALAR_F64] = "double"};
    json_t *array = json_array();
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        json_array_append_new(
            array, json_pack("{so ss ss? sb}", "name", json_from_text(argument->name), "kind",
                             KINDS[argument->kind], "scalar", SCALARS[argument->type.scalar],
                             "read_only", argument->read_only));
    }
    return array;
}

static json_t *curve_facts(const ResourceUse *use) {
    json_t *steps = json_array();
    for (int i = 0; i < use->curve.count; i++)
        json_array_append_new(steps, json_pack("{si si}", "amount", use->curve.items[i].amount,
                                               "waves", use->curve.items[i].waves));
    return steps;
}

static json_t *occupancy_facts(const Occupancy *occupancy) {
    json_t *resources = json_object();
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const ResourceUse *use = &occupancy->resources[resource];
        json_object_set_new(resources, resource_id(resource),
                            json_pack("{si si sb si si so*}", "amount", use->amount, "waves",
                                      use->waves, "limits", use->limits, "shed_to", use->shed_to,
                                      "waves_then", use->waves_then, "curve",
                                      use->limits ? curve_facts(use) : NULL));
    }
    return json_pack("{si so}", "simds", occupancy->simds, "resources", resources);
}

static json_t *access_facts(const Access *access) {
    return json_pack("{si so so so sb}", "column", access->location.column, "ideal_lines",
                     json_from_number(access->ideal_lines), "channels",
                     json_from_number(access->channels), "ideal_channels",
                     json_from_number(access->ideal_channels), "assumed", access->assumed);
}

static json_t *loop_facts(const Loop *loop, SourceLines *sources) {
    return json_pack("{so si so so}", "text", line_facts(sources, loop->location), "column",
                     loop->location.column, "alu_share", json_from_number(loop->alu_share),
                     "overhead_share", json_from_number(loop->overhead_share));
}

static json_t *branch_facts(const Branch *branch, SourceLines *sources) {
    return json_pack("{so si so so*}", "text", line_facts(sources, branch->location), "column",
                     branch->location.column, "wasted_share",
                     json_from_number(branch->wasted_share), "barrier",
                     branch->barrier.line ? location_facts(branch->barrier) : NULL);
}

static json_t *guess_facts(Guesses guesses) {
    json_t *array = json_array();
    for (int i = 0; i < guesses.count; i++)
        json_array_append_new(array,
                              json_pack("{ss?}", "option", guess_option(guesses.items[i].kind)));
    return array;
}

static bool has_effect(const Program *program) {
    for (int i = 0; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        if (instruction->unit == UNIT_EXPORT ||
            (instruction->unit == UNIT_WRITE && !(instruction->traits & TRAIT_SCRATCH)))
            return true;
    }
    return false;
}

static void extend_item(json_t *facts, const char *list, int index, json_t *more) {
    json_object_update_new(json_array_get(json_object_get(facts, list), (size_t)index), more);
}

json_t *facts_of(const Result *result, SourceLines *sources, bool with_listing) {
    const Program *program = result->program;
    const Estimate *estimate = result->estimate;
    json_t *facts = result_to_json(result, with_listing);
    json_object_update_new(
        facts, json_pack("{so so so so si sb so so}", "location",
                         location_facts(program->kernel->location), "device", device_facts(result),
                         "arguments", argument_facts(program->kernel), "expressions",
                         expression_facts(result, sources), "spill_bytes", program->spill_bytes,
                         "has_effect", has_effect(program), "filled_share",
                         json_from_number(estimate->filled_share), "full_occupancy_seconds",
                         json_from_number(estimate->full_occupancy_seconds)));
    json_object_set_new(facts, "guesses", guess_facts(estimate->guesses));
    json_object_update_new(json_object_get(facts, "occupancy"),
                           occupancy_facts(&estimate->occupancy));
    json_object_update_new(json_object_get(facts, "launch"),
                           json_pack("{sb sb}", "global_assumed", estimate->global_assumed,
                                     "local_assumed", estimate->local_assumed));
    for (int i = 0; i < estimate->accesses.count; i++)
        extend_item(facts, "accesses", i, access_facts(&estimate->accesses.items[i]));
    for (int i = 0; i < estimate->loops.count; i++)
        extend_item(facts, "loops", i, loop_facts(&estimate->loops.items[i], sources));
    for (int i = 0; i < estimate->branches.count; i++)
        extend_item(facts, "branches", i, branch_facts(&estimate->branches.items[i], sources));
    return facts;
}
