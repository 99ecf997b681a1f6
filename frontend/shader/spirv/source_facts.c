// SPIR-V keeps the source's structure: an `if` is a selection whose true label starts the first
// arm, and the blocks lie in the source's order. It has lines but no extents, so nothing can be
// edited.
#include "frontend/shader/spirv/source_facts.h"

#include "support/numbers.h"
#include "support/string_list.h"

#include <limits.h>

typedef struct {
    Arena *arena;
    const SpirvModule *spirv;
    SourceFacts *facts;
    Location *lines; // of each instruction
} FactReader;

typedef struct {
    SourceRange range;
    bool jumps, only_jumps;
} SelectionArm;

static bool is_line(const SpirvInstruction *instruction) {
    return instruction->opcode == SpvOpLine || instruction->opcode == SpvOpNoLine;
}

static Location *find_lines(Arena *arena, const SpirvModule *spirv) {
    Location *lines = ARENA_ARRAY(spirv->arena, Location, spirv->instructions.count), line = {0};
    for (int i = spirv->first_function; i < spirv->instructions.count; i++) {
        const SpirvInstruction *at = &spirv->instructions.items[i];
        const SpirvInstruction *name = at->opcode == SpvOpLine && at->count > 1
                                           ? spirv_definition(spirv, at->operands[0])
                                           : NULL;
        if (name && name->opcode == SpvOpString && at->operands[1] <= INT_MAX) {
            const char *path = spirv_string(spirv, name, 0);
            line = (Location){string_equal(path, line.file) ? line.file : arena_strdup(arena, path),
                              (int)at->operands[1], 0};
        }
        lines[i] = line;
    }
    return lines;
}

static SourceRange range_of_line(Location line) {
    return (SourceRange){line.file, line.line, 0, line.line, 0};
}

// The index of an id's definition, or 0.
static int index_of(const FactReader *reader, uint32_t id) {
    const SpirvInstruction *definition = spirv_definition(reader->spirv, id);
    return definition ? (int)(definition - reader->spirv->instructions.items) : 0;
}

// The instructions from `first` to before `end`, which then go on to `merge` unless they jump.
static SelectionArm read_arm(const FactReader *reader, int first, int end, uint32_t merge) {
    SelectionArm arm = {0};
    int statements = 0;
    for (int i = first; i < end; i++) {
        const SpirvInstruction *at = &reader->spirv->instructions.items[i];
        Location line = reader->lines[i];
        if (is_line(at) || at->opcode == SpvOpLabel)
            continue;
        if (statements++ == 0)
            arm.range = range_of_line(line);
        if (string_equal(line.file, arm.range.file))
            arm.range.end_line = max_int(arm.range.end_line, line.line);
        arm.jumps = at->opcode != SpvOpBranch || (at->count && at->operands[0] != merge);
    }
    arm.only_jumps = arm.jumps && statements == 1;
    return arm;
}

// How many terms of the form `a >= b` are joined by ||, which is a phi where it short-circuits.
static int count_upper_bounds(const FactReader *reader, int index, int depth) {
    enum { MAX_DEPTH = 8 };
    const SpirvInstruction *test = &reader->spirv->instructions.items[index];
    int second = test->opcode == SpvOpLogicalOr ? 1 : test->opcode == SpvOpPhi ? 2 : 0;
    if (second && second < test->count && depth < MAX_DEPTH)
        return count_upper_bounds(reader, index_of(reader, test->operands[0]), depth + 1) +
               count_upper_bounds(reader, index_of(reader, test->operands[second]), depth + 1);
    return test->opcode == SpvOpSGreaterThanEqual || test->opcode == SpvOpUGreaterThanEqual ||
           test->opcode == SpvOpFOrdGreaterThanEqual;
}

