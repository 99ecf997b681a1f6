// What the hardware demands of an operation's registers and constants.
#include "isa/vliw/compiler/variables/variables.h"

#include "isa/vliw/compiler/variables/constants.h"

unsigned variables_open_channels(const OpGraph *graph, int value) {
    const ValueInfo *values = graph->values.items;
    if (values[value].channel != UNASSIGNED)
        return 1U << values[value].channel;
    const RegisterGroup *group = &graph->groups.items[values[value].group];
    unsigned open = 0xF;
    for (int i = 0; i < group->count; i++)
        if (values[group->members[i]].channel != UNASSIGNED)
            open &= ~(1U << values[group->members[i]].channel);
    return open;
}

// Doubles take x and y, and z and w, in turn, so that two additions can share a bundle.
static void pin_results(OpGraph *graph, Operation *op, int *doubles) {
    bool is_double = op_flags(op) & OP_DOUBLE;
    if (is_double && op->lanes == 1 && graph->target->arch == ARCH_VLIW4)
        graph->values.items[op->results[0]].channel = 1; // where the high word comes out
    if (op->kind != KIND_ALU || op->lanes == 1 || op_has_movable_result(op))
        return;
    if (is_double && !op->results[2] && !op->results[3] && (*doubles)++ % 2) {
        memcpy(&op->results[2], op->results, 2 * sizeof(int));
        op->results[0] = op->results[1] = 0;
    }
    for (int i = 0; i < 4; i++)
        if (op->results[i])
            graph->values.items[op->results[i]].channel = i;
}

void variables_pin_results(OpGraph *graph) {
    int doubles = 0;
    for (int b = 0; b < graph->blocks.count; b++)
        for (int i = 0; i < graph->blocks.items[b].ops.count; i++)
            pin_results(graph, graph->blocks.items[b].ops.items[i], &doubles);
}

// Up to four values that one register must hold.
typedef struct {
    int values[4]; // 0 for a word that is not a value
    unsigned used; // a bit for each that is there
    bool in_order; // each must be in the channel of its place
} RegisterTuple;

typedef struct {
    RegisterGroup group;
    int channels[4];
} GroupLayout;

static int add_member(GroupLayout *layout, int value, int channel) {
    for (int i = 0; value && i < layout->group.count; i++)
        if (layout->group.members[i] == value)
            return i;
    if (layout->group.count == 4)
        return -1;
    layout->channels[layout->group.count] = channel;
    layout->group.members[layout->group.count] = value;
    return layout->group.count++;
}

static bool add_companions(const OpGraph *graph, GroupLayout *layout, int value) {
    const RegisterGroup *group = &graph->groups.items[graph->values.items[value].group];
    if (group->gpr != UNASSIGNED && layout->group.gpr != UNASSIGNED &&
        group->gpr != layout->group.gpr)
        return false;
    layout->group.gpr = max_int(layout->group.gpr, group->gpr);
    for (int i = 0; i < group->count; i++)
        if (add_member(layout, group->members[i], graph->values.items[group->members[i]].channel) <
            0)
            return false;
    return true;
}

// Lays the register out with the places of `kept` holding their own values, and the rest new ones,
// which are 0 in the layout. `members` gets each place's index in it.
static bool lay_out(const OpGraph *graph, const RegisterTuple *tuple, unsigned kept,
                    GroupLayout *layout, int members[4]) {
    *layout = (GroupLayout){.group.gpr = UNASSIGNED};
    for (int place = 0; place < 4; place++) {
        if (!(tuple->used >> place & 1))
            continue;
        int value = kept >> place & 1 ? tuple->values[place] : 0;
        if (kept >> place & 1 && (!value || !add_companions(graph, layout, value)))
            return false;
        int member = members[place] = add_member(layout, value, graph->values.items[value].channel);
        if (member < 0 || (tuple->in_order && layout->channels[member] != UNASSIGNED &&
                           layout->channels[member] != place))
            return false;
        if (tuple->in_order)
            layout->channels[member] = place;
    }
    for (int i = 0; i < layout->group.count; i++)
        for (int j = 0; j < i; j++)
            if (layout->channels[i] != UNASSIGNED && layout->channels[i] == layout->channels[j])
                return false;
    return true;
}

// Replaces those of the tuple's values that can't stay, as few as may be, with new ones.
static void group_tuple(OpGraph *graph, RegisterTuple *tuple) {
    static const unsigned by_falling_count[] = {15, 7,  11, 13, 14, 3, 5, 6,
                                                9,  10, 12, 1,  2,  4, 8, 0};
    GroupLayout layout;
    int members[4] = {0};
    for (const unsigned *kept = by_falling_count;; kept++)
        if (!(*kept & ~tuple->used) && lay_out(graph, tuple, *kept, &layout, members))
            break;
    bool is_group = layout.group.count > 1 || layout.group.gpr != UNASSIGNED;
    for (int i = 0; i < layout.group.count; i++) {
        if (!layout.group.members[i])
            layout.group.members[i] = graph_add_value(graph, NULL);
        ValueInfo *value = &graph->values.items[layout.group.members[i]];
        value->channel = layout.channels[i];
        value->group = is_group ? graph->groups.count : 0;
    }
    if (is_group)
        ARRAY_PUSH(graph->arena, &graph->groups, layout.group);
    for (int place = 0; place < 4; place++)
        if (tuple->used >> place & 1)
            tuple->values[place] = layout.group.members[members[place]];
}

