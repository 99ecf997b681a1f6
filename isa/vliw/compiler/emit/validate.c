#include "isa/vliw/compiler/emit/validate.h"

#include "isa/vliw/machine/usage.h"
#include "support/map.h"

typedef struct {
    Arena *arena;
    const OpGraph *graph;
    int block;
    StringList faults;
} ScheduleValidator;

static void add_fault(ScheduleValidator *validator, int step, const char *format, int number) {
    Arena *arena = validator->arena;
    ARRAY_PUSH(arena, &validator->faults,
               arena_printf(arena, "block %d, step %d: %s", validator->block, step,
                            arena_printf(arena, format, number)));
}

static Map find_steps(ScheduleValidator *validator, Arena *scratch, const ScheduleSteps *steps) {
    Map step_of = {.arena = scratch};
    for (int s = 0; s < steps->count; s++) {
        unsigned taken = 0;
        for (int i = 0; i < steps->items[s].count; i++) {
            const PlacedOperation *placed = &steps->items[s].placed[i];
            if (map_get(&step_of, pointer_key(placed->op)) != MAP_ABSENT)
                add_fault(validator, s, "operation %d is scheduled twice", placed->op->id);
            if (taken & placed->slots)
                add_fault(validator, s, "operation %d shares a slot", placed->op->id);
            taken |= placed->slots;
            map_put(&step_of, pointer_key(placed->op), s);
        }
    }
    return step_of;
}

// A step reads before it writes, so a value may be overwritten in the step of its last reader.
static void check_order(ScheduleValidator *validator, const ScheduleSteps *steps) {
    Arena *scratch = arena_create();
    const BasicBlock *block = &validator->graph->blocks.items[validator->block];
    Map step_of = find_steps(validator, scratch, steps);
    Map written = {.arena = scratch}, read = {.arena = scratch}; // the latest step, by value
    for (int i = 0; i <= block->ops.count; i++) {
        const Operation *op = i < block->ops.count ? block->ops.items[i] : block->branch;
        if (!op || op->kind == KIND_INPUT || op->kind == KIND_UNDEFINED)
            continue;
        int step = map_get(&step_of, pointer_key(op));
        if (step == MAP_ABSENT) {
            add_fault(validator, steps->count, "operation %d is not scheduled", op->id);
            continue;
        }
        for (int n = 0; n < op->word_count; n++) {
            uint64_t value = (uint64_t)word_reads(op->words[n]);
            if (value && map_get(&written, value) >= step)
                add_fault(validator, step, "%%%d is read before it is written", (int)value);
            map_put(&read, value, max_int(map_get(&read, value), step));
        }
        for (int r = 0; r < 4; r++) {
            uint64_t value = (uint64_t)op->results[r];
            if (value && (map_get(&read, value) > step || map_get(&written, value) >= step))
                add_fault(validator, step, "%%%d is overwritten too soon", (int)value);
            map_put(&written, value, step);
        }
    }
    arena_destroy(scratch);
}

StringList packing_faults(Arena *arena, const OpGraph *graph, const Packing *packing) {
    ScheduleValidator validator = {.arena = arena, .graph = graph};
    for (; validator.block < graph->blocks.count; validator.block++)
        check_order(&validator, &packing->steps[validator.block]);
    return validator.faults;
}

// The value that each channel of each register holds; 0 if it is as the basic block found it.
typedef struct {
    const VliwOperand *assigned;
    int held[VLIW_MAX_GPRS + VLIW_TEMPORARIES][4];
} RegisterContents;

static int *holder_of(RegisterContents *contents, int value) {
    const VliwOperand *operand = &contents->assigned[value];
    return &contents->held[vliw_register_number(operand)][operand->channel];
}

static void check_held(ScheduleValidator *validator, RegisterContents *contents, int step,
                       int value) {
    if (!vliw_is_register(&contents->assigned[value]))
        add_fault(validator, step, "%%%d has no register", value);
    else if (*holder_of(contents, value) && *holder_of(contents, value) != value)
        add_fault(validator, step, "the register of %%%d holds another value", value);
}

static void run_step(ScheduleValidator *validator, RegisterContents *contents,
                     const ScheduleSteps *steps, int index) {
    const ScheduleStep *step = &steps->items[index];
    const ScheduleStep *previous =
        step->kind == STEP_BUNDLE && !step->starts_clause ? step - 1 : NULL;
    for (int i = 0; i < step->count; i++) {
        const Operation *op = step->placed[i].op;
        for (int n = 0; n < op->word_count; n++) {
            int value = word_reads(op->words[n]);
            if (value && pack_forwarding_slot(previous, op, value) < 0)
                check_held(validator, contents, index, value);
        }
    }
    for (int i = 0; i < step->count; i++)
        for (int r = 0; r < 4; r++) {
            int value = step->placed[i].op->results[r];
            if (step->placed[i].kept >> r & 1)
                *holder_of(contents, value) = value;
        }
}

StringList allocation_faults(Arena *arena, const OpGraph *graph, const Packing *packing,
                             const Allocation *allocation) {
    ScheduleValidator validator = {.arena = arena, .graph = graph};
    for (; validator.block < graph->blocks.count; validator.block++) {
        const ScheduleSteps *steps = &packing->steps[validator.block];
        const IntList *live_in = &graph->blocks.items[validator.block].live_in,
                      *live_out = &graph->blocks.items[validator.block].live_out;
        RegisterContents contents = {.assigned = allocation->assigned};
        for (int i = 0; i < live_in->count; i++) {
            check_held(&validator, &contents, 0, live_in->items[i]);
            *holder_of(&contents, live_in->items[i]) = live_in->items[i];
        }
        for (int s = 0; s < steps->count; s++)
            run_step(&validator, &contents, steps, s);
        for (int i = 0; i < live_out->count; i++)
            check_held(&validator, &contents, steps->count, live_out->items[i]);
    }
    return validator.faults;
}
