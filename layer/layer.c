// The layer's entry points, its line to kanalyze, and what its parts share.
#include "layer/layer.h"

#include "layer/channel.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>

#define EXPORTED __attribute__((visibility("default")))

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): layer.h says why
Layer layer = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .socket = NO_FILE};

void layer_lock(void) {
    pthread_mutex_lock(&layer.lock);
}

void layer_unlock(void) {
    pthread_mutex_unlock(&layer.lock);
}

static void renew_lock(void) {
    layer.lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

// A forked child makes a connection of its own, or it would take its parent's answers.
static int own_socket(void) {
    if (layer.process == getpid())
        return layer.socket;
    layer.process = getpid();
    channel_close_file(layer.socket);
    layer.socket = NO_FILE;
    const char *name = getenv(LAYER_SOCKET_VARIABLE);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!name || strlen(name) + 1 >= sizeof address.sun_path)
        return NO_FILE;
    memcpy(address.sun_path + 1, name, strlen(name));
    layer.socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
    if (layer.socket != NO_FILE && connect(layer.socket, (struct sockaddr *)&address, length)) {
        close(layer.socket);
        layer.socket = NO_FILE;
    }
    return layer.socket;
}

bool layer_ask(const LayerQuestion *question, int file, LayerAnswer *answer, char **reply) {
    int reply_file = NO_FILE;
    layer_lock();
    int socket = own_socket();
    bool answered = channel_send(socket, question, sizeof *question, file) &&
                    channel_receive(socket, answer, sizeof *answer, &reply_file) == sizeof *answer;
    layer_unlock();
    if (reply) {
        size_t size = channel_file_size(reply_file);
        *reply = layer_alloc(size + 1);
        answered &= !size || pread(reply_file, *reply, size, 0) == (ssize_t)size;
    }
    channel_close_file(reply_file);
    return answered;
}

void layer_note(LayerNote note) {
    note.thread = gettid();
    layer_lock();
    channel_send(own_socket(), &note, sizeof note, NO_FILE);
    layer_unlock();
}

void *layer_alloc(size_t bytes) {
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory) {
        fputs("kanalyze: out of memory\n", stderr);
        abort();
    }
    return memory;
}

char *layer_copy_text(const char *text) {
    size_t size = text ? strlen(text) + 1 : 1;
    return memcpy(layer_alloc(size), text ? text : "", size);
}

typedef struct {
    const void *key;
    max_align_t record[];
} RegistryEntry;

static int compare_entries(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const RegistryEntry *)left)->key;
    uintptr_t b = (uintptr_t)((const RegistryEntry *)right)->key;
    return (a > b) - (a < b);
}

void *registry_find(const Registry *registry, const void *key) {
    layer_lock();
    RegistryEntry **found =
        (RegistryEntry **)tfind(&(RegistryEntry){key}, &registry->root, compare_entries);
    void *record = found ? (*found)->record : NULL;
    layer_unlock();
    return record;
}

void *registry_get(Registry *registry, const void *key, size_t bytes) {
    layer_lock();
    void *record = registry_find(registry, key);
    if (!record) {
        RegistryEntry *entry = layer_alloc(sizeof *entry + bytes);
        entry->key = key;
        tsearch(entry, &registry->root, compare_entries);
        record = entry->record;
    }
    layer_unlock();
    return record;
}

cl_int give_info(InfoRequest request, const void *value, size_t size) {
    if (request.value && request.room < size)
        return CL_INVALID_VALUE;
    if (request.value)
        memcpy(request.value, value, size);
    if (request.size)
        *request.size = size;
    return CL_SUCCESS;
}

cl_int give_text(InfoRequest request, const char *text) {
    return give_info(request, text, strlen(text) + 1);
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    InfoRequest request = {param_value_size, param_value, param_value_size_ret};
    if (param_name == CL_LAYER_NAME)
        return give_text(request, "kanalyze");
    return param_name == CL_LAYER_API_VERSION
               ? GIVE(request, cl_layer_api_version, CL_LAYER_API_VERSION_100)
               : CL_INVALID_VALUE;
}

// If it fails, the loader goes on without the layer.
EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    const cl_uint entries = sizeof layer.dispatch / sizeof(void *);
    LayerAnswer answer;
    if (num_entries < entries ||
        !layer_ask(&(LayerQuestion){.topic = ASK_CARD}, NO_FILE, &answer, NULL))
        return CL_INVALID_VALUE;
    layer.card = answer.card;
    layer.next = target_dispatch;
    layer.dispatch = *target_dispatch;
    hook_device(&layer.dispatch);
    hook_programs(&layer.dispatch);
    hook_kernels(&layer.dispatch);
    hook_launches(&layer.dispatch);
    hook_memory(&layer.dispatch);
    hook_transfers(&layer.dispatch);
    hook_events(&layer.dispatch);
    pthread_atfork(layer_lock, layer_unlock, renew_lock);
    *num_entries_ret = entries;
    *layer_dispatch_ret = &layer.dispatch;
    return CL_SUCCESS;
}
