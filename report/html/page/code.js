// The source and the listings, coloured by heat and linked through the chosen line.
/* global RowList, byId, counted, html, lineKey, percent, programOf, short, term, view */
/* exported codePanes */
"use strict";

const CODE_ROW_PIXELS = 19;

const cyclesText = cycles => cycles < 1000 ? cycles.toFixed(1) : short(cycles);

// A number and a bar, so that heat can be read without colour.
function costCell(cost, most) {
    if (!cost || !cost.share)
        return html("span", {class: "cost"});
    return html("span", {class: "cost"}, cost.share >= most * 0.999 && html("b", {}, "» "),
                view.cycles ? cyclesText(cost.cycles) : percent(cost.share, most < 0.01 ? 2 : 1));
}

function codeRow(cost, most, attributes, ...cells) {
    const heat = cost && most ? cost.share / most : 0;
    return html("div", {class: cost ? "row" : "row idle", style: `--heat: ${heat.toFixed(3)}`,
                        ...attributes},
                costCell(cost, most), html("span", {class: "live"}, cost && cost.live), cells);
}

const codeHeader = title => html("div", {class: "row head"},
    html("span", {class: "cost"}, term(view.cycles ? "cycles" : "share")),
    html("span", {class: "live"}, term("live")), html("span", {class: "number"}, term("line")),
    html("span", {class: "text"}, title));

// The kernel's own file, then any other that has instructions or findings in it. A file whose text
// is not known, as with SPIR-V, gets a row for each line that has instructions.
function sourceRows(program) {
    const {analysis, file} = view.kernel, costs = [...program.lines.values()];
    const paths = new Set([file, ...costs.map(each => each.file),
                           ...analysis.findings.map(each => each.file)].filter(Boolean));
    const rows = [...paths].flatMap(path => {
        const source = analysis.sources.find(each => each.path === path && each.text);
        const lines = source ?
            source.text.replace(/\n$/, "").split("\n").map((text, at) => ({line: at + 1, text})) :
            costs.filter(each => each.file === path).sort((a, b) => a.line - b.line);
        return [...paths.size > 1 ? [{title: path}] : [],
                ...lines.map(({line, text}) => ({line, text, key: lineKey(path, line)}))];
    });
    const unplaced = costs.filter(each => !each.line && each.share);
    return [...rows.filter(row => row.line !== 0),
            ...unplaced.map(each => ({key: lineKey(each.file, 0), text: "(no source line)"}))];
}

function sourcePane(program) {
    const rows = sourceRows(program);
    const most = [...program.lines.values()].reduce((top, each) => Math.max(top, each.share), 0);
    const list = new RowList({
        items: rows, height: CODE_ROW_PIXELS, label: "Source",
        header: codeHeader(view.kernel.analysis.title),
        make: row => row.title ? html("div", {class: "row file"}, row.title) :
            codeRow(program.lines.get(row.key), most,
                    {onclick: () => view.change({line: row.key, instruction: null}, list)},
                    html("span", {class: "number"}, row.line),
                    html("span", {class: "text"}, row.text)),
        mark: (element, row) => element.classList.toggle("linked", row.key === view.line),
    });
    return {list, rowOf: key => rows.findIndex(row => row.key === key)};
}

function listingPane(card, title) {
    const program = programOf(card), most = program.hottest.length ? program.hottest[0].share : 0;
    const list = new RowList({
        items: program.rows, height: CODE_ROW_PIXELS, label: title, header: codeHeader(title),
        make: ({instruction, arrows, text}) => codeRow(instruction, most,
            instruction ? {onclick: () => view.change({line: instruction.key, instruction}, list)} :
                {},
            html("span", {class: "number"}, instruction && instruction.line || ""),
            html("span", {class: "arrows"}, arrows), html("span", {class: "text"}, text)),
        mark(element, {instruction}) {
            const linked = Boolean(instruction) && instruction.key === view.line;
            element.classList.toggle("linked", linked);
            element.classList.toggle("chosen", instruction === view.instruction);
        },
    });
    const rowOf = key => {
        const own = program.lines.has(key) ? program.lines.get(key).instructions : [];
        return own.length ? (own.includes(view.instruction) ? view.instruction : own[0]).row : -1;
    };
    return {list, rowOf, busyRow: program.busiest ? program.busiest.row : 0};
}

// The first card of each architecture, or the chosen one for its own.
function cardsByArchitecture() {
    const cards = new Map();
    for (const card of view.kernel.cards)
        if (!cards.has(card.arch) || card === view.card)
            cards.set(card.arch, card);
    return [...cards.values()];
}

function describeChoice() {
    const cost = programOf(view.card).lines.get(view.line);
    if (!cost)
        return view.line ? "This line became no instruction." : "Choose a line or an instruction.";
    const runs = view.instruction && view.instruction.runs;
    return `Line ${cost.line}: ${counted(cost.instructions.length, "instruction")}, ` +
        `${percent(cost.share, 1)}, ${cyclesText(cost.cycles)} cycles.` +
        (runs && runs !== 1 ? ` The chosen one runs ${short(runs)} times.` : "");
}

const codePanes = {
    panes: [],

    draw() {
        const source = sourcePane(programOf(view.card));
        const listing = listingPane(view.card, `${view.card.shown.gpu} (${view.card.shown.arch})`);
        const cards = cardsByArchitecture();
        const others = cards.length < 2 ? [] : cards.map(card => listingPane(card,
            `${card.shown.arch}: ${card.shown.alu}, ${counted(card.gprs, "GPR")}`));
        this.panes = [source, listing, ...others];
        byId("source").replaceChildren(source.list.element);
        byId("listing").replaceChildren(listing.list.element);
        byId("architectures").hidden = !others.length;
        byId("architecture-panes").replaceChildren(
            ...others.map(pane => html("div", {class: "pane"}, pane.list.element)));
        const [hottest] = [...programOf(view.card).lines].sort((a, b) => b[1].share - a[1].share);
        if (hottest && !view.line)
            source.list.reveal(Math.max(0, source.rowOf(hottest[0])));
        for (const {list, busyRow} of view.line ? [] : [listing, ...others])
            list.reveal(busyRow);
        this.follow(null);
    },

    // Every pane but the one that was clicked scrolls to the choice.
    follow(origin) {
        for (const {list, rowOf} of this.panes) {
            if (list !== origin && view.line && rowOf(view.line) >= 0)
                list.reveal(rowOf(view.line));
            list.remark();
        }
        byId("code-status").textContent = describeChoice();
    },

    remeasure() {
        for (const {list} of this.panes) {
            list.element.querySelector(".head .cost").replaceChildren(
                term(view.cycles ? "cycles" : "share"));
            list.redraw();
        }
    },

    // One on or back among the instructions, from the hottest down.
    goToHottest(step) {
        const hottest = programOf(view.card).hottest, now = hottest.indexOf(view.instruction);
        if (!hottest.length)
            return;
        const instruction = hottest[now < 0 ? 0 : (now + step + hottest.length) % hottest.length];
        view.change({line: instruction.key, instruction});
        byId("code").scrollIntoView({block: "nearest"});
    },
};
