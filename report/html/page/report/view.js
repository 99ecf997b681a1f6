// What the reader has chosen to see. The address holds all of it.
import {writeAddress} from "../shared/address.js";
import {KERNELS, cardOf, slowestFirst} from "./model.js";
import {lineKey, programOf} from "./program.js";

/**
 * @typedef {object} Choice
 * @property {import("./model.js").Kernel} kernel
 * @property {import("./model.js").Card} card
 * @property {string} line the source line's key, or ""
 * @property {import("./program.js").Instruction | null} instruction
 * @property {boolean} cycles in place of the ALU's shares
 */
/**
 * Is told what is chosen, what was before, and the pane in which the change was made.
 * @typedef {(now: Choice, before: Choice | null, origin: unknown) => void} ChoiceListener
 */

/** @param {Choice} choice @returns {import("../shared/address.js").Address} */
export function addressOf({kernel, card, line, instruction, cycles}) {
    const [number = "", file = ""] = line.split(/:(.*)/s);
    return {
        kernel: kernel.key,
        gpu: card.gpu,
        file: file === kernel.file ? "" : file,
        line: number,
        row: instruction ? String(instruction.row) : "",
        cycles: cycles ? "1" : "",
    };
}

/**
 * What an address leaves out, or names wrongly, is the first card and its slowest kernel.
 * @param {import("../shared/address.js").Address} address @returns {Choice}
 */
export function choiceAt({kernel: key, gpu = KERNELS[0].cards[0].gpu, file, line, row, cycles}) {
    const kernel = KERNELS.find(each => each.key === key) || slowestFirst(gpu)[0];
    const card = cardOf(kernel, gpu) || kernel.cards[0];
    const {instruction = null} = programOf(kernel, card).rows[Number(row)] || {};
    return {
        kernel,
        card,
        instruction,
        cycles: Boolean(cycles),
        line: line ? lineKey(file || kernel.file, Number(line)) : "",
    };
}

export class View {
    /** @param {ChoiceListener} listener */
    constructor(listener) {
        this.listener = listener;
        this.choice = choiceAt({});
        this.isDrawn = false;
    }

    get program() {
        return programOf(this.choice.kernel, this.choice.card);
    }

    /** @param {Choice} choice @param {unknown} [origin] */
    show(choice, origin) {
        const before = this.isDrawn ? this.choice : null;
        this.choice = choice;
        this.isDrawn = true;
        this.listener(choice, before, origin);
    }

    /** @param {Partial<Choice>} changes @param {{origin?: unknown, isStep?: boolean}} how */
    change(changes, {origin, isStep = true} = {}) {
        const choice = {...this.choice, ...changes};
        writeAddress(addressOf(choice), isStep);
        this.show(choice, origin);
    }

    /** @param {import("./model.js").Card} card */
    chooseCard(card) {
        this.change({card, instruction: null});
    }

    /**
     * The GPU stays chosen, if the kernel runs on it.
     * @param {import("./model.js").Kernel} kernel
     */
    chooseKernel(kernel) {
        this.change({
            kernel,
            card: cardOf(kernel, this.choice.card.gpu) || kernel.cards[0],
            line: "",
            instruction: null,
        });
    }
}
