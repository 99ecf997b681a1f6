// The lesson's page has four views, and its address says which is shown.
import {followAddress} from "../../report/html/page/shared/address.js";
import {byId, show} from "../../report/html/page/shared/dom.js";
import {startShell} from "../../report/html/page/shared/shell.js";
import {hideTip} from "../../report/html/page/shared/tip.js";
import {enlivenArticle} from "./article.js";
import {Engine} from "./engine.js";
import {Exercise} from "./exercise.js";
import {Playground} from "./playground.js";
import {ExerciseForm, exerciseCard} from "./teacher.js";

/** @typedef {import("../../report/html/page/shared/address.js").Address} Address */

const KEYS = [
    {key: "Tab", does: "Go to the next field, button or grid"},
    {key: "← → ↑ ↓", does: "In a grid, go from slot to slot"},
    {key: "Enter", does: "Pick up an operation, or put it down"},
    {key: "Esc", does: "Leave it where it was"},
];

/** @param {Engine} engine */
function start(engine) {
    const playground = new Playground(engine),
        form = new ExerciseForm(engine);
    enlivenArticle(engine);
    /** @type {Map<string, (address: Address) => void>} */
    const views = new Map([
        [
            "article",
            ({part}) => {
                const heading = document.getElementById(`part-${part}`);
                if (heading) heading.scrollIntoView();
            },
        ],
        ["playground", address => playground.open(address)],
        ["teacher", address => form.open(address)],
        [
            "exercise",
            address => show(byId("exercise"), exerciseCard(address, new Exercise(engine, address))),
        ],
    ]);
    /** @type {Map<string, number>} how far each view was scrolled when it was left */
    const scrolled = new Map();
    let current = "";
    followAddress(address => {
        const wanted = views.has(address.view) ? address.view : "article";
        scrolled.set(current, scrollY);
        hideTip();
        views.forEach((_, name) => (byId(name).hidden = name !== wanted));
        for (const tab of byId("tabs").children)
            tab.setAttribute("aria-current", tab.id === `${wanted}-tab` ? "page" : "false");
        if (current && current !== wanted) scrollTo(0, scrolled.get(wanted) || 0);
        current = wanted;
        views.forEach((open, name) => name === wanted && open(address));
    });
    document.body.classList.add("live");
}

startShell(KEYS);
Engine.load().then(start);
