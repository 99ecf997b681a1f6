// The slot grid on a page. The cell under the pointer, or under the keyboard's cursor, tells its
// reason or shows what it needs and feeds.
import {html, show, svg} from "./dom.js";
import {SLOTS, describeCell} from "./grid.js";
import {RowList} from "./rows.js";
import {hideTip, showTip} from "./tip.js";

/** @typedef {import("./grid.js").Cell} Cell */
/** @typedef {import("./grid.js").Row} Row */
/**
 * @typedef {object} GridHost
 * @property {(cell: Cell) => void} choose by a click, or by Enter
 * @property {(cell: Cell) => Record<string, boolean>} classesOf
 * @property {(cell: Cell | null) => void} [point]
 * @property {(from: Cell, to: Cell) => void} [drag]
 * @property {() => boolean} [isQuiet] whether to show no tips
 * @property {(row: Row) => void} [chooseRow]
 */

const ROW_PIXELS = 44;
/** @type {Record<string, number>} */
const CURSOR_KEYS = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SLOTS.length, ArrowDown: SLOTS.length};

/** @param {string} sources */
const forwardingMarked = sources =>
    sources
        .split(/(↑[xyzwt])/)
        .map((piece, index) => (index % 2 ? html("b", {class: "forwarded"}, piece) : piece));

/** @param {Cell} cell */
function cellContent(cell) {
    if (cell.why) return cell.why.label;
    const mark = cell.first !== cell.place ? "«" : cell.critical && "*";
    return [
        html(
            "div",
            {},
            mark && html("b", {class: "mark"}, mark),
            html("b", {}, cell.name),
            cell.destination && html("span", {class: "destination"}, ` →${cell.destination}`),
        ),
        html("div", {}, forwardingMarked(cell.sources)),
    ];
}

export class SlotGrid {
    /** @param {string} label @param {GridHost} host */
    constructor(label, host) {
        this.host = host;
        /** @type {import("./grid.js").Grid} */
        this.grid = {slots: 0, tally: "", bound: "", rows: [], cells: []};
        /** @type {Cell | null} the first slot of the operation that is pointed at */
        this.pointed = null;
        /** @type {Cell | null} where the pointer went down */
        this.pressed = null;
        this.cursor = -1;
        /** @type {RowList<Row>} */
        this.list = new RowList(
            {
                height: ROW_PIXELS,
                make: row => this.makeRow(row),
                mark: (element, row) => this.markRow(element, row),
            },
            {
                class: "scroller slot-grid",
                "aria-label": label,
                onkeydown: event => this.onKey(event),
                onfocus: () => this.element.matches(":focus-visible") && this.moveCursor(0),
                onblur: () => this.point(null),
                onpointerleave: () => (this.pressed = null),
            },
        );
        this.element = this.list.element;
        this.wires = svg("svg", {class: "wires"});
        this.spoken = html("div", {class: "spoken", role: "status"});
        this.element.append(this.wires, this.spoken);
    }

    /** @param {import("./grid.js").Grid} grid */
    setGrid(grid) {
        this.grid = grid;
        this.element.style.setProperty("--slots", String(grid.slots));
        show(
            this.list.head,
            html(
                "div",
                {class: "bundle"},
                html("span"),
                [...SLOTS.slice(0, grid.slots)].map(slot => html("b", {}, slot)),
            ),
        );
        this.pointed = this.pressed = null;
        this.cursor = Math.min(this.cursor, grid.cells.length - 1);
        this.list.setItems(grid.rows);
        show(this.wires);
    }

    /** @param {Cell} cell */
    makeCell(cell) {
        return html(
            "div",
            {
                class: cell.why ? "cell empty" : cell.critical ? "cell critical" : "cell",
                "data-id": cell.id || null,
                onmouseenter: () => this.point(cell),
                onmouseleave: () => this.point(null),
                onpointerdown: () => (this.pressed = cell),
                onpointerup: () => {
                    const from = this.pressed;
                    this.pressed = null;
                    if (from && from !== cell && this.host.drag) this.host.drag(from, cell);
                },
                onclick: () => {
                    this.cursor = cell.place;
                    this.host.choose(cell);
                },
            },
            cellContent(cell),
        );
    }

