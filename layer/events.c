// Event timers. The card has a clock of its own, on which each command starts when the one before
// has ended, whichever queue it is in.
#include "layer/layer.h"

#include <stddef.h>

// Some programs take a time of 0 for a failure.
static const double FIRST_NANOSECOND = 1e9;

typedef struct {
    bool is_timed;
    cl_ulong queued, start, end;
} EventTimes;

static void set_times(const cl_event *event, EventTimes times) {
    if (event && *event)
        *(EventTimes *)registry_get(&layer.events, *event, sizeof times) = times;
}

void events_time_command(const cl_event *event, double delay_seconds, double seconds) {
    layer_lock();
    cl_ulong queued = (cl_ulong)(FIRST_NANOSECOND + layer.clock_nanoseconds);
    cl_ulong start = queued + (cl_ulong)(delay_seconds * 1e9);
    layer.clock_nanoseconds += (delay_seconds + seconds) * 1e9;
    set_times(event, (EventTimes){true, queued, start, start + (cl_ulong)(seconds * 1e9)});
    layer_unlock();
}

void events_time_transfer(const cl_event *event, TransferKind kind, double bytes, bool over_bus) {
    double seconds = over_bus ? bytes / layer.card.bus_bytes_per_second
                              : 2 * bytes / layer.card.memory_bytes_per_second;
    events_time_command(event, 0, seconds);
    if (bytes > 0)
        layer_note(
            (LayerNote){NOTE_TRANSFER, .transfer = kind, .bytes = bytes, .seconds = seconds});
}

void events_leave_untimed(const cl_event *event) {
    set_times(event, (EventTimes){0});
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void *value,
                                 size_t *size) {
    cl_int status = layer.next->clGetEventProfilingInfo(event, name, room, value, size);
    const EventTimes *times = registry_find(&layer.events, event);
    if (status || !times || !times->is_timed)
        return status;
    cl_ulong time = name == CL_PROFILING_COMMAND_START  ? times->start
                    : name < CL_PROFILING_COMMAND_START ? times->queued
                                                        : times->end;
    return GIVE(((InfoRequest){room, value, size}), cl_ulong, time);
}

static cl_int take_no_time(cl_int status, const cl_event *event) {
    if (!status)
        events_time_command(event, 0, 0);
    return status;
}

static cl_int enqueue_marker(cl_command_queue queue, cl_event *event) {
    return take_no_time(layer.next->clEnqueueMarker(queue, event), event);
}

static cl_int enqueue_marker_after(cl_command_queue queue, cl_uint count, const cl_event *waits,
                                   cl_event *event) {
    return take_no_time(layer.next->clEnqueueMarkerWithWaitList(queue, count, waits, event), event);
}

static cl_int enqueue_barrier_after(cl_command_queue queue, cl_uint count, const cl_event *waits,
                                    cl_event *event) {
    return take_no_time(layer.next->clEnqueueBarrierWithWaitList(queue, count, waits, event),
                        event);
}

static cl_int migrate(cl_command_queue queue, cl_uint object_count, const cl_mem *objects,
                      cl_mem_migration_flags flags, cl_uint count, const cl_event *waits,
                      cl_event *event) {
    return take_no_time(layer.next->clEnqueueMigrateMemObjects(queue, object_count, objects, flags,
                                                               count, waits, event),
                        event);
}

static void count_user_events(int change) {
    layer_lock();
    layer.pending_user_events += change;
    layer_unlock();
}

static cl_event create_user_event(cl_context context, cl_int *error) {
    cl_event event = layer.next->clCreateUserEvent(context, error);
    count_user_events(event != NULL);
    return event;
}

static cl_int set_user_event(cl_event event, cl_int execution_status) {
    cl_int status = layer.next->clSetUserEventStatus(event, execution_status);
    count_user_events(status ? 0 : -1);
    return status;
}

void hook_events(cl_icd_dispatch *table) {
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clEnqueueMarker = enqueue_marker;
    table->clEnqueueMarkerWithWaitList = enqueue_marker_after;
    table->clEnqueueBarrierWithWaitList = enqueue_barrier_after;
    table->clEnqueueMigrateMemObjects = migrate;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
}
