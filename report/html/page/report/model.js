// The results, as report/html/data.c wrote them into the page.

/** @typedef {{file: string | null, line: number | null, column: number | null}} Place */
/**
 * @typedef {object} Edit
 * @property {string} file
 * @property {number} line
 * @property {number} column in bytes, from 1
 * @property {number} end_line
 * @property {number} end_column
 * @property {string} text
 */
/**
 * @typedef {Place & {rule: string, severity: string, message: string, hint: string | null,
 *     saving: number | null, fix: Edit[] | null}} Finding
 */
/** @typedef {Place & {kind: string, kernel: string | null, message: string}} Message */
/**
 * @typedef {{id: string, amount: number, limits: boolean, shedTo: number, wavesThen: number,
 *     curve: [number, number][]}} Resource
 */
/**
 * A span is its start, its end, its state and its instruction.
 * @typedef {{clocks: number, shortened: boolean, waves: {simd: number, slot: number, group: number,
 *     wave: number, spans: [number, number, number, number][]}[]}} Timeline
 */
/**
 * One kernel on one GPU: a result of the JSON report, and what only the page draws.
 * @typedef {object} Card
 * @property {string} gpu
 * @property {string} arch
 * @property {string} stage
 * @property {number} gprs
 * @property {number | null} seconds null while arguments are missing
 * @property {number} [calls]
 * @property {number} [total_seconds]
 * @property {number} [measured_seconds]
 * @property {number} threads_per_second
 * @property {string} bottleneck
 * @property {Record<string, number>} limits
 * @property {string | null} reason
 * @property {string[]} assumptions
 * @property {Record<string, string>} shown figures as the text report spells them, by field
 * @property {[string, string][]} workings a field, and the arithmetic behind it
 * @property {Finding[]} findings
 * @property {{waves: number, most: number, resources: Resource[]}} residency of a compute unit
 * @property {{operations: number, bytes: number, peakOperations: number,
 *     peakBytes: number}} roofline
 * @property {number} program among the kernel's
 * @property {(number | null)[][]} weights by instruction
 * @property {Timeline | null} timeline
 */
/**
 * @typedef {object} Kernel
 * @property {string} name
 * @property {string} key its name, made unique in the report
 * @property {string} file
 * @property {Analysis} analysis
 * @property {Card[]} cards
 * @property {import("./program.js").ProgramData[]} programs
 */
/**
 * @typedef {{title: string, sources: {path: string, text: string}[], kernels: Kernel[],
 *     messages: Message[]}} Analysis
 */
/**
 * What `kanalyze profile` saw of a program.
 * @typedef {{kind: string, name: string, start: number, seconds: number, calls: number,
 *     bytes?: number, analysis?: number}} RunEvent
 * @typedef {{program: string, seconds: number, events: RunEvent[]}} Run
 */
/**
 * @typedef {object} Words
 * @property {Record<string, {heading: string, meaning: string}>} fields
 * @property {import("../shared/grid.js").Reason[]} reasons
 * @property {Record<string, string>} units
 * @property {string[]} states of a wavefront
 */

/** @param {string} kind */
const readData = kind =>
    [...document.querySelectorAll(`script.${kind}`)].map(each =>
        JSON.parse(each.textContent || ""),
    );

/** @type {Words} */
export const WORDS = readData("words")[0];
/** @type {Run | undefined} */
export const RUN = readData("run")[0];
/** @type {Analysis[]} */
export const ANALYSES = readData("analysis");
export const KERNELS = ANALYSES.flatMap(analysis =>
    analysis.kernels.map(kernel => Object.assign(kernel, {analysis})),
);

/** @type {Map<string, number>} */
const namesakes = new Map();
for (const kernel of KERNELS) {
    const count = (namesakes.get(kernel.name) || 0) + 1;
    namesakes.set(kernel.name, count);
    kernel.key = count > 1 ? `${kernel.name}*${count}` : kernel.name;
}

/** @param {Kernel} kernel @param {string} gpu */
export const cardOf = (kernel, gpu) => kernel.cards.find(card => card.gpu === gpu);

/** @param {string} gpu */
export function slowestFirst(gpu) {
    /** @param {Kernel} kernel */
    const seconds = kernel => {
        const card = cardOf(kernel, gpu);
        return card ? card.total_seconds || card.seconds || 0 : -1;
    };
    return [...KERNELS].sort((a, b) => seconds(b) - seconds(a));
}

/** @param {Analysis} analysis @param {string} path @returns {string[] | null} */
export function sourceLines(analysis, path) {
    const source = analysis.sources.find(each => each.path === path && each.text);
    return source ? source.text.replace(/\n$/, "").split("\n") : null;
}
