// The report's slot grid, with a stepper that fills it bundle by bundle.
import {byId, html, show} from "../shared/dom.js";
import {describeBundle, describeEmptySlots} from "../shared/grid.js";
import {SlotGrid} from "../shared/slot_grid.js";
import {term} from "./glossary.js";
import {instructionsOf} from "./program.js";

/** @param {import("../shared/grid.js").Grid} grid */
const describeGrid = grid => [
    html(
        "p",
        {},
        html("b", {class: "mark"}, "* "),
        term("critical"),
        " · ",
        html("b", {class: "forwarded"}, "↑x "),
        term("forwarded"),
        " · ",
        term("slot"),
        " · ",
        term("t"),
    ),
    grid.bound && html("p", {}, grid.bound),
    html("h3", {}, term("empty")),
    grid.cells.some(cell => cell.why) ? describeEmptySlots(grid) : "Every slot is filled.",
];

export class PackingPane {
    /** @param {import("./view.js").View} view */
    constructor(view) {
        this.view = view;
        /** @type {import("../shared/grid.js").Row | null} the last that is shown; null for all */
        this.step = null;
        this.slots = new SlotGrid("Slot grid", {
            choose: cell => {
                const instruction = view.program.inSlot.get(cell.place);
                if (instruction) view.change({line: instruction.key, instruction}, {origin: this});
            },
            chooseRow: row => this.stepTo(row),
            classesOf: cell => this.classesOf(cell),
        });
        show(byId("grid"), this.slots.element);
    }

    /** @param {import("../shared/grid.js").Cell} cell */
    classesOf(cell) {
        const {step} = this,
            {key = null} = this.view.program.inSlot.get(cell.place) || {};
        const isReady = step !== null && step.waiting.some(({place}) => place === cell.first);
        return {
            linked: key === this.view.choice.line,
            ready: isReady,
            current: cell.row === step,
            future: step !== null && cell.row.index > step.index && !isReady,
        };
    }

    draw() {
        const {grid, hottest} = this.view.program;
        byId("packing").hidden = !grid;
        if (!grid) return;
        this.slots.setGrid(grid);
        byId("grid-status").textContent = grid.tally;
        this.stepTo(null);
        this.reveal(hottest);
        this.follow(null);
    }

    /**
     * Scrolls to the first that has a slot.
     * @param {import("./program.js").Instruction[]} wanted
     */
    reveal(wanted) {
        const instruction = wanted.find(each => each.place >= 0);
        if (instruction) this.slots.list.reveal(this.slots.grid.cells[instruction.place].row.index);
    }

    /** @param {import("../shared/grid.js").Row | null} row */
    stepTo(row) {
        const {grid, list} = this.slots;
        this.step = row;
        show(byId("grid-margin"), row ? describeBundle(grid, row) : describeGrid(grid));
        byId("step-off").toggleAttribute("disabled", !row);
        if (row) list.reveal(row.index);
        list.remark();
    }

    /** @param {number} count */
    stepBy(count) {
        const {grid} = this.view.program;
        const row = grid && grid.rows[this.step ? this.step.index + count : 0];
        if (!row) return;
        this.stepTo(row);
        byId("packing").scrollIntoView({block: "nearest"});
    }

    /** @param {unknown} origin */
    follow(origin) {
        const {
            program,
            choice: {line, instruction},
        } = this.view;
        const instructions = instructionsOf(program, line);
        if (origin !== this)
            this.reveal(instruction ? [instruction, ...instructions] : instructions);
        this.slots.list.remark();
    }
}
