// What each wavefront of one compute unit does and waits for, from the simulator.
import {byId, html, show} from "../shared/dom.js";
import {counted, percent, short} from "../shared/figures.js";
import {Lanes} from "./lanes.js";
import {WORDS} from "./model.js";

/** @typedef {import("./lanes.js").TimeSpan} TimeSpan */

const COMPUTING = 0; // among the states

/**
 * The clocks in which any of them runs.
 * @param {TimeSpan[]} spans in order of their starts
 */
function covered(spans) {
    let clocks = 0,
        reached = 0;
    for (const {start, end} of spans) {
        clocks += Math.max(0, end - Math.max(start, reached));
        reached = Math.max(reached, end);
    }
    return clocks;
}

/** @param {import("./view.js").View} view */
export function drawTimeline(view) {
    const {timeline} = view.choice.card,
        {instructions, rows} = view.program;
    byId("timeline").hidden = !timeline;
    if (!timeline) return;
    /** @param {import("./model.js").Timeline["waves"][0]} wave @returns {TimeSpan[]} */
    const spansOf = ({group, wave, spans}) =>
        spans.map(([start, end, tone, index]) => {
            const instruction = instructions[index];
            return {
                start,
                end,
                tone,
                describe: () => [
                    html("strong", {}, `Group ${group}, wavefront ${wave}: ${WORDS.states[tone]}`),
                    html(
                        "p",
                        {},
                        `${counted(Math.round(end - start), "clock")}, ` +
                            `from clock ${Math.round(start)}`,
                        instruction && instruction.line > 0 && `, at line ${instruction.line}`,
                    ),
                    instruction && html("code", {}, rows[instruction.row].text),
                ],
                choose: () => {
                    if (!instruction) return;
                    view.change({line: instruction.key, instruction});
                    byId("code").scrollIntoView();
                },
            };
        });
    /** @param {number[]} numbers */
    const distinct = numbers => [...new Set(numbers)].sort((a, b) => a - b);
    // Over a SIMD's wavefronts goes the sum of their computing: a gap there is latency that shows.
    const lanes = distinct(timeline.waves.map(wave => wave.simd)).flatMap(simd => {
        const waves = timeline.waves.filter(wave => wave.simd === simd);
        const own = distinct(waves.map(wave => wave.slot)).map((slot, index) => ({
            label: `${index}`,
            spans: waves.filter(wave => wave.slot === slot).flatMap(spansOf),
        }));
        const busy = own
            .flatMap(lane => lane.spans)
            .filter(span => span.tone === COMPUTING)
            .sort((a, b) => a.start - b.start);
        return [
            {
                label: `SIMD ${simd}: ${percent(covered(busy) / timeline.clocks)}`,
                spans: busy,
                isSum: true,
            },
            ...own,
        ].filter(lane => lane.spans.length);
    });
    byId("timeline-status").textContent =
        `${counted(timeline.waves.length, "wavefront")} over ` +
        `${counted(Math.round(timeline.clocks), "clock")}` +
        (timeline.shortened ? "; long loops show their first trips only" : "") +
        ". A SIMD's top lane shows when any of its wavefronts computes.";
    show(
        byId("timeline-lanes"),
        lanes.length > 0 &&
            new Lanes(lanes, {
                label: "Wavefronts",
                end: timeline.clocks,
                legend: WORDS.states,
                spell: short,
            }).element,
    );
}
