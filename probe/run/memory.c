#include "probe/run/memory.h"

#include "probe/random.h"
#include "probe/run/arithmetic.h"

enum {
    LANE_BY_LANE_STEPS = 60,
    LARGEST_SHIFT = 64,           // in elements
    POINTER_SPACING = 64,         // of what neighbouring pointers point at
    CONSTANT_SPACE_BYTES = 65536, // the most that OpenCL promises
    LOCAL_SPACE_BYTES = 65536,
};

static bool wants_stand_ins(const SliceWave *wave, const SliceOp *op) {
    return wave->state->plan->needs[op->result] & wave->state->needs & FOR_ADDRESSES;
}

// How far apart the rows start that a loop walks through, so that each follows the one before.
static uint64_t row_length(const SliceWave *wave, const SliceOp *op) {
    const Slice *slice = wave_slice(wave);
    const SlicePhi *counter = slice_phi(slice, op->row_counter);
    int loop = slice->graph.nodes[slice->slots.items[op->row_counter].block].loop;
    double step = op->row_scale;
    if (counter->step != NO_SLOT) {
        int made = slice->slots.items[counter->step].block;
        if (made == NO_NODE ||
            slice->graph.nodes[made].position < slice->graph.nodes[wave->block].position)
            step = (double)as_signed(
                value_lane(&wave->values[counter->step], first_lane(wave->active)), counter->bits);
    }
    return (uint64_t)fmax(
        1, fmin(plan_assumed_trips(wave->state->plan, loop) * fabs(step) / op->row_scale, 0x1p40));
}

static uint64_t stand_in(const SliceWave *wave, const SliceOp *op, uint64_t offset) {
    uint64_t element = offset / (uint64_t)(op->bits / 8);
    uint64_t bits =
        random_hash((uint64_t)wave_slice(wave)->accesses.items[op->access].object, offset);
    if (op->is_float)
        return float_of_width(random_fraction(bits), op->bits);
    switch (op->use) {
    case USE_SHIFT:
        return bits % LARGEST_SHIFT;
    case USE_INDEX: // the counts have threads side by side pick elements side by side
        if (wave->trace && wave->state->options.scatter > 1) {
            wave->trace->is_scattered = true;
            element += bits % (uint64_t)wave->state->options.scatter;
        }
        return element %
               (uint64_t)fmin(wave->state->plan->grid.thread_count, ldexp(1, op->bits - 1));
    case USE_POINTER:
        return (OBJECT_BASE + element * POINTER_SPACING) & width_mask(op->bits);
    case USE_ROW_START:
        return element * row_length(wave, op) & width_mask(op->bits);
    default:
        return bits & width_mask(op->bits);
    }
}

// Sets up a result that is the same in all lanes if `uniform`, and gives the lanes to compute.
static Lanes start_result(SliceWave *wave, bool uniform, LaneValues *out) {
    *out = (LaneValues){
        .lanes = out->lanes, .written = out->written, .uniform = uniform, .chance = 0.5F};
    if (!uniform)
        value_make_varying(wave->state->arena, out);
    return uniform ? index_bit(first_lane(wave->active)) : wave->active;
}

static void set_lane(LaneValues *out, uint64_t lane, uint64_t bits, bool is_known) {
    *(out->uniform ? &out->scalar : &out->lanes[lane]) = bits;
    out->known |= !is_known ? 0 : out->uniform ? UINT64_MAX : index_bit((int)lane);
}

static uint64_t offset_in_lane(const SliceWave *wave, const SliceOp *op, uint64_t lane) {
    return value_lane(&wave->values[op->operands[0]], lane) - OBJECT_BASE +
           (uint64_t)op->offset_bytes;
}

void memory_stand_in(SliceWave *wave, const SliceOp *op, LaneValues *out) {
    const Grid *grid = &wave->state->plan->grid;
    const int64_t *at = wave->state->group;
    Lanes lanes = start_result(wave, false, out);
    if (!wants_stand_ins(wave, op))
        return;
    uint64_t group = ((uint64_t)at[2] * grid->groups[1] + at[1]) * grid->groups[0] + at[0];
    uint64_t first = group * grid->group_threads + (uint64_t)wave->index * grid->wave_size;
    FOR_EACH_LANE(lane, lanes) { // the thread's place in the launch
        out->lanes[lane] =
            op->is_float ? float_of_width((double)(first + lane) / grid->thread_count, op->bits)
                         : (first + lane) & width_mask(op->bits);
    }
    wave->steps += LANE_BY_LANE_STEPS / 2;
}

