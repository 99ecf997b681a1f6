// A kernel's code with its costs on one card, from what report/html/code.c wrote.
import {readGrid} from "../shared/grid.js";
import {WORDS} from "./model.js";

/**
 * @typedef {object} ProgramData
 * @property {[string, string][]} listing each line's arrows and text
 * @property {string[]} files
 * @property {[number, number, number, number, boolean][]} instructions
 * @property {import("../shared/grid.js").GridData | null} grid
 */
/**
 * @typedef {object} Cost
 * @property {string} file
 * @property {number} line
 * @property {number} time its share of the expected time
 * @property {number} share of the ALU's time
 * @property {number} heat the first of those, or the second where no time is known
 * @property {number} cycles
 * @property {number} live
 */
/** @typedef {Cost & {key: string, row: number, runs: number, place: number}} Instruction */
/** @typedef {Cost & {instructions: Instruction[]}} LineCost the hottest instruction first */
/** @typedef {{arrows: string, text: string, instruction?: Instruction}} ListingRow */
/** @typedef {ReturnType<typeof readProgram>} Program */

/** @type {(file: string | null, line: number | null) => string} */
export const lineKey = (file, line) => `${line || 0}:${file || ""}`;

/** @type {(a: Cost, b: Cost) => number} */
export const hotterFirst = (a, b) => b.heat - a.heat || b.share - a.share;

/** @param {Instruction[]} instructions */
function sumByLine(instructions) {
    /** @type {Map<string, LineCost>} */
    const lines = new Map();
    for (const each of instructions) {
        const sum = lines.get(each.key) || {
            file: each.file,
            line: each.line,
            time: 0,
            heat: 0,
            share: 0,
            cycles: 0,
            live: 0,
            instructions: [],
        };
        sum.time += each.time;
        sum.heat += each.heat;
        sum.share += each.share;
        sum.cycles += each.cycles;
        sum.live = Math.max(sum.live, each.live);
        sum.instructions.push(each);
        lines.set(each.key, sum);
    }
    return lines;
}

/** @param {ProgramData} data @param {import("./model.js").Card} card */
function readProgram(data, card) {
    const grid = data.grid && readGrid(data.grid, WORDS.reasons);
    const filled = (grid ? grid.cells.filter(cell => !cell.why) : []).values();
    /** @type {ListingRow[]} */
    const rows = data.listing.map(([arrows, text]) => ({arrows, text}));
    const hasTimes = card.weights.some(([time]) => time);
    const instructions = data.instructions.map(([row, fileIndex, line, live, isInSlot], index) => {
        const [time, share, cycles, runs] = card.weights[index].map(Number);
        const file = data.files[fileIndex],
            place = grid && isInSlot ? filled.next().value.place : -1;
        return (rows[row].instruction = {
            file,
            line,
            key: lineKey(file, line),
            row,
            place,
            live,
            time,
            heat: hasTimes ? time : share,
            share,
            cycles,
            runs,
        });
    });
    const sorted = [...instructions].sort(hotterFirst);
    return {
        rows,
        grid,
        instructions,
        lines: sumByLine(sorted),
        hottest: sorted.filter(each => each.time > 0 || each.share > 0),
        inSlot: new Map(instructions.map(each => [each.place, each])),
    };
}

/** @type {WeakMap<import("./model.js").Card, Program>} */
const unpacked = new WeakMap();

/** @param {import("./model.js").Kernel} kernel @param {import("./model.js").Card} card */
export function programOf(kernel, card) {
    const program = unpacked.get(card) || readProgram(kernel.programs[card.program], card);
    unpacked.set(card, program);
    return program;
}

/**
 * The hottest first.
 * @param {Program} program
 * @param {string} line
 */
export function instructionsOf(program, line) {
    const cost = program.lines.get(line);
    return cost ? cost.instructions : [];
}
