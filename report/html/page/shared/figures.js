// Numbers as the pages spell them.

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(share: number, decimals?: number) => string} */
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

/** @type {(number: number, prefixes: string[]) => string} */
const prefixed = (number, prefixes) => {
    const rounded = Number(number.toPrecision(3));
    const power = Math.max(
        0,
        Math.min(prefixes.length - 1, Math.floor(Math.log10(Math.abs(rounded) || 1) / 3)),
    );
    return `${Number((rounded / 1000 ** power).toPrecision(3))} ${prefixes[power]}`.trim();
};

/**
 * Three digits and a prefix: "9.38 G".
 * @param {number} number
 */
export const short = number => prefixed(number, ["", "k", "M", "G", "T", "P"]);

/** @param {number} seconds */
export const duration = seconds =>
    seconds ? prefixed(seconds * 1e9, ["ns", "µs", "ms", "s"]) : "0";

/** @param {number} largest @returns {number} the least of 1, 2, 5, 10... that is no smaller */
export function roundStep(largest) {
    const power = 10 ** Math.floor(Math.log10(largest));
    return power * ([1, 2, 5].find(step => step * power >= largest) || 10);
}
