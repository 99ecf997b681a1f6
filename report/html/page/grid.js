// The slot grid: reasons and dependencies on hover, and a stepper that fills it bundle by bundle.
/* global RowList, SLOTS, WORDS, byId, html, programOf, svg, term, tip, view */
/* exported slotGrid */
"use strict";

const GRID_ROW_PIXELS = 40;
const MOST_LISTED = 12;

const operationText = cell => `${cell.critical ? "* " : ""}${cell.name} ${cell.sources}`;

const forwardingMarked = sources => sources.split(/(↑[xyzwt])/).map(
    (piece, index) => index % 2 ? html("b", {class: "forwarded"}, piece) : piece);

function listed(items, describe) {
    const more = items.length - MOST_LISTED;
    return html("ul", {}, items.slice(0, MOST_LISTED).map(item => html("li", {}, describe(item))),
                more > 0 && html("li", {}, `and ${more} more`));
}

function waitingList(grid, waiting) {
    return listed(waiting, ([place, why]) => [
        html("code", {}, operationText(grid.cells[place])),
        html("span", {class: "aside"},
             ` goes in bundle ${grid.cells[place].row.number}: ${WORDS.reasons[why].waiting}`)]);
}

function cellTip(grid, cell) {
    const title = html("strong", {}, `Bundle ${cell.row.number}, slot ${cell.slot}`);
    if (cell.why)
        return [title, html("p", {}, cell.why.empty), waitingList(grid, cell.row.waiting)];
    const first = grid.cells[cell.first];
    const named = places => places.slice(0, MOST_LISTED).map(place => grid.cells[place]).map(
        each => `${each.name} (${each.row.number} ${each.slot})`).join(", ");
    const listingText = programOf(view.card).rows[cell.instruction.row].text;
    return [title, cell.instruction.line > 0 && `, from line ${cell.instruction.line}`,
            html("p", {}, html("code", {}, listingText.replace(/^.*?: /, "").replace(/ +/g, " "))),
            first.inputs.length > 0 && html("p", {}, `Needs ${named(first.inputs)}.`),
            first.users.length > 0 && html("p", {}, `Feeds ${named(first.users)}.`),
            cell.critical && html("p", {}, "It is on the critical path.")];
}

function summaryMargin(grid) {
    const most = Math.max(...grid.empty);
    const reasons = WORDS.reasons.map((why, index) => ({...why, count: grid.empty[index]}))
        .filter(why => why.count).sort((a, b) => b.count - a.count);
    return [
        html("p", {}, html("b", {class: "mark"}, "* "), term("critical"), " · ",
             html("b", {class: "forwarded"}, "↑x "), term("forwarded")),
        grid.bound && [html("h3", {}, term("alu_lower_bound", "Lower bound")),
                       html("p", {}, grid.bound.replace(/^Lower bound: /, ""))],
        html("h3", {}, term("empty")),
        reasons.length ? reasons.map(why => [
            html("div", {class: "bar"},
                 html("span", {class: "fill", style: `width: ${100 * why.count / most}%`}),
                 html("span", {}, `${why.count} × ${why.label}`)),
            html("p", {class: "aside"}, why.empty)]) : html("p", {}, "Every slot is filled.")];
}

function stepMargin(grid, row) {
    const chosen = row.cells.filter(cell => cell.first === cell.place);
    const reasons = [...new Set(row.cells.map(cell => cell.why).filter(Boolean))];
    const slotsOf = test => row.cells.filter(test).map(cell => cell.slot).join(", ");
    return [
        html("h3", {}, term("step", `Bundle ${row.number}`),
             `: ${chosen.length + row.waiting.length} ready, ${chosen.length} chosen`),
        listed(chosen, cell => [html("b", {}, `${slotsOf(each => each.first === cell.place)}: `),
                                html("code", {}, operationText(cell))]),
        row.waiting.length > 0 && [html("h3", {}, term("step", "Ready, and passed over")),
                                   waitingList(grid, row.waiting)],
        reasons.length > 0 && html("h3", {}, term("empty")),
        reasons.map(why => html("p", {}, html("b", {}, `${slotsOf(cell => cell.why === why)}: `),
                                why.empty))];
}

