#include "isa/vliw/compiler/finish.h"

#include "isa/vliw/compiler/emit/emit.h"
#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/variables/variables.h"

bool finish_program(Arena *arena, Graph *graph, int gpr_limit, bool record_why,
                    VliwProgram *program) {
    variables_pop_in_place(graph);
    variables_pin_results(graph);
    variables_remove_phis(graph);
    variables_meet_constraints(graph);
    Nodes nodes = structure_build(graph);
    variables_hoist(graph);
    structure_tidy(graph, &nodes);
    flow_find_live_values(graph);
    Packing packing = pack_graph(graph, gpr_limit, record_why);
    Allocation allocation = allocate_registers(graph, &packing);
    if (allocation.gprs > gpr_limit)
        return false;
    program->lower_bound = packing.lower_bound;
    program->scratch_bytes = graph->scratch_bytes;
    program->spill_bytes = graph->spill_bytes;
    emit_program(&(Emitter){arena, graph, &packing, allocation.homes, program}, &nodes);
    return true;
}
