// A launch is refused if the card would refuse it. Else it is estimated, and executed if it can be.
#include "layer/recognise.h"

#include <string.h>

static cl_int read_sizes(KernelCall *call, cl_uint dimensions, const size_t *offset,
                         const size_t *global, const size_t *local) {
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (!global)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    for (cl_uint d = 0; d < 3; d++) {
        call->global[d] = d < dimensions ? (int64_t)global[d] : 1;
        call->local[d] = !local ? 0 : d < dimensions ? (int64_t)local[d] : 1;
        call->offset[d] = offset && d < dimensions ? (int64_t)offset[d] : 0;
        if (call->global[d] < 0)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (local && (call->local[d] <= 0 || call->global[d] % call->local[d]))
            return CL_INVALID_WORK_GROUP_SIZE;
    }
    return CL_SUCCESS;
}

static cl_int read_arguments(KernelCall *call) {
    const KernelRecord *kernel = call->kernel;
    for (int i = 0; i < kernel->facts.argument_count; i++) {
        const SetArgument *argument = &kernel->arguments[i];
        if (!argument->is_set)
            return CL_INVALID_KERNEL_ARGS;
        void *handle = NULL;
        if (kernel->facts.uses[i] & (USE_BUFFER | USE_IMAGE) && argument->bytes &&
            argument->size == sizeof handle)
            memcpy((void *)&handle, argument->bytes, sizeof handle);
        call->views[i] = argument->is_shared ? view_of_pointer(handle) : view_of_buffer(handle);
    }
    return CL_SUCCESS;
}

// What is worked out from lost contents is lost too.
static void note_writes(const KernelCall *call, bool is_executed) {
    const KernelFacts *facts = &call->kernel->facts;
    bool is_lost = !is_executed;
    for (int i = 0; i < facts->argument_count; i++)
        is_lost |= view_state(call->views[i]) == CONTENTS_LOST;
    for (int i = 0; i < facts->argument_count; i++)
        if (facts->uses[i] & USE_WRITTEN)
            view_write(call->views[i], 0, is_lost ? CONTENTS_LOST : CONTENTS_KNOWN);
}

// For a kernel that kanalyze has no figures for.
static cl_int note_blind_launch(cl_int status, const KernelRecord *kernel, bool is_executed,
                                const cl_event *event) {
    if (status)
        return status;
    layer_lock();
    layer.blind_launches++;
    layer_unlock();
    events_leave_untimed(event);
    layer_note(kernel ? (LayerNote){NOTE_CALL, .kernel = kernel->facts.id, .launch = NO_LAUNCH,
                                    .is_executed = is_executed}
                      : (LayerNote){NOTE_TROUBLE, .trouble = TROUBLE_NO_SOURCE});
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint count, const cl_event *waits, cl_event *event) {
    KernelCall call = {kernel_record(handle), .queue = queue, .wait_count = count, .waits = waits};
    cl_int status = read_sizes(&call, dimensions, offset, global, local);
    if (status)
        return status;
    if (!call.global[0] || !call.global[1] || !call.global[2])
        return layer.dispatch.clEnqueueMarkerWithWaitList(queue, count, waits, event);
    const KernelFacts *facts = call.kernel ? kernel_facts(call.kernel, call.local) : NULL;
    bool is_known = facts && facts->is_known, is_sampled = false;
    status = is_known ? read_arguments(&call) : CL_SUCCESS;
    if (status)
        return status;
    if (facts && facts->is_refused)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    LaunchFacts launch =
        is_known ? recognise_launch(&call, &is_sampled) : (LaunchFacts){.id = NO_LAUNCH};
    if (launch.verdict != LAUNCH_RUNS)
        return launch.verdict == LAUNCH_WRONG_GROUP ? CL_INVALID_WORK_GROUP_SIZE
                                                    : CL_OUT_OF_RESOURCES;

    bool executes =
        layer.card.executes && !(facts && (call.kernel->is_stub || facts->has_assembly));
    status = executes ? layer.next->clEnqueueNDRangeKernel(queue, handle, dimensions, offset,
                                                           global, local, count, waits, event)
                      : layer.next->clEnqueueMarkerWithWaitList(queue, count, waits, event);
    if (is_known && !status)
        note_writes(&call, executes);
    if (status || launch.id == NO_LAUNCH)
        return note_blind_launch(status, call.kernel, executes, event);
    events_time_command(event, layer.card.launch_seconds, launch.seconds);
    layer_note((LayerNote){NOTE_CALL, .kernel = facts->id, .launch = launch.id,
                           .is_executed = executes, .is_sampled = is_sampled});
    return status;
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                           const cl_event *waits, cl_event *event) {
    const size_t one = 1;
    return enqueue_range(queue, kernel, 1, NULL, &one, &one, count, waits, event);
}

void hook_launches(cl_icd_dispatch *table) {
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
}
