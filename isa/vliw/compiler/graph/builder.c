#include "isa/vliw/compiler/graph/builder.h"

#include "isa/vliw/compiler/graph/flow.h"
#include "isa/vliw/compiler/graph/known_bits.h"
#include "isa/vliw/compiler/graph/simplify.h"

enum { SIGN_SHIFT = 31, MAX_WORDS = 12 };

static bool takes_modifiers(VliwOpcode opcode, int source, Word word) {
    const VliwOpInfo *info = vliw_op_info(opcode);
    bool chooses = opcode == VLIW_CNDE_INT || opcode == VLIW_CNDGT_INT || opcode == VLIW_CNDGE_INT;
    if (word.absolute && info->source_count == 3)
        return false;
    return info->flags & OP_FLOAT_IN || (chooses && source > 0);
}

// A negation or an absolute value is built as a MOV, which its users look through if they can.
static Word with_modifiers_folded(OpBuilder *builder, VliwOpcode opcode, int source, Word word) {
    if (word.kind == WORD_NONE)
        word.kind = WORD_CONSTANT;
    if (word_is_constant(word))
        return word_int((word.id & ~((uint32_t)word.absolute << SIGN_SHIFT)) ^ (uint32_t)word.negate
                                                                                   << SIGN_SHIFT);
    const Operation *move =
        graph_defined_by(builder->graph, word_value(word_reads(word)), VLIW_MOV);
    if (move) {
        Word inner = word.absolute ? word_absolute(move->words[0]) : move->words[0];
        inner.negate ^= word.negate;
        if (takes_modifiers(opcode, source, inner))
            return inner;
    }
    if (!word_is_plain(word) && !takes_modifiers(opcode, source, word))
        return alu1(builder, VLIW_MOV, word);
    return word;
}

static uint64_t hash_op(const Operation *op) {
    uint64_t hash = (uint64_t)op->opcode * 2 + op->clamp;
    for (int i = 0; i < op->word_count; i++)
        hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U + word_key(op->words[i]);
    return hash;
}

static int outermost_block_for(const OpBuilder *builder, const Operation *op) {
    const OpGraph *graph = builder->graph;
    int block = builder->block;
    for (int loop; (loop = graph->blocks.items[block].loop) >= 0;) {
        for (int i = 0; i < op->word_count; i++) {
            const Operation *source = graph->values.items[word_reads(op->words[i])].definition;
            if (source && source->block >= loop)
                return block;
        }
        block = graph->blocks.items[loop].dominator;
    }
    return block;
}

// Gives the operation that computes what `wanted` describes, adding it if need be.
static Operation *find_or_add(OpBuilder *builder, const Operation *wanted, int result_count) {
    OpGraph *graph = builder->graph;
    uint64_t hash = hash_op(wanted);
    int earlier = map_get(&builder->values, hash);
    if (earlier != MAP_ABSENT) {
        Operation *op = graph->values.items[earlier].definition;
        if (op_computes_the_same(op, wanted) && flow_dominates(graph, op->block, builder->block)) {
            op->reassociates &= builder->reassociates;
            return op;
        }
    }
    int block = builder->block;
    builder->block = outermost_block_for(builder, wanted);
    Operation *op = builder_append(builder, KIND_ALU, wanted->word_count, result_count);
    builder->block = block;
    op->opcode = wanted->opcode;
    op->lanes = wanted->lanes;
    op->clamp = wanted->clamp;
    op->reassociates = builder->reassociates;
    memcpy(op->words, wanted->words, sizeof(Word) * (size_t)op->word_count);
    map_put(&builder->values, hash, op->results[0]);
    return op;
}

Word builder_alu(OpBuilder *builder, VliwOpcode opcode, Word a, Word b, Word c) {
    const VliwOpInfo *info = vliw_op_info(opcode);
    if (opcode == VLIW_CNDE_INT && (b.kind == WORD_NONE || c.kind == WORD_NONE))
        return b.kind == WORD_NONE ? c : b;
    Word words[3] = {a, b, c};
    for (int i = 0; i < min_int(info->source_count, 3); i++)
        words[i] = with_modifiers_folded(builder, opcode, i, words[i]);
    // One order for both ways of writing it, with a constant last.
    bool first_is_constant = word_is_constant(words[0]);
    if (info->flags & OP_COMMUTES && (first_is_constant != word_is_constant(words[1])
                                          ? first_is_constant
                                          : word_key(words[0]) > word_key(words[1]))) {
        Word first = words[0];
        words[0] = words[1];
        words[1] = first;
    }
    Word simpler = simplify_alu(builder, opcode, words);
    if (simpler.kind != WORD_NONE)
        return word_is_plain(simpler) ? simpler : alu1(builder, VLIW_MOV, simpler);

    Operation wanted = {
        .opcode = opcode, .lanes = 1, .words = words, .word_count = info->source_count};
    int result = find_or_add(builder, &wanted, 1)->results[0];
    known_bits_derive(builder->graph, result);
    return known_zeros(builder->graph, word_value(result)) == UINT32_MAX ? word_int(0)
                                                                         : word_value(result);
}

