// The chosen card's findings, each with its saving and its fix, and the compilers' messages.
import {linkTo} from "../shared/address.js";
import {byId, html, remark, show} from "../shared/dom.js";
import {percent} from "../shared/figures.js";
import {term} from "./glossary.js";
import {ANALYSES, sourceLines} from "./model.js";
import {lineKey} from "./program.js";
import {addressOf} from "./view.js";

/** @typedef {import("./model.js").Edit} Edit */

/** @param {import("./model.js").Place} place */
const placeOf = ({file, line, column}) => [file, line, column].filter(Boolean).join(":");

/**
 * Edits that touch the same lines go together.
 * @param {Edit[]} edits
 */
function hunksOf(edits) {
    /** @type {Edit[][]} */
    const hunks = [];
    const sorted = [...edits].sort(
        (a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
    );
    sorted.forEach((edit, index) => {
        const last = sorted[index - 1];
        if (last && last.file === edit.file && last.end_line >= edit.line)
            hunks[hunks.length - 1].push(edit);
        else hunks.push([edit]);
    });
    return hunks;
}

/**
 * The lines as they are, and as they would be.
 * @param {string[]} lines
 * @param {Edit[]} hunk
 */
function difference(lines, hunk) {
    const first = hunk[0].line,
        old = lines.slice(first - 1, hunk[hunk.length - 1].end_line);
    const encoder = new TextEncoder(),
        decoder = new TextDecoder();
    const bytes = encoder.encode(old.join("\n"));
    /** @type {(line: number, column: number) => number} */
    const offset = (line, column) =>
        old
            .slice(0, line - first)
            .reduce((sum, text) => sum + encoder.encode(text).length + 1, column - 1);
    let edited = "",
        done = 0;
    for (const edit of hunk) {
        edited += decoder.decode(bytes.subarray(done, offset(edit.line, edit.column))) + edit.text;
        done = offset(edit.end_line, edit.end_column);
    }
    const fresh = (edited + decoder.decode(bytes.subarray(done))).split("\n");
    return [
        html("span", {class: "aside"}, `${hunk[0].file}:${first}`),
        old.filter(text => !fresh.includes(text)).map(text => html("del", {}, `- ${text}`)),
        fresh.map(text =>
            old.includes(text) ? html("span", {}, `  ${text}`) : html("ins", {}, `+ ${text}`),
        ),
    ];
}

/** @param {import("./view.js").View} view */
export function drawFindings(view) {
    const {kernel, card} = view.choice;
    const items = card.findings.map(finding => {
        const {severity, message, rule, hint, saving, fix} = finding;
        const changes = {line: lineKey(finding.file, finding.line), instruction: null};
        const link = html(
            "a",
            {
                href: linkTo(addressOf({...view.choice, ...changes})),
                onclick: event => {
                    event.preventDefault();
                    view.change(changes);
                    byId("code").scrollIntoView();
                },
            },
            placeOf(finding),
        );
        return remark(
            severity,
            severity,
            saving
                ? html("span", {class: "saving"}, term("saving", `−${percent(saving)} time`))
                : null,
            link,
            " ",
            message,
            html("span", {class: "aside"}, ` [${rule}]`),
            hint && html("p", {}, html("span", {class: "aside"}, "Hint: "), hint),
            fix &&
                html(
                    "pre",
                    {class: "fix"},
                    hunksOf(fix).map(hunk =>
                        difference(sourceLines(kernel.analysis, hunk[0].file) || [], hunk),
                    ),
                ),
        );
    });
    show(
        byId("finding-list"),
        items.length
            ? items
            : html("li", {class: "aside"}, `The rules found nothing on the ${card.shown.gpu}.`),
    );
}

/**
 * This kernel's, and those of whatever could not be analysed at all.
 * @param {import("./model.js").Kernel | null} kernel
 */
export function drawMessages(kernel) {
    const messages = ANALYSES.flatMap(analysis =>
        analysis.messages.filter(message => {
            const concerned = analysis.kernels.filter(
                each => !message.kernel || each.name === message.kernel,
            );
            return !concerned.length || concerned.some(each => each === kernel);
        }),
    );
    byId("messages").hidden = !messages.length;
    show(
        byId("message-list"),
        messages.map(message =>
            remark(
                ["note", "warning"].includes(message.kind)
                    ? message.kind
                    : message.kind === "unsupported"
                      ? "warning"
                      : "error",
                message.kind,
                html("code", {}, placeOf(message)),
                " ",
                message.message,
            ),
        ),
    );
}
