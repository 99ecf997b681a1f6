// A field for an expression or a listing, which shows each mistake at its place.
import {html, show} from "../../report/html/page/shared/dom.js";
import {brokenRule} from "./board.js";

const CONTEXT = 48; // characters on either side of a mistake

/** @param {string} text @param {import("./engine.js").Mistake} mistake */
function excerpt(text, {line, column}) {
    const whole = `${text.split("\n")[line - 1] || ""} `,
        at = column - 1;
    const [character = " ", ...after] = whole.slice(at, at + CONTEXT);
    return (
        column > 0 &&
        html(
            "pre",
            {class: "excerpt"},
            at > CONTEXT && "…",
            whole.slice(Math.max(0, at - CONTEXT), at),
            html("mark", {}, character),
            after.join(""),
        )
    );
}

export class CodeField {
    /** @param {string} label @param {(text: string) => void} onEdit */
    constructor(label, onEdit) {
        this.input = html("textarea", {
            class: "code",
            spellcheck: "false",
            autocapitalize: "off",
            autocomplete: "off",
            oninput: () => {
                this.fit();
                onEdit(this.input.value);
            },
        });
        this.mistakes = html("ul", {class: "plain mistakes", role: "status"});
        this.element = html(
            "div",
            {},
            html("label", {class: "field"}, label, this.input),
            this.mistakes,
        );
    }

    fit() {
        const lines = this.input.value.split("\n");
        this.input.rows = lines.reduce((rows, line) => rows + 1 + Math.floor(line.length / 90), 0);
    }

    /** @param {string} text */
    setText(text) {
        this.input.value = text;
        this.fit();
    }

    /** @param {import("./engine.js").Mistake[]} mistakes */
    setMistakes(mistakes) {
        const text = this.input.value,
            hasLines = text.includes("\n");
        this.input.setAttribute("aria-invalid", String(mistakes.length > 0));
        show(
            this.mistakes,
            mistakes.map(mistake => {
                const {line, column, message} = mistake;
                const item = brokenRule(
                    message,
                    !line ? "" : hasLines ? `Line ${line}` : `Column ${column}`,
                );
                item.append(excerpt(text, mistake) || "");
                return item;
            }),
        );
    }
}
