#include "isa/vliw/compiler/pack/channels.h"

#include "isa/vliw/compiler/variables/variables.h"

Channels channels_start(Arena *arena, OpGraph *graph, const SchedulingDag *dag,
                        const Pressure *elsewhere) {
    Channels channels = {.arena = arena,
                         .graph = graph,
                         .dag = dag,
                         .elsewhere = elsewhere,
                         .counted_in = ARENA_ARRAY(arena, int, dag->live_ranges.count)};
    for (int range = 0; range < dag->live_ranges.count; range++)
        if (dag->live_ranges.items[range].node < 0)
            channels_count(&channels, range, true);
    channels.leaving = (Pressure){0};
    return channels;
}

void channels_choose(Channels *channels, int value, int channel) {
    ValueInfo *chosen = &channels->graph->values.items[value];
    if (!value || chosen->channel != UNASSIGNED)
        return;
    chosen->channel = channel;
    ARRAY_PUSH(channels->arena, &channels->choices, (ChannelChoice){value, channel});
}

void channels_take_back(Channels *channels, int count) {
    while (channels->choices.count > count) {
        int value = channels->choices.items[--channels->choices.count].value;
        channels->graph->values.items[value].channel = UNASSIGNED;
    }
}

int channels_cost(const Channels *channels, int range, int channel) {
    const LiveRange *info = &channels->dag->live_ranges.items[range];
    // Stores and LDS operations need x, so the rest keep away from it.
    int cost = 2 * channels->in_all.of_channel[channel] + (channel == 0);
    if (!info->needs_gpr)
        return cost;
    int elsewhere = channels->elsewhere[range].of_channel[channel];
    int in_gprs = max_int(channels->in_gprs.of_channel[channel],
                          elsewhere ? elsewhere + channels->leaving.of_channel[channel] : 0);
    return cost + 8 * in_gprs + 4 * (channel == 0);
}

int channels_cheapest(const Channels *channels, int range, const Pressure *extra) {
    unsigned open =
        variables_open_channels(channels->graph, channels->dag->live_ranges.items[range].value);
    int best = 0, best_cost = INT_MAX;
    for (int channel = 0; channel < 4; channel++) {
        int cost = channels_cost(channels, range, channel) + extra->of_channel[channel];
        if (open >> channel & 1 && cost < best_cost) {
            best = channel;
            best_cost = cost;
        }
    }
    return best;
}

void channels_count(Channels *channels, int range, bool live) {
    const LiveRange *info = &channels->dag->live_ranges.items[range];
    int channel = channels->graph->values.items[info->value].channel;
    if (channel == UNASSIGNED || live == (channels->counted_in[range] != 0))
        return;
    channels->counted_in[range] = live ? channel + 1 : 0;
    int change = live ? 1 : -1;
    channels->in_all.of_channel[channel] += change;
    channels->in_gprs.of_channel[channel] += info->needs_gpr ? change : 0;
    channels->leaving.of_channel[channel] += live && channels->elsewhere[range].of_channel[channel];
}
