// A source is first compiled as standard OpenCL C for the chip. If that fails, looser dialects are
// tried; if they fail too, the errors are those of the standard one.
#include "frontend/opencl/opencl.h"

#include "frontend/finish.h"
#include "frontend/opencl/dialect.h"
#include "support/text.h"

#include <string.h>

enum { MAX_REPAIR_ROUNDS = 16 };

typedef struct {
    const SourceReader *reader;
    const Target *target;
    Module *module;
    SourceFiles stand_ins;
} Compilation;

typedef struct {
    bool succeeded;
    Diagnostics diagnostics;
    const Objection *mixed_precision; // the first, if any
} Attempt;

static void copy_diagnostics(Diagnostics *to, const Diagnostics *from) {
    for (int i = 0; i < from->count; i++)
        diagnose(to, from->items[i].kind, from->items[i].location, "%s", from->items[i].message);
}

static Attempt attempt(const Compilation *compilation, Dialect dialect) {
    Arena *arena = compilation->reader->arena;
    SourceFiles stand_ins = {0};
    for (int i = 0; i < compilation->stand_ins.count; i++)
        ARRAY_PUSH(arena, &stand_ins, compilation->stand_ins.items[i]);
    Diagnostics warnings = {.arena = arena};
    for (int round = 0;; round++) {
        Attempt result = {.diagnostics = {.arena = arena}};
        copy_diagnostics(&result.diagnostics, &warnings);
        SourceReader reader = *compilation->reader;
        reader.diagnostics = &result.diagnostics;
        ClangJob job = {.reader = &reader, .path = reader.request->path, .stand_ins = stand_ins};
        dialect_configure(&job, compilation->target, dialect);
        result.succeeded = clang_compile(&job, compilation->module);
        for (int i = job.objections.count - 1; i >= 0; i--)
            if (job.objections.items[i].kind == OBJECTION_MIXED_PRECISION)
                result.mixed_precision = &job.objections.items[i];
        if (result.succeeded || round == MAX_REPAIR_ROUNDS ||
            !dialect_repair(&job, &stand_ins, &warnings))
            return result;
    }
}

static bool hit_limit(const Attempt *failed) {
    for (int i = 0; i < failed->diagnostics.count; i++)
        if (failed->diagnostics.items[i].kind == DIAGNOSTIC_LIMIT)
            return true;
    return false;
}

// AMD's compiler took pow(x, 2.0), sqrt(2) and a float4 times 0.5 to be about floats.
static Attempt attempt_in_floats(const Compilation *compilation, Attempt failed) {
    Attempt result = attempt(compilation, (Dialect){true, true, .float_literals = true});
    if (!result.succeeded)
        result = attempt(compilation, (Dialect){.float_literals = true});
    if (!result.succeeded)
        return failed;
    diagnose(&result.diagnostics, DIAGNOSTIC_WARNING, failed.mixed_precision->location,
             "the types here are mixed or ambiguous; like AMD's compiler, this one takes the "
             "file's literals, such as 0.5, to be floats");
    return result;
}

static Attempt parse(const Compilation *compilation) {
    const Target *target = compilation->target;
    Attempt result =
        attempt(compilation, (Dialect){target->has_doubles, target->has_halves, false});
    if (result.succeeded || hit_limit(&result))
        return result;
    // With types that the chip lacks, only the kernels that use them are lost.
    if (!target->has_doubles || !target->has_halves)
        result = attempt(compilation, (Dialect){true, true, !target->has_doubles});
    return result.succeeded || !result.mixed_precision ? result
                                                       : attempt_in_floats(compilation, result);
}

static bool choose_kernels(const SourceReader *reader, Module *module) {
    const SourceRequest *request = reader->request;
    Text names = {.arena = reader->arena};
    int kept = 0;
    for (int i = 0; i < module->kernels.count; i++) {
        const char *name = module->kernels.items[i].kernel.name;
        text_printf(&names, "%s%s", i ? ", " : "", name);
        if (!request->kernel || strcmp(name, request->kernel) == 0)
            module->kernels.items[kept++] = module->kernels.items[i];
    }
    module->kernels.count = kept;
    module->lacks_kernel = kept == 0;
    if (kept > 0)
        return true;
    Location file = {.file = request->path};
    if (names.length == 0)
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, file,
                        "there is no kernel in this file: no function is declared __kernel");
    return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, file,
                    "there is no kernel named '%s'; this file has: %s", request->kernel,
                    text_string(&names));
}

bool opencl_compile(const SourceReader *reader, const Target *target, Module *module) {
    SourceFile main;
    if (!source_read(reader, reader->request->path, &main))
        return false;
    module_create(module, target);
    Attempt parsed = parse(&(Compilation){reader, target, module, {0}});
    copy_diagnostics(reader->diagnostics, &parsed.diagnostics);
    return parsed.succeeded && choose_kernels(reader, module) &&
           module_finish(module, reader->request, target, reader->diagnostics);
}