static void load_given(SliceWave *wave, const SliceOp *op, LaneValues *out) {
    const SliceAccess *access = &wave_slice(wave)->accesses.items[op->access];
    const ObjectContents *contents = &wave->state->plan->contents[access->object];
    const LaneValues *address = &wave->values[op->operands[0]];
    Lanes lanes = start_result(wave, address->uniform && access->space != SPACE_PRIVATE, out);
    // A pointer in the data is the host's, and means nothing here.
    bool has_data = (contents->is_given || contents->members.count) && !access->is_ambiguous &&
                    op->use != USE_POINTER;
    out->shifted = out->uniform;
    if (!(has_data && address->known & lanes) && !wants_stand_ins(wave, op))
        return;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t offset = offset_in_lane(wave, op, lane), bits;
        bool is_given = has_data && contents_load(contents, (int64_t)offset, op->bits / 8, &bits);
        bool is_known = is_given && address->known >> lane & 1;
        set_lane(out, lane, is_given ? bits : stand_in(wave, op, offset), is_known);
        if (is_known && contents->is_given && offset >= contents->data.size)
            wave->state->ran_past_data[access->object] = true;
    }
    out->shifted &= !out->known;
    wave->steps += out->uniform ? 3 : 2 * LANE_BY_LANE_STEPS;
}

// ---- Local and private memory

// One lane's view of an object.
typedef struct {
    KeptMemory *memory;
    uint64_t start, size;
    uint32_t serial;
} MemoryView;

static MemoryView view_of(SliceWave *wave, const SliceAccess *access) {
    RunState *state = wave->state;
    bool is_local = access->space == SPACE_LOCAL;
    KeptMemory *memory = &(is_local ? state->local_memory : wave->private_memory)[access->object];
    uint64_t size = (uint64_t)state->plan->contents[access->object].bytes;
    size = size ? size : LOCAL_SPACE_BYTES;
    if (!memory->bytes) {
        memory->bytes = ARENA_ARRAY(state->arena, uint8_t, size *(is_local ? 1 : MOST_LANES));
        memory->stamps = ARENA_ARRAY(state->arena, uint32_t, size *(is_local ? 1 : MOST_LANES));
    }
    return (MemoryView){memory, 0, size, state->serial};
}

typedef enum { CELL_UNWRITTEN, CELL_GUESSED, CELL_KNOWN } CellState;

static CellState read_cell(MemoryView view, uint64_t offset, int bytes, uint64_t *bits) {
    if (offset > view.size || offset + bytes > view.size)
        return CELL_UNWRITTEN;
    CellState state = view.memory->spoilt == view.serial ? CELL_GUESSED : CELL_KNOWN;
    *bits = 0;
    for (int i = 0; i < bytes; i++) {
        uint32_t stamp = view.memory->stamps[view.start + offset + i];
        if (stamp / 2 != view.serial)
            return CELL_UNWRITTEN;
        state = stamp % 2 ? state : CELL_GUESSED;
        *bits |= (uint64_t)view.memory->bytes[view.start + offset + i] << 8 * i;
    }
    return state;
}

static void write_cell(MemoryView view, uint64_t offset, int bytes, uint64_t bits, bool is_known) {
    for (int i = 0; i < bytes && offset < view.size && offset + bytes <= view.size; i++) {
        view.memory->bytes[view.start + offset + i] = (uint8_t)(bits >> 8 * i);
        view.memory->stamps[view.start + offset + i] = 2 * view.serial + is_known;
    }
}

