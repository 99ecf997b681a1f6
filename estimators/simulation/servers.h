// Each server takes one request at a time, in the order of their arrival. Of those that the chip
// shares, a compute unit has its share.
#pragma once

#include "estimators/time_account.h"

enum { MOST_SIMDS = 4 };

typedef struct {
    double free_at[SERVER_COUNT][MOST_SIMDS];
    double busy[SERVER_COUNT]; // clocks of all its kind, for all the runs that requests stand for
} Servers;

// Returns when the request is done.
static inline double serve(Servers *servers, ServerKind kind, int which, double arrival,
                           double clocks, double runs) {
    if (clocks <= 0)
        return arrival;
    double *free_at = &servers->free_at[kind][which];
    servers->busy[kind] += clocks * runs;
    return *free_at = (arrival > *free_at ? arrival : *free_at) + clocks;
}
