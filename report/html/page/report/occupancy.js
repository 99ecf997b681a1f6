// The wavefronts that one compute unit holds, against each resource, and what to shed for more.
import {byId, html, show} from "../shared/dom.js";
import {counted} from "../shared/figures.js";
import {term} from "./glossary.js";
import {Plot, linearAxis} from "./plot.js";

/** @typedef {import("./model.js").Card} Card */

/** @type {Record<string, {term: string, unit: string}>} */
const RESOURCES = {
    gprs: {term: "gprs", unit: "registers for a thread"},
    sgprs: {term: "sgprs", unit: "scalar registers"},
    lds: {term: "lds_bytes", unit: "bytes of LDS for a group"},
    group_size: {term: "group_size", unit: "threads in a group"},
};

/**
 * @param {import("./model.js").Resource} resource
 * @param {Card["residency"]} residency
 * @param {number} width
 */
function plotOf({id, amount, curve}, {waves, most}, width) {
    const end = Math.max(curve[curve.length - 1][0], amount, 1) * 1.08;
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(end / 5)));
    const plot = new Plot(
        width,
        190,
        linearAxis(RESOURCES[id].unit, end, step, value =>
            value >= 2048 ? `${value / 1024} K` : `${value}`,
        ),
        linearAxis("wavefronts", most * 1.05, Math.ceil(most / 4)),
    );
    plot.line(
        curve.flatMap(([from, fit], index) => [
            [from, fit],
            [index + 1 < curve.length ? curve[index + 1][0] : end, fit],
        ]),
        "curve",
    );
    plot.point(amount, waves, {class: "point"});
    plot.label(amount, waves, amount.toLocaleString("en"), "");
    return plot.element;
}

/**
 * Where several resources limit it at once, all of them have to give.
 * @param {Card} card
 */
function advice({residency: {resources}}) {
    const limits = resources.filter(each => each.limits);
    const amounts = limits.map(
        ({id, shedTo}) => `${shedTo.toLocaleString("en")} ${RESOURCES[id].unit}`,
    );
    return (
        limits.length > 0 &&
        limits.every(each => each.shedTo > 0) &&
        ` With ${amounts.join(" and ")}, it would hold ${limits[0].wavesThen}.`
    );
}

/** @param {Card} card */
export function drawOccupancy(card) {
    const {residency} = card;
    show(
        byId("occupancy-status"),
        `A compute unit holds ${residency.waves} of its `,
        term("wavefront", counted(residency.most, "wavefront")),
        ".",
        advice(card),
    );
    const figures = residency.resources.map(({id, limits}) =>
        html(
            "figure",
            {class: limits && "limiting"},
            html(
                "figcaption",
                {},
                term(RESOURCES[id].term),
                limits && html("strong", {}, " ◀ a limit"),
            ),
        ),
    );
    show(byId("occupancy-plots"), figures);
    figures.forEach((figure, index) =>
        figure.append(
            plotOf(residency.resources[index], residency, figure.children[0].clientWidth),
        ),
    );
}
