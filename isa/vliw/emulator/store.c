// Stores, atomics and exports. The lanes take their turns in order.
#include "isa/vliw/emulator/state.h"

enum { CHANNEL_X, CHANNEL_Y, CHANNEL_Z, CHANNEL_W };

// One lane's store, with its registers read.
typedef struct {
    Emulator *machine;
    EmulatedWave *wave;
    const VliwStore *store;
    EmulatedAccess access;
    int32_t index[3];
    uint32_t data[4];
    int argument; // of the image, if it is to one
    VliwImage *image;
} Storing;

static uint8_t *locate_global(Storing *storing, int byte, int size) {
    uint32_t address = 4 * (uint32_t)storing->index[0] + (uint32_t)byte;
    return machine_locate(storing->machine, &storing->machine->global, &storing->access, address,
                          size, 1);
}

static bool store_dwords(Storing *storing, unsigned channels, bool to_scratch) {
    int first = __builtin_ctz(channels), last = 31 - __builtin_clz(channels),
        size = 4 * (last - first + 1);
    uint32_t dword =
        (uint32_t)storing->index[0] + (uint32_t)(storing->store->offset_dwords + first);
    uint8_t *bytes = to_scratch
                         ? machine_locate_scratch(storing->machine, &storing->access, dword, size)
                         : locate_global(storing, 4 * first, size);
    for (int channel = first; bytes && channel <= last; channel++)
        if (channels >> channel & 1)
            vliw_store_bytes(bytes + 4 * (channel - first), storing->data[channel], 4);
    storing->machine->run->counts.stored_bytes += size;
    return bytes;
}

// Only the bytes that change need to be inside the buffer.
static bool store_masked(Storing *storing) {
    uint32_t value = storing->data[CHANNEL_X], mask = storing->data[CHANNEL_W];
    if ((value | mask) == 0)
        return true;
    int first = __builtin_ctz(value | mask) / 8, last = (31 - __builtin_clz(value | mask)) / 8;
    uint8_t *bytes = locate_global(storing, first, last - first + 1);
    for (int i = first; bytes && i <= last; i++)
        bytes[i - first] = (uint8_t)((bytes[i - first] & ~(mask >> 8 * i)) | value >> 8 * i);
    storing->machine->run->counts.stored_bytes += last - first + 1;
    return bytes;
}

static bool miss_texel(Storing *storing) {
    return machine_report_texel(storing->machine, &storing->access, storing->argument,
                                storing->index);
}

static bool store_texel(Storing *storing) {
    uint8_t *texel = vliw_texel_at(storing->image, storing->index, 0, 0);
    if (!texel)
        return miss_texel(storing);
    vliw_texel_store(&storing->image->format, texel, storing->data);
    storing->image->was_written = true;
    return true;
}

static uint32_t counted_round(NeutralAtomic direction, uint32_t old, uint32_t limit) {
    if (direction == ATOMIC_ADD)
        return old >= limit ? 0 : old + 1;
    return old == 0 || old > limit ? limit : old - 1;
}

static bool apply_atomic(Storing *storing) {
    VliwImage *image = storing->image;
    uint8_t *bytes =
        image ? vliw_texel_at(image, storing->index, 0, 0) : locate_global(storing, 0, 4);
    storing->wave->returned[storing->access.lane] = 0;
    if (!bytes)
        return image && miss_texel(storing);
    int size = image ? image->format.channel_bytes : 4;
    bool is_vliw4 = storing->machine->program->target.arch == ARCH_VLIW4;
    uint32_t old = vliw_load_bytes(bytes, size),
             comparand = storing->data[is_vliw4 ? CHANNEL_Z : CHANNEL_W];
    if (storing->store->wraps)
        vliw_store_bytes(
            bytes, counted_round(storing->store->atomic, old, storing->data[CHANNEL_X]), size);
    else if (!storing->store->only_reads)
        vliw_store_bytes(
            bytes, atomic_result(storing->store->atomic, old, storing->data[CHANNEL_X], comparand),
            size);
    storing->wave->returned[storing->access.lane] = storing->store->returns ? old : VLIW_POISON;
    if (image)
        image->was_written = true;
    return true;
}

static void read_channels(const EmulatedWave *wave, VliwRegisterUse use, int lane, uint32_t *values,
                          int count) {
    for (int channel = 0; channel < count; channel++)
        values[channel] = use.channels >> channel & 1 ? wave->gprs[use.gpr][channel][lane] : 0;
}

static bool find_image(Storing *storing, VliwCfKind kind) {
    const VliwProgram *program = storing->machine->program;
    int argument = storing->argument = vliw_argument_of_rat(program, storing->store->rat);
    if (kind != CF_STORE_TYPED && (kind != CF_ATOMIC || argument < 0))
        return true;
    uint32_t element =
        argument < 0 ? 0 : (uint32_t)(storing->store->rat - program->bindings[argument].rat);
    element += storing->store->indexed_resource ? storing->wave->resource_index : 0;
    storing->image = machine_image(storing->machine, &storing->access, argument, (int)element);
    return storing->image;
}

bool run_store(Emulator *machine, EmulatedWave *wave, const VliwCf *cf) {
    ExecMask lanes = cf->kind == CF_WRITE_SCRATCH ? wave->active : wave->active & wave->real;
    if (!lanes)
        return true;
    Storing storing = {
        .machine = machine,
        .wave = wave,
        .store = &cf->store,
        .access = {wave, __builtin_ctzll(lanes), cf->location, !cf->store.only_reads}};
    VliwCfReads reads = vliw_cf_reads(machine->program, cf);
    bool stored = find_image(&storing, cf->kind);
    while (lanes && stored) {
        int lane = storing.access.lane = take_lane(&lanes);
        read_channels(wave, reads.address, lane, (uint32_t *)storing.index, 3);
        read_channels(wave, reads.data, lane, storing.data, 4);
        if (cf->kind == CF_STORE_MASKED)
            stored = store_masked(&storing);
        else if (cf->kind == CF_STORE_TYPED)
            stored = store_texel(&storing);
        else if (cf->kind == CF_ATOMIC)
            stored = apply_atomic(&storing);
        else
            stored = store_dwords(&storing, reads.data.channels, cf->kind == CF_WRITE_SCRATCH);
    }
    machine->run->counts.stores++;
    return stored;
}

static void export_to(uint32_t (*entries)[4], const Emulator *machine, const EmulatedWave *wave,
                      const VliwExport *export_) {
    for (ExecMask rest = wave->active & wave->real; rest;) {
        int lane = take_lane(&rest);
        uint32_t *entry =
            entries[(size_t)wave->ids[lane][1] * machine->launch->global[0] + wave->ids[lane][0]];
        for (int channel = 0; channel < 4; channel++) {
            int select = export_->select[channel];
            if (select < SELECT_ZERO)
                entry[channel] = wave->gprs[export_->gpr][select][lane];
            else if (select != SELECT_MASKED)
                entry[channel] = float_bits(select == SELECT_ONE ? 1 : 0);
        }
    }
}

void run_export(Emulator *machine, const EmulatedWave *wave, const VliwExport *export_) {
    const Kernel *kernel = machine->program->kernel;
    for (int i = 0; i < kernel->outputs.count && machine->run->outputs; i++) {
        const Varying *output = &kernel->outputs.items[i];
        if (output->kind == export_->kind &&
            (output->kind == OUTPUT_DEPTH || output->location == export_->location))
            export_to(machine->run->outputs[i], machine, wave, export_);
    }
}
