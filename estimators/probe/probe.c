// The probe's steps in order, and its sums turned into means and assumptions.
#include "estimators/probe/wave.h"

#include "support/string_list.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <math.h>

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

// The weights add up to 1 only to within rounding, which must not make 100 trips 99.99999.
static double tidy(double value) {
    double whole = round(value);
    return fabs(value - whole) < 1e-11 * whole ? whole : value;
}

static Origin condition_origin(const Code *code, int block) {
    return code->slots.items[code->blocks[block].condition].origin;
}

static void conclude_blocks(const Wave *wave) {
    const Code *code = wave->code;
    for (int index = 0; index < code->graph.node_count; index++) {
        ProbedBlock *block = &code->probe->blocks.items[index];
        block->frequency = tidy(wave->blocks[index].runs);
        block->lanes = tidy(ratio(wave->blocks[index].lanes, wave->blocks[index].runs));
    }
}

static void conclude_loop(const Wave *wave, int loop) {
    const Code *code = wave->code;
    const LoopTally *tally = &wave->loops[loop];
    const BlockTally *header = &wave->blocks[code->graph.loops.items[loop].header];
    Loop *facts = &code->probe->loops.items[loop].facts;
    Unrolling unrolling = code->loops[loop].unrolling;
    facts->trips =
        tidy(ratio(header->runs, tally->entries)) * (unrolling.is_rest ? 1 : unrolling.factor);
    facts->assumed |= tally->guessed || tally->cut_short || tally->ran_out;
    ProbedBranch *end = &code->probe->branches.items[code->loops[loop].branch];
    end->lanes = ratio(tally->lanes, tally->entries);
    end->facts.taken = ratio(ratio(header->lanes, header->runs), end->lanes);
    end->facts.divergent_share = tidy(ratio(tally->divergent_entries, tally->entries));
    end->facts.assumed = facts->assumed;
    end->is_reported = tally->divergent_entries > 0;
}

static void conclude_branch(const Wave *wave, int index) {
    const Code *code = wave->code;
    const CodeBlock *block = &code->blocks[index];
    const BlockTally *tally = &wave->blocks[index];
    ProbedBranch *branch = &code->probe->branches.items[block->branch];
    Origin origin = condition_origin(code, index);
    branch->by_thread |= origin.sources & FROM_THREAD || tally->divergent_runs > 0;
    if (block->exit_side != NO_SIDE) {
        int loop = code->graph.nodes[index].loop;
        code->probe->loops.items[loop].facts.assumed |=
            origin_is_guessed(code, origin) && isnan(code->loops[loop].given_trips);
        return;
    }
    branch->by_data |= tally->guessed;
    branch->facts.assumed |=
        origin_is_guessed(code, origin) || (tally->guessed && isnan(block->given_share));
    if (branch->lanes > 0 || tally->runs == 0)
        return;
    branch->is_reported =
        !tally->is_freak && (block->entry_side == NO_SIDE || tally->divergent_runs > 0);
    branch->lanes = tally->lanes / tally->runs;
    branch->facts.taken = tidy(tally->then_lanes / tally->lanes);
    branch->facts.divergent_share = tidy(tally->divergent_runs / tally->runs);
}

// Blames a barrier that not all threads reach on the nearest branch above it that tells them apart.
// A test against a guessed bound is blamed as well, as the guess is chosen to let all threads pass.
static void blame_barrier(const Wave *wave, int block) {
    Probe *probe = wave->code->probe;
    for (int guard = probe->blocks.items[block].guard; guard != NO_BRANCH;
         guard = probe->branches.items[guard].outer) {
        ProbedBranch *branch = &probe->branches.items[guard];
        bool by_guess = branch->is_reported && branch->facts.assumed && !branch->by_data;
        if (branch->by_thread && (wave->blocks[block].barrier_diverges || by_guess)) {
            branch->facts.barrier = wave->code->blocks[block].barrier;
            branch->is_reported = true;
            return;
        }
    }
}

static void conclude(const Wave *wave) {
    const Code *code = wave->code;
    const Graph *graph = &code->graph;
    conclude_blocks(wave);
    for (int position = 0; position < graph->order.count; position++)
        if (code->blocks[graph->order.items[position]].branch != NO_BRANCH)
            conclude_branch(wave, graph->order.items[position]);
    for (int loop = 0; loop < graph->loops.count; loop++)
        conclude_loop(wave, loop);
    for (int position = 0; position < graph->order.count; position++) {
        int index = graph->order.items[position], above = graph->nodes[index].dominator;
        ProbedBlock *block = &code->probe->blocks.items[index];
        // What lies behind a guess that never fell that way is as uncertain as the guess.
        block->guessed =
            (block->guard != NO_BRANCH && code->probe->branches.items[block->guard].by_data &&
             (block->frequency == 0 || graph->nodes[index].predecessors.count == 1)) ||
            (above != NO_NODE && code->probe->blocks.items[above].guessed &&
             code->probe->blocks.items[above].frequency == 0);
        if (code->blocks[index].barrier.line && block->frequency > 0)
            blame_barrier(wave, index);
    }
    footprints_conclude(wave);
}

// ---- Assumptions: one sentence for each kind of guess.

typedef enum {
    GUESS_TRIPS,
    GUESS_BOUND,
    GUESS_ENDLESS,
    GUESS_NEVER,
    GUESS_SPLIT,
    GUESS_ALWAYS,
    GUESS_ADDRESS,
    GUESS_COUNT,
} Guess;

