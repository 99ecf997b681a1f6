// The project's own packer, checker and emulator: lesson/engine/engine.h, as WebAssembly.
import bytes from "lesson/engine.wasm";
import {readGrid} from "../../report/html/page/shared/grid.js";

/** @typedef {{line: number, column: number, message: string}} Mistake */
/** @typedef {{id: number, place: number, width: number}} PlacedOperation */
/**
 * @typedef {object} PackedProgram
 * @property {import("../../report/html/page/shared/grid.js").Grid} grid
 * @property {string} listing
 * @property {PlacedOperation[]} operations
 * @property {[string, string][]} operands each input's name and register
 */
/**
 * @typedef {object} Answer
 * @property {Mistake[]} mistakes in an arrangement, the line is the bundle and the column the slot
 * @property {PackedProgram | null} program
 * @property {number} trials the sets of inputs that the emulator tried
 * @property {string | null} difference from the expression
 */
/** @typedef {{expression: string, slots: number, asWritten: boolean}} Job */

export class Engine {
    static async load() {
        const module = await WebAssembly.compile(bytes);
        // The C library asks for a system only to say that memory ran out.
        const system = Object.fromEntries(
            WebAssembly.Module.imports(module).map(({name}) => [
                name,
                () => {
                    throw new Error(`the engine called ${name}`);
                },
            ]),
        );
        return new Engine(await WebAssembly.instantiate(module, {wasi_snapshot_preview1: system}));
    }

    /** @param {WebAssembly.Instance} instance */
    constructor({exports}) {
        this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
        this.functions = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
        this.functions._initialize();
        this.reasons = this.call("engine_reasons");
    }

    /**
     * Texts and arrays are copied in for the call.
     * @param {string} name @param {(number | string | Int32Array)[]} values
     */
    call(name, ...values) {
        const {malloc, free} = this.functions;
        const passed = values.map(value => {
            if (typeof value === "number") return value;
            const data =
                typeof value === "string"
                    ? new TextEncoder().encode(`${value}\0`)
                    : new Uint8Array(value.buffer);
            const address = malloc(data.length);
            new Uint8Array(this.memory.buffer).set(data, address);
            return address;
        });
        const start = this.functions[name](...passed),
            heap = new Uint8Array(this.memory.buffer);
        const json = new TextDecoder().decode(heap.subarray(start, heap.indexOf(0, start)));
        free(start);
        passed.forEach((address, index) => typeof values[index] === "number" || free(address));
        return JSON.parse(json);
    }

    /** @param {string} name @param {(number | string | Int32Array)[]} values @returns {Answer} */
    ask(name, ...values) {
        const answer = this.call(name, ...values);
        if (answer.program) answer.program.grid = readGrid(answer.program.grid, this.reasons);
        return answer;
    }

    /** @param {Job} job */
    pack({expression, slots, asWritten}) {
        return this.ask("engine_pack", expression, slots, Number(asWritten));
    }

    /** @param {Job} job @param {PlacedOperation[]} operations */
    arrange({expression, slots, asWritten}, operations) {
        const places = new Int32Array(1 + Math.max(0, ...operations.map(each => each.id)));
        operations.forEach(({id, place}) => (places[id] = place));
        return this.ask(
            "engine_arrange",
            expression,
            slots,
            Number(asWritten),
            places,
            places.length,
        );
    }

    /** @param {Job} job @param {string} listing */
    mark({expression, slots}, listing) {
        return this.ask("engine_mark", listing, expression, slots);
    }
}
