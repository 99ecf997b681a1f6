#include "isa/vliw/expression/trial.h"

#include "isa/vliw/emulator/emulator.h"
#include "isa/vliw/expression/bounds.h"
#include "support/numbers.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>

// One wavefront for each, the plainest first, so that a difference is easy to check by hand.
typedef enum {
    DRAW_COUNTING,
    DRAW_INTEGERS, // with zeros and ties
    DRAW_FRACTIONS,
    DRAW_AROUND_ZERO,
    DRAW_ANY_SIZE,
    DRAW_ANY_SIZE_AND_SIGN,
    DRAW_AT_CONSTANTS, // where the formula's comparisons turn
    DRAW_NEAR_CONSTANTS,
    DRAW_MIXED,
} InputDraw;

enum { ROUNDS = DRAW_MIXED + 4 };

typedef struct {
    Arena *arena;
    const Formula *formula;
    VliwProgram program;
    const char *caveat; // what was assumed of the program
    StringList names;   // the formula's inputs, and then the program's other operands
    IntList constants;  // nodes
    uint32_t seed;
    int *decided; // by result: the trials in which it had a clear value
} TrialRunner;

static int draw_below(TrialRunner *runner, int limit) {
    runner->seed = runner->seed * 1664525U + 1013904223U;
    return (int)((uint64_t)runner->seed * (uint64_t)limit >> 32);
}

static float draw_input(TrialRunner *runner, InputDraw draw) {
    static const float SIZES[] = {0.01F, 0.1F, 1, 10, 100};
    if (draw >= DRAW_MIXED)
        draw = (InputDraw)draw_below(runner, DRAW_MIXED);
    float sign = draw_below(runner, 2) ? 1 : -1,
          fraction = (float)(1 + draw_below(runner, 99)) / 100;
    float size = 10 * fraction * SIZES[draw_below(runner, COUNT_OF(SIZES))], constant = 1;
    if (runner->constants.count) {
        int node = runner->constants.items[draw_below(runner, runner->constants.count)];
        constant = runner->formula->nodes.items[node].number;
    }
    const float drawn[] = {
        [DRAW_COUNTING] = (float)(2 + draw_below(runner, 8)),
        [DRAW_INTEGERS] = (float)(draw_below(runner, 7) - 3),
        [DRAW_FRACTIONS] = fraction,
        [DRAW_AROUND_ZERO] = 4 * sign * fraction,
        [DRAW_ANY_SIZE] = size,
        [DRAW_ANY_SIZE_AND_SIGN] = sign * size,
        [DRAW_AT_CONSTANTS] = sign * constant,
        [DRAW_NEAR_CONSTANTS] = sign * constant * 2 * fraction,
    };
    return drawn[draw];
}

static const char *describe_difference(const TrialRunner *runner, const float *inputs, int result,
                                       uint32_t found, ValueBounds wanted) {
    Text text = {.arena = runner->arena};
    for (int i = 0; i < runner->names.count; i++)
        text_printf(&text, "%s %s = %g,", i ? "" : "for", runner->names.items[i], inputs[i]);
    VliwNamedRegister place = runner->program.results.items[result];
    text_printf(&text, "%sR%d.%c", text.length ? " " : "", place.gpr, "xyzw"[place.channel]);
    if (runner->formula->results.count > 1)
        text_printf(&text, " (result %d)", result + 1);
    if (found == VLIW_POISON)
        text_append(&text, " is never given a value");
    else
        text_printf(&text, " is %g", float_from_bits(found));
    double middle = wanted.low <= 0 && wanted.high >= 0 ? 0 : (wanted.low + wanted.high) / 2;
    text_printf(&text, ", where the expression gives %g%s", middle, runner->caveat);
    return text_string(&text);
}

