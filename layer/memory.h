// What is known of the contents of buffers, images and shared virtual memory.
#pragma once

#include "layer/layer.h"

typedef enum {
    CONTENTS_UNWRITTEN,
    CONTENTS_KNOWN,
    CONTENTS_LOST, // a kernel that was not executed would have written them
} ContentsState;

// A sub-buffer shares its parent's.
typedef struct {
    ContentsState state;
    uint64_t version; // changes whenever the contents may have
    bool is_on_host;  // so that they can change without a call
    size_t size;
} DeviceAllocation;

// A part of an allocation, as a kernel or a command is given it.
typedef struct {
    DeviceAllocation *allocation; // NULL for a null pointer
    cl_mem buffer;                // NULL in shared memory
    const void *pointer;
    size_t offset, size;
} AllocationView;

AllocationView view_of_buffer(cl_mem buffer);

// From the pointer to the end of its block. It has no allocation if it is the host's own memory.
AllocationView view_of_pointer(const void *pointer);

ContentsState view_state(AllocationView view);

// Notes that `bytes` of it are written, with what is in this state.
void view_write(AllocationView view, size_t bytes, ContentsState written);

// Copies its contents as they are once the queue and the events allow. False if that fails.
bool view_read(AllocationView view, cl_command_queue queue, cl_uint count, const cl_event *waits,
               void *copy);

size_t image_texel_bytes(cl_mem image);
