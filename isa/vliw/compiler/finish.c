#include "isa/vliw/compiler/finish.h"

#include "isa/vliw/compiler/emit/emit.h"
#include "isa/vliw/compiler/emit/validate.h"
#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/graph/validate.h"
#include "isa/vliw/compiler/variables/variables.h"

bool finish_program(Arena *arena, OpGraph *graph, int gpr_limit, bool record_why,
                    VliwProgram *program) {
    RUN_PASS(graph, FORM_SSA, variables_pop_in_place(graph));
    RUN_PASS(graph, FORM_SSA, variables_pin_results(graph));
    RUN_PASS(graph, FORM_VARIABLES, variables_remove_phis(graph));
    RUN_PASS(graph, FORM_CONSTRAINED, variables_meet_constraints(graph));
    ControlNodes nodes;
    RUN_PASS(graph, FORM_CONSTRAINED, nodes = structure_build(graph));
    RUN_PASS(graph, FORM_CONSTRAINED, variables_hoist(graph));
    RUN_PASS(graph, FORM_CONSTRAINED, structure_tidy(graph, &nodes));
    flow_find_liveness(graph);
    Packing packing = pack_graph(graph, gpr_limit, record_why);
    VALIDATE(graph, packing_faults(graph->arena, graph, &packing), "pack_graph");
    Allocation allocation = allocate_registers(graph, &packing);
    if (allocation.gprs > gpr_limit)
        return false;
    VALIDATE(graph, allocation_faults(graph->arena, graph, &packing, &allocation),
             "allocate_registers");
    program->lower_bound = packing.lower_bound;
    program->scratch_bytes = graph->scratch_bytes;
    program->spill_bytes = graph->spill_bytes;
    for (int i = 0; graph->kept && i < graph->kept->word_count; i++) {
        VliwOperand result = allocation.assigned[word_reads(graph->kept->words[i])];
        ARRAY_PUSH(arena, &program->results,
                   (VliwNamedRegister){NULL, result.index, result.channel});
    }
    emit_program(&(CodeEmitter){arena, graph, &packing, allocation.assigned, program}, &nodes);
    return true;
}
