// Repacking. The program's masks are followed to give a graph's blocks and phis: threads that a
// predicate turns off wait at the push before it, and join the rest at its pop. Jumps only skip
// code that no thread runs, so they mean nothing here.
#include "isa/vliw/compiler/compiler.h"

#include "isa/vliw/compiler/finish.h"
#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/graph/print.h"
#include "isa/vliw/compiler/graph/validate.h"
#include "isa/vliw/compiler/repack/lift.h"
#include "isa/vliw/compiler/repack/substitute.h"
#include "isa/vliw/machine/nesting.h"
#include "isa/vliw/machine/usage.h"

typedef ARRAY(MaskedThreads) WaitingThreads;

// An open push or loop, or the whole program.
typedef struct {
    WaitingThreads waiting; // for the pop, or for the loop's next round
    WaitingThreads left;    // a loop
    MaskedThreads header;   // a loop's, with a phi in each register; no block for a push
} StackLevel;

typedef struct {
    Lifter lifter;
    OpGraph *graph;
    int gpr_count;
    ARRAY(StackLevel) levels;
} Repacker;

static MaskedThreads in_new_block(Repacker *repacker, const MaskedThreads *from) {
    MaskedThreads threads = {
        graph_add_block(repacker->graph),
        arena_copy(repacker->graph->arena, from->registers, sizeof(Word[LIFTED_REGISTERS][4]))};
    repacker->graph->blocks.items[threads.block].location = repacker->lifter.builder.location;
    graph_link_blocks(repacker->graph, from->block, threads.block);
    return threads;
}

static void add_waiting(Repacker *repacker, WaitingThreads *waiting, MaskedThreads threads) {
    if (threads.block >= 0)
        ARRAY_PUSH(repacker->graph->arena, waiting, threads);
}

// The phi gets room for `count` words, of which these threads give the first.
static Word add_phi(Repacker *repacker, int block, const WaitingThreads *ways, int count,
                    int channel) {
    Word *words = ARENA_ARRAY(repacker->graph->arena, Word, count);
    for (int i = 0; i < ways->count; i++)
        words[i] = lift_register(&repacker->lifter, &ways->items[i], channel / 4, channel % 4);
    repacker->lifter.builder.block = block;
    Operation *phi = builder_append(&repacker->lifter.builder, KIND_PHI, count, 1);
    phi->words = words;
    return word_value(phi->results[0]);
}

static MaskedThreads join(Repacker *repacker, const WaitingThreads *ways) {
    if (ways->count < 2)
        return ways->count ? in_new_block(repacker, &ways->items[0]) : (MaskedThreads){.block = -1};
    MaskedThreads joined = in_new_block(repacker, &ways->items[0]);
    for (int i = 1; i < ways->count; i++)
        graph_link_blocks(repacker->graph, ways->items[i].block, joined.block);
    for (int channel = 0; channel < 4 * repacker->gpr_count; channel++) {
        Word *word = &joined.registers[channel / 4][channel % 4];
        bool differs = false;
        for (int i = 1; i < ways->count; i++)
            differs |= !word_equal(*word, ways->items[i].registers[channel / 4][channel % 4]);
        if (differs)
            *word = add_phi(repacker, joined.block, ways, ways->count, channel);
    }
    return joined;
}

static StackLevel *innermost_loop(Repacker *repacker) {
    StackLevel *level = &ARRAY_LAST(&repacker->levels);
    while (level > repacker->levels.items && level->header.block < 0)
        level--;
    return level;
}

static void open_level(Repacker *repacker, bool is_loop) {
    MaskedThreads *active = &repacker->lifter.active;
    StackLevel level = {.header.block = -1};
    if (is_loop && active->block >= 0) {
        WaitingThreads entry = {active, 1, 1};
        level.header = in_new_block(repacker, active);
        for (int channel = 0; channel < 4 * repacker->gpr_count; channel++)
            level.header.registers[channel / 4][channel % 4] =
                add_phi(repacker, level.header.block, &entry, 2, channel);
        *active = in_new_block(repacker, &level.header);
    }
    ARRAY_PUSH(repacker->graph->arena, &repacker->levels, level);
}