static bool is_short_circuit(const FactReader *reader, int merge) {
    const SpirvInstruction *at = &reader->spirv->instructions.items[merge];
    const SpirvInstruction *last = &ARRAY_LAST(&reader->spirv->instructions);
    while (at < last && (is_line(at) || at->opcode == SpvOpLabel))
        at++;
    const SpirvInstruction *type = spirv_definition(reader->spirv, at->type_id);
    return at->opcode == SpvOpPhi && type && type->opcode == SpvOpTypeBool;
}

static void add_condition(const FactReader *reader, int index, uint32_t merge_id) {
    const SpirvInstruction *branch = &reader->spirv->instructions.items[index];
    int merge = index_of(reader, merge_id);
    if (branch->opcode != SpvOpBranchConditional || branch->count < 3 ||
        is_short_circuit(reader, merge))
        return;
    int if_true = index_of(reader, branch->operands[1]);
    int if_false = index_of(reader, branch->operands[2]);
    SelectionArm then_arm =
        read_arm(reader, if_true, if_false > if_true ? if_false : merge, merge_id);
    SelectionArm else_arm =
        read_arm(reader, if_false, if_true > if_false ? if_true : merge, merge_id);
    int bounds = count_upper_bounds(reader, index_of(reader, branch->operands[0]), 0);
    ARRAY_PUSH(reader->arena, &reader->facts->conditions,
               (SourceCondition){.location = reader->lines[index],
                                 .test = range_of_line(reader->lines[index]),
                                 .then_arm = then_arm.range,
                                 .else_arm = else_arm.range,
                                 .then_jumps = then_arm.jumps,
                                 .else_jumps = else_arm.jumps,
                                 .only_jumps = then_arm.only_jumps || else_arm.only_jumps,
                                 .tests_bounds = bounds > 1});
}

static void add_loop(const FactReader *reader, int index) {
    const uint32_t *operands = reader->spirv->instructions.items[index].operands;
    uint32_t hints = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    ARRAY_PUSH(reader->arena, &reader->facts->loops,
               (SourceLoop){.location = reader->lines[index],
                            .statement.range =
                                read_arm(reader, index, index_of(reader, operands[0]), 0).range,
                            .test = range_of_line(reader->lines[index]),
                            .has_unroll_hint = operands[2] & hints});
}

static void add_integer_division(const FactReader *reader, int index, SourceOperationKind kind) {
    const SpirvInstruction *division = &reader->spirv->instructions.items[index];
    bool is_unsigned = division->opcode == SpvOpUDiv || division->opcode == SpvOpUMod;
    ARRAY_PUSH(reader->arena, &reader->facts->operations,
               (SourceOperation){.kind = kind,
                                 .location = reader->lines[index],
                                 .name = kind == SOURCE_DIVISION ? "/" : "%",
                                 .token.range = range_of_line(reader->lines[index]),
                                 .type = {is_unsigned ? SCALAR_U32 : SCALAR_I32, 1, 4},
                                 .has_constant_divisor = index_of(reader, division->operands[1]) <
                                                         reader->spirv->first_function});
}

void spirv_record_facts(Arena *arena, const SpirvModule *spirv, SourceFacts *facts) {
    FactReader reader = {arena, spirv, facts, find_lines(arena, spirv)};
    for (int i = spirv->first_function; i + 1 < spirv->instructions.count; i++) {
        const SpirvInstruction *at = &spirv->instructions.items[i];
        if (!reader.lines[i].line || at->count < 2)
            continue;
        if (at->opcode == SpvOpSelectionMerge)
            add_condition(&reader, i + 1, at->operands[0]);
        else if (at->opcode == SpvOpLoopMerge && at->count > 2)
            add_loop(&reader, i);
        else if (at->opcode == SpvOpSDiv || at->opcode == SpvOpUDiv)
            add_integer_division(&reader, i, SOURCE_DIVISION);
        else if (at->opcode == SpvOpSMod || at->opcode == SpvOpSRem || at->opcode == SpvOpUMod)
            add_integer_division(&reader, i, SOURCE_REMAINDER);
    }
}
