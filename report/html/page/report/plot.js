// A plot, drawn at the width that it is shown at, so that its text is as large on a phone as
// anywhere. No label is put over another.
import {svg} from "../shared/dom.js";
import {short} from "../shared/figures.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {number} low
 * @property {number} high
 * @property {number[]} ticks
 * @property {(value: number) => string} spell
 * @property {(value: number) => number} at maps a value to a fraction of its length
 */

const CHARACTER_PIXELS = 7.6,
    LINE_PIXELS = 15,
    POINT_PIXELS = 6;

/** @type {(title: string, high: number, step: number, spell?: Axis["spell"]) => Axis} */
export const linearAxis = (title, high, step, spell = String) => ({
    title,
    low: 0,
    high,
    spell,
    at: value => value / high,
    ticks: Array.from({length: Math.floor(high / step) + 1}, (_, index) => index * step),
});

/** @param {string} title @param {number[]} values @param {number} margin @returns {Axis} */
export function logAxis(title, values, margin) {
    const low = Math.min(...values) / margin,
        high = Math.max(...values) * margin;
    const steps = high / low < 300 ? [1, 2, 5] : [1],
        ticks = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++)
        ticks.push(...steps.map(step => step * 10 ** power));
    return {
        title,
        low,
        high,
        spell: short,
        ticks: ticks.filter(each => each >= low && each <= high),
        at: value => Math.log(value / low) / Math.log(high / low),
    };
}

export class Plot {
    /** @param {number} width @param {number} height @param {Axis} across @param {Axis} up */
    constructor(width, height, across, up) {
        const left = 60,
            right = width - 12,
            top = 12,
            bottom = height - 42;
        this.frame = new DOMRect(left, 0, width - left, bottom);
        /** @type {DOMRect[]} */
        this.taken = [];
        /** @param {number} value */
        this.x = value => left + across.at(value) * (right - left);
        /** @param {number} value */
        this.y = value => bottom - up.at(value) * (bottom - top);
        this.element = svg(
            "svg",
            {
                class: "plot",
                viewBox: `0 0 ${width} ${height}`,
                role: "img",
                "aria-label": `${up.title}, against ${across.title}`,
            },
            svg("path", {
                class: "rule",
                d: across.ticks
                    .map(tick => `M${this.x(tick)} ${top}V${bottom}`)
                    .concat(up.ticks.map(tick => `M${left} ${this.y(tick)}H${right}`))
                    .join(""),
            }),
            svg("path", {class: "axis", d: `M${left} ${top}V${bottom}H${right}`}),
            svg("text", {x: width / 2, y: height - 6}, across.title),
            svg("text", {x: -(top + bottom) / 2, y: 11, transform: "rotate(-90)"}, up.title),
        );
        const whole = new DOMRect(0, 0, width, height);
        for (const tick of across.ticks)
            this.write(across.spell(tick), "", whole, () => [[this.x(tick), bottom + 15]]);
        for (const tick of up.ticks)
            this.write(up.spell(tick), "", whole, half => [[left - 3 - half, this.y(tick)]]);
    }

    /**
     * Writes at the first of the centres that is free, or not at all.
     * @param {string} words @param {string} kind @param {DOMRect} within
     * @param {(halfWidth: number) => number[][]} centres
     */
    write(words, kind, within, centres) {
        const half = (words.length * CHARACTER_PIXELS) / 2 + 2;
        const box = centres(half)
            .map(([x, y]) => new DOMRect(x - half, y - LINE_PIXELS / 2, 2 * half, LINE_PIXELS))
            .find(
                own =>
                    own.left >= within.left &&
                    own.right <= within.right &&
                    own.top >= within.top &&
                    own.bottom <= within.bottom &&
                    this.taken.every(
                        other =>
                            own.right <= other.left ||
                            other.right <= own.left ||
                            own.bottom <= other.top ||
                            other.bottom <= own.top,
                    ),
            );
        if (!box) return;
        this.taken.push(box);
        this.element.append(svg("text", {class: kind, x: box.x + half, y: box.bottom - 3}, words));
    }

    /** @param {number[][]} points @param {string} kind */
    line(points, kind) {
        const corners = points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join(" ");
        this.element.append(svg("polyline", {class: kind, points: corners}));
    }

    /**
     * @param {number} x
     * @param {number} y
     * @param {import("../shared/dom.js").Attributes} attributes
     */
    point(x, y, attributes) {
        const cx = this.x(x),
            cy = this.y(y),
            r = POINT_PIXELS;
        this.taken.push(new DOMRect(cx - r, cy - r, 2 * r, 2 * r));
        this.element.append(svg("circle", {cx, cy, r, ...attributes}));
    }

    /**
     * Beside a point.
     * @param {number} x
     * @param {number} y
     * @param {string} words
     * @param {string} kind
     */
    label(x, y, words, kind) {
        this.write(words, `label ${kind}`, this.frame, half =>
            [0, 1, -1].flatMap(down =>
                [1, -1].map(side => [
                    this.x(x) + side * (half + POINT_PIXELS + 1),
                    this.y(y) + down * LINE_PIXELS,
                ]),
            ),
        );
    }
}
