#include "rules/source_facts.h"

#include "results/edits.h"
#include "results/json.h"
#include "support/numbers.h"
#include "support/string_list.h"

#include <limits.h>

enum { MAX_RANGE_TEXT_BYTES = 400 };

json_t *location_facts(Location location) {
    return json_pack("{so si si}", "file", json_from_text(location.file), "line", location.line,
                     "column", location.column);
}

const char *scalar_name(Scalar scalar) {
    static const char *const NAMES[] = {
        [SCALAR_I8] = "char",    [SCALAR_U8] = "uchar",  [SCALAR_I16] = "short",
        [SCALAR_U16] = "ushort", [SCALAR_I32] = "int",   [SCALAR_U32] = "uint",
        [SCALAR_I64] = "long",   [SCALAR_U64] = "ulong", [SCALAR_F16] = "half",
        [SCALAR_F32] = "float",  [SCALAR_F64] = "double"};
    return NAMES[scalar];
}

// NULL for one that can't be edited. A short one within a line has its text.
static json_t *range_facts(SourceLines *sources, SourceRange range) {
    if (!range.file || !range_fits(range, source_lines_of(sources, range.file)))
        return NULL;
    json_t *facts = range_to_json(range);
    int length = range.end_column - range.column;
    if (range.line == range.end_line && length <= MAX_RANGE_TEXT_BYTES) {
        Line line = source_line_at(sources, (Location){range.file, range.line, 0});
        json_object_set_new(facts, "text",
                            json_stringn(line.text + range.column - 1, (size_t)length));
    }
    return facts;
}

// For a piece that is to be edited as a whole: where it is a macro's use, that use.
static json_t *outer_range_facts(SourceLines *sources, Extent piece, Extent neighbour) {
    return range_facts(sources, neighbour.in_macro ? piece.spelling : piece.range);
}

json_t *operation_facts(const SourceFacts *facts, SourceLines *sources, Location location) {
    json_t *array = json_array();
    for (int i = 0; i < facts->operations.count; i++) {
        const SourceOperation *operation = &facts->operations.items[i];
        if (operation->location.line != location.line ||
            !source_operation_is_at(operation, location))
            continue;
        json_array_append_new(
            array, json_pack("{so ss? sb sb so* so*}", "name", json_from_text(operation->name),
                             "scalar", scalar_name(operation->type.scalar), "constant_divisor",
                             operation->has_constant_divisor, "in_macro", operation->token.in_macro,
                             "token", range_facts(sources, operation->token.spelling), "divisor",
                             outer_range_facts(sources, operation->operands[1], operation->token)));
    }
    return array;
}

json_t *double_literal_facts(const SourceFacts *facts, SourceLines *sources, Location location) {
    json_t *array = json_array();
    for (int i = 0; i < facts->double_literals.count; i++) {
        const DoubleLiteral *literal = &facts->double_literals.items[i];
        if (literal->location.line != location.line ||
            !string_equal(literal->location.file, location.file))
            continue;
        json_t *object = location_facts(literal->location);
        json_object_update_new(object,
                               json_pack("{so so*}", "text", json_from_text(literal->text), "token",
                                         range_facts(sources, literal->token.spelling)));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *source_loop_facts(const SourceFacts *facts, SourceLines *sources, Location location) {
    const SourceLoop *loop = source_loop_at(facts, location);
    if (!loop)
        return json_object();
    return json_pack("{sb so* so*}", "has_unroll_hint", loop->has_unroll_hint, "unroll_hint",
                     range_facts(sources, loop->unroll_pragma), "statement",
                     loop->statement.in_macro ? NULL : range_facts(sources, loop->statement.range));
}

json_t *source_branch_facts(const SourceFacts *facts, Location location) {
    const SourceCondition *condition = source_condition_at(facts, location);
    return json_pack("{sb}", "checks_bounds",
                     condition && (condition->only_jumps || condition->tests_bounds));
}

static json_t *variable_facts(const SourceVariable *variable, SourceLines *sources, bool is_own) {
    static const char *const SPACES[] = {[STORAGE_PRIVATE] = "private",
                                         [STORAGE_LOCAL] = "local",
                                         [STORAGE_GLOBAL] = "global",
                                         [STORAGE_CONSTANT] = "constant"};
    json_t *uses = json_array(), *object = location_facts(variable->location);
    for (int i = 0; i < variable->uses.count; i++)
        json_array_append_new(uses, location_facts(variable->uses.items[i]));
    json_object_update_new(
        object,
        json_pack("{so ss ss? si sb sb sb sb sb si sb so* so* so}", "name",
                  json_from_text(variable->name), "space", SPACES[variable->storage], "scalar",
                  scalar_name(variable->type.scalar), "bytes", variable->type.bytes, "is_own",
                  is_own, "is_parameter", variable->is_parameter, "is_pointer",
                  variable->is_pointer, "is_restrict", variable->is_restrict, "is_volatile",
                  variable->is_volatile, "dimensions", variable->dimensions, "is_only_subscripted",
                  variable->is_only_subscripted, "token",
                  variable->token.in_macro ? NULL : range_facts(sources, variable->token.range),
                  "last_dimension",
                  outer_range_facts(sources, variable->last_dimension, variable->token), "uses",
                  uses));
    return object;
}

// Between the kernel's name and the next kernel.
static bool has_loops(const SourceFacts *facts, const Kernel *kernel) {
    SourceRange body = {kernel->location.file, kernel->location.line, kernel->location.column,
                        INT_MAX, 1};
    for (int i = 0; i < facts->definitions.count; i++) {
        SourceRange start = facts->definitions.items[i].start.range;
        if (string_equal(start.file, body.file) && start.line > body.line)
            body.end_line = min_int(body.end_line, start.line);
    }
    for (int i = 0; i < facts->loops.count; i++)
        if (source_range_holds(body, facts->loops.items[i].location))
            return true;
    return false;
}

json_t *source_kernel_facts(const SourceFacts *facts, SourceLines *sources, const Kernel *kernel) {
    json_t *variables = json_array(), *builtins = json_object(), *start = NULL;
    for (int i = 0; i < facts->variables.count; i++) {
        const SourceVariable *variable = &facts->variables.items[i];
        bool is_own = string_equal(variable->function, kernel->name);
        bool is_plain = !variable->is_volatile && variable->type.scalar != SCALAR_F64;
        if (!is_plain || (is_own && variable->is_pointer && variable->is_parameter) ||
            (variable->storage == STORAGE_LOCAL && variable->dimensions))
            json_array_append_new(variables, variable_facts(variable, sources, is_own));
    }
    for (int i = 0; i < facts->operations.count; i++)
        if (facts->operations.items[i].kind == SOURCE_CALL)
            json_object_set_new(builtins, facts->operations.items[i].name, json_true());
    for (int i = 0; i < facts->definitions.count && !start; i++)
        if (string_equal(facts->definitions.items[i].name, kernel->name))
            start = range_facts(sources, facts->definitions.items[i].start.range);
    return json_pack("{so so so* sb}", "variables", variables, "builtins", builtins, "definition",
                     start, "has_loops", has_loops(facts, kernel));
}
