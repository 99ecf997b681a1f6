// An exercise that checks itself. The lesson's and a teacher's own are described alike, and no
// answer is stored in either: the engine packs, checks and runs what the student gives it.
import {html, remark, show} from "../../report/html/page/shared/dom.js";
import {counted} from "../../report/html/page/shared/figures.js";
import {SlotGrid} from "../../report/html/page/shared/slot_grid.js";
import {Board, architectureOf} from "./board.js";
import {CodeField} from "./field.js";

/**
 * Its keys are task, expression, arch, bundles, listing and hint.
 * @typedef {import("../../report/html/page/shared/address.js").Address} ExerciseSettings
 */
/** @typedef {import("./engine.js").Answer} Answer */
/** @typedef {import("./engine.js").Job} Job */
/** @typedef {import("./engine.js").PackedProgram} PackedProgram */
/** @typedef {import("../../report/html/page/shared/dom.js").Content} Content */
/** @typedef {["success" | "note" | "error", string]} Verdict */

export const TASKS = {
    pack: "Move its operations by hand",
    rewrite: "Rewrite it so that it packs better",
    mend: "Write or mend a listing that computes it",
    predict: "Say how many bundles it takes",
    fill: "Write any expression that averages over four operations to a bundle",
};

const VERDICT_LABELS = {success: "solved", note: "not yet", error: "wrong"};

/** @param {Answer} answer */
const bundlesOf = ({program}) => (program ? program.grid.rows.length : 0);

/** @param {string} key */
function recall(key) {
    try {
        return localStorage.getItem(key);
    } catch {
        return null; // storage is turned off, so work lasts only while the page is open
    }
}

/** @param {string} key @param {string} work */
function remember(key, work) {
    try {
        localStorage.setItem(key, work);
    } catch {
        // as in recall()
    }
}

export class Exercise {
    /**
     * @param {import("./engine.js").Engine} engine
     * @param {ExerciseSettings} settings
     * @param {() => void} onVerdict
     */
    constructor(engine, settings, onVerdict = () => {}) {
        const {task, expression = "", arch, bundles, listing = "", hint} = settings;
        this.engine = engine;
        this.onVerdict = onVerdict;
        this.key = JSON.stringify(["kanalyze", task, expression, arch, listing]);
        /** @type {Job} */
        this.job = {expression, slots: arch === "vliw4" ? 4 : 5, asWritten: true};
        this.packed = engine.pack(this.job);
        /** The packer's own count. It regroups too, where the student may. */
        this.par = bundlesOf(
            task === "rewrite" || task === "mend"
                ? engine.pack({...this.job, asWritten: false})
                : this.packed,
        );
        this.goal = Number(bundles) >= 1 ? Math.floor(Number(bundles)) : this.par;
        this.isSolved = false;
        this.verdict = html("ul", {class: "plain outcome", role: "status"});

        /** @type {Record<string, () => Content>} */
        const starts = {
            pack: () => this.startPacking(),
            rewrite: () => this.startRewriting(),
            mend: () => this.startMending(listing),
            predict: () => this.startPredicting(),
            fill: () => this.startFilling(),
        };
        const start = Object.hasOwn(starts, task) && starts[task];
        const problem = !start
            ? `There is no task called “${task}”`
            : this.packed.mistakes.map(each => `Its expression has a mistake: ${each.message}`)[0];
        this.element = html(
            "div",
            {},
            start && !problem
                ? start()
                : html("ul", {class: "plain"}, remark("error", "can't be set", `${problem}.`)),
            hint && html("details", {}, html("summary", {}, "A hint"), html("p", {}, hint)),
        );
    }

    /** @param {Verdict | null} verdict */
    conclude(verdict) {
        this.isSolved = verdict !== null && verdict[0] === "success";
        show(this.verdict, verdict && remark(verdict[0], VERDICT_LABELS[verdict[0]], verdict[1]));
        this.onVerdict();
    }

    /** @param {Answer} answer @returns {Verdict | null} */
    verdictOn(answer) {
        if (answer.mistakes.length || !answer.program) return null;
        if (answer.difference) return ["error", `It is legal, but wrong: ${answer.difference}.`];
        const count = bundlesOf(answer),
            taken = `Legal and right, in ${counted(count, "bundle")}`;
        return count <= this.goal
            ? ["success", `${taken}.`]
            : ["note", `${taken}. The goal is ${this.goal}.`];
    }

