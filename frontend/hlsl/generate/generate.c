// The generator's start and end, its failures and its limits.
#include "frontend/hlsl/generate/generator.h"

enum {
    MAX_STEPS = 2000000,
    MAX_DEPTH = 12000,
    MAX_COMPONENTS = 65000, // an instruction can have no more operands
};

void hlsl_fail(HlslGenerator *g, DiagnosticKind kind, const char *format, ...) {
    if (g->failed)
        return;
    g->failed = true;
    g->nothing = ARENA_ARRAY(g->arena, SpirvId, MAX_COMPONENTS);
    va_list arguments;
    va_start(arguments, format);
    diagnose(g->diagnostics, kind, g->w->location, "%s",
             arena_vprintf(g->arena, format, arguments));
    va_end(arguments);
}

// The body of an intrinsic has no place of its own, and stays at its call.
void hlsl_locate(HlslGenerator *g, const HlslToken *token) {
    if (token->location.file)
        g->w->location = token->location;
}

static void spend(HlslGenerator *g, int steps) {
    g->steps += steps;
    if (g->steps > MAX_STEPS || g->w->origins.count > MAX_STEPS)
        hlsl_fail(g, DIAGNOSTIC_LIMIT, "with its calls expanded, the shader is over %d operations",
                  MAX_STEPS);
}

bool hlsl_enter(HlslGenerator *g) {
    spend(g, 1);
    if (g->depth == MAX_DEPTH)
        hlsl_fail(g, DIAGNOSTIC_LIMIT,
                  "with its calls expanded, the code is nested more than the limit of %d deep",
                  MAX_DEPTH);
    g->depth += !g->failed;
    return !g->failed;
}

HlslValue hlsl_new_value(HlslGenerator *g, const HlslType *type) {
    if (type->count > MAX_COMPONENTS)
        hlsl_fail(g, DIAGNOSTIC_LIMIT, "a value of over %d scalars is copied whole",
                  MAX_COMPONENTS);
    spend(g, type->count / 4);
    if (g->failed)
        return (HlslValue){type->count > MAX_COMPONENTS ? hlsl_void() : type, g->nothing};
    return (HlslValue){type, ARENA_ARRAY(g->arena, SpirvId, type->count + 1)};
}

static void declare_entry(HlslGenerator *g, const HlslShader *shader, SpirvId function) {
    static const SpvExecutionModel models[] = {[STAGE_COMPUTE] = SpvExecutionModelGLCompute,
                                               [STAGE_PIXEL] = SpvExecutionModelFragment,
                                               [STAGE_VERTEX] = SpvExecutionModelVertex};
    SpirvWords entry = hlsl_extended(g, SPIRV_WORDS(models[g->stage]), function);
    writer_add_string(g->w, &entry, shader->name);
    for (int i = 0; i < g->interface.count; i++)
        ARRAY_PUSH(g->arena, &entry, g->interface.items[i]);
    writer_put(g->w, SECTION_ENTRY, SpvOpEntryPoint, entry);

    const int *threads = shader->function->attributes.threads;
    SpirvWords size = threads[0] ? SPIRV_WORDS(function, SpvExecutionModeLocalSize, threads[0],
                                               threads[1], threads[2])
                                 : SPIRV_WORDS(function, SpvExecutionModeLocalSize, 1, 1, 1);
    if (g->stage == STAGE_COMPUTE)
        writer_put(g->w, SECTION_ENTRY, SpvOpExecutionMode, size);
    if (g->stage == STAGE_PIXEL)
        writer_put(g->w, SECTION_ENTRY, SpvOpExecutionMode,
                   SPIRV_WORDS(function, SpvExecutionModeOriginUpperLeft));
}

SpirvWords hlsl_generate(Arena *arena, const HlslProgram *program, const HlslShader *shader,
                         const HlslOptions *options, Diagnostics *diagnostics) {
    SpirvWriter writer;
    SpirvId function = writer_begin(&writer, arena);
    HlslGenerator g = {.w = &writer,
                       .arena = arena,
                       .program = program,
                       .options = options,
                       .stage = shader->stage,
                       .diagnostics = diagnostics};
    g.struct_types = g.place_indices = g.guards = g.builtins = (Map){.arena = arena};
    hlsl_locate(&g, shader->function->token);
    hlsl_start_statics(&g);
    hlsl_run_shader(&g, shader);
    if (g.failed)
        return (SpirvWords){0};
    hlsl_decorate_precise(&g);
    declare_entry(&g, shader, function);
    return writer_finish(&writer);
}