static void judge_thread(TrialRunner *runner, const float *inputs, const uint32_t *results,
                         ValueBounds *bounds, FormulaTrials *trials) {
    const Formula *formula = runner->formula;
    formula_bounds(formula, inputs, bounds);
    bool is_decided = false;
    for (int i = 0; i < formula->results.count && !trials->difference; i++) {
        ValueBounds wanted = bounds[formula->results.items[i]];
        double found = float_from_bits(results[i]);
        if (isnan(wanted.low))
            continue;
        is_decided = true;
        runner->decided[i]++;
        if (!(found >= wanted.low && found <= wanted.high))
            trials->difference = describe_difference(runner, inputs, i, results[i], wanted);
    }
    trials->count += is_decided;
}

static bool run_round(TrialRunner *runner, InputDraw draw, FormulaTrials *trials,
                      Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    const VliwProgram *program = &runner->program;
    int threads = program->target.wave_size, names = runner->names.count;
    int operand_count = program->operands.count, result_count = program->results.count;
    float *inputs = ARENA_ARRAY(scratch, float, threads *names);
    uint32_t *operands = ARENA_ARRAY(scratch, uint32_t, threads *operand_count);
    uint32_t *results = ARENA_ARRAY(scratch, uint32_t, threads *result_count);
    for (int i = 0; i < threads * names; i++)
        inputs[i] = draw_input(runner, draw);
    for (int i = 0; i < operand_count; i++) {
        int name = strings_add_once(runner->arena, &runner->names, program->operands.items[i].name);
        for (int thread = 0; thread < threads; thread++)
            operands[thread * operand_count + i] = float_bits(inputs[thread * names + name]);
    }
    bool ran = vliw_emulate_on_registers(program, operands, results, diagnostics);
    ValueBounds *bounds = ARENA_ARRAY(scratch, ValueBounds, runner->formula->nodes.count);
    for (int thread = 0; ran && thread < threads && !trials->difference; thread++)
        judge_thread(runner, &inputs[thread * names], &results[thread * result_count], bounds,
                     trials);
    arena_destroy(scratch);
    return ran;
}

static TrialRunner start_runner(Arena *arena, const Formula *formula, const VliwProgram *program,
                                const VliwProgram *packed) {
    TrialRunner runner = {arena,     formula,
                          *program,  "",
                          .seed = 1, .decided = ARENA_ARRAY(arena, int, formula->results.count)};
    if (!program->operands.count && formula->inputs.count) {
        runner.program.operands = packed->operands;
        runner.caveat = ". With no `; .operands` line, the inputs were put from R0.x on";
    }
    if (!program->results.count) {
        runner.program.results = packed->results;
        runner.caveat = ". A line such as `; .results R1.x` says where else to look";
    }
    for (int i = 0; i < formula->inputs.count; i++)
        ARRAY_PUSH(arena, &runner.names, formula->inputs.items[i]);
    for (int i = 0; i < program->operands.count; i++)
        strings_add_once(arena, &runner.names, program->operands.items[i].name);
    for (int i = 0; i < formula->nodes.count; i++)
        if (formula->nodes.items[i].operation == FORMULA_NUMBER)
            ARRAY_PUSH(arena, &runner.constants, i);
    return runner;
}

bool formula_try(Arena *arena, const Formula *formula, const VliwProgram *program,
                 const VliwProgram *packed, FormulaTrials *trials, Diagnostics *diagnostics) {
    TrialRunner runner = start_runner(arena, formula, program, packed);
    int results = runner.program.results.count;
    *trials = (FormulaTrials){0};
    if (results != formula->results.count)
        trials->difference = arena_printf(arena, "it has %d result%s, and the expression has %d",
                                          results, results == 1 ? "" : "s", formula->results.count);
    for (int round = 0; round < ROUNDS && !trials->difference; round++)
        if (!run_round(&runner, (InputDraw)min_int(round, DRAW_MIXED), trials, diagnostics))
            return false;
    for (int i = 0; i < formula->results.count && !trials->difference; i++)
        if (!runner.decided[i])
            return diagnose(diagnostics, DIAGNOSTIC_ERROR,
                            formula->nodes.items[formula->results.items[i]].location,
                            "no inputs were found for which this has a clear value, so there is "
                            "nothing to compare with");
    return true;
}