    /** @param {boolean} hasGoal */
    statement(hasGoal) {
        return html(
            "p",
            {class: "statement"},
            html("code", {}, this.job.expression),
            html(
                "span",
                {class: "aside"},
                ` on ${architectureOf(this.job.slots)}`,
                hasGoal && `, in ${counted(this.goal, "bundle")}`,
            ),
        );
    }

    startPacking() {
        const board = new Board(this.engine, {
            isExercise: true,
            onMove: (places, answer) => {
                remember(this.key, places);
                this.conclude(this.verdictOn(answer));
            },
        });
        board.verdict.after(this.verdict);
        board.open(this.job, this.packed, recall(this.key) || "");
        this.conclude(this.verdictOn(board.answer));
        return [this.statement(true), board.element];
    }

    /**
     * A field, with the bundles that its text comes to.
     * @param {string} label @param {string} first what it holds at first
     * @param {(text: string) => Answer} compile
     * @param {(answer: Answer, program: PackedProgram) => Verdict | null} judge
     */
    startTyping(label, first, compile, judge) {
        const grid = new SlotGrid("Bundles", {choose: () => {}, classesOf: () => ({})});
        const pane = html("div", {class: "pane", hidden: true}, grid.element);
        /** @param {string} text */
        const check = text => {
            const answer = compile(text),
                {program} = answer;
            field.setMistakes(answer.mistakes);
            pane.classList.toggle("stale", !program);
            if (program) {
                pane.hidden = false;
                grid.setGrid(program.grid);
            }
            this.conclude(program && judge(answer, program));
        };
        const field = new CodeField(label, text => {
            remember(this.key, text);
            check(text);
        });
        field.setText(recall(this.key) || first);
        check(field.input.value);
        return [field.element, this.verdict, pane];
    }

    startRewriting() {
        return [
            this.statement(true),
            this.startTyping(
                "Your expression",
                this.job.expression,
                expression => this.engine.pack({...this.job, expression}),
                (_, {listing}) => {
                    const marked = this.engine.mark(this.job, listing),
                        [mistake] = marked.mistakes;
                    return mistake ? ["error", `${mistake.message}.`] : this.verdictOn(marked);
                },
            ),
        ];
    }

    /**
     * Without a listing, the student starts from where the values lie.
     * @param {string} listing
     */
    startMending(listing) {
        const places =
            (this.packed.program &&
                this.packed.program.listing.match(/^; \.(operands|results) .*\n/gm)) ||
            [];
        return [
            this.statement(true),
            this.startTyping(
                "Your listing",
                listing || places.join(""),
                text => this.engine.mark(this.job, text),
                answer => this.verdictOn(answer),
            ),
        ];
    }

    startFilling() {
        return this.startTyping(
            "Your expression",
            this.job.expression,
            expression => this.engine.pack({...this.job, expression}),
            (answer, {operations}) => {
                const average = operations.length / Math.max(1, bundlesOf(answer));
                return [
                    average > 4 ? "success" : "note",
                    `${counted(operations.length, "operation")} in ` +
                        `${counted(bundlesOf(answer), "bundle")}: ${average.toFixed(2)} to each.`,
                ];
            },
        );
    }

    startPredicting() {
        const board = new Board(this.engine);
        const input = html("input", {
            type: "number",
            min: 0,
            required: true,
            value: recall(this.key),
        });
        const check = () => {
            const isRight = input.valueAsNumber === this.par;
            board.element.hidden = !isRight;
            this.conclude(
                !input.value
                    ? null
                    : isRight
                      ? ["success", "This is how it packs."]
                      : ["error", `It takes ${input.valueAsNumber < this.par ? "more" : "fewer"}.`],
            );
        };
        board.open(this.job, this.packed);
        check();
        return [
            this.statement(false),
            html(
                "form",
                {
                    onsubmit: event => {
                        event.preventDefault();
                        remember(this.key, input.value);
                        check();
                    },
                },
                html("label", {}, "Bundles ", input),
                " ",
                html("button", {}, "Check"),
            ),
            this.verdict,
            board.element,
        ];
    }
}
