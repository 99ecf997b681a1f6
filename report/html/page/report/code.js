// The source and the listings, coloured by their share of the time and linked by the chosen line.
import {byId, html, show} from "../shared/dom.js";
import {counted, percent, short} from "../shared/figures.js";
import {RowList} from "../shared/rows.js";
import {term} from "./glossary.js";
import {sourceLines} from "./model.js";
import {hotterFirst, instructionsOf, lineKey, programOf} from "./program.js";

/** @typedef {import("./program.js").Cost} Cost */
/** @typedef {import("./program.js").Program} Program */
/** @typedef {import("./view.js").View} View */
/**
 * A row without a key can't be chosen.
 * @typedef {{text: string, key?: string, line?: number, cost?: Cost, arrows?: string,
 *     instruction?: import("./program.js").Instruction, isTitle?: boolean}} CodeRow
 */

const ROW_PIXELS = 20;

/** @param {number} cycles */
const cyclesText = cycles => (cycles < 1000 ? cycles.toFixed(1) : short(cycles));

/** @param {number} share */
const shareText = share => share > 0 && percent(share, share < 0.001 ? 2 : 1);

class CodePane {
    /** @param {View} view @param {string} label */
    constructor(view, label) {
        this.view = view;
        this.title = "";
        this.most = 0;
        /** @type {Program | null} null for the source */
        this.program = null;
        /** @type {RowList<CodeRow>} */
        this.list = new RowList(
            {
                height: ROW_PIXELS,
                make: row => this.makeRow(row),
                mark: (element, row) => this.markRow(element, row),
            },
            {"aria-label": label, onkeydown: event => this.onKey(event)},
        );
    }

    /** @param {string} title @param {CodeRow[]} rows @param {Program | null} program */
    setRows(title, rows, program) {
        this.title = title;
        this.program = program;
        this.most = rows.reduce((most, {cost}) => Math.max(most, cost ? cost.heat : 0), 0);
        show(
            this.list.head,
            html(
                "div",
                {class: "row"},
                html(
                    "span",
                    {class: "cost"},
                    rows.some(({cost}) => cost && cost.time)
                        ? term("time", "Time")
                        : term("share", "Share"),
                ),
                html(
                    "span",
                    {class: "alu"},
                    this.view.choice.cycles ? term("cycles") : term("share", "ALU"),
                ),
                html("span", {class: "live"}, term("live")),
                html("span", {class: "number"}, term("line")),
                html("span", {class: "text"}, title),
            ),
        );
        this.list.setItems(rows);
    }

    // The heat is also a number and a bar, so that it can be read without colour.
    /** @param {CodeRow} row */
    makeRow(row) {
        const {cost, text} = row,
            heat = cost && this.most ? cost.heat / this.most : 0;
        if (row.isTitle) return html("div", {class: "row file"}, text);
        return html(
            "div",
            {
                class: cost ? "row" : "row idle",
                style: `--heat: ${heat.toFixed(3)}`,
                onclick: () => this.choose(row, true),
            },
            html(
                "span",
                {class: "cost"},
                heat > 0.999 && html("b", {}, "» "),
                cost && shareText(cost.heat),
            ),
            html(
                "span",
                {class: "alu"},
                cost &&
                    cost.share > 0 &&
                    (this.view.choice.cycles ? cyclesText(cost.cycles) : shareText(cost.share)),
            ),
            html("span", {class: "live"}, cost && cost.live),
            html("span", {class: "number"}, row.line || ""),
            row.arrows && html("span", {class: "arrows"}, row.arrows),
            html("span", {class: "text"}, text),
        );
    }

    /** @param {HTMLElement} element @param {CodeRow} row */
    markRow(element, {key, instruction}) {
        element.classList.toggle("linked", key === this.view.choice.line);
        element.classList.toggle("chosen", instruction === this.view.choice.instruction);
    }

    /** @param {CodeRow} row @param {boolean} isStep */
    choose(row, isStep) {
        const instruction = (this.program === this.view.program && row.instruction) || null;
        if (row.key) this.view.change({line: row.key, instruction}, {origin: this, isStep});
    }

    /**
     * In a listing, the chosen instruction, or else the line's hottest.
     * @param {string} line
     */
    rowOf(line) {
        if (!this.program) return this.list.items.findIndex(row => row.key === line);
        const instructions = instructionsOf(this.program, line);
        const wanted = instructions.find(each => each === this.view.choice.instruction);
        return instructions.length ? (wanted || instructions[0]).row : -1;
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const step = {ArrowDown: 1, ArrowUp: -1}[event.key],
            {items} = this.list;
        if (!step || (this.program && this.program !== this.view.program)) return;
        event.preventDefault();
        const now = this.rowOf(this.view.choice.line);
        let index = now < 0 ? Math.ceil(this.list.element.scrollTop / ROW_PIXELS) : now + step;
        while (items[index] && !items[index].key) index += step;
        if (items[index]) {
            this.list.reveal(index);
            this.choose(items[index], false);
        }
    }
}

