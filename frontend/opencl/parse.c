// A program is first compiled as standard OpenCL C for the chip. If that fails, and it shows signs
// of another dialect, that is tried. The attempt with the fewest errors is the one reported.
#include "frontend/opencl/parse.h"

#include "frontend/build_options.h"
#include "frontend/opencl/dialect.h"
#include "frontend/opencl/repair.h"
#include "frontend/opencl/templates.h"
#include "support/diagnostic_lists.h"

#include <string.h>

enum { MAX_REPAIR_ROUNDS = 16 };

typedef struct {
    OpenclDialect dialect;
    Diagnostics diagnostics;
    int errors;
    bool hit_limit;
    Diagnostic first_error;
    unsigned word_bits, error_kinds; // the latter by DialectErrorKind
} Attempt;

typedef struct {
    const SourceReader *reader;
    SourceFile program;
    const Target *target;
    Module *module;
    Attempt best;
} Parser;

static void sum_up(Attempt *attempt, const ClangJob *job) {
    attempt->word_bits = job->word_bits;
    for (int i = 0; i < job->dialect_errors.count; i++)
        attempt->error_kinds |= 1U << job->dialect_errors.items[i].kind;
    for (int i = 0; i < attempt->diagnostics.count; i++) {
        const Diagnostic *diagnostic = &attempt->diagnostics.items[i];
        attempt->hit_limit |= diagnostic->kind == DIAGNOSTIC_LIMIT;
        if (diagnostic->kind > DIAGNOSTIC_WARNING && attempt->errors++ == 0)
            attempt->first_error = *diagnostic;
    }
}

static Attempt compile_as(const Parser *parser, OpenclDialect dialect) {
    Arena *arena = parser->reader->arena;
    SourceFiles stand_ins = {0};
    ARRAY_PUSH(arena, &stand_ins, parser->program);
    Diagnostics warnings = {.arena = arena};
    for (int round = 0;; round++) {
        Attempt attempt = {.dialect = dialect, .diagnostics = {.arena = arena}};
        diagnostics_append(&attempt.diagnostics, &warnings);
        SourceReader reader = *parser->reader;
        reader.diagnostics = &attempt.diagnostics;
        ClangJob job = {.reader = &reader,
                        .path = parser->program.path,
                        .stand_ins = stand_ins,
                        .facts = &parser->module->facts};
        dialect_configure(&job, parser->target, dialect);
        clang_compile(&job, parser->module);
        sum_up(&attempt, &job);
        if (attempt.errors == 0 || round == MAX_REPAIR_ROUNDS ||
            !repair_sources(&job, &stand_ins, &warnings))
            return attempt;
    }
}

// Then what C++ says of the file is more to the point, however much that is.
static bool stops_at_template(const Attempt *attempt) {
    return strcmp(attempt->first_error.message, "unknown type name 'template'") == 0;
}

// `warning` is given if this dialect is taken.
static void try_dialect(Parser *parser, OpenclDialect dialect, const char *warning) {
    if (parser->best.errors == 0 || parser->best.hit_limit)
        return;
    parser->module->aspects |= ASPECT_NAME;
    Attempt attempt = compile_as(parser, dialect);
    if (attempt.errors >= parser->best.errors && !stops_at_template(&parser->best))
        return;
    if (warning)
        diagnose(&attempt.diagnostics, DIAGNOSTIC_WARNING, parser->best.first_error.location, "%s",
                 warning);
    parser->best = attempt;
}

static void try_other_standards(Parser *parser) {
    const SourceReader *reader = parser->reader;
    if (build_options_of(reader->arena, reader->request->build_options).version)
        return;
    OpenclDialect dialect = parser->best.dialect;
    dialect.standard = "CLC++";
    if (parser->best.word_bits & SIGN_OF_CXX)
        try_dialect(parser, dialect, "this is C++, so the file is read as with -cl-std=CLC++");
    dialect.standard = "CL2.0";
    if (parser->best.word_bits & SIGN_OF_VERSION_2 ||
        parser->best.error_kinds & 1U << DIALECT_ERROR_UNPLACED_CONSTANT)
        try_dialect(parser, dialect,
                    "this is not OpenCL C 1.2, so the file is read as with -cl-std=CL2.0");
}

static void try_sampling_writable(Parser *parser) {
    if (!(parser->best.word_bits & SIGN_OF_READ_WRITE))
        return;
    const SourceReader *reader = parser->reader;
    OpenclDialect dialect = parser->best.dialect;
    dialect.samples_writable = true;
    if (!dialect.standard &&
        !build_options_of(reader->arena, reader->request->build_options).version)
        dialect.standard = "CL2.0";
    try_dialect(
        parser, dialect,
        "a read_write image takes no sampler; it is read through one, as by AMD's compiler");
}

// AMD's compiler took pow(x, 2.0) and sqrt(2) to be about floats.
static void try_floats(Parser *parser) {
    if (!(parser->best.error_kinds &
          (1U << DIALECT_ERROR_AMBIGUOUS_CALL | 1U << DIALECT_ERROR_WIDE_SCALAR)))
        return;
    const char *warning = "the types here are mixed or ambiguous; the file's literals, such as "
                          "0.5, are taken to be floats, as by AMD's compiler";
    OpenclDialect dialect = parser->best.dialect;
    dialect.float_literals = true;
    try_dialect(parser, dialect, warning);
    dialect.has_doubles = dialect.has_halves = false;
    try_dialect(parser, dialect, warning);
}

bool opencl_parse(const SourceReader *reader, SourceFile program, const Target *target,
                  Module *module) {
    Parser parser = {
        reader, without_kernel_templates(reader->arena, program), target, module, {.errors = 0}};
    parser.best = compile_as(&parser, (OpenclDialect){.has_doubles = target->has_doubles,
                                                      .has_halves = target->has_halves});
    // With types that the chip lacks, only the kernels that use them are lost.
    unsigned lacking =
        (target->has_doubles ? 0 : ASPECT_DOUBLES) | (target->has_halves ? 0 : ASPECT_HALVES);
    if (parser.best.word_bits & lacking)
        try_dialect(&parser, (OpenclDialect){true, true, .float_literals = !target->has_doubles},
                    NULL);
    try_other_standards(&parser);
    try_sampling_writable(&parser);
    try_floats(&parser);
    module->aspects |= parser.best.word_bits;
    diagnostics_append(reader->diagnostics, &parser.best.diagnostics);
    return parser.best.errors == 0;
}
