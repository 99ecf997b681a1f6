// Hands a kernel or a listing to the back end for its target. Nothing for TeraScale leaves here
// without having passed the checker.
#include "isa/compile.h"

#include "isa/gcn/gcn.h"
#include "isa/gcn/read/read.h"
#include "isa/vliw/checker/checker.h"
#include "isa/vliw/compiler/compiler.h"
#include "isa/vliw/expression/pack.h"
#include "isa/vliw/listing/printer.h"
#include "isa/vliw/listing/reader.h"
#include "isa/vliw/machine/usage.h"
#include "isa/vliw/summary/dependences.h"
#include "isa/vliw/summary/summary.h"
#include "support/numbers.h"
#include "support/string_list.h"

enum { MAX_REPORTED_FAULTS = 5, MAX_REPORTED_VIOLATIONS = 100 };

static void report_fault(Arena *scratch, const VliwProgram *program, const VliwViolation *violation,
                         Diagnostics *diagnostics) {
    Location location = violation->location.line ? violation->location : program->kernel->location;
    if (violation->rule == VLIW_RULE_MEMORY_SIZE) {
        diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, location, "%s", violation->message);
        return;
    }
    const char *quote = violation->bundle ? vliw_print_bundle(scratch, violation->bundle) : "";
    diagnose(diagnostics, DIAGNOSTIC_FAULT, location,
             "the code that was made for %s on %s breaks a rule of the hardware: %s%s%.*s",
             program->kernel->name, program->target.name, violation->message, *quote ? "\n" : "",
             max_int(0, (int)strlen(quote) - 1), quote);
}

static Program *finish_compiled(Arena *arena, const VliwCompiled *compiled,
                                Diagnostics *diagnostics) {
    if (!compiled->program)
        return NULL;
    Arena *scratch = arena_create();
    VliwViolations violations = vliw_check(scratch, compiled->program);
    for (int i = 0; i < min_int(violations.count, MAX_REPORTED_FAULTS); i++)
        report_fault(scratch, compiled->program, &violations.items[i], diagnostics);
    arena_destroy(scratch);
    if (violations.count)
        return NULL;
    Program *program = vliw_summarize(arena, compiled->program);
    program->slice = compiled->slice;
    program->emitted = compiled->operations;
    return program;
}

Program *isa_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                     const CompileOptions *options, Diagnostics *diagnostics) {
    if (!arch_is_vliw(target->arch))
        return gcn_compile(module, kernel, target, options, diagnostics);
    VliwCompiled compiled = vliw_compile(module, kernel, target, options, diagnostics);
    return finish_compiled(module->arena, &compiled, diagnostics);
}

// Reports the rules that a listing breaks. One that is to be repacked needs only sound data flow.
static bool check_listing(const VliwProgram *program, bool repacks, Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    VliwViolations violations = vliw_check(scratch, program);
    int reported = 0;
    for (int i = 0; i < violations.count && reported < MAX_REPORTED_VIOLATIONS; i++) {
        const VliwViolation *violation = &violations.items[i];
        if (repacks && (vliw_rule_concerns_packing(violation->rule) ||
                        violation->rule == VLIW_RULE_MISSING_OPERATION))
            continue;
        // One reason is enough for a GPU's row.
        if (violation->is_chip_specific && reported > 0)
            continue;
        diagnose(diagnostics,
                 violation->is_chip_specific ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_ERROR,
                 violation->location, "%s", violation->message);
        reported++;
    }
    arena_destroy(scratch);
    return reported == 0;
}

static Program *repack_listing(Arena *arena, const VliwProgram *written, const Target *target,
                               const CompileOptions *options, Diagnostics *diagnostics) {
    if (written->opaque) {
        diagnose(diagnostics, DIAGNOSTIC_ERROR, written->opaque_location,
                 "a listing with %s can be analysed as it is, but not repacked", written->opaque);
        return NULL;
    }
    VliwCompiled compiled = vliw_repack(arena, written, target, options, diagnostics);
    return finish_compiled(arena, &compiled, diagnostics);
}

