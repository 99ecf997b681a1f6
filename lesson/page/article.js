// The lesson's text is docs/vliw-packing.md, which the build has put into the page. This brings it
// to life: a `kanalyze pack -e` example becomes a board, and an `exercise` block an exercise.
import {linkTo} from "../../report/html/page/shared/address.js";
import {byId, html, show} from "../../report/html/page/shared/dom.js";
import {Board} from "./board.js";
import {Exercise} from "./exercise.js";
import {playgroundLink} from "./playground.js";

/** @typedef {import("./engine.js").Engine} Engine */

/** @param {string} language @returns {[Element, string][]} each such block, and its text */
const blocksOf = language =>
    [...byId("article").querySelectorAll(`.language-${language}`)].map(code => [
        code.parentElement || code,
        code.textContent || "",
    ]);

/** @param {Engine} engine @param {Element} block @param {string} text */
function enlivenExample(engine, block, text) {
    const [, expression, options] = /^\$ kanalyze pack -e '([^']*)'(.*)/.exec(text) || [];
    if (!expression) return;
    const asWritten = options.includes("--as-written");
    const boards = (options.match(/vliw[45]/g) || ["vliw5"]).map(arch => {
        const job = {expression, slots: Number(arch.at(-1)), asWritten},
            board = new Board(engine);
        board.open(job, engine.pack(job));
        return board.element;
    });
    block.replaceWith(
        html(
            "figure",
            {},
            html(
                "figcaption",
                {class: "heading"},
                html(
                    "p",
                    {class: "statement"},
                    html("code", {}, expression),
                    asWritten && html("span", {class: "aside"}, " as written"),
                ),
                html(
                    "a",
                    {class: "tools", href: playgroundLink(expression, asWritten)},
                    "Edit in the playground",
                ),
            ),
            boards,
        ),
    );
}

/**
 * Lines of `key: value`; after an empty line comes the listing.
 * @param {string} text
 */
function readSettings(text) {
    const [head, ...listing] = text.trimEnd().split("\n\n");
    const pairs = head.split(/\n(?! )/).map(line => line.replace(/\n +/g, " ").split(/: (.*)/));
    return {...Object.fromEntries(pairs), listing: listing.join("\n\n")};
}

/**
 * Gathers a block, with its heading and the text between, into a card.
 * @param {Element} block
 */
function cardAround(block) {
    const parts = [block];
    while (parts[0].tagName !== "H3" && parts[0].previousElementSibling)
        parts.unshift(parts[0].previousElementSibling);
    const card = html("section", {class: "exercise"});
    block.after(card);
    card.append(...parts);
    return card;
}

/** @param {Engine} engine */
function enlivenExercises(engine) {
    /** @type {{card: HTMLElement, exercise: Exercise}[]} */
    const all = [];
    const tally = () => {
        all.forEach(({card, exercise}) => card.classList.toggle("solved", exercise.isSolved));
        show(
            byId("progress"),
            `${all.filter(each => each.exercise.isSolved).length} of ` +
                `${all.length} exercises solved`,
        );
    };
    for (const [block, text] of blocksOf("exercise")) {
        const card = cardAround(block),
            exercise = new Exercise(engine, readSettings(text), tally);
        block.replaceWith(exercise.element);
        all.push({card, exercise});
    }
    tally();
}

/** @param {Engine} engine */
export function enlivenArticle(engine) {
    const article = byId("article");
    // The other pages of the manual don't travel with this one.
    article.querySelectorAll("a").forEach(link => link.replaceWith(...link.childNodes));
    const headings = [...article.querySelectorAll("h2")];
    headings.forEach((heading, index) => (heading.id = `part-${index + 1}`));
    headings[0].before(
        html(
            "nav",
            {class: "contents", "aria-label": "Contents"},
            headings.map((heading, index) =>
                html("a", {href: linkTo({part: String(index + 1)})}, heading.textContent),
            ),
        ),
    );
    blocksOf("console").forEach(([block, text]) => enlivenExample(engine, block, text));
    enlivenExercises(engine);
}