static const struct {
    const char *opening, *noun, *closing;
    const char *option, *value; // that overrule it
} SENTENCES[GUESS_COUNT] = {
    {"16 trips for", "loop", "where data decides", "--trips", "N"},
    {"No early exit from", "loop", "where data decides", "--trips", "N"},
    {"65,536 trips for", "loop", "where no end is in sight", "--trips", "N"},
    {"No thread takes", "branch", "where data decides", "--taken", "SHARE"},
    {"Half the threads take", "branch", "where data decides", "--taken", "SHARE"},
    {"Every thread takes", "branch", "where data decides", "--taken", "SHARE"},
    {"Threads point side by side in", "access", "where data decides", NULL, NULL},
};
_Static_assert(ASSUMED_TRIPS == 16 && ENDLESS_TRIPS == 65536, "the sentences name the numbers");

static void find_guesses(const Wave *wave, Locations guesses[GUESS_COUNT], uint64_t *inputs) {
    const Code *code = wave->code;
    for (int loop = 0; loop < code->graph.loops.count; loop++) {
        const LoopTally *tally = &wave->loops[loop];
        Guess guess = tally->cut_short      ? GUESS_ENDLESS
                      : tally->ran_to_bound ? GUESS_BOUND
                                            : GUESS_TRIPS;
        if ((tally->guessed || tally->cut_short || tally->ran_out) &&
            isnan(code->loops[loop].given_trips))
            ARRAY_PUSH(code->arena, &guesses[guess], code->probe->loops.items[loop].facts.location);
    }
    for (int index = 0; index < code->graph.node_count; index++) {
        const CodeBlock *block = &code->blocks[index];
        const BlockTally *tally = &wave->blocks[index];
        int loop = code->graph.nodes[index].loop;
        bool guessed = tally->guessed && !tally->is_freak && isnan(block->given_share);
        if (guessed)
            ARRAY_PUSH(code->arena,
                       &guesses[tally->assumed_share == 0   ? GUESS_NEVER
                                : tally->assumed_share == 1 ? GUESS_ALWAYS
                                                            : GUESS_SPLIT],
                       code->probe->branches.items[block->branch].facts.location);
        guessed |= block->exit_side != NO_SIDE && wave->loops[loop].guessed &&
                   isnan(code->loops[loop].given_trips);
        if (guessed && !(condition_origin(code, index).sources & FROM_DATA))
            *inputs |= condition_origin(code, index).inputs;
    }
    for (int site = 0; site < code->sites.count; site++) {
        const ProbedAccess *access = &code->probe->accesses.items[site];
        Origin origin = code->slots.items[code->sites.items[site].address].origin;
        if (access->known || access->frequency == 0 || access->space == SPACE_PRIVATE)
            continue;
        ARRAY_PUSH(code->arena, &guesses[GUESS_ADDRESS],
                   code_location(code, code->sites.items[site].instruction));
        *inputs |= origin.sources & FROM_DATA ? 0 : origin.inputs;
    }
}

static const char *describe_guess(const Code *code, Guess guess, Locations places) {
    int count;
    const char *lines =
        phrase_lines(code->arena, places, code->request->program->kernel->location.file, &count);
    Text text = {.arena = code->arena};
    text_printf(&text, "%s the %s at %s, %s", SENTENCES[guess].opening,
                phrase_noun(code->arena, count != 1, SENTENCES[guess].noun), lines,
                SENTENCES[guess].closing);
    if (SENTENCES[guess].option)
        text_printf(&text, "; set %s %s=%s", SENTENCES[guess].option,
                    count == 1 ? lines + strlen("line ") : "LINE", SENTENCES[guess].value);
    text_append_char(&text, '.');
    return text_string(&text);
}

static void state_guesses(const Wave *wave) {
    Code *code = wave->code;
    Locations guesses[GUESS_COUNT] = {0};
    uint64_t missed_inputs = 0;
    find_guesses(wave, guesses, &missed_inputs);
    code_state_inputs(code, missed_inputs);
    for (int index = 0; index < code->graph.node_count; index++)
        if (wave->blocks[index].is_freak)
            strings_add_once(code->arena, &code->assumptions,
                             "No float is huge, tiny or NaN, which would take a slower path.");
    for (Guess guess = 0; guess < GUESS_COUNT; guess++)
        if (guesses[guess].count)
            ARRAY_PUSH(code->arena, &code->assumptions,
                       describe_guess(code, guess, guesses[guess]));
}

static bool probe_code(Code *code, Diagnostics *diagnostics) {
    code_find_structure(code);
    code_find_sites(code);
    code_decode(code);
    code_trace_origins(code);
    code_find_tests(code);
    code_find_guards(code);
    if (!code_set_inputs(code, diagnostics))
        return false;
    code_guess_inputs(code);
    Wave *wave = wave_create(code);
    sample_launch(wave);
    conclude(wave);
    state_guesses(wave);
    return true;
}

Probe *probe_run(Arena *arena, const ProbeRequest *request, Diagnostics *diagnostics) {
    Probe *probe = ARENA_NEW(arena, Probe);
    probe->arena = probe->block_index.arena = probe->access_index.arena = arena;
    Arena *scratch = arena_create();
    Code code = {.arena = scratch,
                 .request = request,
                 .probe = probe,
                 .layout =
                     LLVMGetModuleDataLayout(LLVMGetGlobalParent(request->program->ir_function)),
                 .slot_index.arena = scratch,
                 .sequence_index.arena = scratch,
                 .table_index.arena = scratch};
    bool probed = probe_code(&code, diagnostics);
    for (int i = 0; i < code.assumptions.count; i++)
        strings_add_once(arena, &probe->assumptions, code.assumptions.items[i]);
    arena_destroy(scratch);
    return probed ? probe : NULL;
}
