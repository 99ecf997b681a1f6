// The choice of channels. A value's channel is the slot that computes it, and the fullest channel
// sets the number of registers, so the packer keeps count of what each one holds.
#pragma once

#include "isa/vliw/compiler/pack/tasks.h"

typedef struct {
    int value, channel;
} Choice;

typedef ARRAY(Choice) Choices;

typedef struct {
    int of_channel[4];
} Load;

typedef struct {
    Arena *arena;
    Graph *graph;
    const Tasks *tasks;
    const Load *elsewhere; // by life: the most that the blocks packed so far hold where it is live
    Load in_gprs, in_all;  // what is live now: the values that need a register, and all of them
    Load leaving;          // the values for those other blocks that this one has chosen for
    int *counted_in;       // by life: 1 more than the channel that it is counted in, or 0
    Choices choices;       // so that they can be taken back
} Channels;

Channels channels_start(Arena *arena, Graph *graph, const Tasks *tasks, const Load *elsewhere);

void channels_choose(Channels *channels, int value, int channel);

// Takes back the latest choices, until so many are left.
void channels_take_back(Channels *channels, int count);

// Lower is better.
int channels_cost(const Channels *channels, int life, int channel);

// Of the open channels, with `extra` added to each one's cost.
int channels_cheapest(const Channels *channels, int life, const Load *extra);

// Starts or stops counting a life, if its value has a channel.
void channels_count(Channels *channels, int life, bool live);
