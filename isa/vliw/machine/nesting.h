// The shape of the control-flow stack at each instruction, found by reading the program in order.
#pragma once

#include "isa/vliw/machine/machine.h"

// What is open just before an instruction. Instructions are named by their index; -1 is none.
typedef struct {
    int pushes, loops;
    int innermost; // the push or the loop that was opened last
    int loop;      // the innermost loop's start
} VliwOpen;

typedef struct {
    VliwOpen *before; // one for each instruction, and one for the program's end
    int *loop_end;    // of each loop's start
} VliwNesting;

// A pop that finds no push to undo, and an end that finds no loop, change nothing here.
VliwNesting vliw_nesting(Arena *arena, const VliwProgram *program);

static inline bool vliw_cf_pushes(VliwCfKind kind) {
    return kind == CF_PUSH || kind == CF_ALU_PUSH_BEFORE;
}

// The masks that an instruction pops when it falls through.
int vliw_cf_pops(const VliwCf *cf);

// Whether `address` names an instruction to go to.
bool vliw_cf_has_target(VliwCfKind kind);

// Undoes `count` pushes of the innermost loop. Returns false if it has fewer.
bool vliw_nesting_pop(const VliwNesting *nesting, VliwOpen *open, int count);

// The elements of the hardware's stack that are in use, and those that make up one entry.
int vliw_stack_elements(const Target *target, int pushes, int loops);
int vliw_stack_entry_elements(const Target *target);

// The listing's STACK_SIZE.
int vliw_stack_size(const VliwProgram *program, const VliwNesting *nesting);
