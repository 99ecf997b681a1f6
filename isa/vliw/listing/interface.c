// Works out how a listing is launched where its comments don't say. Whatever it uses is named after
// its place: arg0 for CB1[0], cb2, t0, s0, rat0, param0, attribute0 and pix0.
#include "isa/vliw/listing/draft.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

#include <ctype.h>

enum {
    MAX_INFERRED = 256,
    ARGUMENT_CONSTANTS = 1, // the buffer that holds the arguments
    FIRST_DISCARD_GPR = 122,
};

static const ValueType untyped = {SCALAR_OPAQUE, 4, VLIW_CONSTANT_BYTES};
static const ValueType float4 = {SCALAR_F32, 4, VLIW_CONSTANT_BYTES};

typedef struct {
    Draft *draft;
    Kernel *kernel;
    VliwProgram *program;
    bool declares_arguments, declares_inputs, declares_outputs;
    int argument_constants; // how many of buffer 1's are read
    bool is_relative;
    bool is_read[VLIW_MAX_GPRS], is_written[VLIW_MAX_GPRS], is_read_first[VLIW_MAX_GPRS];
} Survey;

static void add_argument(Survey *survey, const char *prefix, int number, Argument argument,
                         VliwBinding binding) {
    Draft *draft = survey->draft;
    if (survey->kernel->arguments.count >= MAX_INFERRED)
        return;
    argument.name = arena_printf(draft->arena, "%s%d", prefix, number);
    argument.type = untyped;
    ARRAY_PUSH(draft->arena, &survey->kernel->arguments, argument);
    ARRAY_PUSH(draft->arena, &draft->trailer.bindings, binding);
    survey->program->bindings = draft->trailer.bindings.items;
}

static void use_resource(Survey *survey, ArgumentKind kind, const char *prefix, int number) {
    if (vliw_argument_of_resource(survey->program, kind, number) < 0)
        add_argument(survey, prefix, number,
                     (Argument){.kind = kind, .read_only = true, .shape = SHAPE_2D},
                     (VliwBinding){-1, number, -1});
}

static void use_constant(Survey *survey, int buffer, int constant) {
    bool is_compute = survey->kernel->stage == STAGE_COMPUTE;
    if (survey->declares_arguments || (is_compute && buffer == 0))
        return;
    if (is_compute && buffer == ARGUMENT_CONSTANTS)
        survey->argument_constants = max_int(survey->argument_constants, constant + 1);
    else
        use_resource(survey, ARGUMENT_UNIFORMS, "cb", buffer);
}

static void use_register(Survey *survey, VliwRegisterUse use, bool writes) {
    if (!use.channels || use.gpr >= VLIW_MAX_GPRS)
        return;
    survey->is_read_first[use.gpr] |= !writes && !survey->is_written[use.gpr];
    (writes ? survey->is_written : survey->is_read)[use.gpr] = true;
}

static void use_input(Survey *survey, const char *prefix, int location) {
    for (int i = 0; i < survey->kernel->inputs.count; i++)
        if (survey->kernel->inputs.items[i].location == location)
            return;
    Arena *arena = survey->draft->arena;
    if (!survey->declares_inputs && survey->kernel->inputs.count < MAX_INFERRED)
        ARRAY_PUSH(arena, &survey->kernel->inputs,
                   (Varying){.name = arena_printf(arena, "%s%d", prefix, location),
                             .location = location,
                             .type = float4});
}

static void survey_bundle(Survey *survey, const VliwCf *clause, const VliwBundle *bundle) {
    FOR_EACH_OP (op, bundle) {
        for (const VliwOperand *source = op->sources; source < op->sources + 3; source++) {
            const VliwKcacheLock *lock = &clause->locks[source->lock];
            survey->is_relative |= source->relative;
            if (source->kind == OPERAND_GPR)
                use_register(survey, (VliwRegisterUse){source->index, 1}, false);
            else if (source->kind == OPERAND_KCACHE)
                use_constant(survey, lock->buffer, lock->first + source->index);
            else if (source->kind == OPERAND_PARAM)
                use_input(survey, "param", source->index);
        }
    }
    FOR_EACH_OP (op, bundle) {
        survey->is_relative |= op->destination.relative;
        if (op->destination.kind == OPERAND_GPR)
            use_register(survey, (VliwRegisterUse){op->destination.index, 1}, true);
    }
}

static void survey_fetch(Survey *survey, const VliwFetch *fetch) {
    use_register(survey, vliw_fetch_reads(fetch), false);
    use_register(survey, vliw_fetch_writes(fetch), true);
    if (fetch->opcode == FETCH_VFETCH && fetch->resource < VLIW_CONSTANT_BUFFERS)
        use_constant(survey, fetch->resource, 0);
    if (vliw_fetch_has_image(fetch->opcode))
        use_resource(survey, ARGUMENT_IMAGE, "t", fetch->resource);
    bool is_fixed = false;
    for (int i = 0; i < survey->program->fixed_samplers.count; i++)
        is_fixed |= survey->program->fixed_samplers.items[i].sampler == fetch->sampler;
    if (vliw_fetch_has_sampler(fetch->opcode) && !is_fixed)
        use_resource(survey, ARGUMENT_SAMPLER, "s", fetch->sampler);
}

