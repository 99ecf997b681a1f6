// Channels are settled, so this is first fit in each of the four, but for the groups, whose members
// need one register across them.
#include "isa/vliw/compiler/emit/allocate.h"

#include "isa/vliw/compiler/graph/ranges.h"
#include "isa/vliw/compiler/variables/variables.h"

#include <stdlib.h>

typedef enum { TURN_FIXED, TURN_GROUP, TURN_SINGLE, TURN_TEMPORARY } Turn;

// A group, or a value on its own.
typedef struct {
    int value;
    Turn turn;
    int start;
} Claim;

// The positions at which each of a register's channels is taken, as bits.
typedef struct {
    uint64_t *taken[4];
} Register;

typedef struct {
    Arena *arena;
    Graph *graph;
    const Ranges *ranges;
    const int *clause_of_step; // 0 outside ALU clauses
    int step_count;
    ARRAY(Register) registers; // the temporaries first
} Allocator;

static void walk_step(RangeWalk *walk, Steps *steps, int index, int number) {
    Step *step = &steps->items[index];
    const Step *previous = step->kind == STEP_BUNDLE && !step->starts_clause ? step - 1 : NULL;
    for (int i = 0; i < step->count; i++) {
        Placed *placed = &step->placed[i];
        for (int r = 0; r < 4; r++)
            placed->kept |= (unsigned)ranges_define(walk, placed->op->results[r], number) << r;
    }
    for (int i = 0; i < step->count; i++) {
        const Op *op = step->placed[i].op;
        for (int n = 0; n < op->word_count; n++) {
            int value = word_reads(op->words[n]);
            if (value && pack_forwarding_slot(previous, op, value) < 0)
                ranges_read(walk, value, number);
        }
    }
}

// Each block has an empty step at either end, so that what crosses its edges is in no clause.
static void find_ranges(Allocator *allocator, Packing *packing) {
    const Graph *graph = allocator->graph;
    for (int b = 0; b < graph->blocks.count; b++)
        allocator->step_count += packing->steps[b].count + 2;
    int *clause_of_step = ARENA_ARRAY(allocator->arena, int, allocator->step_count), clause = 1;
    RangeWalk walk = ranges_start(allocator->arena, graph);
    for (int b = graph->blocks.count - 1, end = allocator->step_count; b >= 0; b--) {
        const BasicBlock *block = &graph->blocks.items[b];
        Steps *steps = &packing->steps[b];
        int first = end - steps->count - 2;
        ranges_enter_block(&walk, block, first, end);
        for (int i = steps->count - 1; i >= 0; i--) {
            walk_step(&walk, steps, i, first + 1 + i);
            clause_of_step[first + 1 + i] = steps->items[i].kind == STEP_BUNDLE ? clause : 0;
            clause += steps->items[i].starts_clause;
        }
        for (int i = 0; i < block->live_in.count; i++)
            ranges_read(&walk, block->live_in.items[i], first);
        end = first;
    }
    allocator->ranges = walk.of_value;
    allocator->clause_of_step = clause_of_step;
}

static bool stays_in_its_clauses(const Allocator *allocator, const Ranges *ranges) {
    for (int i = 0; i < ranges->count; i++) {
        int clause = allocator->clause_of_step[ranges->items[i].first / 2];
        if (!clause || clause != allocator->clause_of_step[ranges->items[i].last / 2])
            return false;
    }
    return true;
}

// Tests a value's ranges against a register, and if it `takes`, marks them instead.
static bool visit_ranges(Allocator *allocator, int number, int value, bool takes) {
    while (allocator->registers.count <= number) {
        Register fresh;
        for (int channel = 0; channel < 4; channel++)
            fresh.taken[channel] =
                ARENA_ARRAY(allocator->arena, uint64_t, allocator->step_count / 32 + 1);
        ARRAY_PUSH(allocator->arena, &allocator->registers, fresh);
    }
    const Ranges *ranges = &allocator->ranges[value];
    for (int i = 0; i < ranges->count; i++) {
        uint64_t *taken =
            allocator->registers.items[number].taken[allocator->graph->values.items[value].channel];
        Range range = ranges->items[i];
        for (int word = range.first / 64; word <= range.last / 64; word++) {
            uint64_t bits = UINT64_MAX;
            bits &= word == range.first / 64 ? UINT64_MAX << range.first % 64 : bits;
            bits &= word == range.last / 64 ? UINT64_MAX >> (63 - range.last % 64) : bits;
            if (takes)
                taken[word] |= bits;
            else if (taken[word] & bits)
                return false;
        }
    }
    return true;
}

