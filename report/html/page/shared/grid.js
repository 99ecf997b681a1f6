// A VLIW program as bundles by slots, from report/pack/grid_json.c, and the words for it.
import {bar, html} from "./dom.js";

/** @typedef {{label: string, empty: string, waiting: string}} Reason */
/** @typedef {[string, string, string, number, number, boolean, number[]]} FilledCellData */
/** @typedef {[number, string | null, (number | FilledCellData)[], [number, number][]]} RowData */
/** @typedef {{slots: number, tally: string, bound: string, rows: RowData[]}} GridData */

/**
 * A cell is known by its place: its row times five, plus its slot.
 * @typedef {object} Cell
 * @property {number} place
 * @property {Row} row
 * @property {string} slot
 * @property {Reason | null} why it is empty; the rest is of a filled one
 * @property {string} name
 * @property {string} sources
 * @property {string} destination
 * @property {number} id of its operation; 0 for a NOP
 * @property {number} first the place of its operation's first slot
 * @property {boolean} critical
 * @property {number[]} inputs the places of the operations whose results it reads
 * @property {number[]} users
 */
/**
 * @typedef {object} Row
 * @property {number} index
 * @property {number} number as in the listing
 * @property {string | null} before what runs between the last bundle and this one
 * @property {Cell[]} cells
 * @property {{place: number, why: Reason}[]} waiting what was ready, and passed over
 */
/** @typedef {{slots: number, tally: string, bound: string, rows: Row[], cells: Cell[]}} Grid */

export const SLOTS = "xyzwt";
const MOST_LISTED = 12;

/** @type {(row: Row, slot: number, why: Reason | null) => Cell} */
export const emptyCell = (row, slot, why) => ({
    place: row.index * SLOTS.length + slot,
    row,
    slot: SLOTS[slot],
    why,
    name: "",
    sources: "",
    destination: "",
    id: 0,
    first: -1,
    critical: false,
    inputs: [],
    users: [],
});

/** @param {GridData} data @param {Reason[]} reasons @returns {Grid} */
export function readGrid(data, reasons) {
    /** @type {Cell[]} */
    const cells = [];
    const rows = data.rows.map(([number, before, slots, waiting], index) => {
        /** @type {Row} */
        const row = {
            index,
            number,
            before,
            cells: [],
            waiting: waiting.map(([place, why]) => ({place, why: reasons[why]})),
        };
        row.cells = slots.map((each, slot) => {
            if (typeof each === "number") return emptyCell(row, slot, reasons[each]);
            const [name, sources, destination, id, first, critical, inputs] = each;
            return {
                ...emptyCell(row, slot, null),
                name,
                sources,
                destination,
                id,
                first,
                critical,
                inputs,
            };
        });
        row.cells.forEach(cell => (cells[cell.place] = cell));
        return row;
    });
    for (const cell of cells.filter(each => each.first === each.place))
        cell.inputs.forEach(input => cells[input].users.push(cell.place));
    return {...data, rows, cells};
}

/** @param {Cell} cell */
const operationCode = cell =>
    html("code", {}, `${cell.critical ? "* " : ""}${cell.name} ${cell.sources}`);

/** @type {<Item>(items: Item[], describe: (item: Item) => import("./dom.js").Content) => Node} */
const listed = (items, describe) =>
    html(
        "ul",
        {class: "plain"},
        items.slice(0, MOST_LISTED).map(item => html("li", {}, describe(item))),
        items.length > MOST_LISTED && html("li", {}, `and ${items.length - MOST_LISTED} more`),
    );

/** @param {Grid} grid @param {Row} row */
const waitingList = (grid, row) =>
    listed(row.waiting, ({place, why}) => [
        operationCode(grid.cells[place]),
        html(
            "span",
            {class: "aside"},
            ` goes in bundle ${grid.cells[place].row.number}: `,
            why.waiting,
        ),
    ]);

/** @param {Grid} grid @param {Cell} cell */
export function describeCell(grid, cell) {
    const title = html("strong", {}, `Bundle ${cell.row.number}, slot ${cell.slot}`);
    if (cell.why) return [title, html("p", {}, cell.why.empty), waitingList(grid, cell.row)];
    const {inputs, users} = grid.cells[cell.first];
    /** @param {number[]} places */
    const named = places =>
        places
            .slice(0, MOST_LISTED)
            .map(place => grid.cells[place])
            .map(each => `${each.name}\u00a0(${each.row.number}\u00a0${each.slot})`)
            .join(", ");
    return [
        title,
        html("p", {}, operationCode(cell), cell.destination && ` → ${cell.destination}`),
        inputs.length > 0 && html("p", {}, `Needs ${named(inputs)}.`),
        users.length > 0 && html("p", {}, `Feeds ${named(users)}.`),
        cell.critical && html("p", {}, "It is on the critical path."),
    ];
}

/**
 * What was ready for a bundle, what went in, and why the rest had to wait.
 * @param {Grid} grid
 * @param {Row} row
 */
export function describeBundle(grid, row) {
    const chosen = row.cells.filter(cell => cell.first === cell.place);
    /** @param {(cell: Cell) => boolean} test */
    const slotsOf = test =>
        html(
            "b",
            {},
            `${row.cells
                .filter(test)
                .map(cell => cell.slot)
                .join(", ")}: `,
        );
    return [
        html(
            "h3",
            {},
            `Bundle ${row.number}: ${chosen.length + row.waiting.length} ready, ` +
                `${chosen.length} chosen`,
        ),
        listed(chosen, cell => [slotsOf(each => each.first === cell.place), operationCode(cell)]),
        row.waiting.length > 0 && [
            html("h3", {}, "Ready, and passed over"),
            waitingList(grid, row),
        ],
        [...new Set(row.cells.map(cell => cell.why))].map(
            why =>
                why &&
                html(
                    "p",
                    {},
                    slotsOf(cell => cell.why === why),
                    why.empty,
                ),
        ),
    ];
}

/**
 * Each reason with the number of slots that it leaves empty, the commonest first.
 * @param {Grid} grid
 */
export function describeEmptySlots(grid) {
    /** @type {Map<Reason, number>} */
    const counts = new Map();
    grid.cells.forEach(({why}) => why && counts.set(why, (counts.get(why) || 0) + 1));
    const sorted = [...counts].sort((a, b) => b[1] - a[1]);
    return html(
        "div",
        {class: "reasons"},
        sorted.map(([why, count]) =>
            html(
                "div",
                {},
                bar(count / sorted[0][1], `${count} × ${why.label}`),
                html("p", {class: "aside"}, why.empty),
            ),
        ),
    );
}
