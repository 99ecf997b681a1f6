// The playground: any expression on both architectures. All of it is kept in the address.
import {linkTo, writeAddress} from "../../report/html/page/shared/address.js";
import {byId, html, show} from "../../report/html/page/shared/dom.js";
import {Board} from "./board.js";
import {CodeField} from "./field.js";

const EXAMPLES = {
    "Lighting": "d = max(n.x*l.x + n.y*l.y, 0); red*d + 0.1, blue*d + sqrt(gloss), u / w",
    "Normalise": "r = rsqrt(x*x + y*y + z*z); x*r, y*r, z*r",
    "Cross product": "a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x",
    "Long sum": "a + b + c + d + e + f + g + h",
    "Smoothstep": "t = saturate((x - lo) / (hi - lo)); t*t*(3 - 2*t)",
    "Rotation": "s = sin(angle); c = cos(angle); x*c - y*s, x*s + y*c",
};

/** @param {string} expression @param {boolean} asWritten */
export const playgroundLink = (expression, asWritten) =>
    linkTo({view: "playground", e: expression, "as-written": asWritten ? "1" : ""});

export class Playground {
    /** @param {import("./engine.js").Engine} engine */
    constructor(engine) {
        this.engine = engine;
        this.expression = ""; // the last that was free of mistakes, which the boards show
        /** @type {Map<string, string>} moves by hand, kept for when an edit is taken back */
        this.places = new Map();
        this.field = new CodeField("Expression", () => this.edit());
        this.asWritten = html("input", {type: "checkbox", onchange: () => this.edit()});
        this.boards = [5, 4].map(slots => ({
            slots,
            board: new Board(engine, {
                onMove: places => {
                    this.places.set(this.keyOf(slots), places);
                    this.save();
                },
            }),
        }));
        this.shown = html(
            "div",
            {},
            this.boards.map(({board}) => board.element),
        );
        show(
            byId("playground-body"),
            this.field.element,
            html(
                "div",
                {class: "heading"},
                html("label", {}, this.asWritten, " As written: regroup nothing"),
                html(
                    "div",
                    {class: "tools examples"},
                    html("span", {class: "aside"}, "Try"),
                    Object.entries(EXAMPLES).map(([name, expression]) =>
                        html("a", {href: playgroundLink(expression, false)}, name),
                    ),
                ),
            ),
            this.shown,
        );
    }

    /** @param {number} slots */
    keyOf(slots) {
        return `${slots} ${this.asWritten.checked} ${this.expression}`;
    }

    save() {
        const typed = this.field.input.value;
        writeAddress(
            {
                view: "playground",
                e: this.expression,
                typed: typed === this.expression ? "" : typed,
                "as-written": this.asWritten.checked ? "1" : "",
                ...Object.fromEntries(
                    this.boards.map(({slots}) => [
                        `vliw${slots}`,
                        this.places.get(this.keyOf(slots)) || "",
                    ]),
                ),
            },
            false,
        );
    }

    /**
     * After a mistake the boards stay as they were.
     * @param {string} expression
     */
    pack(expression) {
        const jobs = this.boards.map(({slots}) => ({
            expression,
            slots,
            asWritten: this.asWritten.checked,
        }));
        const answers = jobs.map(job => this.engine.pack(job));
        const failed = answers.find(answer => !answer.program);
        this.field.setMistakes(failed ? failed.mistakes : []);
        this.shown.classList.toggle("stale", Boolean(failed));
        if (failed) return;
        this.expression = expression;
        this.shown.hidden = false;
        this.boards.forEach(({slots, board}, index) =>
            board.open(jobs[index], answers[index], this.places.get(this.keyOf(slots))),
        );
    }

    edit() {
        this.pack(this.field.input.value);
        this.save();
    }

    /** @param {import("../../report/html/page/shared/address.js").Address} address */
    open(address) {
        if (!address.e && this.expression) return this.save();
        this.expression = address.e || EXAMPLES.Lighting;
        this.asWritten.checked = Boolean(address["as-written"]);
        for (const {slots} of this.boards)
            this.places.set(this.keyOf(slots), address[`vliw${slots}`] || "");
        this.field.setText(address.typed || this.expression);
        this.shown.hidden = true;
        this.pack(this.expression);
        if (address.typed) this.pack(address.typed);
    }
}
