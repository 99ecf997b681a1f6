// The commands that move data. Each is passed on, and then timed and noted for what it wrote.
#include "layer/memory.h"

#define WAITS cl_uint count, const cl_event *waits, cl_event *event
#define PASS(command, ...) layer.next->command(queue, __VA_ARGS__, count, waits, event)

// The bytes of a command that was taken; one that was refused may have no region.
static size_t region_bytes(cl_int status, const size_t *region, cl_mem image) {
    return status ? 0 : region[0] * region[1] * region[2] * (image ? image_texel_bytes(image) : 1);
}

static cl_int was_read(cl_int status, size_t bytes, const cl_event *event) {
    if (!status)
        events_time_transfer(event, TRANSFER_READ, (double)bytes, true);
    return status;
}

static cl_int was_written(cl_int status, cl_mem to, size_t bytes, const cl_event *event) {
    if (!status) {
        view_write(view_of_buffer(to), bytes, CONTENTS_KNOWN);
        events_time_transfer(event, TRANSFER_WRITE, (double)bytes, true);
    }
    return status;
}

// A fill is a copy from nowhere.
static cl_int was_copied(cl_int status, cl_mem from, cl_mem to, size_t bytes,
                         const cl_event *event) {
    if (!status) {
        view_write(view_of_buffer(to), bytes, view_state(view_of_buffer(from)));
        events_time_transfer(event, TRANSFER_COPY, (double)bytes, false);
    }
    return status;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem from, cl_bool blocks, size_t offset,
                          size_t size, void *to, WAITS) {
    return was_read(PASS(clEnqueueReadBuffer, from, blocks, offset, size, to), size, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset,
                           size_t size, const void *from, WAITS) {
    return was_written(PASS(clEnqueueWriteBuffer, to, blocks, offset, size, from), to, size, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, WAITS) {
    return was_copied(PASS(clEnqueueCopyBuffer, from, to, from_offset, to_offset, size), from, to,
                      size, event);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem to, const void *pattern, size_t period,
                          size_t offset, size_t size, WAITS) {
    return was_copied(PASS(clEnqueueFillBuffer, to, pattern, period, offset, size), NULL, to, size,
                      event);
}

#define RECTANGLES                                                                                 \
    const size_t *origin, const size_t *other_origin, const size_t *region, size_t row,            \
        size_t slice, size_t other_row, size_t other_slice
#define RECTANGLES_PASSED origin, other_origin, region, row, slice, other_row, other_slice

static cl_int read_rectangle(cl_command_queue queue, cl_mem from, cl_bool blocks, RECTANGLES,
                             void *to, WAITS) {
    cl_int status = PASS(clEnqueueReadBufferRect, from, blocks, RECTANGLES_PASSED, to);
    return was_read(status, region_bytes(status, region, NULL), event);
}

static cl_int write_rectangle(cl_command_queue queue, cl_mem to, cl_bool blocks, RECTANGLES,
                              const void *from, WAITS) {
    cl_int status = PASS(clEnqueueWriteBufferRect, to, blocks, RECTANGLES_PASSED, from);
    return was_written(status, to, region_bytes(status, region, NULL), event);
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLES, WAITS) {
    cl_int status = PASS(clEnqueueCopyBufferRect, from, to, RECTANGLES_PASSED);
    return was_copied(status, from, to, region_bytes(status, region, NULL), event);
}

static cl_int read_image(cl_command_queue queue, cl_mem from, cl_bool blocks, const size_t *origin,
                         const size_t *region, size_t row, size_t slice, void *to, WAITS) {
    cl_int status = PASS(clEnqueueReadImage, from, blocks, origin, region, row, slice, to);
    return was_read(status, region_bytes(status, region, from), event);
}

static cl_int write_image(cl_command_queue queue, cl_mem to, cl_bool blocks, const size_t *origin,
                          const size_t *region, size_t row, size_t slice, const void *from, WAITS) {
    cl_int status = PASS(clEnqueueWriteImage, to, blocks, origin, region, row, slice, from);
    return was_written(status, to, region_bytes(status, region, to), event);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, WAITS) {
    cl_int status = PASS(clEnqueueCopyImage, from, to, from_origin, to_origin, region);
    return was_copied(status, from, to, region_bytes(status, region, to), event);
}

static cl_int fill_image(cl_command_queue queue, cl_mem to, const void *colour,
                         const size_t origin[3], const size_t region[3], WAITS) {
    cl_int status = PASS(clEnqueueFillImage, to, colour, origin, region);
    return was_copied(status, NULL, to, region_bytes(status, region, to), event);
}

static cl_int image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin,
                              const size_t *region, size_t offset, WAITS) {
    cl_int status = PASS(clEnqueueCopyImageToBuffer, from, to, origin, region, offset);
    return was_copied(status, from, to, region_bytes(status, region, from), event);
}

static cl_int buffer_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                              const size_t *origin, const size_t *region, WAITS) {
    cl_int status = PASS(clEnqueueCopyBufferToImage, from, to, offset, origin, region);
    return was_copied(status, from, to, region_bytes(status, region, to), event);
}

