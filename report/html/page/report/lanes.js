// Spans of time in lanes, one under the other. It draws both a program's run and a compute unit's
// wavefronts. The span under the pointer, or under the keyboard's cursor, describes itself.
import {button, html, show, svg} from "../shared/dom.js";
import {roundStep} from "../shared/figures.js";
import {hideTip, showTip} from "../shared/tip.js";

/**
 * @typedef {object} TimeSpan
 * @property {number} start
 * @property {number} end
 * @property {number} tone its colour's number, and its place in the legend
 * @property {() => import("../shared/dom.js").Content} describe
 * @property {() => void} choose
 */
/**
 * @typedef {{label: string, end: number, legend: string[], spell: (time: number) => string}}
 *     LaneChart
 */
/** @typedef {{label: string, spans: TimeSpan[], isSum?: boolean}} Lane */

const LANE_PIXELS = 16,
    MOST_ZOOM = 256,
    TICK_PIXELS = 90;

/** @type {(spans: TimeSpan[], time: number) => TimeSpan} */
const nearest = (spans, time) =>
    spans.reduce(
        (best, span) =>
            Math.max(span.start - time, time - span.end) <
            Math.max(best.start - time, time - best.end)
                ? span
                : best,
        spans[0],
    );

export class Lanes {
    /**
     * @param {Lane[]} lanes none of them empty
     * @param {LaneChart} chart
     */
    constructor(lanes, {label, end, legend, spell}) {
        this.lanes = lanes;
        this.end = end;
        this.spell = spell;
        this.zoom = 1;
        this.lane = 0;
        this.span = lanes[0].spans[0];
        this.cursor = html("div", {class: "lane-cursor", hidden: true});
        this.ticks = html("div", {class: "ticks"});
        this.track = html(
            "div",
            {
                class: "track",
                onmousemove: event => this.onMouse(event),
                onmouseleave: () => this.leave(),
                onclick: event => {
                    this.onMouse(event);
                    this.span.choose();
                },
            },
            this.picture(legend.length),
            this.cursor,
        );
        this.sheet = html("div", {}, this.track, this.ticks);
        this.window = html(
            "div",
            {
                class: "lane-window",
                tabindex: 0,
                role: "group",
                "aria-label": label,
                onkeydown: event => this.onKey(event),
                onblur: () => this.leave(),
            },
            this.sheet,
        );
        const used = new Set(lanes.flatMap(lane => lane.spans.map(span => span.tone)));
        this.element = html(
            "div",
            {style: `--lane: ${LANE_PIXELS}px`},
            html(
                "div",
                {class: "heading legend"},
                legend.map(
                    (name, tone) => used.has(tone) && html("span", {class: `tone-${tone}`}, name),
                ),
                html(
                    "div",
                    {class: "tools"},
                    button("Zoom in", () => this.zoomBy(2)),
                    button("Zoom out", () => this.zoomBy(0.5)),
                ),
            ),
            html(
                "div",
                {class: "lanes"},
                html(
                    "div",
                    {class: "lane-labels"},
                    lanes.map(lane => html(lane.isSum ? "b" : "span", {}, lane.label)),
                ),
                this.window,
            ),
        );
        new ResizeObserver(() => this.drawTicks()).observe(this.track);
    }

    /**
     * One path for each tone, as there may be tens of thousands of spans.
     * @param {number} tones
     */
    picture(tones) {
        const paths = Array.from({length: tones}, () => "");
        this.lanes.forEach(({spans}, lane) => {
            for (const {start, end, tone} of spans) {
                const [left, right] = [start, end].map(time => (1000 * time) / this.end);
                paths[tone] += `M${left} ${lane + 0.1}H${right}v0.8H${left}z`;
            }
        });
        return svg(
            "svg",
            {
                viewBox: `0 0 1000 ${this.lanes.length}`,
                preserveAspectRatio: "none",
                height: this.lanes.length * LANE_PIXELS,
                "aria-hidden": "true",
            },
            paths.map((d, tone) => d && svg("path", {class: `tone-${tone}`, d})).reverse(),
        );
    }

    drawTicks() {
        const perTick = (this.end * TICK_PIXELS) / Math.max(this.track.clientWidth, TICK_PIXELS);
        const step = roundStep(perTick),
            count = Math.floor((this.end - 0.7 * perTick) / step) + 1;
        show(
            this.ticks,
            Array.from({length: count}, (_, index) =>
                html(
                    "span",
                    {style: `left: ${(100 * index * step) / this.end}%`},
                    this.spell(index * step),
                ),
            ),
        );
    }

    /** @param {number} factor */
    zoomBy(factor) {
        const start = this.window.scrollLeft / this.zoom;
        this.zoom = Math.max(1, Math.min(MOST_ZOOM, this.zoom * factor));
        this.sheet.style.width = `${100 * this.zoom}%`;
        this.window.scrollLeft = start * this.zoom;
    }

    /** @param {number} lane @param {TimeSpan} span */
    point(lane, span) {
        Object.assign(this, {lane, span});
        this.cursor.hidden = false;
        this.cursor.style.cssText =
            `top: ${lane * LANE_PIXELS}px; left: ${(100 * span.start) / this.end}%;` +
            `width: ${(100 * (span.end - span.start)) / this.end}%`;
    }

    leave() {
        this.cursor.hidden = true;
        hideTip();
    }

    /** @param {MouseEvent} event */
    onMouse({clientX, clientY}) {
        const box = this.track.getBoundingClientRect();
        const lane = Math.max(
            0,
            Math.min(this.lanes.length - 1, Math.floor((clientY - box.top) / LANE_PIXELS)),
        );
        this.point(
            lane,
            nearest(this.lanes[lane].spans, ((clientX - box.left) / box.width) * this.end),
        );
        showTip(new DOMRect(clientX, clientY - 8, 0, 16), this.span.describe());
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const along = {ArrowLeft: -1, ArrowRight: 1}[event.key],
            down = {ArrowUp: -1, ArrowDown: 1}[event.key];
        if (event.altKey || (!along && !down && event.key !== "Enter")) return;
        event.preventDefault();
        if (event.key === "Enter") return this.span.choose();
        const lane = down && this.lanes[this.lane + down] ? this.lane + down : this.lane;
        const {spans} = this.lanes[lane];
        this.point(
            lane,
            along
                ? spans[spans.indexOf(this.span) + along] || this.span
                : nearest(spans, this.span.start),
        );
        this.cursor.scrollIntoView({block: "nearest", inline: "nearest"});
        showTip(this.cursor.getBoundingClientRect(), this.span.describe());
    }
}
