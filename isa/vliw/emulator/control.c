// Steps one wavefront through the control-flow instructions, with its stack of masks. A clause, a
// store or a barrier is skipped where no lane is active.
#include "isa/vliw/emulator/state.h"
#include "isa/vliw/machine/nesting.h"

#include <inttypes.h>

// Then the group's other wavefronts get a turn, in case this one is waiting for what they store.
enum { TRIPS_PER_TURN = 1024 };

static void push(EmulatedWave *wave, const VliwCf *loop) {
    wave->stack[wave->depth++] = (StackEntry){wave->active, wave->broken, wave->continued, loop, 0};
}

static ExecMask still_in_trip(const EmulatedWave *wave, ExecMask lanes) {
    return lanes & ~wave->broken & ~wave->continued;
}

static void pop(EmulatedWave *wave, int count) {
    if (count == 0)
        return;
    wave->depth -= count;
    wave->active = still_in_trip(wave, wave->stack[wave->depth].active);
}

static void take_else(EmulatedWave *wave) {
    wave->active = still_in_trip(wave, wave->stack[wave->depth - 1].active & ~wave->active);
}

static void skip_if_idle(EmulatedWave *wave, const VliwCf *cf) {
    if (wave->active)
        return;
    pop(wave, cf->pop_count);
    wave->next_cf = cf->address;
}

static void start_loop(EmulatedWave *wave, const VliwCf *cf) {
    if (!wave->active) {
        wave->next_cf = cf->address;
        return;
    }
    push(wave, cf);
    wave->broken = wave->continued = 0;
}

// Returns whether the loop goes round again.
static bool end_loop(EmulatedWave *wave, const VliwCf *cf) {
    StackEntry *loop = &wave->stack[wave->depth - 1];
    wave->active |= wave->continued;
    wave->continued = 0;
    loop->trips++;
    if (wave->active) {
        wave->next_cf = cf->address;
        return true;
    }
    wave->broken = loop->broken;
    wave->continued = loop->continued;
    pop(wave, 1);
    return false;
}

// Of the loops that are open, the one that has gone round most often is to blame.
static bool report_endless_loop(Emulator *machine, const EmulatedWave *wave, const VliwCf *end) {
    const StackEntry *longest = &wave->stack[wave->depth - 1];
    for (const StackEntry *entry = wave->stack; entry < wave->stack + wave->depth; entry++)
        if (entry->trips > longest->trips)
            longest = entry;
    Location location = longest->loop->location;
    for (const VliwCf *cf = longest->loop; cf <= end && !location.line; cf++)
        location = cf->bundles.count ? cf->bundles.items[0].ops[0].location : cf->location;
    return machine_report(
        machine, DIAGNOSTIC_LIMIT,
        &(EmulatedAccess){wave, __builtin_ctzll(wave->active), location, false},
        "seems to be in an endless loop: it has gone round %" PRId64 " times, and its "
        "group has reached the limit of %" PRId64 " steps; --max-steps raises that",
        longest->trips, machine->launch->max_steps);
}

static void count_bundle(Emulator *machine, const EmulatedWave *wave, const VliwBundle *bundle) {
    VliwCounts *counts = &machine->run->counts;
    counts->bundles++;
    counts->alu_ops += bundle->op_count;
    counts->bundle_lanes += __builtin_popcountll(wave->active);
    machine->steps++;
}

// Stops short at a barrier, to go on from the bundle after it.
static bool run_bundles(Emulator *machine, EmulatedWave *wave, const VliwCf *clause) {
    while (wave->active && wave->next_bundle < clause->bundles.count) {
        const VliwBundle *bundle = &clause->bundles.items[wave->next_bundle++];
        count_bundle(machine, wave, bundle);
        if (bundle->ops[0].opcode == VLIW_GROUP_BARRIER) {
            machine->run->counts.barriers++;
            wave->status = WAVE_AT_BARRIER;
            return true;
        }
        if (!run_bundle(machine, wave, clause, bundle))
            return false;
    }
    return true;
}

static void enter_clause(EmulatedWave *wave, const VliwCf *clause) {
    if (clause->kind == CF_ALU_PUSH_BEFORE)
        push(wave, NULL);
    wave->next_active = wave->active;
    wave->queue_heads[0] = wave->queue_heads[1] = wave->queue_tails[0] = wave->queue_tails[1] = 0;
}

static void leave_clause(EmulatedWave *wave, const VliwCf *clause) {
    ExecMask leaving = wave->active & ~wave->next_active;
    wave->active = wave->next_active;
    wave->next_bundle = 0;
    if (clause->kind == CF_ALU_BREAK)
        wave->broken |= leaving;
    else if (clause->kind == CF_ALU_CONTINUE)
        wave->continued |= leaving;
    else if (clause->kind == CF_ALU_ELSE_AFTER)
        take_else(wave);
    pop(wave, vliw_cf_pops(clause));
}

static bool run_alu_clause(Emulator *machine, EmulatedWave *wave, const VliwCf *clause) {
    if (wave->next_bundle == 0)
        enter_clause(wave, clause);
    if (!run_bundles(machine, wave, clause))
        return false;
    if (wave->status == WAVE_AT_BARRIER)
        wave->next_cf--;
    else
        leave_clause(wave, clause);
    return true;
}

static void run_masking(EmulatedWave *wave, const VliwCf *cf) {
    switch (cf->kind) {
    case CF_ELSE:
        take_else(wave);
        skip_if_idle(wave, cf);
        break;
    case CF_JUMP:
        skip_if_idle(wave, cf);
        break;
    case CF_PUSH:
        push(wave, NULL);
        break;
    case CF_POP:
        pop(wave, cf->pop_count);
        break;
    case CF_LOOP_START:
        start_loop(wave, cf);
        break;
    case CF_LOOP_BREAK:
    case CF_LOOP_CONTINUE:
        *(cf->kind == CF_LOOP_BREAK ? &wave->broken : &wave->continued) |= wave->active;
        wave->active = 0;
        break;
    default:
        break;
    }
}

static bool run_instruction(Emulator *machine, EmulatedWave *wave, const VliwCf *cf) {
    if (vliw_cf_is_alu(cf->kind))
        return run_alu_clause(machine, wave, cf);
    if (cf->kind == CF_TEX)
        return !wave->active || run_fetch_clause(machine, wave, cf);
    if (vliw_cf_is_store(cf->kind))
        return run_store(machine, wave, cf);
    if (cf->kind == CF_EXPORT)
        run_export(machine, wave, &cf->export_);
    else if (cf->kind == CF_CALL_FS)
        run_fetch_shader(machine, wave);
    else if (cf->kind == CF_SET_INDEX && wave->active)
        wave->resource_index = wave->index_register[__builtin_ctzll(wave->active)];
    else
        run_masking(wave, cf);
    return true;
}

bool run_wave(Emulator *machine, EmulatedWave *wave) {
    const VliwProgram *program = machine->program;
    for (int trips = 0; wave->status == WAVE_RUNNING && trips < TRIPS_PER_TURN;) {
        if (wave->next_cf == program->code.count) {
            wave->status = WAVE_DONE;
            break;
        }
        const VliwCf *cf = &program->code.items[wave->next_cf++];
        machine->steps += 1 + cf->fetches.count;
        if (cf->kind != CF_LOOP_END) {
            if (!run_instruction(machine, wave, cf))
                return false;
        } else if (end_loop(wave, cf)) {
            if (machine->steps > machine->launch->max_steps)
                return report_endless_loop(machine, wave, cf);
            trips++;
        }
    }
    return true;
}
