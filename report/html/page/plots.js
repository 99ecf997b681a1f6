// The roofline, and occupancy against each resource.
/* global byId, counted, html, short, svg, term, tip, view */
/* exported drawRoofline, drawOccupancy */
"use strict";

const RESOURCES = {
    gprs: {term: "gprs", axis: "registers for a thread"},
    sgprs: {term: "sgprs", axis: "scalar registers for a wavefront"},
    lds: {term: "lds_bytes", axis: "bytes for a group"},
    group_size: {term: "group_size", axis: "threads in a group"},
};

// An axis maps a value to a fraction of its length.
function linearAxis(title, end, step, spell = String) {
    const ticks = Array.from({length: Math.floor(end / step) + 1}, (_, index) => index * step);
    return {title, ticks, spell, at: value => value / end};
}

function logAxis(title, values, margin) {
    const low = Math.min(...values) / margin, high = Math.max(...values) * margin;
    const steps = high / low < 300 ? [1, 2, 5] : [1], ticks = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++)
        ticks.push(...steps.map(step => step * 10 ** power));
    return {title, low, high, spell: short,
            ticks: ticks.filter(each => each >= low && each <= high),
            at: value => Math.log(value / low) / Math.log(high / low)};
}

class Plot {
    constructor(width, height, across, up, label) {
        const left = 56, right = width - 16, top = 12, bottom = height - 40;
        this.x = value => left + across.at(value) * (right - left);
        this.y = value => bottom - up.at(value) * (bottom - top);
        const text = (x, y, anchor, words, more = {}) =>
            svg("text", {x, y, "text-anchor": anchor, ...more}, words);
        this.element = svg("svg", {class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img",
                                   "aria-label": label},
            across.ticks.map(tick => [
                svg("path", {class: "rule", d: `M${this.x(tick)} ${top}V${bottom}`}),
                text(this.x(tick), bottom + 16, "middle", across.spell(tick))]),
            up.ticks.map(tick => [
                svg("path", {class: "rule", d: `M${left} ${this.y(tick)}H${right}`}),
                text(left - 6, this.y(tick) + 4, "end", up.spell(tick))]),
            svg("path", {class: "axis", d: `M${left} ${top}V${bottom}H${right}`}),
            text((left + right) / 2, height - 6, "middle", across.title),
            text(-(top + bottom) / 2, 12, "middle", up.title, {transform: "rotate(-90)"}));
    }

    line(points, kind) {
        const corners = points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join(" ");
        this.element.append(svg("polyline", {class: kind, points: corners}));
    }

    point(x, y, attributes) {
        this.element.append(svg("circle", {cx: this.x(x), cy: this.y(y), r: 5.5, ...attributes}));
    }

    // On whichever side of the point has more room.
    label(x, y, words, kind, rise = 0) {
        const leftward = this.x(x) > this.element.viewBox.baseVal.width * 0.7;
        this.element.append(svg("text", {class: `label ${kind}`, y: this.y(y) + 4 - rise,
                                         x: this.x(x) + (leftward ? -10 : 10),
                                         "text-anchor": leftward ? "end" : "start"}, words));
    }
}

function roofPoint(card) {
    const {operations, bytes, peakOperations, peakBytes} = card.roofline;
    return {card, peakOperations, peakBytes, ridge: peakOperations / peakBytes,
            intensity: operations / bytes, rate: operations * card.threads_per_second};
}

function drawRoofs(plot, points, across, up) {
    const labelled = [];
    for (const each of points) {
        const start = Math.max(across.low, up.low / each.peakBytes);
        plot.line([[start, start * each.peakBytes], [each.ridge, each.peakOperations],
                   [across.high, each.peakOperations]],
                  each.card === view.card ? "curve" : "curve faint");
    }
    for (const each of points)
        plot.point(each.intensity, each.rate, {
            class: each.card === view.card ? "point" : "point faint",
            onclick: () => view.change({card: each.card}),
            ...tip.of(() => `${each.card.shown.gpu}: ${short(each.rate)} of ` +
                `${short(each.peakOperations)} operations/s, at ${short(each.intensity)} a byte`)});
    for (const each of [...points].reverse()) { // the chosen card's name wins any crowding
        const x = plot.x(each.intensity), y = plot.y(each.rate);
        if (labelled.some(other => Math.abs(other.y - y) < 13 && Math.abs(other.x - x) < 80))
            continue;
        labelled.push({x, y});
        plot.label(each.intensity, each.rate, each.card.shown.gpu,
                   each.card === view.card ? "" : "faint");
    }
}

function drawRoofline() {
    const cards = [...view.kernel.cards.filter(card => card !== view.card), view.card];
    const points = cards.map(roofPoint).filter(each =>
        [each.intensity, each.rate, each.ridge].every(value => value > 0 && isFinite(value)));
    if (!points.length) {
        byId("roofline-plot").replaceChildren(html("p", {class: "aside"},
            "The kernel moves no memory or does no arithmetic, so it has no place on a roofline."));
        return;
    }
    const across = logAxis("operations for each byte of memory traffic",
                           points.flatMap(each => [each.intensity, each.ridge]), 4);
    const up = logAxis("operations a second",
                       points.flatMap(each => [each.rate / 1.5, each.peakOperations]), 1.5);
    const plot = new Plot(520, 400, across, up, "Roofline of each card, with the kernel's point");
    drawRoofs(plot, points, across, up);
    byId("roofline-plot").replaceChildren(plot.element);
}

function occupancyFigure(resource, {waves, max_waves: most}) {
    const words = RESOURCES[resource.id], curve = resource.curve;
    const end = Math.max(curve[curve.length - 1][0], resource.amount, 1) * 1.08;
    const spell = value => value >= 2048 ? `${value / 1024} K` : String(value);
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(end / 5)));
    const plot = new Plot(330, 180, linearAxis(words.axis, end, step, spell),
                          linearAxis("wavefronts", most * 1.05, most / 4),
                          `Wavefronts against ${words.axis}`);
    plot.line(curve.flatMap(([amount, fit], index) =>
        [[amount, fit], [index + 1 < curve.length ? curve[index + 1][0] : end, fit]]), "curve");
    plot.point(resource.amount, waves, {class: "point"});
    plot.label(resource.amount, waves, resource.amount.toLocaleString("en"), "",
               waves > most / 2 ? -14 : 14);
    const advice = resource.limits && resource.shedTo > 0 &&
        `: ${resource.shedTo.toLocaleString("en")} would allow ${resource.wavesThen}`;
    return html("figure", {class: resource.limits && "limiting"},
        html("figcaption", {}, term(words.term),
             resource.limits && html("strong", {}, " ◀ the limit"), advice),
        plot.element);
}

function drawOccupancy() {
    const {occupancy, resources, shown} = view.card;
    byId("occupancy-status").textContent = `${shown.gpu}: ${occupancy.waves} of ` +
        `${counted(occupancy.max_waves, "wavefront")} (${shown["occupancy.percent"]})`;
    byId("occupancy-plots").replaceChildren(
        ...resources.map(resource => occupancyFigure(resource, occupancy)));
}
