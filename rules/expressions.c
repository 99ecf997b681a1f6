#include "rules/expressions.h"

#include "results/json.h"
#include "results/places.h"
#include "rules/source_facts.h"
#include "support/numbers.h"

// How much of the source a rule is shown: of the whole line, and from the column on.
enum { MAX_TEXT_BYTES = 400, MAX_CODE_BYTES = 40 };

typedef struct {
    Location location;
    double share, double_share, time_share;
    double memory_runs, scratch_runs;
    int alu_ops, transcendentals, integer_multiplies;
} Expression;

static void add_instruction(Expression *expression, const Instruction *instruction,
                            InstructionWeight weight) {
    if (instruction->unit == UNIT_FETCH || instruction->unit == UNIT_WRITE) {
        expression->memory_runs += weight.frequency;
        expression->scratch_runs += instruction->traits & TRAIT_SCRATCH ? weight.frequency : 0;
    }
    if (instruction->unit == UNIT_ALU || instruction->unit == UNIT_SALU ||
        instruction->unit == UNIT_CONTROL)
        expression->time_share += weight.time_share;
    if (instruction->unit != UNIT_ALU)
        return;
    CostClass cost = instruction->cost;
    expression->share += weight.share;
    if (cost == COST_DOUBLE_ADD || cost == COST_DOUBLE_MULTIPLY ||
        cost == COST_DOUBLE_TRANSCENDENTAL)
        expression->double_share += weight.share;
    if (instruction->traits & TRAIT_PADDING)
        return;
    expression->alu_ops++;
    expression->transcendentals += cost == COST_TRANSCENDENTAL;
    expression->integer_multiplies += cost == COST_INTEGER_MULTIPLY;
}

static json_t *excerpt(SourceLines *sources, Location location, int start, int most_bytes) {
    Line line = source_line_at(sources, location);
    start = min_int(max_int(start, 0), line.length);
    char text[MAX_TEXT_BYTES + 1];
    snprintf(text, sizeof text, "%.*s", min_int(line.length - start, most_bytes),
             line.text + start);
    return json_from_text(text);
}

json_t *line_facts(SourceLines *sources, Location location) {
    return excerpt(sources, location, 0, MAX_TEXT_BYTES);
}

static json_t *to_json(const Expression *expression, SourceLines *sources) {
    Location location = expression->location;
    return json_pack(
        "{so si si so so sf sf sf sf si si si}", "file", json_from_text(location.file), "line",
        location.line, "column", location.column, "text", line_facts(sources, location), "code",
        excerpt(sources, location, location.column - 1, MAX_CODE_BYTES), "share", expression->share,
        "double_share", expression->double_share, "memory_runs", expression->memory_runs,
        "scratch_runs", expression->scratch_runs, "alu_ops", expression->alu_ops, "transcendentals",
        expression->transcendentals, "integer_multiplies", expression->integer_multiplies);
}

json_t *expression_facts(const Result *result, const SourceFacts *source, SourceLines *sources) {
    Arena *arena = arena_create();
    Places places = places_of(arena, result->program, BY_COLUMN);
    json_t *array = json_array();
    for (int i = 0; i < places.count; i++) {
        Expression expression = {.location = places.items[i].location};
        for (int k = 0; k < places.items[i].instructions.count; k++) {
            int index = places.items[i].instructions.items[k];
            add_instruction(&expression, &result->program->instructions.items[index],
                            result->estimate->weights[index]);
        }
        json_t *facts = to_json(&expression, sources);
        json_object_set_new(facts, "time_share", json_from_number(expression.time_share));
        json_object_set_new(facts, "operations",
                            operation_facts(source, sources, expression.location));
        if (expression.double_share > 0)
            json_object_set_new(facts, "double_literals",
                                double_literal_facts(source, sources, expression.location));
        json_array_append_new(array, facts);
    }
    arena_destroy(arena);
    return array;
}
