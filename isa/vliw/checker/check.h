// What the parts of the checker share.
#pragma once

#include "isa/vliw/checker/checker.h"
#include "isa/vliw/machine/nesting.h"
#include "isa/vliw/machine/usage.h"

typedef struct {
    Arena *arena;
    const VliwProgram *program;
    const Target *target;
    const VliwCf *cf;         // that is being checked
    const VliwBundle *bundle; // likewise, or NULL
    VliwViolations violations;
} VliwChecker;

void check_fail(VliwChecker *check, VliwRule rule, Location location, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Says of the last failure that it is this chip's alone.
void check_blame_chip(VliwChecker *check);

const char *check_operand_name(const VliwChecker *check, const VliwOperand *operand);
const char *check_op_name(const VliwAluOp *op);
char check_slot_letter(int slot);

// Where the bundle's operations sit, and what they write.
void check_slots(VliwChecker *check);

// The bundle's modifiers, constants and read ports.
void check_operands(VliwChecker *check);

// An ALU clause: each of its bundles, and what they hand on to one another.
void check_alu_clause(VliwChecker *check);

void check_fetch_clause(VliwChecker *check, bool awaits_acknowledgement);
void check_store(VliwChecker *check);

// The stack, and where the instruction jumps.
void check_control(VliwChecker *check, const VliwNesting *nesting, int index);
