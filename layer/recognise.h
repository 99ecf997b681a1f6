// Tells which distinct launch a call is, and has kanalyze estimate it if it is a new one.
#pragma once

#include "layer/kernels.h"
#include "layer/memory.h"

typedef struct {
    KernelRecord *kernel;
    int64_t global[3], local[3], offset[3];
    AllocationView views[MAX_KERNEL_ARGUMENTS]; // of the arguments that are buffers or images
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
} KernelCall;

// `is_sampled` is set if the call was only taken to be like an earlier one.
LaunchFacts recognise_launch(const KernelCall *call, bool *is_sampled);