static Group members_of(const Graph *graph, int value) {
    int group = graph->values.items[value].group;
    return group ? graph->groups.items[group] : (Group){{value}, 1, UNASSIGNED};
}

static bool fits(Allocator *allocator, const Group *group, int number) {
    for (int i = 0; i < group->count; i++)
        if (!visit_ranges(allocator, number, group->members[i], false))
            return false;
    return true;
}

static void settle(Allocator *allocator, Claim claim, Allocation *allocation) {
    Group group = members_of(allocator->graph, claim.value);
    int number = claim.turn == TURN_TEMPORARY ? 0 : VLIW_TEMPORARIES + max_int(group.gpr, 0);
    while (group.gpr == UNASSIGNED && !fits(allocator, &group, number))
        number++;
    bool is_temporary = number < VLIW_TEMPORARIES;
    for (int i = 0; i < group.count; i++) {
        int value = group.members[i];
        visit_ranges(allocator, number, value, true);
        allocation->homes[value] =
            (VliwOperand){.kind = is_temporary ? OPERAND_TEMPORARY : OPERAND_GPR,
                          .index = is_temporary ? number : number - VLIW_TEMPORARIES,
                          .channel = allocator->graph->values.items[value].channel};
    }
    allocation->gprs = max_int(allocation->gprs, number + 1 - VLIW_TEMPORARIES);
}

typedef ARRAY(Claim) Claims;

static Claims find_claims(const Allocator *allocator) {
    Graph *graph = allocator->graph;
    Claims claims = {0};
    for (int value = 1; value < graph->values.count; value++) {
        graph->values.items[value].channel = __builtin_ctz(variables_open_channels(graph, value));
        Group group = members_of(graph, value);
        Claim claim = {value, TURN_SINGLE, INT32_MAX};
        for (int i = 0; i < group.count && group.members[0] == value; i++)
            if (allocator->ranges[group.members[i]].count)
                claim.start =
                    min_int(claim.start, ARRAY_LAST(&allocator->ranges[group.members[i]]).first);
        if (claim.start == INT32_MAX)
            continue;
        if (graph->values.items[value].group)
            claim.turn = group.gpr == UNASSIGNED ? TURN_GROUP : TURN_FIXED;
        else if (stays_in_its_clauses(allocator, &allocator->ranges[value]))
            claim.turn = TURN_TEMPORARY;
        ARRAY_PUSH(allocator->arena, &claims, claim);
    }
    return claims;
}

static int compare_claims(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    if (a->turn != b->turn)
        return (int)a->turn - (int)b->turn;
    return a->start != b->start ? a->start - b->start : a->value - b->value;
}

static Allocation settle_all(Allocator *allocator, Claims claims) {
    Graph *graph = allocator->graph;
    Allocation allocation = {ARENA_ARRAY(graph->arena, VliwOperand, graph->values.count), 0};
    allocator->registers.count = 0;
    if (claims.count)
        qsort(claims.items, (size_t)claims.count, sizeof(Claim), compare_claims);
    for (int i = 0; i < claims.count; i++)
        settle(allocator, claims.items[i], &allocation);
    return allocation;
}

Allocation allocate_registers(Graph *graph, Packing *packing) {
    Allocator allocator = {.arena = arena_create(), .graph = graph};
    find_ranges(&allocator, packing);
    Claims claims = find_claims(&allocator);
    // Neither order is always the better: the groups first, or all as they come.
    Allocation groups_first = settle_all(&allocator, claims);
    for (int i = 0; i < claims.count; i++)
        if (claims.items[i].turn == TURN_GROUP)
            claims.items[i].turn = TURN_SINGLE;
    Allocation as_they_come = settle_all(&allocator, claims);
    arena_destroy(allocator.arena);
    return as_they_come.gprs < groups_first.gprs ? as_they_come : groups_first;
}
