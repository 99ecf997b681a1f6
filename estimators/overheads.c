#include "estimators/overheads.h"

static const double LAUNCH_SECONDS = 20e-6;
static const double EARLY_APU_LAUNCH_SECONDS = 0.7e-3, EARLY_APU_GBPS = 2; // measured on an E-350

// About three quarters of the PCI Express of the card's day.
static double bus_gbps(Generation generation) {
    if (generation == GENERATION_CDNA3 || generation == GENERATION_RDNA4)
        return 48;
    return generation > GENERATION_GCN5 ? 24 : generation >= GENERATION_GCN1 ? 12 : 5.5;
}

Overheads overheads_of(const Launch *launch, const Gpu *gpu, double transfer_bytes) {
    bool early_apu = gpu->shares_host_memory && arch_is_vliw(gpu->target.arch);
    Overheads overheads = {.launch_seconds = launch->launch_seconds,
                           .transfer_bytes = transfer_bytes,
                           .transfer_gbps = launch->transfer_gbps,
                           .launch_assumed = !launch->has_launch_seconds,
                           .rate_assumed = launch->transfer_gbps <= 0};
    if (overheads.launch_assumed)
        overheads.launch_seconds = early_apu ? EARLY_APU_LAUNCH_SECONDS : LAUNCH_SECONDS;
    if (overheads.rate_assumed)
        overheads.transfer_gbps = early_apu ? EARLY_APU_GBPS : bus_gbps(gpu->generation);
    overheads.transfer_seconds = transfer_bytes / (overheads.transfer_gbps * 1e9);
    return overheads;
}
