// What the host's side adds to a launch: starting it, and copying its buffers.
#pragma once

#include "gpus/gpus.h"
#include "probe/launch.h"

typedef struct {
    double launch_seconds, transfer_seconds;
    double transfer_bytes, transfer_gbps;
    bool launch_assumed, rate_assumed;
} Overheads;

Overheads overheads_of(const Launch *launch, const Gpu *gpu, double transfer_bytes);
