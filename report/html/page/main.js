// Ties the parts together: the choice of kernel and card, the buttons and the keys.
/* global KERNELS, byId, codePanes, drawCards, drawFindings, drawGlossary, drawKernels,
   drawMessages, drawOccupancy, drawRoofline, html, linkHeadings, slotGrid, tip, view */
"use strict";

// Tab is the page's until Escape gives it back to the browser, for moving among the controls.
let tabFindsHottest = true;

const KEYS = [
    {key: "Tab", does: "Go to the next hottest instruction; with Shift, the one before",
     act: event => codePanes.goToHottest(event.shiftKey ? -1 : 1)},
    {key: "t", does: "Switch between shares and cycles", act: switchMeasure},
    {key: "ArrowRight", cap: "→", does: "Step to the next bundle", act: () => slotGrid.stepBy(1)},
    {key: "ArrowLeft", cap: "←", does: "Step back", act: () => slotGrid.stepBy(-1)},
    {key: "g", does: "Go to the next GPU", act: chooseNextCard},
    {key: "d", does: "Switch between light and dark", act: switchTheme},
    {key: "Escape", cap: "Esc", act: letGo,
     does: "Clear the choice, and let Tab move among the controls until a line is chosen"},
    {key: "h", does: "Show or hide the keys", act: switchKeyList},
];

function switchMeasure() {
    view.change({cycles: !view.cycles});
}

function chooseNextCard() {
    const cards = view.kernel.cards;
    view.change({card: cards[(cards.indexOf(view.card) + 1) % cards.length]});
}

function switchTheme() {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

function switchKeyList() {
    if (byId("keys").open)
        byId("keys").close();
    else
        byId("keys").showModal();
}

function letGo() {
    tabFindsHottest = false;
    view.change({line: null, instruction: null});
    if (slotGrid.grid)
        slotGrid.stepTo(null);
}

function onKey(event) {
    const binding = KEYS.find(each => each.key === event.key);
    if (!binding || event.ctrlKey || event.metaKey || event.altKey)
        return;
    const browsers = byId("keys").open ? event.key !== "h" :
        event.key === "Tab" ? !tabFindsHottest : event.target.tagName === "SELECT";
    if (browsers)
        return;
    event.preventDefault();
    binding.act(event);
}

function drawCardChoice() {
    const focused = byId("card-choice").contains(document.activeElement);
    byId("card-choice").replaceChildren(...view.kernel.cards.map(card => html("button",
        {type: "button", "aria-pressed": String(card === view.card),
         onclick: () => view.change({card})},
        card.shown.gpu, " ", html("small", {}, card.shown.arch))));
    if (focused)
        byId("card-choice").querySelector("[aria-pressed=true]").focus();
}

function onChange(changes, origin) {
    tabFindsHottest = tabFindsHottest || Boolean(changes.line);
    if (changes.kernel) {
        document.title = `${view.kernel.name} (${view.kernel.analysis.title}) - kanalyze`;
        byId("kernel-choice").selectedIndex = KERNELS.indexOf(view.kernel);
        drawMessages();
        drawFindings();
    }
    if (changes.card) {
        view.instruction = null;
        tip.hide();
        drawCardChoice();
        drawKernels(chooseKernel);
        drawCards();
        codePanes.draw();
        slotGrid.draw();
        drawRoofline();
        drawOccupancy();
        drawGlossary();
    } else if ("cycles" in changes) {
        codePanes.remeasure();
    } else {
        codePanes.follow(origin);
        slotGrid.follow(origin);
    }
}

// The GPU stays chosen, if the kernel runs on it.
function chooseKernel(kernel) {
    const same = view.card && kernel.cards.find(card => card.gpu === view.card.gpu);
    view.change({kernel, card: same || kernel.cards[0], line: null});
}

function showOnlyMessages() {
    for (const part of document.querySelectorAll("header > :not(h1), main > :not(#glossary)"))
        part.hidden = true;
    drawMessages();
    drawGlossary();
}

function start() {
    linkHeadings();
    if (!KERNELS.length) {
        showOnlyMessages();
        return;
    }
    byId("key-list").append(html("dl", {}, KEYS.map(({key, cap = key, does}) =>
        html("div", {}, html("dt", {}, html("kbd", {}, cap)), html("dd", {}, does)))));
    const choice = byId("kernel-choice");
    choice.replaceChildren(
        ...KERNELS.map(each => html("option", {}, `${each.name} (${each.analysis.title})`)));
    choice.addEventListener("change", () => chooseKernel(KERNELS[choice.selectedIndex]));
    const buttons = {
        "theme": switchTheme,
        "show-keys": switchKeyList,
        "hide-keys": switchKeyList,
        "measure": switchMeasure,
        "hottest": () => codePanes.goToHottest(1),
        "step-back": () => slotGrid.stepBy(-1),
        "step-on": () => slotGrid.stepBy(1),
        "step-off": () => slotGrid.stepTo(null),
    };
    for (const [id, act] of Object.entries(buttons))
        byId(id).addEventListener("click", act);
    document.addEventListener("keydown", onKey);
    view.listeners.push(onChange);
    chooseKernel(KERNELS[0]);
}

start();
