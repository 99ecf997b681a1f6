// A profiled program's launches and transfers, in the order and at the length that they would have.
import {byId, html, show} from "../shared/dom.js";
import {counted, duration, short} from "../shared/figures.js";
import {Lanes} from "./lanes.js";
import {ANALYSES} from "./model.js";

const KINDS = ["kernel", "write", "read", "copy", "map"];

/** @param {import("./model.js").Run} run @param {import("./view.js").View | null} view */
export function drawRun({program, seconds, events}, view) {
    /** @type {Map<string, import("./lanes.js").Lane>} */
    const lanes = new Map();
    for (const event of events) {
        const label = event.name || event.kind,
            key = `${event.kind} ${label}`;
        const analysis = ANALYSES[Number(event.analysis)];
        const kernel = analysis && analysis.kernels.find(each => each.name === event.name);
        const lane = lanes.get(key) || {label, spans: []};
        lanes.set(key, lane);
        lane.spans.push({
            start: event.start,
            end: event.start + event.seconds,
            tone: KINDS.indexOf(event.kind),
            describe: () => [
                html("strong", {}, label),
                html(
                    "p",
                    {},
                    `${duration(event.seconds)}, from ${duration(event.start)}`,
                    event.calls > 1 && `; ${counted(event.calls, "call")}`,
                    event.bytes ? `; ${short(event.bytes)} bytes` : "",
                ),
            ],
            choose: () => view && kernel && view.chooseKernel(kernel),
        });
    }
    byId("run").hidden = false;
    show(byId("run-status"), html("code", {}, program), `: ${duration(seconds)} on the card`);
    show(
        byId("run-lanes"),
        seconds > 0 &&
            lanes.size > 0 &&
            new Lanes([...lanes.values()], {
                label: "Launches and transfers",
                end: seconds,
                legend: KINDS,
                spell: duration,
            }).element,
    );
}