static void close_level(Repacker *repacker) {
    StackLevel level = repacker->levels.items[--repacker->levels.count];
    add_waiting(repacker, &level.waiting, repacker->lifter.active);
    MaskedThreads joined = repacker->lifter.active = join(repacker, &level.waiting);
    if (level.header.block < 0)
        return;
    const OperationList *phis = &repacker->graph->blocks.items[level.header.block].ops;
    for (int i = 0; i < phis->count; i++) {
        phis->items[i]->word_count = joined.block < 0 ? 1 : 2;
        if (joined.block >= 0)
            phis->items[i]->words[1] = joined.registers[i / 4][i % 4];
    }
    if (joined.block >= 0)
        graph_link_blocks(repacker->graph, joined.block, level.header.block);
    repacker->lifter.active = join(repacker, &level.left);
}

static WaitingThreads *where_threads_wait(Repacker *repacker, VliwCfKind kind) {
    if (kind == CF_ALU_BREAK || kind == CF_LOOP_BREAK)
        return &innermost_loop(repacker)->left;
    if (kind == CF_ALU_CONTINUE || kind == CF_LOOP_CONTINUE)
        return &innermost_loop(repacker)->waiting;
    return &ARRAY_LAST(&repacker->levels).waiting;
}

static void split_at_branch(Repacker *repacker, VliwCfKind kind) {
    Lifter *lifter = &repacker->lifter;
    MaskedThreads before = lifter->active;
    repacker->graph->blocks.items[before.block].branch = lifter->branch;
    repacker->graph->blocks.items[before.block].location = lifter->branch->location;
    lifter->branch = NULL;
    lifter->active = in_new_block(repacker, &before);
    add_waiting(repacker, where_threads_wait(repacker, kind), in_new_block(repacker, &before));
}

static bool follow(Repacker *repacker, const VliwCf *instruction) {
    Lifter *lifter = &repacker->lifter;
    VliwCfKind kind = instruction->kind;
    if (vliw_cf_pushes(kind) || kind == CF_LOOP_START)
        open_level(repacker, kind == CF_LOOP_START);
    if (lifter->active.block >= 0 && !lift_instruction(lifter, instruction))
        return false;
    if (lifter->branch)
        split_at_branch(repacker, kind);
    if (kind == CF_LOOP_BREAK || kind == CF_LOOP_CONTINUE) {
        add_waiting(repacker, where_threads_wait(repacker, kind), lifter->active);
        lifter->active.block = -1;
    }
    if (kind == CF_ELSE || kind == CF_ALU_ELSE_AFTER) {
        WaitingThreads *waiting = &ARRAY_LAST(&repacker->levels).waiting, others = *waiting;
        *waiting = (WaitingThreads){0};
        add_waiting(repacker, waiting, lifter->active);
        lifter->active = join(repacker, &others);
    }
    for (int i = vliw_cf_pops(instruction) + (kind == CF_LOOP_END);
         i > 0 && repacker->levels.count > 1; i--)
        close_level(repacker);
    return true;
}

static void keep_named_results(Repacker *repacker) {
    Lifter *lifter = &repacker->lifter;
    VliwNamedRegisters results = lifter->program->results;
    Operation *kept =
        graph_new_op(repacker->graph, KIND_UNDEFINED, results.count, 0, (Location){0});
    for (int i = 0; i < results.count; i++) {
        Word word =
            lift_register(lifter, &lifter->active, results.items[i].gpr, results.items[i].channel);
        lifter->builder.block = lifter->active.block;
        kept->words[i] = builder_in_register(&lifter->builder, word);
    }
    repacker->graph->kept = kept;
}