// The kernel's own file, then any other that has instructions or findings in it. A file whose text
// is not known, as with SPIR-V, gets a row for each line that has instructions.
/** @param {View} view @returns {CodeRow[]} */
function sourceRows({choice: {kernel, card}, program}) {
    const costs = [...program.lines.values()];
    const paths = new Set([kernel, ...costs, ...card.findings].flatMap(({file}) => file || []));
    const rows = [...paths].flatMap(path => {
        const known = sourceLines(kernel.analysis, path);
        const lines = known
            ? known.map((text, at) => ({line: at + 1, text}))
            : costs
                  .filter(each => each.file === path && each.line)
                  .sort((a, b) => a.line - b.line)
                  .map(({line}) => ({line, text: ""}));
        return [
            ...(paths.size > 1 ? [{text: path, isTitle: true}] : []),
            ...lines.map(row => ({
                ...row,
                key: lineKey(path, row.line),
                cost: program.lines.get(lineKey(path, row.line)),
            })),
        ];
    });
    return [
        ...rows,
        ...costs
            .filter(cost => !cost.line && (cost.time || cost.share))
            .map(cost => ({key: lineKey(cost.file, 0), text: "(no source line)", cost})),
    ];
}

/** @param {Program} program @returns {CodeRow[]} */
const listingRows = program =>
    program.rows.map(row =>
        row.instruction
            ? {...row, cost: row.instruction, key: row.instruction.key, line: row.instruction.line}
            : row,
    );

/** @param {View} view */
function describeChoice({choice: {line, instruction}, program}) {
    const cost = program.lines.get(line);
    if (!cost)
        return line ? "This line became no instruction." : "Choose a line or an instruction.";
    return (
        `Line ${cost.line}: ${counted(cost.instructions.length, "instruction")}, ` +
        (cost.time
            ? `${percent(cost.time, 1)} of the time.`
            : `${percent(cost.share, 1)} of the ALU's time.`) +
        (instruction && instruction.runs !== 1
            ? ` The chosen one runs ${short(instruction.runs)} times.`
            : "")
    );
}

export class CodePanes {
    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.source = new CodePane(view, "Source");
        this.listing = new CodePane(view, "Listing");
        /** @type {CodePane[]} one for each architecture */
        this.others = [];
        show(byId("source"), this.source.list.element);
        show(byId("listing"), this.listing.list.element);
    }

    get panes() {
        return [this.source, this.listing, ...this.others];
    }

    /**
     * Under another card, the source stays scrolled as it was.
     * @param {boolean} isNewKernel
     */
    draw(isNewKernel) {
        const {
            choice: {kernel, card},
            program,
        } = this.view;
        this.source.setRows(kernel.analysis.title, sourceRows(this.view), null);
        this.listing.setRows(
            `${card.shown.gpu} (${card.shown.arch})`,
            listingRows(program),
            program,
        );
        const cards = kernel.cards.filter(each =>
            each.arch === card.arch
                ? each === card
                : each === kernel.cards.find(other => other.arch === each.arch),
        );
        this.others =
            cards.length < 2
                ? []
                : cards.map(each => {
                      const pane = new CodePane(this.view, each.shown.arch),
                          own = programOf(kernel, each);
                      pane.setRows(`${each.shown.gpu}: ${each.shown.alu}`, listingRows(own), own);
                      return pane;
                  });
        byId("architectures").hidden = !this.others.length;
        show(
            byId("architecture-panes"),
            this.others.map(pane => html("div", {class: "pane"}, pane.list.element)),
        );
        const [hottest] = [...program.lines.values()].sort(hotterFirst);
        for (const pane of this.panes.slice(isNewKernel ? 0 : 1))
            pane.list.reveal(Math.max(0, hottest ? pane.rowOf(hottest.instructions[0].key) : 0));
        this.follow(isNewKernel ? null : this.source);
    }

    /**
     * Every pane but the one that was clicked scrolls to the choice.
     * @param {unknown} origin
     */
    follow(origin) {
        for (const pane of this.panes) {
            const row = pane === origin ? -1 : pane.rowOf(this.view.choice.line);
            if (row >= 0) pane.list.reveal(row);
            pane.list.remark();
        }
        byId("code-status").textContent = describeChoice(this.view);
    }

    remeasure() {
        this.panes.forEach(pane => pane.setRows(pane.title, pane.list.items, pane.program));
    }

    /**
     * One on or back among the instructions, from the hottest down.
     * @param {number} step
     */
    goToHottest(step) {
        const {hottest} = this.view.program;
        const now = hottest.findIndex(each => each === this.view.choice.instruction);
        const instruction = hottest[now < 0 ? 0 : (now + step + hottest.length) % hottest.length];
        if (!instruction) return;
        this.view.change({line: instruction.key, instruction}, {isStep: now < 0});
        byId("code").scrollIntoView({block: "nearest"});
    }
}
