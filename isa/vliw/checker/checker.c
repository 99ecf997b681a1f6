// Walks the program, and holds the rules that concern it as a whole.
#include "isa/vliw/checker/check.h"
#include "isa/vliw/listing/printer.h"
#include "isa/vliw/listing/syntax.h"

static const struct {
    const char *name;
    bool concerns_packing;
} rules[] = {
#define X(id, name, mended) {name, mended},
    VLIW_RULES(X)
#undef X
};

bool vliw_rule_concerns_packing(VliwRule rule) {
    return rules[rule].concerns_packing;
}

void check_fail(VliwChecker *check, VliwRule rule, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(check->arena, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(check->arena, &check->violations,
               (VliwViolation){
                   .rule = rule,
                   .location = location,
                   .bundle = check->bundle,
                   .message = arena_printf(check->arena, "%s [%s]", reason, rules[rule].name)});
}

void check_blame_chip(VliwChecker *check) {
    ARRAY_LAST(&check->violations).is_chip_specific = true;
}

const char *check_operand_name(const VliwChecker *check, const VliwOperand *operand) {
    return vliw_operand_name(check->arena, operand);
}

const char *check_op_name(const VliwAluOp *op) {
    return vliw_op_info(op->opcode)->name;
}

char check_slot_letter(int slot) {
    return VLIW_SLOT_LETTERS[slot];
}

static void check_resources(VliwChecker *check) {
    const VliwProgram *program = check->program;
    Location location = program->kernel->location;
    if (program->gpr_count > VLIW_MAX_GPRS)
        check_fail(check, VLIW_RULE_REGISTERS, location,
                   "the program asks for %d registers, and a thread has at most %d",
                   program->gpr_count, VLIW_MAX_GPRS);
    if (program->lds_bytes > check->target->max_lds_bytes) {
        check_fail(check, VLIW_RULE_MEMORY_SIZE, location,
                   "the kernel needs %d bytes of local memory, and a group has at most %d",
                   program->lds_bytes, check->target->max_lds_bytes);
        check_blame_chip(check);
    }
}

static void check_exports(VliwChecker *check) {
    bool is_followed[OUTPUT_VARYING + 1] = {false};
    for (int i = check->program->code.count - 1; i >= 0; i--) {
        const VliwCf *cf = &check->program->code.items[i];
        if (cf->kind != CF_EXPORT)
            continue;
        OutputKind kind = cf->export_.kind == OUTPUT_DEPTH ? OUTPUT_COLOUR : cf->export_.kind;
        if (cf->export_.done == is_followed[kind])
            check_fail(check, VLIW_RULE_EXPORTS, cf->location,
                       "the last %s export, and no other, must be EXP_DONE: that is how the "
                       "hardware learns that the shader has no more of them",
                       vliw_export_words.names[kind]);
        is_followed[kind] = true;
    }
}

static void check_ending(VliwChecker *check, const VliwNesting *nesting) {
    const VliwProgram *program = check->program;
    int count = program->code.count, open = nesting->before[count].innermost;
    if (open >= 0)
        check_fail(check, VLIW_RULE_STACK, program->code.items[open].location,
                   open == nesting->before[count].loop
                       ? "this loop has no ENDLOOP"
                       : "the mask that is pushed here is never popped, so the lanes that it "
                         "switched off never come back");
    const VliwCf *last = count ? &program->code.items[count - 1] : NULL;
    Location location = last ? last->location : program->kernel->location;
    if (check->target->arch == ARCH_VLIW4 && (!last || last->kind != CF_END))
        check_fail(check, VLIW_RULE_PROGRAM_END, location,
                   "a VLIW4 program ends with an END instruction");
    else if (!last || vliw_cf_is_alu(last->kind))
        check_fail(check, VLIW_RULE_PROGRAM_END, location,
                   "an ALU clause has no end-of-program bit, so a NOP must follow the last one");
}

VliwViolations vliw_check(Arena *arena, const VliwProgram *program) {
    VliwChecker check = {.arena = arena, .program = program, .target = &program->target};
    VliwNesting nesting = vliw_nesting(arena, program);
    bool awaits_acknowledgement = false;
    check_resources(&check);
    for (int i = 0; i < program->code.count; i++) {
        const VliwCf *cf = check.cf = &program->code.items[i];
        check_control(&check, &nesting, i);
        if (vliw_cf_is_alu(cf->kind))
            check_alu_clause(&check);
        else if (cf->kind == CF_TEX)
            check_fetch_clause(&check, awaits_acknowledgement);
        else if (vliw_cf_is_store(cf->kind) || cf->kind == CF_EXPORT)
            check_store(&check);
        if (cf->kind == CF_WAIT_ACK || (cf->kind == CF_ATOMIC && cf->store.returns))
            awaits_acknowledgement = cf->kind == CF_ATOMIC;
    }
    check_exports(&check);
    check_ending(&check, &nesting);
    return check.violations;
}
