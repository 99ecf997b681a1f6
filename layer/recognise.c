// Two calls are the same launch if they agree in their sizes, and in the arguments and contents
// that decide a branch or an address. Most repeats are told by the buffers' versions alone. Looking
// at contents means waiting for the device, and a new launch means an estimate, so a kernel that
// keeps changing is looked at ever more rarely. In between, a call counts as the latest one like
// it.
#include "layer/recognise.h"

#include "layer/channel.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    KNOWN_LAUNCHES = 1 << 14,
    // For each kernel, so many are all looked at. Then the looks grow by an eighth each time.
    FREE_SHAPES = 320,
    FREE_CONTENTS = 64,
    SAMPLING_STEP = 8,
    BYTES_WORTH_A_LOOK = 32 << 20,
    MAX_CONTENTS_BYTES = 1 << 30,
    THREAD_COUNT_BITS = 5, // launches whose sizes agree in these are alike
    RECORD_ALIGNMENT = 16,
};

typedef struct KnownLaunch {
    uint64_t key;
    LaunchFacts facts;
} KnownLaunch;

typedef struct {
    uint64_t seen, next_look;
} Sampler;

typedef struct {
    Sampler shapes, contents;
} KernelSampling;

typedef struct {
    uint64_t outline; // the kernel, its groups and about as many threads
    uint64_t shape;   // all but the contents
    uint64_t state;   // with the versions of the contents
    size_t contents_bytes;
} LaunchKeys;

static uint64_t mix(uint64_t key, uint64_t value) {
    return XXH3_64bits_withSeed(&value, sizeof value, key);
}

static bool find_known(uint64_t key, LaunchFacts *facts) {
    if (!layer.known_launches)
        layer.known_launches = layer_alloc(KNOWN_LAUNCHES * sizeof(KnownLaunch));
    const KnownLaunch *known = &layer.known_launches[key % KNOWN_LAUNCHES];
    if (known->key == key)
        *facts = known->facts;
    return known->key == key;
}

static void keep_known(uint64_t key, LaunchFacts facts) {
    layer.known_launches[key % KNOWN_LAUNCHES] = (KnownLaunch){key, facts};
}

static bool gives_contents(const KernelCall *call, int argument) {
    AllocationView view = call->views[argument];
    uint8_t use = call->kernel->facts.uses[argument];
    return use & USE_DECIDES && use & USE_BUFFER && view.allocation &&
           view.allocation->state == CONTENTS_KNOWN && view.size <= MAX_CONTENTS_BYTES &&
           !layer.pending_user_events;
}

static uint64_t rounded(uint64_t count) {
    int dropped = 64 - __builtin_clzll(count | 1) - THREAD_COUNT_BITS;
    return dropped > 0 ? count >> dropped << dropped : count;
}

static LaunchKeys keys_of(const KernelCall *call) {
    const KernelFacts *facts = &call->kernel->facts;
    uint64_t key = XXH3_64bits_withSeed(call->local, sizeof call->local, (uint64_t)facts->id);
    key = mix(key, kernel_local_bytes(call->kernel));
    uint64_t threads =
        (uint64_t)call->global[0] * (uint64_t)call->global[1] * (uint64_t)call->global[2];
    LaunchKeys keys = {.outline = mix(key, rounded(threads))};
    key = XXH3_64bits_withSeed(call->global, sizeof call->global, key);
    key = XXH3_64bits_withSeed(call->offset, sizeof call->offset, key);
    uint64_t versions = layer.blind_launches;
    for (int i = 0; i < facts->argument_count; i++) {
        const SetArgument *argument = &call->kernel->arguments[i];
        AllocationView view = call->views[i];
        if (facts->uses[i] & USE_VALUE && facts->uses[i] & USE_DECIDES && argument->bytes)
            key = XXH3_64bits_withSeed(argument->bytes, argument->size, key);
        key = mix(key, facts->uses[i] & USE_LOCAL ? argument->size : view.size);
        if (facts->uses[i] & USE_IMAGE && view.buffer)
            key = mix(key, image_texel_bytes(view.buffer));
        if (!gives_contents(call, i))
            continue;
        uint64_t version =
            view.allocation->is_on_host ? ++layer.last_version : view.allocation->version;
        versions = mix(mix(versions, version), view.offset);
        keys.contents_bytes += view.size;
    }
    keys.shape = key;
    keys.state = mix(key, versions);
    return keys;
}