// A fetch or an export can take 0 or 1.0 in place of a channel.
static bool needs_no_register(const Operation *op, Word word, int index) {
    bool selects = op->fetch ? index < 4 * REGISTER_INDEX : op->write->kind == CF_EXPORT;
    bool takes_floats = !op->fetch || op->fetch->opcode >= FETCH_SAMPLE;
    return word.kind == WORD_NONE ||
           (selects && (word_is(word, 0) || (takes_floats && word_is(word, float_bits(1)))));
}

static void group_words(OpGraph *graph, Operation *op, int first, OperationList *ops) {
    RegisterTuple tuple = {.in_order = op->kind == KIND_WRITE && op->write->kind != CF_EXPORT};
    Word *words = &op->words[first];
    for (int i = 0; i < 4; i++) {
        tuple.values[i] = word_reads(words[i]);
        tuple.used |= (unsigned)!needs_no_register(op, words[i], first + i) << i;
    }
    group_tuple(graph, &tuple);
    for (int i = 0; i < 4; i++)
        if (tuple.values[i] != word_reads(words[i])) {
            ARRAY_PUSH(graph->arena, ops,
                       graph_new_copy(graph, tuple.values[i], words[i], op->block, op->location));
            words[i] = word_value(tuple.values[i]);
        }
}

static void group_results(OpGraph *graph, Operation *op, OperationList *ops) {
    RegisterTuple tuple = {0};
    for (int i = 0; i < 4; i++) {
        tuple.values[i] = op->results[i];
        tuple.used |= (unsigned)(op->results[i] != 0) << i;
    }
    group_tuple(graph, &tuple);
    for (int i = 0; i < 4; i++)
        if (tuple.values[i] != op->results[i]) {
            ARRAY_PUSH(graph->arena, ops,
                       graph_new_copy(graph, op->results[i], word_value(tuple.values[i]), op->block,
                                      op->location));
            op->results[i] = tuple.values[i];
        }
}

// Copies a word into a new value, for every place where the operation reads it.
static Operation *copy_word(OpGraph *graph, Operation *op, Word word) {
    word.negate = word.absolute = false;
    Operation *copy = graph_new_copy(graph, 0, word, op->block, op->location);
    for (int i = 0; i < op->word_count; i++)
        if (op->words[i].kind == word.kind && op->words[i].id == word.id) {
            op->words[i].kind = WORD_VALUE;
            op->words[i].id = (uint32_t)copy->results[0];
        }
    return copy;
}

static void limit_constants(OpGraph *graph, Operation *op, OperationList *ops) {
    BundleConstants constants = {0};
    for (int i = 0; i < op->word_count; i++)
        if (constants_add(&constants, op, op->words[i]) != WHY_UNRECORDED)
            ARRAY_PUSH(graph->arena, ops, copy_word(graph, op, op->words[i]));
}

static void add_pops(OpGraph *graph, Operation *op, OperationList *ops) {
    for (uint32_t queue = 0; queue < 2; queue++) {
        if (!op->results[queue])
            continue;
        Operation *pop =
            graph_new_copy(graph, op->results[queue], (Word){.kind = WORD_QUEUE, .id = queue},
                           op->block, op->location);
        pop->pushed_by = op;
        op->results[queue] = 0;
        ARRAY_PUSH(graph->arena, ops, pop);
    }
}

void variables_meet_constraints(OpGraph *graph) {
    for (int b = 0; b < graph->blocks.count; b++) {
        OperationList *old = &graph->blocks.items[b].ops, ops = {0};
        for (int i = 0; i < old->count; i++) {
            Operation *op = old->items[i];
            if (op->kind == KIND_ALU)
                limit_constants(graph, op, &ops);
            for (int first = 0; first < op->word_count && (op->fetch || op->write); first += 4)
                group_words(graph, op, first, &ops);
            ARRAY_PUSH(graph->arena, &ops, op);
            if (op->kind == KIND_FETCH)
                group_results(graph, op, &ops);
            if (op_flags(op) & OP_RETURNS)
                add_pops(graph, op, &ops);
        }
        *old = ops;
    }
}

void variables_isolate_words(OpGraph *graph, Operation *op) {
    OperationList *old = &graph->blocks.items[op->block].ops, ops = {0};
    int first_copy = graph->values.count;
    for (int i = 0; i < old->count; i++) {
        for (int n = 0; old->items[i] == op && n < op->word_count; n++) {
            int value = word_reads(op->words[n]);
            if (!value || value >= first_copy)
                continue;
            Operation *copy = copy_word(graph, op, op->words[n]);
            graph->values.items[copy->results[0]].channel = n / (op->word_count / op->lanes);
            ARRAY_PUSH(graph->arena, &ops, copy);
        }
        ARRAY_PUSH(graph->arena, &ops, old->items[i]);
    }
    *old = ops;
}