const Operation *builder_lanes(OpBuilder *builder, VliwOpcode opcode, int lanes,
                               const Word *words) {
    const VliwOpInfo *info = vliw_op_info(opcode);
    Word folded[MAX_WORDS];
    int count = lanes * info->source_count;
    for (int i = 0; i < count; i++)
        folded[i] = info->flags & OP_DOUBLE && !word_is_constant(words[i]) && words[i].kind
                        ? words[i]
                        : with_modifiers_folded(builder, opcode, 0, words[i]);
    Operation wanted = {.opcode = opcode, .lanes = lanes, .words = folded, .word_count = count};
    return find_or_add(builder, &wanted, lanes);
}

Word builder_saturate(OpBuilder *builder, Word word) {
    word = with_modifiers_folded(builder, VLIW_MOV, 0, word);
    Operation wanted = {
        .opcode = VLIW_MOV, .lanes = 1, .words = &word, .word_count = 1, .clamp = true};
    return word_value(find_or_add(builder, &wanted, 1)->results[0]);
}

Operation *builder_append(OpBuilder *builder, OperationKind kind, int word_count,
                          int result_count) {
    OpGraph *graph = builder->graph;
    Operation *op = graph_new_op(graph, kind, word_count, builder->block, builder->location);
    for (int i = 0; i < result_count; i++)
        op->results[i] = graph_add_value(graph, op);
    ARRAY_PUSH(graph->arena, &graph->blocks.items[builder->block].ops, op);
    return op;
}

Word builder_input(OpBuilder *builder, int gpr, int channel) {
    OpGraph *graph = builder->graph;
    int group = 1;
    while (group < graph->groups.count && graph->groups.items[group].gpr != gpr)
        group++;
    if (group == graph->groups.count)
        ARRAY_PUSH(graph->arena, &graph->groups, (RegisterGroup){.gpr = gpr});
    RegisterGroup *members = &graph->groups.items[group];
    for (int i = 0; i < members->count; i++)
        if (graph->values.items[members->members[i]].channel == channel)
            return word_value(members->members[i]);

    OpBuilder entry = {.graph = graph};
    int value = builder_append(&entry, KIND_INPUT, 0, 1)->results[0];
    graph->values.items[value].group = group;
    graph->values.items[value].channel = channel;
    members->members[members->count++] = value;
    return word_value(value);
}

Word builder_in_register(OpBuilder *builder, Word word) {
    if (word_reads(word))
        return word;
    Operation *copy = builder_append(builder, KIND_ALU, 1, 1);
    copy->opcode = VLIW_MOV;
    copy->words[0] = word.kind == WORD_NONE ? word_int(0) : word;
    return word_value(copy->results[0]);
}

Operation *builder_test(OpBuilder *builder, Word mask, bool kills, bool *inverted) {
    static const struct {
        VliwOpcode comparison, predicate, kill;
    } tests[] = {
        {VLIW_SETE_DX10, VLIW_PREDE, VLIW_KILLE},
        {VLIW_SETNE_DX10, VLIW_PREDNE, VLIW_KILLNE},
        {VLIW_SETGT_DX10, VLIW_PREDGT, VLIW_KILLGT},
        {VLIW_SETGE_DX10, VLIW_PREDGE, VLIW_KILLGE},
        {VLIW_SETE_INT, VLIW_PREDE_INT, VLIW_KILLE_INT},
        {VLIW_SETNE_INT, VLIW_PREDNE_INT, VLIW_KILLNE_INT},
        {VLIW_SETGT_INT, VLIW_PREDGT_INT, VLIW_KILLGT_INT},
        {VLIW_SETGE_INT, VLIW_PREDGE_INT, VLIW_KILLGE_INT},
        {VLIW_SETGT_UINT, VLIW_PREDGT_UINT, VLIW_KILLGT_UINT},
        {VLIW_SETGE_UINT, VLIW_PREDGE_UINT, VLIW_KILLGE_UINT},
    };
    OpGraph *graph = builder->graph;
    const Operation *negation = kills ? NULL : graph_defined_by(graph, mask, VLIW_NOT_INT);
    *inverted = negation != NULL;
    if (negation)
        mask = negation->words[0];
    for (int i = 0; i < COUNT_OF(tests); i++) {
        const Operation *comparison = graph_defined_by(graph, mask, tests[i].comparison);
        // One mask is cheaper to keep from another block than two operands are.
        if (comparison && comparison->block == builder->block)
            return graph_new_alu(graph, kills ? tests[i].kill : tests[i].predicate,
                                 comparison->words, builder->block, builder->location);
    }
    Word words[3] = {mask.kind == WORD_NONE ? word_int(0) : mask, word_int(0)};
    return graph_new_alu(graph, kills ? VLIW_KILLNE_INT : VLIW_PREDNE_INT, words, builder->block,
                         builder->location);
}
