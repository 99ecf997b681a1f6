// Writes out a packed and allocated graph as the machine's program.
#pragma once

#include "isa/vliw/compiler/emit/allocate.h"
#include "isa/vliw/compiler/variables/structure.h"

typedef struct {
    Arena *arena; // the program's
    const Graph *graph;
    const Packing *packing;
    const VliwOperand *homes;
    VliwProgram *program;
} Emitter;

// control.c
void emit_program(const Emitter *emitter, const Nodes *nodes);

// clauses.c

VliwCf *emit_instruction(const Emitter *emitter, VliwCfKind kind, int block, Location location);
void emit_block(const Emitter *emitter, int block);

// A clause of one operation that the packer never saw.
VliwCf *emit_lone_operation(const Emitter *emitter, int block, VliwAluOp op);

// bundles.c: the steps are those of one ALU clause.
void emit_bundles(const Emitter *emitter, VliwCf *clause, const Step *steps, int count);
