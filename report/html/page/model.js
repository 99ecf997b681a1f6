// The results as report/html/data.c and code.c wrote them, and what the reader has chosen to see.
/* exported WORDS, ANALYSES, KERNELS, SLOTS, view, programOf, findingsOf, lineKey */
"use strict";

const readData = kind =>
    [...document.querySelectorAll(`script.${kind}`)].map(each => JSON.parse(each.textContent));

const [WORDS] = readData("words");
const ANALYSES = readData("analysis");
const KERNELS = ANALYSES.flatMap(analysis => analysis.kernels.map(each => ({...each, analysis})));
const SLOTS = "xyzwt";

const view = {
    kernel: null,
    card: null,
    cycles: false, // in place of shares
    line: null, // the chosen source line's key
    instruction: null,
    listeners: [],

    // Listeners are told the changes, and `origin`, the pane in which they were made.
    change(changes, origin = null) {
        Object.assign(this, changes);
        this.listeners.forEach(listener => listener(changes, origin));
    },
};

const findingsOf = kernel =>
    kernel.analysis.findings.filter(each => !each.kernel || each.kernel === kernel.name);

const lineKey = (file, line) => `${line}:${file}`;

function sumByLine(instructions) {
    const lines = new Map();
    for (const each of instructions) {
        if (!lines.has(each.key))
            lines.set(each.key, {file: each.file, line: each.line, share: 0, cycles: 0, live: 0,
                                 instructions: []});
        const sum = lines.get(each.key);
        sum.share += each.share;
        sum.cycles += each.cycles;
        sum.live = Math.max(sum.live, each.live);
        sum.instructions.push(each);
    }
    return lines;
}

function readCell(data, place, instructions) {
    if (!Array.isArray(data))
        return {place, why: WORDS.reasons[data]};
    const [name, sources, destination, instruction, first, critical, inputs] = data;
    return {place, name, sources, destination, first, critical, inputs, users: [],
            instruction: instructions[instruction]};
}

// Cells are found by their place: the row times five, plus the slot.
function readGrid(data, instructions) {
    const cells = [];
    const rows = data.rows.map(([number, before, slots, waiting], index) => {
        const row = {index, number, before, waiting};
        row.cells = slots.map((each, slot) => {
            const cell = readCell(each, index * SLOTS.length + slot, instructions);
            return cells[cell.place] = Object.assign(cell, {row, slot: SLOTS[slot]});
        });
        return row;
    });
    cells.forEach(cell => {
        if (cell.instruction)
            cell.instruction.cell = cell;
        if (cell.first === cell.place)
            cell.inputs.forEach(input => cells[input].users.push(cell.place));
    });
    return {...data, rows, cells};
}

function readProgram(data) {
    const rows = data.listing.map(([arrows, text]) => ({arrows, text}));
    const instructions = data.instructions.map(members => {
        const [row, fileIndex, line, live, share, cycles, runs] = members;
        const file = data.files[fileIndex];
        return rows[row].instruction = {row, file, line, key: lineKey(file, line), live, runs,
                                        share: share || 0, cycles: cycles || 0};
    });
    const mostRuns = instructions.reduce((most, each) => Math.max(most, each.runs), 0);
    return {
        rows,
        // Where the code that runs most begins, which is where a reader wants to start.
        busiest: instructions.find(each => each.share > 0 && each.runs >= mostRuns / 2),
        lines: sumByLine(instructions),
        hottest: instructions.filter(each => each.share > 0).sort((a, b) => b.share - a.share),
        grid: data.grid && readGrid(data.grid, instructions),
    };
}

// A program is unpacked only when it is first shown.
function programOf(card) {
    const data = view.kernel.programs[card.program];
    data.unpacked = data.unpacked || readProgram(data);
    return data.unpacked;
}
