// The OpenCL layer of `kanalyze profile`. The ICD loader puts it between a program and the
// installed OpenCL, which still does all the work. The layer shows that device as the chosen card,
// tells kanalyze of every program, launch and transfer, and gives events the times that it is told.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>

#include "layer/protocol.h"

#include <pthread.h>
#include <sys/types.h>

// Records by the address of an OpenCL object. One stays until that address is used again, which
// spares the layer from counting references, and the allocator soon does.
typedef struct {
    void *root;
} Registry;

// OpenCL's entry points take no context, so this is the project's one global. `lock` guards the
// socket and the records. It is never held over a call that waits for the device.
typedef struct {
    const cl_icd_dispatch *next;
    cl_icd_dispatch dispatch;
    CardFacts card;
    pthread_mutex_t lock;
    int socket;
    pid_t process; // that opened it

    Registry programs, kernels, buffers, mappings, events, sampling;
    struct SharedBlock *shared_blocks;
    struct KnownLaunch *known_launches;
    uint64_t last_version;    // of any buffer's contents
    uint64_t blind_launches;  // of kernels of which it isn't known what they write
    int pending_user_events;  // which a wait for the device could hang on
    double clock_nanoseconds; // when the card is free
} Layer;

extern Layer layer; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// Each puts its entry points in the table.
void hook_device(cl_icd_dispatch *table);
void hook_programs(cl_icd_dispatch *table);
void hook_kernels(cl_icd_dispatch *table);
void hook_launches(cl_icd_dispatch *table);
void hook_memory(cl_icd_dispatch *table);
void hook_transfers(cl_icd_dispatch *table);
void hook_events(cl_icd_dispatch *table);

void layer_lock(void);
void layer_unlock(void);

// False if kanalyze has gone. `reply`, unless NULL, gets the answer's text, for the caller to free.
bool layer_ask(const LayerQuestion *question, int file, LayerAnswer *answer, char **reply);
void layer_note(LayerNote note);

// Zeroed. Running out ends the program, as it would soon end anyway.
void *layer_alloc(size_t bytes);
char *layer_copy_text(const char *text);

// NULL if there is none.
void *registry_find(const Registry *registry, const void *key);

// The key's record, which is zeroed if it is new.
void *registry_get(Registry *registry, const void *key, size_t bytes);

// The room that a clGet…Info call gives for its answer.
typedef struct {
    size_t room;
    void *value;
    size_t *size;
} InfoRequest;

cl_int give_info(InfoRequest request, const void *value, size_t size);
cl_int give_text(InfoRequest request, const char *text);
#define GIVE(request, Type, value) give_info(request, &(Type){value}, sizeof(Type))

// For a call that returns an object.
static inline void *fail_with(cl_int status, cl_int *error) {
    if (error)
        *error = status;
    return NULL;
}

// Moves the card's clock on by a command, and gives the times to its event, which may be NULL.
void events_time_command(const cl_event *event, double delay_seconds, double seconds);

// Likewise for a transfer, over the bus or else within the card's memory, and tells kanalyze of it.
void events_time_transfer(const cl_event *event, TransferKind kind, double bytes, bool over_bus);

// The event keeps the times that the installed device gives it.
void events_leave_untimed(const cl_event *event);