static bool suits_target(const VliwRead *read, const Target *target, bool repacks,
                         Diagnostics *diagnostics) {
    const char *written_for = read->has_arch ? arch_name(read->arch) : "VLIW";
    if (!arch_is_vliw(target->arch))
        return diagnose(
            diagnostics, DIAGNOSTIC_UNSUPPORTED, read->program->kernel->location,
            "a %s listing doesn't run on %s; --repack moves one between VLIW5 and VLIW4 only",
            written_for, arch_name(target->arch));
    if (repacks || !read->has_arch || read->arch == target->arch)
        return true;
    return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, read->arch_location,
                    "the listing is for %s, and %s has %s t slot; --repack packs it afresh for %s",
                    written_for, arch_name(target->arch), target->arch == ARCH_VLIW5 ? "a" : "no",
                    arch_name(target->arch));
}

static Program *program_of_listing(Arena *arena, const VliwRead *read, const Target *target,
                                   const CompileOptions *options, Diagnostics *diagnostics) {
    for (const Diagnostic *found = read->diagnostics.items;
         found && found <= &ARRAY_LAST(&read->diagnostics); found++)
        diagnose(diagnostics, found->kind, found->location, "%s", found->message);
    if (!read->readable || !suits_target(read, target, options->repack, diagnostics))
        return NULL;
    VliwProgram *program = read->program;
    program->target = *target;
    if (options->repack) {
        // Read as the architecture that it was written for, on a chip that lacks nothing.
        program->target.arch = read->has_arch ? read->arch : ARCH_VLIW5;
        program->target.has_doubles = program->target.has_fma = true;
    }
    vliw_end_program(arena, program);
    if (!check_listing(program, options->repack, diagnostics) ||
        diagnostics_failed(&read->diagnostics))
        return NULL;
    if (options->repack)
        return repack_listing(arena, program, target, options, diagnostics);
    vliw_record_dependences(program);
    return vliw_summarize(arena, program);
}

static int closeness(const VliwRead *read, const Target *target) {
    return (read->has_arch && read->arch == target->arch) + string_equal(read->chip, target->name);
}

// A report lists a kernel once for each chip, and the listing that suits the target best is taken.
static bool is_superseded(VliwReads reads, int index, const Target *target) {
    const VliwRead *read = &reads.items[index];
    for (int i = 0; i < reads.count && read->chip; i++) {
        const VliwRead *other = &reads.items[i];
        if (!other->chip || string_equal(other->chip, read->chip) ||
            !string_equal(other->program->kernel->name, read->program->kernel->name))
            continue;
        int advantage = closeness(other, target) - closeness(read, target);
        if (advantage > 0 || (advantage == 0 && i < index))
            return true;
    }
    return false;
}

ProgramList isa_pack_expression(Arena *arena, const SourceFile *expression, const Target *target,
                                const CompileOptions *options, Diagnostics *diagnostics) {
    const Formula *formula = formula_parse(arena, expression->text, diagnostics);
    VliwCompiled compiled = {0};
    if (formula)
        compiled.program = formula_pack(arena, formula, target, options->as_written, diagnostics);
    Program *program = finish_compiled(arena, &compiled, diagnostics);
    ProgramList programs = {0};
    if (program)
        ARRAY_PUSH(arena, &programs, program);
    return programs;
}

// As a report does, which may hold listings of both families.
static bool names_a_chip(VliwReads reads) {
    for (int i = 0; i < reads.count; i++)
        if (reads.items[i].readable && reads.items[i].chip)
            return true;
    return false;
}

ProgramList isa_read_listing(Arena *arena, const SourceFile *listing, const Target *target,
                             const CompileOptions *options, Diagnostics *diagnostics) {
    bool has_gcn = gcn_claims_listing(listing);
    VliwReads reads =
        has_gcn && !arch_is_vliw(target->arch) ? (VliwReads){0} : vliw_read(arena, listing);
    if (has_gcn && !names_a_chip(reads))
        return gcn_read_listing(arena, listing, target, diagnostics);
    ProgramList programs = {0};
    if (reads.count == 0)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = listing->path},
                 "no VLIW instruction found, and none of GCN; a listing has lines such as "
                 "`0 x: ADD R0.x, R1.x, R2.x` or `v_add_f32 v0, v1, v2`");
    for (int i = 0; i < reads.count; i++) {
        if (is_superseded(reads, i, target))
            continue;
        Program *program = program_of_listing(arena, &reads.items[i], target, options, diagnostics);
        if (program)
            ARRAY_PUSH(arena, &programs, program);
    }
    return programs;
}