const slotGrid = {
    grid: null,
    step: null, // the last row that is shown; null for all
    hovered: null,

    draw() {
        this.grid = programOf(view.card).grid;
        this.hovered = null;
        byId("packing").hidden = !this.grid;
        if (!this.grid)
            return;
        const letters = [...SLOTS.slice(0, this.grid.slots)].map(
            slot => html("span", {}, term(slot === "t" ? "t" : "slot", slot)));
        this.list = new RowList({
            items: this.grid.rows, height: GRID_ROW_PIXELS, label: "Slot grid",
            header: html("div", {class: "bundle head"}, html("span"), letters),
            make: row => this.makeRow(row),
            mark: (element, row) => this.markRow(element, row),
        });
        this.wires = svg("svg", {class: "wires"});
        this.list.element.append(this.wires);
        byId("grid").style.setProperty("--slots", this.grid.slots);
        byId("grid").replaceChildren(this.list.element);
        byId("grid-status").textContent = `${view.card.shown.gpu}: ${this.grid.tally}`;
        this.stepTo(null);
        const {busiest} = programOf(view.card);
        if (busiest && busiest.cell)
            this.list.reveal(busiest.cell.row.index);
    },

    makeCell(cell) {
        const hover = {onmouseenter: event => this.hover(cell, event.currentTarget),
                       onmouseleave: () => this.hover(null)};
        if (cell.why)
            return html("div", {class: "cell empty", ...hover}, cell.why.label);
        const {instruction} = cell, mark = cell.first !== cell.place ? "« " : cell.critical && "* ";
        return html("div", {class: cell.critical ? "cell critical" : "cell", ...hover,
                            onclick: () => view.change({line: instruction.key, instruction}, this)},
            html("div", {}, mark && html("b", {class: "mark"}, mark), html("b", {}, cell.name),
                 cell.destination && html("span", {class: "destination"}, ` →${cell.destination}`)),
            html("div", {}, forwardingMarked(cell.sources)));
    },

    makeRow(row) {
        return html("div", {class: "bundle", "data-before": row.before},
            html("span", {class: "number", onclick: () => this.stepTo(row.index)}, row.number),
            row.cells.map(cell => this.makeCell(cell)));
    },

    markRow(element, row) {
        const stepping = this.step !== null, hovered = this.hovered;
        const waiting = stepping ? this.grid.rows[this.step].waiting : [];
        element.classList.toggle("current", row.index === this.step);
        element.classList.toggle("future", stepping && row.index > this.step);
        row.cells.forEach((cell, slot) => {
            const marks = element.children[slot + 1].classList;
            marks.toggle("linked", Boolean(cell.instruction) && cell.instruction.key === view.line);
            marks.toggle("ready", waiting.some(([place]) => place === cell.first));
            marks.toggle("input", Boolean(hovered) && hovered.inputs.includes(cell.first));
            marks.toggle("user", Boolean(hovered) && hovered.users.includes(cell.first));
        });
    },

    // From the foot of one cell to the head of another, if both exist as elements.
    wire(fromPlace, toPlace) {
        const origin = this.wires.getBoundingClientRect();
        const [from, to] = [fromPlace, toPlace].map(place => {
            const row = this.list.shown.get(Math.floor(place / SLOTS.length));
            return row && row.children[place % SLOTS.length + 1].getBoundingClientRect();
        });
        if (!from || !to)
            return [];
        const [x1, x2] = [from, to].map(box => box.left + box.width * 0.85 - origin.left);
        const y1 = from.bottom - 12 - origin.top, y2 = to.top + 12 - origin.top;
        return [svg("path", {d: `M${x1} ${y1}C${x1} ${y1 + 20} ${x2} ${y2 - 24} ${x2} ${y2}` +
                                "m-4 -6l4 6l4 -6"})];
    },

    hover(cell, element) {
        const hovered = this.hovered = cell && !cell.why ? this.grid.cells[cell.first] : null;
        this.list.remark();
        this.wires.replaceChildren(...!hovered ? [] : [
            ...hovered.inputs.flatMap(input => this.wire(input, hovered.place)),
            ...hovered.users.flatMap(user => this.wire(hovered.place, user))]);
        if (cell)
            tip.beside(element, byId("grid-margin"), cellTip(this.grid, cell));
        else
            tip.hide();
    },

    stepTo(step) {
        this.step = step;
        const margin = step === null ? summaryMargin(this.grid) :
            stepMargin(this.grid, this.grid.rows[step]);
        byId("grid-margin").replaceChildren(html("div", {}, ...margin));
        byId("step-off").disabled = step === null;
        if (step !== null)
            this.list.reveal(step);
        this.list.remark();
    },

    stepBy(count) {
        if (!this.grid || !this.grid.rows.length)
            return;
        const wanted = this.step === null ? 0 : this.step + count;
        this.stepTo(Math.max(0, Math.min(this.grid.rows.length - 1, wanted)));
        byId("packing").scrollIntoView({block: "nearest"});
    },

    follow(origin) {
        if (!this.grid)
            return;
        const line = programOf(view.card).lines.get(view.line);
        const cells = (line ? line.instructions : []).map(each => each.cell).filter(Boolean);
        const cell = cells.find(each => each.instruction === view.instruction) || cells[0];
        if (origin !== this && cell)
            this.list.reveal(cell.row.index);
        this.list.remark();
    },
};
