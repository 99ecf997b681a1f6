// The bytes that a launch must move, whatever the caches do and in whatever order its groups run.
#pragma once

#include "estimators/workload.h"

typedef struct {
    double memory_bytes;   // to and from the card's memory
    double transfer_bytes; // between the host and the card
} LeastTraffic;

LeastTraffic least_traffic_of(Arena *scratch, const Workload *work);

// To the colour targets, by the whole launch.
double colour_bytes_written(const Workload *work);

// Whether a vector memory instruction reaches a buffer, an image or scratch.
bool moves_data(const Workload *work, const Instruction *instruction);
