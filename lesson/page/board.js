// One expression on one architecture: its dependence graph beside its bundles, whose operations
// can be moved by hand. Each move is judged at once.
import {button, html, remark, show} from "../../report/html/page/shared/dom.js";
import {counted} from "../../report/html/page/shared/figures.js";
import {SLOTS, describeEmptySlots, emptyCell} from "../../report/html/page/shared/grid.js";
import {SlotGrid} from "../../report/html/page/shared/slot_grid.js";
import {hideTip} from "../../report/html/page/shared/tip.js";
import {DependenceGraph} from "./graph.js";
import {move, oneToABundle, placesText, withPlaces} from "./moves.js";

/** @typedef {import("../../report/html/page/shared/grid.js").Cell} Cell */
/** @typedef {import("../../report/html/page/shared/grid.js").Grid} Grid */
/** @typedef {import("./engine.js").PlacedOperation} Placed */
/** @typedef {import("./engine.js").Answer} Answer */

const NEW_BUNDLE = {
    label: "",
    empty: "An operation that is put here starts a new bundle.",
    waiting: "",
};

/** @param {number} slots */
export const architectureOf = slots => `VLIW${slots}`;

/** @param {Grid} grid @returns {Grid} */
function withSpareBundle(grid) {
    const index = grid.rows.length,
        cells = grid.cells.slice();
    /** @type {import("../../report/html/page/shared/grid.js").Row} */
    const row = {index, number: index, before: null, cells: [], waiting: []};
    row.cells = Array.from({length: grid.slots}, (_, slot) => emptyCell(row, slot, NEW_BUNDLE));
    row.cells.forEach(cell => (cells[cell.place] = cell));
    return {...grid, rows: [...grid.rows, row], cells};
}

/**
 * A checker's message ends with its rule's name in brackets.
 * @type {(message: string, place: string) => HTMLElement}
 */
export const brokenRule = (message, place) => {
    const [, text, rule = "mistake"] = /^(.*?)(?: \[([a-z-]+)\])?$/s.exec(message) || [];
    return remark("error", rule, place && html("b", {}, `${place}: `), `${text}.`);
};

export class Board {
    /**
     * @param {import("./engine.js").Engine} engine
     * @param {{isExercise?: boolean, onMove?: (places: string, answer: Answer) => void}} options
     *     An exercise starts with one operation to a bundle, and doesn't give the answer away.
     */
    constructor(engine, {isExercise = false, onMove = () => {}} = {}) {
        this.engine = engine;
        this.isExercise = isExercise;
        this.onMove = onMove;
        this.job = {expression: "", slots: SLOTS.length, asWritten: false};
        /** @type {Answer} */
        this.packed = {mistakes: [], program: null, trials: 0, difference: null};
        this.answer = this.packed;
        /** @type {(Placed[] | null)[]} the arrangements so far, where null is the packer's */
        this.history = [];
        this.held = 0; // the id of the operation that has been picked up

        this.graph = new DependenceGraph(id => this.pointAt(id));
        this.grid = new SlotGrid("Bundles. Arrows choose a slot, and Enter picks up or puts down", {
            choose: cell => this.choose(cell),
            drag: (from, to) => this.put(from.id, to),
            point: cell => this.graph.highlight(cell ? cell.id : this.held),
            isQuiet: () => this.answer.mistakes.length > 0, // a tip would cover them
            classesOf: cell => ({
                held: cell.id > 0 && cell.id === this.held,
                broken: this.isBroken(cell),
                spare: cell.why === NEW_BUNDLE,
            }),
        });
        this.grid.element.addEventListener("keydown", ({key}) => key === "Escape" && this.hold(0));
        this.title = html("p");
        this.undo = button("Undo", () => this.adopt(this.history.slice(0, -1)));
        this.verdict = html("ul", {class: "plain verdict", role: "status"});
        this.notes = html("div");
        this.listing = html("pre");
        this.element = html(
            "div",
            {class: "board"},
            html(
                "div",
                {class: "heading"},
                this.title,
                html(
                    "div",
                    {class: "tools"},
                    this.undo,
                    button(isExercise ? "Start again" : "One to a bundle", () =>
                        this.adopt([...this.history, oneToABundle(this.packersPlaces())]),
                    ),
                    !isExercise && button("Pack", () => this.adopt([...this.history, null])),
                ),
            ),
            html(
                "div",
                {class: "board-panes"},
                this.graph.element,
                html("div", {}, html("div", {class: "pane"}, this.grid.element), this.verdict),
            ),
            this.notes,
            html("details", {}, html("summary", {}, "The listing"), this.listing),
        );
    }

