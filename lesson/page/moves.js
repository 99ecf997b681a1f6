// Moving operations about the grid. These only keep them from lying on each other: whether the
// result is legal is for the checker to say.
import {SLOTS} from "../../report/html/page/shared/grid.js";

/** @typedef {import("./engine.js").PlacedOperation} Placed */

/** @param {Placed} operation */
const rowOf = ({place}) => Math.floor(place / SLOTS.length);

/** @param {Placed} a @param {Placed} b */
const overlap = (a, b) => a.place < b.place + b.width && b.place < a.place + a.width;

/**
 * One that takes several slots always starts at x.
 * @param {Placed} operation
 * @param {number} place
 */
const putAt = (operation, place) => ({
    ...operation,
    place: operation.width > 1 ? place - (place % SLOTS.length) : place,
});

/** @param {Placed[]} operations */
function withoutEmptyBundles(operations) {
    const rows = [...new Set(operations.map(rowOf))].sort((a, b) => a - b);
    return operations.map(each =>
        putAt(each, rows.indexOf(rowOf(each)) * SLOTS.length + (each.place % SLOTS.length)),
    );
}

/**
 * What is in the way goes to the bundle that the operation left, or else to a new one after that.
 * @param {Placed[]} operations @param {number} id @param {number} place @param {number} slots
 */
export function move(operations, id, place, slots) {
    // With every other row left empty, there is a new bundle after each.
    /** @param {number} at */
    const spread = at => at + Math.floor(at / SLOTS.length) * SLOTS.length;
    const all = operations.map(each => putAt(each, spread(each.place)));
    const [from] = all.filter(each => each.id === id),
        moved = putAt(from, spread(place));
    const result = all.map(each => (each === from ? moved : each));
    const start = rowOf(from) * SLOTS.length;
    const refuges = [
        from.place,
        ...[start, start + SLOTS.length].flatMap(first =>
            Array.from({length: slots}, (_, slot) => first + slot),
        ),
    ];
    result.forEach((each, index) => {
        if (each !== moved && overlap(each, moved))
            [result[index]] = refuges
                .map(refuge => putAt(each, refuge))
                .filter(tried => !result.some(other => other !== each && overlap(other, tried)));
    });
    return withoutEmptyBundles(result);
}

/**
 * In the order of the expression, each in the slot that it had.
 * @param {Placed[]} operations
 */
export function oneToABundle(operations) {
    const ids = operations.map(each => each.id).sort((a, b) => a - b);
    return operations.map(each =>
        putAt(each, ids.indexOf(each.id) * SLOTS.length + (each.place % SLOTS.length)),
    );
}

/**
 * For the address.
 * @param {Placed[]} operations in the packer's order
 */
export const placesText = operations => operations.map(each => each.place).join(".");

/** @param {Placed[]} operations @param {string} text */
export function withPlaces(operations, text) {
    const places = text.split(".").map(Number);
    return text && places.length === operations.length && places.every(Number.isInteger)
        ? operations.map((each, index) => putAt(each, places[index]))
        : null;
}