static void add_output(Survey *survey, const VliwExport *export_) {
    Arena *arena = survey->draft->arena;
    if (survey->declares_outputs || survey->kernel->outputs.count >= MAX_INFERRED)
        return;
    char *name =
        arena_printf(arena, "%s%d", vliw_export_words.names[export_->kind], export_->location);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Varying output = {name, export_->kind, export_->location, float4};
    if (export_->kind == OUTPUT_DEPTH)
        output = (Varying){"depth", OUTPUT_DEPTH, 0, {SCALAR_F32, 1, 4}};
    ARRAY_PUSH(arena, &survey->kernel->outputs, output);
}

static void survey_cf(Survey *survey, const VliwCf *cf) {
    for (int i = 0; i < cf->bundles.count; i++)
        survey_bundle(survey, cf, &cf->bundles.items[i]);
    for (int i = 0; i < cf->fetches.count; i++)
        survey_fetch(survey, &cf->fetches.items[i]);
    if (cf->kind == CF_STORE_TYPED && vliw_argument_of_rat(survey->program, cf->store.rat) < 0)
        add_argument(survey, "rat", cf->store.rat,
                     (Argument){.kind = ARGUMENT_IMAGE, .shape = SHAPE_3D},
                     (VliwBinding){-1, -1, cf->store.rat});
    if (cf->kind == CF_EXPORT)
        add_output(survey, &cf->export_);
    VliwCfReads reads = vliw_cf_reads(survey->program, cf);
    use_register(survey, reads.address, false);
    use_register(survey, reads.data, false);
}

static Stage stage_of(const VliwProgram *program) {
    for (const VliwCf *cf = program->code.items; cf <= &ARRAY_LAST(&program->code); cf++) {
        if (cf->kind == CF_CALL_FS)
            return STAGE_VERTEX;
        if (cf->kind == CF_EXPORT)
            return cf->export_.kind <= OUTPUT_DEPTH ? STAGE_PIXEL : STAGE_VERTEX;
    }
    return STAGE_COMPUTE;
}

// An operation with three sources has no write mask. AMD's binaries aim a result that is only
// forwarded at R123 or R122, which its listings print as ____, and Multi2Sim's as they are.
static void mask_discarded_results(const Survey *survey) {
    const VliwProgram *program = survey->program;
    for (const VliwCf *cf = program->code.items; cf <= &ARRAY_LAST(&program->code); cf++) {
        for (int i = 0; i < cf->bundles.count; i++) {
            const VliwBundle *bundle = &cf->bundles.items[i];
            FOR_EACH_OP (op, bundle) {
                VliwOperand *destination = &op->destination;
                if (vliw_source_count(op) == 3 && destination->kind == OPERAND_GPR &&
                    destination->index >= FIRST_DISCARD_GPR && !survey->is_read[destination->index])
                    *destination = (VliwOperand){.channel = destination->channel};
            }
        }
    }
}

void draft_infer_interface(Draft *draft) {
    Kernel *kernel = draft->trailer.kernel;
    VliwProgram *program = draft->trailer.program;
    Survey survey = {.draft = draft,
                     .kernel = kernel,
                     .program = program,
                     .declares_arguments = kernel->arguments.count > 0,
                     .declares_inputs = kernel->inputs.count > 0,
                     .declares_outputs = kernel->outputs.count > 0};
    program->bindings = draft->trailer.bindings.items;
    program->fetches_count_elements = !draft->trailer.byte_addresses;
    if (kernel->stage == STAGE_UNKNOWN)
        kernel->stage = stage_of(program);
    for (int i = 0; i < program->code.count; i++)
        survey_cf(&survey, &program->code.items[i]);
    for (int i = 0; i < min_int(survey.argument_constants, MAX_INFERRED); i++)
        add_argument(&survey, "arg", i, (Argument){.kind = ARGUMENT_VALUE},
                     (VliwBinding){i, -1, -1});
    int attributes = 0;
    for (int gpr = 1; gpr < VLIW_MAX_GPRS && kernel->stage == STAGE_VERTEX; gpr++)
        attributes = survey.is_read_first[gpr] ? gpr : attributes;
    for (int i = 0; i < attributes; i++)
        use_input(&survey, "attribute", i);
    if (survey.is_relative)
        program->gpr_count = draft->trailer.gprs;
    if (draft->trailer.gprs <= FIRST_DISCARD_GPR)
        mask_discarded_results(&survey);
}
