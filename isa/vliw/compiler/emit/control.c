// The control-flow instructions around the blocks: pushes, jumps, elses, pops and loops.
#include "isa/vliw/compiler/emit/emit.h"

#include "isa/vliw/compiler/emit/errata.h"
#include "isa/vliw/machine/usage.h"

typedef struct {
    const CodeEmitter *emitter;
    IntList breaks;    // of the innermost loop, to be pointed at its end
    int latest_target; // of a jump
} ControlWriter;

static int next_address(const ControlWriter *control) {
    return control->emitter->program->code.count;
}

static VliwCf *instruction_at(const ControlWriter *control, int address) {
    return &control->emitter->program->code.items[address];
}

static int add(const ControlWriter *control, VliwCfKind kind, int block) {
    emit_instruction(control->emitter, kind, block,
                     control->emitter->graph->blocks.items[block].location);
    return next_address(control) - 1;
}

static void land_here(ControlWriter *control, int jump, int pop_count) {
    instruction_at(control, jump)->address = control->latest_target = next_address(control);
    instruction_at(control, jump)->pop_count = pop_count;
}

static void pop(ControlWriter *control, int block) {
    VliwCf *last = instruction_at(control, next_address(control) - 1);
    if (last->kind == CF_ALU && control->latest_target != next_address(control)) {
        last->kind = CF_ALU_POP_AFTER;
        return;
    }
    int address = add(control, CF_POP, block);
    land_here(control, address, 1);
}

static void add_nodes(ControlWriter *control, const ControlNodes *nodes);

static void add_arms(ControlWriter *control, const ControlNode *node) {
    // The last instruction is the clause that ends in the predicate.
    instruction_at(control, next_address(control) - 1)->kind = CF_ALU_PUSH_BEFORE;
    int jump = add(control, CF_JUMP, node->block);
    add_nodes(control, &node->body);
    if (node->otherwise.count) {
        land_here(control, jump, 0);
        jump = add(control, CF_ELSE, node->block);
        add_nodes(control, &node->otherwise);
    }
    pop(control, node->block);
    land_here(control, jump, 1);
}

static void add_loop(ControlWriter *control, const ControlNode *node) {
    const BasicBlock *header = &control->emitter->graph->blocks.items[node->block];
    IntList outer_breaks = control->breaks;
    control->breaks = (IntList){0};
    int start = add(control, CF_LOOP_START, header->dominator);
    add_nodes(control, &node->body);
    int end = add(control, CF_LOOP_END, node->block);
    int latch = header->predecessors.items[header->predecessors.items[0] < node->block];
    instruction_at(control, start)->location = instruction_at(control, end)->location =
        control->emitter->graph->blocks.items[latch].location;
    instruction_at(control, end)->address = start + 1;
    land_here(control, start, 0);
    for (int i = 0; i < control->breaks.count; i++)
        instruction_at(control, control->breaks.items[i])->address = end;
    control->breaks = outer_breaks;
}

static void test_selector(const ControlWriter *control, const ControlNode *node,
                          VliwOpcode opcode) {
    const CodeEmitter *emitter = control->emitter;
    VliwOperand number = {.kind = node->number < 2 ? OPERAND_INLINE : OPERAND_LITERAL,
                          .bits = (uint32_t)node->number};
    emit_lone_operation(
        emitter, node->block,
        (VliwAluOp){.opcode = opcode,
                    .sources = {emitter->assigned[emitter->graph->selector], number},
                    .update_exec_mask = true,
                    .update_predicate = true,
                    .location = emitter->graph->blocks.items[node->block].location});
}

static void add_node(ControlWriter *control, const ControlNode *node) {
    if (node->kind == NODE_GUARD || node->kind == NODE_GUARD_BREAK)
        test_selector(control, node, node->kind == NODE_GUARD ? VLIW_PREDE_INT : VLIW_PREDNE_INT);
    else if (node->kind != NODE_LOOP && node->kind != NODE_BREAK)
        emit_block(control->emitter, node->block);
    switch (node->kind) {
    case NODE_CODE:
        break;
    case NODE_IF:
    case NODE_GUARD:
        add_arms(control, node);
        break;
    case NODE_BREAK_UNLESS:
    case NODE_GUARD_BREAK:
        instruction_at(control, next_address(control) - 1)->kind = CF_ALU_BREAK;
        break;
    case NODE_LOOP:
        add_loop(control, node);
        break;
    case NODE_BREAK:
        ARRAY_PUSH(control->emitter->graph->arena, &control->breaks,
                   add(control, CF_LOOP_BREAK, node->block));
        break;
    }
}

static void add_nodes(ControlWriter *control, const ControlNodes *nodes) {
    for (int i = 0; i < nodes->count; i++)
        add_node(control, &nodes->items[i]);
}

static void mark_last_exports(VliwProgram *program) {
    unsigned kinds_done = 0;
    for (int i = program->code.count - 1; i >= 0; i--) {
        VliwExport *export_ = &program->code.items[i].export_;
        if (program->code.items[i].kind != CF_EXPORT)
            continue;
        unsigned kind = 1U << (export_->kind == OUTPUT_DEPTH ? OUTPUT_COLOUR : export_->kind);
        export_->done = !(kinds_done & kind);
        kinds_done |= kind;
    }
}

void emit_program(const CodeEmitter *emitter, const ControlNodes *nodes) {
    ControlWriter control = {.emitter = emitter, .latest_target = -1};
    if (emitter->program->kernel->stage == STAGE_VERTEX)
        add(&control, CF_CALL_FS, 0);
    add_nodes(&control, nodes);
    mark_last_exports(emitter->program);
    vliw_end_program(emitter->arena, emitter->program);
    vliw_work_around_errata(emitter->arena, emitter->program);
}
