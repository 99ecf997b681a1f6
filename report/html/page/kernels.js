// The table of all the report's kernels on the chosen GPU, with the slowest first.
/* global KERNELS, byId, counted, findingsOf, html, term, view */
/* exported drawKernels */
"use strict";

const KERNEL_FIGURES = ["alu", "gprs", "occupancy.percent", "bottleneck", "seconds"];

function findingCounts(kernel) {
    const counts = ["error", "warning", "note"].map(level =>
        [findingsOf(kernel).filter(each => each.severity === level).length, level]);
    return counts.filter(([count]) => count).map(each => counted(...each)).join(", ") || "-";
}

function kernelRow({kernel, card}, choose) {
    const cell = (name, text) => html("td", {"data-heading": term(name).textContent}, text);
    return html("tr", {class: kernel === view.kernel && "chosen", onclick: () => choose(kernel)},
        html("th", {scope: "row"}, kernel.name),
        cell("file", kernel.analysis.title),
        KERNEL_FIGURES.map(field => cell(field, card ? card.shown[field] : "-")),
        cell("findings", findingCounts(kernel)));
}

function drawKernels(choose) {
    byId("kernels").hidden = KERNELS.length < 2;
    if (KERNELS.length < 2)
        return;
    const seconds = ({card}) => card ? card.seconds : 0;
    const rows = KERNELS.map(kernel =>
        ({kernel, card: kernel.cards.find(card => card.gpu === view.card.gpu)}));
    rows.sort((a, b) => seconds(b) - seconds(a));
    const pane = byId("kernel-table"), scrolled = pane.scrollTop;
    byId("kernels-status").textContent =
        `${counted(rows.length, "kernel")} on the ${view.card.shown.gpu}, the slowest first`;
    pane.replaceChildren(html("table", {},
        html("thead", {}, html("tr", {}, ["kernel", "file", ...KERNEL_FIGURES, "findings"].map(
            name => html("th", {scope: "col"}, term(name))))),
        html("tbody", {}, rows.map(row => kernelRow(row, choose)))));
    pane.scrollTop = scrolled;
}
