// The table of the cards with a bar for each unit, the findings, and the compilers' messages.
/* global ANALYSES, WORDS, byId, findingsOf, html, lineKey, percent, short, term, tip, view */
/* exported drawCards, drawFindings, drawMessages */
"use strict";

const CARD_FIGURES = ["arch", "alu", "packing", "gprs", "occupancy.percent"];

const bar = (share, text) => html("div", {class: "bar"},
    html("span", {class: "fill", style: `width: ${percent(share, 1)}`}), html("span", {}, text));

function workingTip(card, field, ...fallback) {
    const texts = card.workings.filter(([name]) => name === field).map(([, text]) => text);
    const lines = [...fallback, ...texts];
    return lines.length ? tip.of(() => lines.map(line => html("p", {}, line))) : {};
}

function unitCell(card, unit) {
    const limit = card.limits[unit], heading = {"data-heading": `${WORDS.units[unit]} load`};
    if (!limit)
        return html("td", {class: "unit", ...heading}, "-");
    const load = card.threads_per_second / limit, limiting = unit === card.bottleneck;
    const alone = `${WORDS.units[unit]} alone would allow ${short(limit)} threads/s.`;
    return html("td", {class: limiting ? "unit limiting" : "unit", ...heading,
                       ...workingTip(card, `limits.${unit}`, alone)},
                bar(load, `${load < 0.005 ? "<1%" : percent(load)}${limiting ? " ◀" : ""}`));
}

function cardRow(card, units, fastest) {
    const cell = (field, content = card.shown[field], kind = null) =>
        html("td", {class: kind, "data-heading": WORDS.fields[field].heading,
                    ...workingTip(card, field)}, content);
    const rate = bar(card.threads_per_second / fastest, card.shown.threads_per_second);
    return html("tr", {class: card === view.card && "chosen", onclick: () => view.change({card})},
        html("th", {scope: "row"}, card.shown.gpu),
        CARD_FIGURES.map(field => cell(field)),
        cell("seconds"),
        cell("threads_per_second", rate, "rate"),
        cell("bottleneck", html("strong", {}, card.shown.bottleneck)),
        units.map(unit => unitCell(card, unit)));
}

function cardNotes(card) {
    const launch = `${card.shown["launch.global"]} ${card.shown.items}` +
        (card.stage === "compute" ? ` in groups of ${card.shown["launch.local"]}` : "") +
        ` take ${card.shown.seconds}`;
    const workings = card.workings.map(([field, text]) => html("div", {},
        html("dt", {}, WORDS.fields[field] ? term(field) : field), html("dd", {}, text)));
    return html("div", {},
        html("p", {}, html("strong", {}, `${card.shown.gpu}: `), launch,
             card.reason ? [". ", term("reason", "What holds it above the ceiling"),
                            `: ${card.reason}.`] : "."),
        card.assumptions.map(text => html("p", {class: "aside"}, term("assumptions"), `: ${text}`)),
        workings.length > 0 &&
            html("details", {}, html("summary", {}, "The arithmetic"), html("dl", {}, workings)));
}

function drawCards() {
    const cards = view.kernel.cards;
    const units = Object.keys(WORDS.units).filter(unit => cards.some(card => card.limits[unit]));
    const fastest = Math.max(...cards.map(card => card.threads_per_second));
    const fields = ["gpu", ...CARD_FIGURES, "seconds", "threads_per_second", "bottleneck"];
    const heading = field => html("th", {scope: "col", rowspan: 2}, term(field));
    byId("card-table").replaceChildren(html("table", {},
        html("thead", {},
             html("tr", {}, fields.map(heading),
                units.length > 0 &&
                    html("th", {colspan: units.length, class: "over"}, term("units"))),
             html("tr", {}, units.map(unit =>
                 html("th", {scope: "col"}, term(`limits.${unit}`, WORDS.units[unit]))))),
        html("tbody", {}, cards.map(card => cardRow(card, units, fastest)))));
    byId("card-notes").replaceChildren(cardNotes(view.card));
}

const placeOf = remark => [remark.file, remark.line, remark.column].filter(Boolean).join(":");

function remarkItem(level, place, remark) {
    return html("li", {class: level},
        html("strong", {class: "level"}, level), place, " ", remark.message,
        remark.rule && html("span", {class: "aside"}, ` [${remark.rule}]`),
        remark.hint && html("p", {}, html("span", {class: "aside"}, "Hint: "), remark.hint));
}

function drawFindings() {
    const link = finding => html("a", {href: "#code", onclick: () =>
        view.change({line: lineKey(finding.file, finding.line), instruction: null})},
                                 placeOf(finding));
    const items = findingsOf(view.kernel).map(each => remarkItem(each.severity, link(each), each));
    byId("finding-list").replaceChildren(
        ...items.length ? items : [html("li", {class: "aside"}, "The rules found nothing.")]);
}

// This kernel's, and those of whatever could not be analysed at all.
function drawMessages() {
    const concerns = (analysis, message) => {
        if (!analysis.kernels.some(each => !message.kernel || each.name === message.kernel))
            return true;
        return analysis === view.kernel.analysis &&
            (!message.kernel || message.kernel === view.kernel.name);
    };
    const messages = ANALYSES.flatMap(
        analysis => analysis.messages.filter(message => concerns(analysis, message)));
    byId("messages").hidden = !messages.length;
    byId("message-list").replaceChildren(...messages.map(
        message => remarkItem(message.kind, html("code", {}, placeOf(message)), message)));
}
