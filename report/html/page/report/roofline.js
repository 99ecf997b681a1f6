// Each card's roof, and the kernel's point at its ceiling.
import {byId, html, show} from "../shared/dom.js";
import {short} from "../shared/figures.js";
import {tipOf} from "../shared/tip.js";
import {Plot, logAxis} from "./plot.js";

/** @param {import("./model.js").Card} card */
function roofPoint(card) {
    const {operations, bytes, peakOperations, peakBytes} = card.roofline;
    return {
        card,
        peakOperations,
        peakBytes,
        ridge: peakOperations / peakBytes,
        intensity: operations / bytes,
        rate: operations * card.threads_per_second,
    };
}

/** @param {import("./view.js").View} view */
export function drawRoofline(view) {
    const {kernel, card: chosen} = view.choice,
        pane = byId("roofline-plot");
    const points = [...kernel.cards.filter(card => card !== chosen), chosen]
        .map(roofPoint)
        .filter(each =>
            [each.intensity, each.rate, each.ridge].every(value => value > 0 && isFinite(value)),
        );
    if (!points.length)
        return show(
            pane,
            html(
                "p",
                {class: "aside"},
                "The kernel has no memory traffic or no arithmetic, so no place on a roofline.",
            ),
        );
    const across = logAxis(
        "operations for each byte of memory traffic",
        points.flatMap(each => [each.intensity, each.ridge]),
        4,
    );
    const up = logAxis(
        "operations a second",
        points.flatMap(each => [each.rate / 1.5, each.peakOperations]),
        1.5,
    );
    const plot = new Plot(pane.clientWidth, Math.min(420, pane.clientWidth * 0.85), across, up);
    /** @param {{card: import("./model.js").Card}} point */
    const tone = ({card}) => (card === chosen ? "" : "faint");
    for (const each of points) {
        const start = Math.max(across.low, up.low / each.peakBytes);
        plot.line(
            [
                [start, start * each.peakBytes],
                [each.ridge, each.peakOperations],
                [across.high, each.peakOperations],
            ],
            `curve ${tone(each)}`,
        );
    }
    for (const each of points)
        plot.point(each.intensity, each.rate, {
            class: `point ${tone(each)}`,
            onclick: () => view.chooseCard(each.card),
            ...tipOf(
                () =>
                    `${each.card.shown.gpu}: ${short(each.rate)} of ` +
                    `${short(each.peakOperations)} operations/s, ` +
                    `at ${short(each.intensity)} a byte`,
            ),
        });
    for (const each of points.reverse())
        // the chosen card's name wins any crowding
        plot.label(each.intensity, each.rate, each.card.shown.gpu, tone(each));
    show(pane, plot.element);
}
