// The choice of channels. A value's channel is the slot that computes it, and the fullest channel
// sets the number of registers, so the packer keeps count of what each one holds.
#pragma once

#include "isa/vliw/compiler/pack/dag.h"

typedef struct {
    int value, channel;
} ChannelChoice;

typedef ARRAY(ChannelChoice) ChannelChoices;

typedef struct {
    int of_channel[4];
} Pressure;

typedef struct {
    Arena *arena;
    OpGraph *graph;
    const SchedulingDag *dag;
    const Pressure
        *elsewhere; // by live range: the most that the blocks packed so far hold where it is live
    Pressure in_gprs, in_all; // what is live now: the values that need a register, and all of them
    Pressure leaving;         // the values for those other blocks that this one has chosen for
    int *counted_in;          // by live range: 1 more than the channel that it is counted in, or 0
    ChannelChoices choices;   // so that they can be taken back
} Channels;

Channels channels_start(Arena *arena, OpGraph *graph, const SchedulingDag *dag,
                        const Pressure *elsewhere);

void channels_choose(Channels *channels, int value, int channel);

// Takes back the latest choices, until so many are left.
void channels_take_back(Channels *channels, int count);

// Lower is better.
int channels_cost(const Channels *channels, int range, int channel);

// Of the open channels, with `extra` added to each one's cost.
int channels_cheapest(const Channels *channels, int range, const Pressure *extra);

// Starts or stops counting a live range, if its value has a channel.
void channels_count(Channels *channels, int range, bool live);
