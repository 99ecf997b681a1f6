// Ties the report's parts together: the choice of kernel and card, the buttons and the keys.
import {followAddress} from "../shared/address.js";
import {button, byId, html, show} from "../shared/dom.js";
import {startShell} from "../shared/shell.js";
import {hideTip} from "../shared/tip.js";
import {drawCards, drawSummary} from "./cards.js";
import {CodePanes} from "./code.js";
import {drawGlossary, linkHeadings} from "./glossary.js";
import {drawKernels} from "./kernels.js";
import {KERNELS, RUN} from "./model.js";
import {drawOccupancy} from "./occupancy.js";
import {PackingPane} from "./packing.js";
import {drawFindings, drawMessages} from "./remarks.js";
import {drawRoofline} from "./roofline.js";
import {drawRun} from "./run.js";
import {drawTimeline} from "./timeline.js";
import {View, choiceAt} from "./view.js";

/**
 * What is in the middle of the window stays there, and the focus stays on its control, though the
 * sections above grow or shrink.
 * @param {() => void} redraw
 */
function keepingPlace(redraw) {
    const sections = [...document.querySelectorAll("section")].filter(each => !each.hidden);
    const tops = sections.map(section => section.getBoundingClientRect().top);
    const focused = document.activeElement && document.activeElement.id;
    const isScrolled = scrollY > 0;
    redraw();
    const anchor = sections.reduce(
        (last, section, index) => (tops[index] < innerHeight / 2 && !section.hidden ? index : last),
        0,
    );
    if (isScrolled) scrollBy(0, sections[anchor].getBoundingClientRect().top - tops[anchor]);
    const control = focused && document.getElementById(focused);
    if (control) control.focus({preventScroll: true});
}

/** @param {View} view */
function drawChoices(view) {
    const {kernel, card: chosen} = view.choice;
    /** @type {HTMLSelectElement} */ (byId("kernel-choice")).selectedIndex =
        KERNELS.indexOf(kernel);
    show(
        byId("card-choice"),
        kernel.cards.map(card =>
            button(
                [card.shown.gpu, " ", html("small", {}, card.shown.arch)],
                () => view.chooseCard(card),
                {id: `choose-${card.gpu}`, "aria-pressed": String(card === chosen)},
            ),
        ),
    );
    const {offsetLeft, offsetWidth} = byId(`choose-${chosen.gpu}`),
        bar = byId("card-choice");
    bar.scrollLeft = offsetLeft - bar.offsetLeft - (bar.clientWidth - offsetWidth) / 2;
}

/** @param {View} view */
function drawPlots(view) {
    drawRoofline(view);
    drawOccupancy(view.choice.card);
}

/** @param {View} view @param {CodePanes} code @param {PackingPane} packing */
function connectControls(view, code, packing) {
    const switchMeasure = () => view.change({cycles: !view.choice.cycles}, {isStep: false});
    const chooseNextCard = () => {
        const {
            kernel: {cards},
            card,
        } = view.choice;
        view.chooseCard(cards[(cards.indexOf(card) + 1) % cards.length]);
    };
    const letGo = () => {
        view.change({line: "", instruction: null}, {isStep: view.choice.line !== ""});
        packing.stepTo(null);
    };
    startShell([
        {key: "n", does: "Go to the next hottest instruction", act: () => code.goToHottest(1)},
        {key: "p", does: "Go back to the one before", act: () => code.goToHottest(-1)},
        {key: "t", does: "Switch between the ALU's shares and cycles", act: switchMeasure},
        {
            key: "ArrowRight",
            cap: "→",
            does: "Step to the next bundle",
            act: () => packing.stepBy(1),
        },
        {key: "ArrowLeft", cap: "←", does: "Step back", act: () => packing.stepBy(-1)},
        {key: "g", does: "Go to the next GPU", act: chooseNextCard},
        {key: "Escape", cap: "Esc", does: "Clear the choice", act: letGo},
        {key: "Tab", does: "Go to the next control or pane. In a pane, the arrows move"},
    ]);
    byId("measure").onclick = switchMeasure;
    byId("hottest").onclick = () => code.goToHottest(1);
    byId("step-back").onclick = () => packing.stepBy(-1);
    byId("step-on").onclick = () => packing.stepBy(1);
    byId("step-off").onclick = () => packing.stepTo(null);
    const list = /** @type {HTMLSelectElement} */ (byId("kernel-choice"));
    show(
        list,
        KERNELS.map(each => html("option", {}, `${each.name} (${each.analysis.title})`)),
    );
    list.onchange = () => view.chooseKernel(KERNELS[list.selectedIndex]);
}

function showKernels() {
    const view = new View((now, before, origin) => {
        if (!before || now.card !== before.card)
            return keepingPlace(() => drawCard(!before || now.kernel !== before.kernel));
        if (now.cycles !== before.cycles) code.remeasure();
        if (now.line !== before.line || now.instruction !== before.instruction) {
            code.follow(origin);
            packing.follow(origin);
        }
    });
    const code = new CodePanes(view),
        packing = new PackingPane(view);
    /** @param {boolean} isNewKernel */
    const drawCard = isNewKernel => {
        hideTip();
        drawChoices(view);
        drawKernels(view);
        drawSummary(view.choice);
        drawMessages(view.choice.kernel);
        drawCards(view);
        drawFindings(view);
        code.draw(isNewKernel);
        drawTimeline(view);
        packing.draw();
        drawPlots(view);
        drawGlossary();
    };
    connectControls(view, code, packing);
    followAddress(address => view.show(choiceAt(address)));
    addEventListener("resize", () => drawPlots(view));
    addEventListener("beforeprint", () =>
        document.querySelectorAll("details").forEach(details => (details.open = true)),
    );
    return view;
}

function showOnlyMessages() {
    document
        .querySelectorAll("#kernel-choice, section:not(#glossary)")
        .forEach(part => part.toggleAttribute("hidden", true));
    startShell([]);
    drawMessages(null);
    drawGlossary();
    return null;
}

linkHeadings();
const view = KERNELS.length ? showKernels() : showOnlyMessages();
if (RUN) drawRun(RUN, view);
