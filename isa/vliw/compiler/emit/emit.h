// Writes out a packed and allocated graph as the machine's program.
#pragma once

#include "isa/vliw/compiler/emit/allocate.h"
#include "isa/vliw/compiler/variables/structure.h"

typedef struct {
    Arena *arena; // the program's
    const OpGraph *graph;
    const Packing *packing;
    const VliwOperand *assigned;
    VliwProgram *program;
} CodeEmitter;

// control.c
void emit_program(const CodeEmitter *emitter, const ControlNodes *nodes);

// clauses.c

VliwCf *emit_instruction(const CodeEmitter *emitter, VliwCfKind kind, int block, Location location);
void emit_block(const CodeEmitter *emitter, int block);

// A clause of one operation that the packer never saw.
VliwCf *emit_lone_operation(const CodeEmitter *emitter, int block, VliwAluOp op);

// bundles.c: the steps are those of one ALU clause.
void emit_bundles(const CodeEmitter *emitter, VliwCf *clause, const ScheduleStep *steps, int count);
