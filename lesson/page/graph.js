// The dependence graph. Each operation stands as high as its operands allow, so the number of
// levels is the length of the critical path.
import {html, show, svg} from "../../report/html/page/shared/dom.js";

/** @typedef {import("../../report/html/page/shared/grid.js").Cell} Cell */
/** @typedef {import("../../report/html/page/shared/grid.js").Grid} Grid */
/** @typedef {{cell: Cell, inputs: GraphNode[], level: number, column: number}} GraphNode */

const WIDTH = 108,
    HEIGHT = 38,
    ACROSS = WIDTH + 10,
    DOWN = HEIGHT + 22,
    MARGIN = 10;
const MOST_CHARACTERS = 15,
    LEAST_SCALE = 0.6,
    COLUMNS_BESIDE_THE_GRID = 5;

// Depth first from each result, which keeps a tree's branches from crossing.
/** @param {Grid} grid */
function layOut(grid) {
    /** @type {Map<Cell, GraphNode>} */
    const nodes = new Map();
    /** @type {number[]} */
    const nextColumn = [];
    /** @type {(cell: Cell) => GraphNode} */
    const visit = cell => {
        const known = nodes.get(cell);
        if (known) return known;
        const inputs = cell.inputs.map(place => visit(grid.cells[place]));
        const level = Math.max(0, ...inputs.map(input => input.level + 1));
        const middle = inputs.reduce((sum, input) => sum + input.column / inputs.length, 0);
        const node = {cell, inputs, level, column: Math.max(middle, nextColumn[level] || 0)};
        nextColumn[level] = node.column + 1;
        nodes.set(cell, node);
        return node;
    };
    grid.cells
        .filter(cell => cell.id && cell.first === cell.place && !cell.users.length)
        .sort((a, b) => a.id - b.id)
        .forEach(visit);
    return [...nodes.values()];
}

/**
 * Another operation's result is a dot, as the edges tell whose.
 * @param {Cell} cell
 */
function operandsOf(cell) {
    const slots = cell.row.cells.filter(each => each.first === cell.place);
    const text = [...new Set(slots.map(each => each.sources))]
        .join("; ")
        .replace(/↑[xyzwt]|\b[RT]\d+\.[xyzw]\b/g, "•");
    return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
}

/** @param {GraphNode} from @param {GraphNode} to @param {GraphNode[]} nodes */
function edge(from, to, nodes) {
    const [x1, x2] = [from, to].map(node => node.column * ACROSS + WIDTH / 2);
    const y1 = from.level * DOWN + HEIGHT,
        y2 = to.level * DOWN;
    const isCritical = from.cell.critical && to.cell.critical && to.level === from.level + 1;
    // It bows out where it would hide behind an operation.
    const isBlocked = nodes.some(
        ({level, column}) =>
            level > from.level &&
            level < to.level &&
            Math.abs(column - from.column) < 0.5 &&
            Math.abs(column - to.column) < 1,
    );
    const bow = isBlocked ? WIDTH * 0.8 : 0;
    return svg("path", {
        class: isCritical ? "edge critical" : "edge",
        d: `M${x1} ${y1}C${x1 + bow} ${y1 + 14} ${x2 + bow} ${y2 - 14} ${x2} ${y2}`,
    });
}

export class DependenceGraph {
    /** @param {(id: number) => void} point is told of the operation under the pointer, or of 0 */
    constructor(point) {
        this.point = point;
        this.element = html("div", {class: "pane graph"});
        /** @type {Map<number, SVGElement>} */
        this.boxes = new Map();
    }

    /** @param {GraphNode} node */
    box({cell, level, column}) {
        return svg(
            "g",
            {
                class: cell.critical ? "node critical" : "node",
                transform: `translate(${column * ACROSS} ${level * DOWN})`,
                onmouseenter: () => this.point(cell.id),
                onmouseleave: () => this.point(0),
            },
            svg("rect", {width: WIDTH, height: HEIGHT, rx: 6}),
            svg("text", {x: WIDTH / 2, y: 16, class: "name"}, cell.name),
            svg("text", {x: WIDTH / 2, y: 31}, operandsOf(cell)),
        );
    }

    /** @param {Grid} grid */
    draw(grid) {
        const nodes = layOut(grid),
            levels = Math.max(0, ...nodes.map(node => node.level + 1));
        const width = Math.max(0, ...nodes.map(node => node.column)) * ACROSS + WIDTH + 4 * MARGIN;
        const height = Math.max(0, levels - 1) * DOWN + HEIGHT + 2 * MARGIN;
        this.element.classList.toggle(
            "wide",
            nodes.some(node => node.column >= COLUMNS_BESIDE_THE_GRID),
        );
        this.boxes = new Map(nodes.map(node => [node.cell.id, this.box(node)]));
        show(
            this.element,
            svg(
                "svg",
                {
                    viewBox: `${-2 * MARGIN} ${-MARGIN} ${width} ${height}`,
                    role: "img",
                    style: `max-width: ${width}px; min-width: ${width * LEAST_SCALE}px`,
                    "aria-label": `Dependences: ${nodes.length} operations on ${levels} levels`,
                },
                nodes.map(node => node.inputs.map(input => edge(input, node, nodes))),
                [...this.boxes.values()],
            ),
        );
    }

    /** @param {number} id */
    highlight(id) {
        this.boxes.forEach((box, own) => box.classList.toggle("pointed", own === id));
    }
}
