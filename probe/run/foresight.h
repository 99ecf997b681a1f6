// Watches two trips of a loop, works out each lane's last trip, and moves the counters to any
// other.
#pragma once

#include "probe/run/wavefront.h"

typedef struct {
    double gaps[MOST_LANES]; // between a test's operands; only the first, if it is uniform
    bool is_uniform;
    double runs; // of the test's block, when it was last looked at
    int sightings;
} TestWatch;

typedef struct {
    int loop;
    LaneValues *starts, *steps; // by phi of the header
    TestWatch *tests;
    double start_trip;

    bool is_complete;        // no test that is known can end the loop sooner
    double last[MOST_LANES]; // each lane's last trip; INFINITY if it can't be foreseen
    double earliest, latest; // of those
} Foresight;

// Call these before a trip, after it, and after the next, whose number is `trip`.
void foresight_begin(Foresight *foresight, SliceWave *wave, int loop);
void foresight_watch(Foresight *foresight, SliceWave *wave, Lanes lanes);
void foresight_conclude(Foresight *foresight, SliceWave *wave, Lanes lanes, double trip);

void foresight_cap(Foresight *foresight, Lanes lanes, double last_trip);

// Sets the counters for a trip, or in each lane for its last if that comes sooner.
void foresight_jump(const Foresight *foresight, SliceWave *wave, Lanes lanes, double trip);