    /** @param {Row} row */
    makeRow(row) {
        const onclick = () => {
            this.cursor = -1;
            if (this.host.chooseRow) this.host.chooseRow(row);
        };
        return html(
            "div",
            {class: "bundle", "data-before": row.before},
            html("span", {class: "number", onclick}, row.number),
            row.cells.map(cell => this.makeCell(cell)),
        );
    }

    /** @param {HTMLElement} element @param {Row} row */
    markRow(element, row) {
        const {inputs, users} = this.pointed || {inputs: [-2], users: [-2]};
        row.cells.forEach((cell, slot) => {
            const classes = {
                ...this.host.classesOf(cell),
                cursor: cell.place === this.cursor,
                input: inputs.includes(cell.first),
                user: users.includes(cell.first),
            };
            for (const [name, isOn] of Object.entries(classes))
                element.children[slot + 1].classList.toggle(name, isOn);
        });
    }

    /** @param {number} place */
    elementAt(place) {
        const row = this.list.shown.get(Math.floor(place / SLOTS.length));
        return row && row.children[(place % SLOTS.length) + 1];
    }

    /**
     * From the foot of one cell to the head of another.
     * @param {number[]} places
     */
    wire(...places) {
        const origin = this.wires.getBoundingClientRect();
        const [from, to] = places
            .map(place => this.elementAt(place))
            .map(cell => cell && cell.getBoundingClientRect());
        if (!from || !to) return null;
        const [x1, x2] = [from, to].map(box => box.left + box.width * 0.88 - origin.left);
        const y1 = from.bottom - 12 - origin.top,
            y2 = to.top + 12 - origin.top;
        return svg("path", {
            d: `M${x1} ${y1}C${x1} ${y1 + 20} ${x2} ${y2 - 24} ${x2} ${y2}` + "m-4 -6l4 6l4 -6",
        });
    }

    /**
     * Marks what an operation needs and feeds.
     * @param {Cell | null} cell
     */
    trace(cell) {
        const first = (this.pointed = cell && !cell.why ? this.grid.cells[cell.first] : null);
        this.list.remark();
        show(
            this.wires,
            first && [
                first.inputs.map(input => this.wire(input, first.place)),
                first.users.map(user => this.wire(first.place, user)),
            ],
        );
    }

    // The tip keeps clear of the grid where there is room, so that it hides no wire.
    /** @param {Cell | null} cell */
    point(cell) {
        this.trace(cell);
        if (this.host.point) this.host.point(this.pointed);
        const isQuiet = this.pressed || (this.host.isQuiet && this.host.isQuiet());
        const element = cell && !isQuiet && this.elementAt(cell.place);
        if (!cell || !element) return hideTip();
        const own = element.getBoundingClientRect(),
            pane = this.element.getBoundingClientRect();
        const hasMargin = document.documentElement.clientWidth - pane.right > 300;
        showTip(
            hasMargin
                ? new DOMRect(pane.right + 8, own.top - 8)
                : pane.bottom + 180 < innerHeight
                  ? new DOMRect(own.left, pane.bottom)
                  : own,
            describeCell(this.grid, cell),
        );
    }

    /** @param {number} step in places */
    moveCursor(step) {
        const {cells, slots} = this.grid;
        const top = Math.ceil(this.element.scrollTop / ROW_PIXELS) * SLOTS.length;
        const skip = Math.abs(step) === 1 && !cells[this.cursor + step] ? SLOTS.length - slots : 0;
        const cell = cells[this.cursor + step * (1 + skip)] || cells[this.cursor] || cells[top];
        if (!cell) return;
        this.cursor = cell.place;
        this.list.reveal(cell.row.index);
        const element = this.elementAt(cell.place);
        if (element) element.scrollIntoView({block: "nearest"});
        this.point(cell);
        show(this.spoken, describeCell(this.grid, cell));
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const cell = this.grid.cells[this.cursor];
        if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key in CURSOR_KEYS) this.moveCursor(CURSOR_KEYS[event.key]);
        else if (event.key === "Enter" || event.key === " ") this.host.choose(cell);
        else return;
        event.preventDefault();
    }
}