static bool is_due(Sampler *sampler, uint64_t free_looks, uint64_t weight) {
    sampler->seen++;
    if (sampler->seen * weight > free_looks && sampler->seen < sampler->next_look)
        return false;
    sampler->next_look = sampler->seen + 1 + sampler->seen / SAMPLING_STEP;
    return true;
}

// Whether the call may pass for an earlier launch, which `facts` then gets.
static bool may_pass_for_earlier(const KernelCall *call, const LaunchKeys *keys,
                                 LaunchFacts *facts) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a key is never followed
    const void *id = (const void *)(uintptr_t)call->kernel->facts.id;
    KernelSampling *sampling = registry_get(&layer.sampling, id, sizeof *sampling);
    if (find_known(keys->shape, facts))
        return !is_due(&sampling->contents, FREE_CONTENTS,
                       1 + keys->contents_bytes / BYTES_WORTH_A_LOOK);
    return !is_due(&sampling->shapes, FREE_SHAPES, 1) && find_known(keys->outline, facts);
}

// Lays the arguments out after their records, and returns the size of it all.
static size_t lay_out(const KernelCall *call, ArgumentRecord *records) {
    const KernelFacts *facts = &call->kernel->facts;
    size_t size = (facts->argument_count + 1) * sizeof *records;
    for (int i = 0; i < facts->argument_count; i++) {
        const SetArgument *argument = &call->kernel->arguments[i];
        AllocationView view = call->views[i];
        bool is_value = facts->uses[i] & USE_VALUE && argument->bytes;
        records[i].size = is_value || facts->uses[i] & USE_LOCAL ? argument->size : view.size;
        if (facts->uses[i] & USE_IMAGE && view.buffer)
            records[i].texel_bits = 8 * (int)image_texel_bytes(view.buffer);
        if (is_value || gives_contents(call, i)) {
            records[i].offset = (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
            size = records[i].offset + records[i].size;
        }
    }
    return size;
}

// Fills the file, and returns the key with the contents mixed in.
static uint64_t capture(const KernelCall *call, ArgumentRecord *records, char *bytes,
                        uint64_t key) {
    int count = call->kernel->facts.argument_count;
    for (int i = 0; i < count; i++) {
        char *place = bytes + records[i].offset;
        if (!records[i].offset)
            continue;
        if (call->kernel->facts.uses[i] & USE_VALUE)
            memcpy(place, call->kernel->arguments[i].bytes, records[i].size);
        else if (view_read(call->views[i], call->queue, call->wait_count, call->waits, place))
            key = XXH3_64bits_withSeed(place, records[i].size, mix(key, (uint64_t)i));
        else
            records[i].offset = 0;
    }
    memcpy(bytes, records, count * sizeof *records);
    return key;
}

static LaunchFacts look_at(const KernelCall *call, ArgumentRecord *records, size_t size,
                           uint64_t shape_key) {
    LayerAnswer answer = {.launch = {.id = NO_LAUNCH}};
    int file = memfd_create("kanalyze", MFD_CLOEXEC);
    char *bytes = file == NO_FILE || ftruncate(file, (off_t)size) != 0
                      ? MAP_FAILED
                      : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes != MAP_FAILED) {
        LayerQuestion question = question_about(call->kernel, ASK_LAUNCH);
        memcpy(question.global, call->global, sizeof question.global);
        memcpy(question.local, call->local, sizeof question.local);
        memcpy(question.offset, call->offset, sizeof question.offset);
        question.argument_count = call->kernel->facts.argument_count;
        question.shape_key = shape_key;
        question.key = capture(call, records, bytes, shape_key);
        munmap(bytes, size);
        layer_ask(&question, file, &answer, NULL);
    }
    channel_close_file(file);
    return answer.launch;
}

LaunchFacts recognise_launch(const KernelCall *call, bool *is_sampled) {
    LaunchFacts facts;
    layer_lock();
    LaunchKeys keys = keys_of(call);
    bool is_known = find_known(keys.state, &facts);
    *is_sampled = !is_known && may_pass_for_earlier(call, &keys, &facts);
    if (is_known || *is_sampled) {
        layer_unlock();
        return facts;
    }
    ArgumentRecord records[MAX_KERNEL_ARGUMENTS] = {0};
    size_t size = lay_out(call, records);
    layer_unlock();

    facts = look_at(call, records, size, keys.shape);
    layer_lock();
    keep_known(keys.state, facts);
    keep_known(keys.shape, facts);
    if (facts.verdict == LAUNCH_RUNS)
        keep_known(keys.outline, facts);
    layer_unlock();
    return facts;
}