    packersPlaces() {
        return this.packed.program ? this.packed.program.operations : [];
    }

    /**
     * @param {import("./engine.js").Job} job
     * @param {Answer} packed the engine's, for that job
     * @param {string} [places] as onMove was given them
     */
    open(job, packed, places = "") {
        this.job = job;
        this.packed = packed;
        if (packed.program) this.graph.draw(packed.program.grid);
        const stored = withPlaces(this.packersPlaces(), places);
        const start = this.isExercise ? [oneToABundle(this.packersPlaces())] : [];
        this.judge(stored && this.engine.arrange(job, stored).program ? [...start, stored] : start);
    }

    /** @param {(Placed[] | null)[]} history */
    judge(history) {
        const latest = history.at(-1);
        this.history = history;
        this.answer = latest ? this.engine.arrange(this.job, latest) : this.packed;
        this.held = 0;
        this.draw();
    }

    /** @param {(Placed[] | null)[]} history */
    adopt(history) {
        hideTip();
        this.judge(history);
        this.onMove(placesText(history.at(-1) || []), this.answer);
    }

    /** @param {number} id */
    hold(id) {
        this.held = id;
        this.element.classList.toggle("holding", id > 0);
        this.graph.highlight(id);
        this.grid.list.remark();
    }

    /** @param {number} id @param {Cell} cell */
    put(id, cell) {
        if (id && id !== cell.id)
            this.adopt([
                ...this.history,
                move(this.history.at(-1) || this.packersPlaces(), id, cell.place, this.job.slots),
            ]);
        this.hold(0);
    }

    /** @param {Cell} cell */
    choose(cell) {
        if (this.held) this.put(this.held, cell);
        else this.hold(cell.id);
    }

    /** @param {number} id */
    pointAt(id) {
        this.graph.highlight(id);
        this.grid.trace((id && this.grid.grid.cells.find(cell => cell && cell.id === id)) || null);
    }

    /** @param {Cell} cell */
    isBroken(cell) {
        return this.answer.mistakes.some(
            ({line, column}) => (line - 1) * SLOTS.length + column - 1 === cell.place,
        );
    }

    drawVerdict() {
        const {mistakes, trials, difference} = this.answer;
        show(
            this.verdict,
            mistakes.map(({line, column, message}) =>
                brokenRule(message, line ? `Bundle ${line - 1}, slot ${SLOTS[column - 1]}` : ""),
            ),
            difference && remark("error", "wrong", difference),
            this.answer !== this.packed &&
                !this.isExercise &&
                !mistakes.length &&
                !difference &&
                remark(
                    "success",
                    "legal",
                    "It breaks no rule",
                    trials > 0 &&
                        `, and gave the right results for ${counted(trials, "set")} ` +
                            "of inputs in the emulator",
                    ".",
                ),
        );
    }

    draw() {
        const {program, mistakes} = this.answer;
        if (!program) return;
        const {grid, operands, listing} = program;
        show(
            this.title,
            html("strong", {}, architectureOf(this.job.slots)),
            " ",
            html("span", {class: "tally"}, grid.tally),
        );
        this.undo.disabled = this.history.length <= Number(this.isExercise);
        this.grid.setGrid(withSpareBundle(grid));
        this.drawVerdict();
        show(
            this.notes,
            !mistakes.length && html("p", {class: "bound"}, grid.bound),
            this.answer === this.packed && describeEmptySlots(grid),
            this.answer !== this.packed &&
                operands.length > 0 &&
                html(
                    "p",
                    {class: "aside"},
                    `Inputs: ${operands.map(each => each.join(" in ")).join(", ")}.`,
                ),
        );
        show(this.listing, listing);
    }
}