// A mapping brings the bytes to the host, and its end takes them back if it was for writing.
static void *was_mapped(void *pointer, cl_map_flags flags, size_t bytes, const cl_event *event) {
    if (!pointer)
        return NULL;
    *(size_t *)registry_get(&layer.mappings, pointer, sizeof bytes) =
        flags == CL_MAP_READ ? 0 : bytes;
    events_time_transfer(event, TRANSFER_MAP,
                         flags & CL_MAP_WRITE_INVALIDATE_REGION ? 0 : (double)bytes, true);
    return pointer;
}

static void was_unmapped(AllocationView view, const void *pointer, const cl_event *event) {
    const size_t *written = registry_find(&layer.mappings, pointer);
    size_t bytes = written ? *written : 0;
    if (bytes)
        view_write(view, bytes, CONTENTS_KNOWN);
    events_time_transfer(event, TRANSFER_MAP, (double)bytes, true);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, WAITS, cl_int *error) {
    return was_mapped(layer.next->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size,
                                                     count, waits, event, error),
                      flags, size, event);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                       WAITS, cl_int *error) {
    void *pointer = layer.next->clEnqueueMapImage(queue, image, blocks, flags, origin, region, row,
                                                  slice, count, waits, event, error);
    return was_mapped(pointer, flags, region_bytes(!pointer, region, image), event);
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *pointer, WAITS) {
    cl_int status = PASS(clEnqueueUnmapMemObject, memory, pointer);
    if (!status)
        was_unmapped(view_of_buffer(memory), pointer, event);
    return status;
}

static cl_int map_shared(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *pointer,
                         size_t size, WAITS) {
    cl_int status = PASS(clEnqueueSVMMap, blocks, flags, pointer, size);
    was_mapped(status ? NULL : pointer, flags, size, event);
    return status;
}

static cl_int unmap_shared(cl_command_queue queue, void *pointer, WAITS) {
    cl_int status = PASS(clEnqueueSVMUnmap, pointer);
    if (!status)
        was_unmapped(view_of_pointer(pointer), pointer, event);
    return status;
}

static cl_int copy_shared(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                          size_t size, WAITS) {
    cl_int status = PASS(clEnqueueSVMMemcpy, blocks, to, from, size);
    if (status)
        return status;
    AllocationView source = view_of_pointer(from), target = view_of_pointer(to);
    TransferKind kind = !target.allocation  ? TRANSFER_READ
                        : source.allocation ? TRANSFER_COPY
                                            : TRANSFER_WRITE;
    view_write(target, size, view_state(source));
    events_time_transfer(event, kind, (double)size, kind != TRANSFER_COPY);
    return status;
}

static cl_int fill_shared(cl_command_queue queue, void *to, const void *pattern, size_t period,
                          size_t size, WAITS) {
    cl_int status = PASS(clEnqueueSVMMemFill, to, pattern, period, size);
    if (!status) {
        view_write(view_of_pointer(to), size, CONTENTS_KNOWN);
        events_time_transfer(event, TRANSFER_COPY, (double)size, false);
    }
    return status;
}

void hook_transfers(cl_icd_dispatch *table) {
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueReadBufferRect = read_rectangle;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clEnqueueCopyBufferRect = copy_rectangle;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueCopyImageToBuffer = image_to_buffer;
    table->clEnqueueCopyBufferToImage = buffer_to_image;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueSVMMap = map_shared;
    table->clEnqueueSVMUnmap = unmap_shared;
    table->clEnqueueSVMMemcpy = copy_shared;
    table->clEnqueueSVMMemFill = fill_shared;
}