static void access_kept(SliceWave *wave, const SliceOp *op, LaneValues *out) {
    const SliceAccess *access = &wave_slice(wave)->accesses.items[op->access];
    const LaneValues *address = &wave->values[op->operands[0]];
    bool is_load = op->kind == SLICE_LOAD;
    const LaneValues *value = is_load ? NULL : &wave->values[op->operands[1]];
    MemoryView view = view_of(wave, access);
    Lanes lanes =
        start_result(wave, is_load && address->uniform && access->space == SPACE_LOCAL, out);
    if (!is_load && !value_is_known(address, lanes))
        view.memory->spoilt = view.serial;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t offset = offset_in_lane(wave, op, lane), bits = 0;
        view.start = access->space == SPACE_LOCAL ? 0 : lane * view.size;
        CellState old =
            op->kind == SLICE_STORE ? CELL_KNOWN : read_cell(view, offset, op->bits / 8, &bits);
        set_lane(out, lane, old == CELL_UNWRITTEN ? stand_in(wave, op, offset) : bits,
                 old == CELL_KNOWN && address->known >> lane & 1);
        if (is_load)
            continue;
        bool replaces = op->kind == SLICE_STORE || op->update == SLICE_COPY;
        bits = replaces ? value_lane(value, lane)
                        : arithmetic_once(op->update, op->bits, bits, value_lane(value, lane));
        write_cell(view, offset, op->bits / 8, bits,
                   value->known >> lane & 1 && (replaces || old == CELL_KNOWN));
    }
    out->shifted = out->uniform && !out->known;
    wave->steps += 3 + 2 * lane_count(lanes);
}

// Of the lanes that meet at an address, the first finds what it expects, and changes it for the
// rest.
static void compare_exchange(SliceWave *wave, const SliceOp *op, LaneValues *out) {
    const LaneValues *address = &wave->values[op->operands[0]];
    Lanes lanes = start_result(wave, false, out);
    Lanes placed = address->uniform ? lanes : lanes & address->known;
    FOR_EACH_LANE(lane, lanes) {
        bool is_first = true;
        FOR_EACH_LANE(other, placed >> lane & 1 ? placed & (index_bit((int)lane) - 1) : 0) {
            is_first = value_lane(address, other) != value_lane(address, lane);
            if (!is_first)
                break;
        }
        set_lane(out, lane, is_first ? 1 : 0, true);
    }
    wave->steps += address->uniform ? LANE_BY_LANE_STEPS : 4 * LANE_BY_LANE_STEPS;
}

void memory_run(SliceWave *wave, const SliceOp *op, LaneValues *out) {
    if (op->kind == SLICE_COMPARE_EXCHANGE)
        compare_exchange(wave, op, out);
    else if (wave->state->plan->is_kept[wave_slice(wave)->accesses.items[op->access].object])
        access_kept(wave, op, out);
    else if (op->kind == SLICE_LOAD)
        load_given(wave, op, out);
    else // a counter hands out its numbers in the order of the threads
        memory_stand_in(wave, op, out);
}

LANEWISE static void subtract_base(const LaneValues *address, uint64_t *restrict offsets) {
    if (address->uniform)
        for (int lane = 0; lane < MOST_LANES; lane++)
            offsets[lane] = address->scalar - OBJECT_BASE;
    else
        for (int lane = 0; lane < MOST_LANES; lane++)
            offsets[lane] = address->lanes[lane] - OBJECT_BASE;
}

static uint64_t largest_buffer(const Grid *grid) {
    return grid->global_assumed ? 1 << 29
                                : (uint64_t)fmin(fmax(0x1p32, 256 * grid->thread_count), 0x1p39);
}

const LaneValues *memory_offsets(const SliceWave *wave, const SliceAccess *access,
                                 uint64_t offsets[MOST_LANES]) {
    static const LaneValues scattered = {0};
    const LaneValues *address = &wave->values[access->address];
    uint64_t size = (uint64_t)wave->state->plan->contents[access->object].bytes;
    if (plan_draws_address(wave->state->plan, access)) {
        for (uint64_t lane = 0; lane < MOST_LANES; lane++)
            offsets[lane] = random_hash(size, lane) % (size / access->bytes) * access->bytes;
        return &scattered;
    }
    subtract_base(address, offsets);
    if (!size)
        size = access->space == SPACE_GLOBAL ? largest_buffer(&wave->state->plan->grid)
                                             : CONSTANT_SPACE_BYTES;
    FOR_EACH_LANE(lane, wave->active & ~address->known) {
        if (offsets[lane] >= size)
            offsets[lane] = ((int64_t)offsets[lane] < 0 ? -offsets[lane] : offsets[lane]) % size;
    }
    return address;
}
