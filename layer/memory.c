#include "layer/memory.h"

#include <stdlib.h>
#include <string.h>

// The layer has to read any buffer.
static const cl_mem_flags HOST_LIMITS = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;

typedef struct SharedBlock {
    struct SharedBlock *next;
    const char *start;
    DeviceAllocation allocation;
} SharedBlock;

static size_t size_info(cl_mem memory, cl_mem_info name) {
    size_t size = 0;
    layer.next->clGetMemObjectInfo(memory, name, sizeof size, &size, NULL);
    return size;
}

size_t image_texel_bytes(cl_mem image) {
    size_t bytes = 0;
    layer.next->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof bytes, &bytes, NULL);
    return bytes;
}

AllocationView view_of_buffer(cl_mem buffer) {
    if (!buffer)
        return (AllocationView){0};
    cl_mem root = buffer;
    for (cl_mem parent = buffer; parent;) {
        root = parent;
        parent = NULL;
        layer.next->clGetMemObjectInfo(root, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                                       (void *)&parent, NULL);
    }
    return (AllocationView){registry_get(&layer.buffers, root, sizeof(DeviceAllocation)), buffer,
                            .offset = size_info(buffer, CL_MEM_OFFSET),
                            .size = size_info(buffer, CL_MEM_SIZE)};
}

AllocationView view_of_pointer(const void *pointer) {
    AllocationView view = {.pointer = pointer};
    layer_lock();
    for (SharedBlock *block = layer.shared_blocks; block && !view.allocation; block = block->next) {
        size_t offset = (uintptr_t)pointer - (uintptr_t)block->start;
        if (offset < block->allocation.size)
            view = (AllocationView){&block->allocation, NULL, pointer, offset,
                                    block->allocation.size - offset};
    }
    layer_unlock();
    return view;
}

ContentsState view_state(AllocationView view) {
    layer_lock();
    ContentsState state = view.allocation ? view.allocation->state : CONTENTS_KNOWN;
    layer_unlock();
    return state;
}

void view_write(AllocationView view, size_t bytes, ContentsState written) {
    DeviceAllocation *allocation = view.allocation;
    if (!allocation)
        return;
    layer_lock();
    allocation->version = ++layer.last_version;
    if (bytes >= allocation->size || written > allocation->state)
        allocation->state = written;
    layer_unlock();
}

bool view_read(AllocationView view, cl_command_queue queue, cl_uint count, const cl_event *waits,
               void *copy) {
    if (view.buffer)
        return !layer.next->clEnqueueReadBuffer(queue, view.buffer, CL_TRUE, 0, view.size, copy,
                                                count, waits, NULL);
    return !layer.next->clEnqueueSVMMemcpy(queue, CL_TRUE, copy, view.pointer, view.size, count,
                                           waits, NULL);
}

static cl_mem adopt(cl_mem memory, cl_mem_flags flags) {
    AllocationView view = view_of_buffer(memory);
    if (!memory || view.allocation != registry_find(&layer.buffers, memory))
        return memory;
    bool is_filled = flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR);
    *view.allocation =
        (DeviceAllocation){.is_on_host = flags & CL_MEM_USE_HOST_PTR, .size = view.size};
    view_write(view, view.size, is_filled ? CONTENTS_KNOWN : CONTENTS_UNWRITTEN);
    if (is_filled)
        events_time_transfer(NULL, TRANSFER_WRITE, (double)view.size, true);
    return memory;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error) {
    if (size > layer.card.largest_buffer_bytes)
        return fail_with(CL_INVALID_BUFFER_SIZE, error);
    return adopt(layer.next->clCreateBuffer(context, flags & ~HOST_LIMITS, size, host, error),
                 flags);
}

static cl_mem create_buffer_with(cl_context context, const cl_mem_properties *properties,
                                 cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    if (size > layer.card.largest_buffer_bytes)
        return fail_with(CL_INVALID_BUFFER_SIZE, error);
    return adopt(layer.next->clCreateBufferWithProperties(context, properties, flags & ~HOST_LIMITS,
                                                          size, host, error),
                 flags);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *error) {
    return layer.next->clCreateSubBuffer(parent, flags & ~HOST_LIMITS, type, region, error);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *error) {
    return adopt(layer.next->clCreateImage(context, flags, format, shape, host, error), flags);
}

static cl_mem create_image_with(cl_context context, const cl_mem_properties *properties,
                                cl_mem_flags flags, const cl_image_format *format,
                                const cl_image_desc *shape, void *host, cl_int *error) {
    return adopt(layer.next->clCreateImageWithProperties(context, properties, flags, format, shape,
                                                         host, error),
                 flags);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t pitch, void *host,
                              cl_int *error) {
    return adopt(
        layer.next->clCreateImage2D(context, flags, format, width, height, pitch, host, error),
        flags);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row_pitch,
                              size_t slice_pitch, void *host, cl_int *error) {
    return adopt(layer.next->clCreateImage3D(context, flags, format, width, height, depth,
                                             row_pitch, slice_pitch, host, error),
                 flags);
}

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t size,
                             cl_uint alignment) {
    void *start = size > layer.card.largest_buffer_bytes
                      ? NULL
                      : layer.next->clSVMAlloc(context, flags, size, alignment);
    if (!start)
        return NULL;
    SharedBlock *block = layer_alloc(sizeof *block);
    layer_lock();
    *block = (SharedBlock){
        layer.shared_blocks, start, {.state = CONTENTS_KNOWN, .is_on_host = true, .size = size}};
    layer.shared_blocks = block;
    layer_unlock();
    return start;
}

static void free_shared(cl_context context, void *start) {
    layer_lock();
    SharedBlock **link = &layer.shared_blocks;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    SharedBlock *block = *link;
    if (block)
        *link = block->next;
    layer_unlock();
    free(block);
    layer.next->clSVMFree(context, start);
}

void hook_memory(cl_icd_dispatch *table) {
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clSVMAlloc = allocate_shared;
    table->clSVMFree = free_shared;
}