// Any other listing that stores nothing has its results in its registers.
static void keep_results(Repacker *repacker) {
    const VliwProgram *program = repacker->lifter.program;
    const MaskedThreads *active = &repacker->lifter.active;
    for (int i = 0; i < program->code.count; i++)
        if (vliw_cf_is_store(program->code.items[i].kind) ||
            program->code.items[i].kind == CF_EXPORT)
            return;
    int count = active->block < 0 ? 0 : 4 * repacker->gpr_count;
    repacker->graph->kept = graph_new_op(repacker->graph, KIND_UNDEFINED, count, 0, (Location){0});
    for (int channel = 0; channel < count; channel++)
        repacker->graph->kept->words[channel] = active->registers[channel / 4][channel % 4];
}

// The one word, other than itself, that a phi takes; else WORD_NONE.
static Word only_word(const Operation *phi) {
    const Word *only = NULL;
    for (int i = 0; i < phi->word_count; i++) {
        if (word_reads(phi->words[i]) == phi->results[0])
            continue;
        if (only && !word_equal(*only, phi->words[i]))
            return (Word){0};
        only = &phi->words[i];
    }
    return only ? *only : (Word){0};
}

static void remove_needless_phis(OpGraph *graph) {
    for (bool changed = true; changed;) {
        graph_remove_dead(graph);
        changed = false;
        Word *replacements = ARENA_ARRAY(graph->arena, Word, graph->values.count);
        for (int b = 0; b < graph->blocks.count; b++)
            for (int i = 0; i < graph->blocks.items[b].ops.count; i++) {
                const Operation *op = graph->blocks.items[b].ops.items[i];
                Word only = op->kind == KIND_PHI ? only_word(op) : (Word){0};
                if (only.kind != WORD_NONE) {
                    replacements[op->results[0]] = only;
                    changed = true;
                }
            }
        graph_replace_values(graph, replacements, graph->values.count);
    }
}

static OpGraph *lift_program(Arena *arena, const VliwProgram *program, const Target *target,
                             Diagnostics *diagnostics) {
    OpGraph *graph = graph_new(arena, target);
    graph->scratch_bytes = program->scratch_bytes;
    graph->spill_bytes = program->spill_bytes;
    Repacker repacker = {
        .lifter = {.builder.graph = graph,
                   .program = program,
                   .active = {graph_add_block(graph),
                              arena_alloc(arena, LIFTED_REGISTERS, sizeof(Word[4]))},
                   .diagnostics = diagnostics},
        .graph = graph,
        .gpr_count = min_int(vliw_gpr_count(program), VLIW_MAX_GPRS),
    };
    open_level(&repacker, false);
    for (int i = 0; i < program->code.count; i++)
        if (!follow(&repacker, &program->code.items[i]))
            return NULL;
    while (repacker.levels.count)
        close_level(&repacker);
    if (program->results.count && repacker.lifter.active.block >= 0)
        keep_named_results(&repacker);
    else
        keep_results(&repacker);
    remove_needless_phis(graph);
    RUN_PASS(graph, FORM_SSA, flow_analyse(graph));
    RUN_PASS(graph, FORM_SSA, substitute_missing(graph));
    return graph;
}

VliwCompiled vliw_repack(Arena *arena, const VliwProgram *program, const Target *target,
                         const CompileOptions *options, Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    VliwCompiled compiled = {0};
    VliwProgram repacked = *program; // its interface and its memory stay as they were
    repacked.target = *target;
    repacked.code.count = repacked.code.capacity = repacked.gpr_count = 0;
    repacked.results = (VliwNamedRegisters){0};
    OpGraph *graph = lift_program(scratch, program, target, diagnostics);
    if (graph && options->emit == EMIT_OPS)
        compiled.operations = graph_print(arena, graph);
    if (graph && finish_program(arena, graph, VLIW_MAX_GPRS, options->record_why, &repacked)) {
        repacked.results.count = min_int(repacked.results.count, program->results.count);
        compiled.program = arena_copy(arena, &repacked, sizeof repacked);
    } else if (graph) {
        diagnose(diagnostics, DIAGNOSTIC_LIMIT, program->kernel->location,
                 "repacked, the listing needs more than %d registers", VLIW_MAX_GPRS);
    }
    arena_destroy(scratch);
    return compiled;
}
