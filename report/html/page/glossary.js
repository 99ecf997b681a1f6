// Every heading is a term: it shows its meaning on hover, and links to the glossary.
/* global WORDS, byId, html, tip */
/* exported term, drawGlossary, linkHeadings */
"use strict";

// The page's own terms. Those of the results come from the field table.
const PAGE_TERMS = {
    kernels: ["Kernels", "Every kernel of the report, each for its own launch. Choose one to " +
        "see it below."],
    cards: ["Cards", "Each unit of a GPU could, on its own, finish so many threads a second. The " +
        "slowest is the bottleneck, and its rate is the ceiling."],
    units: ["Load on each unit", "How busy each unit is while the kernel runs at its ceiling. " +
        "The bottleneck, marked ◀, is busy all the time; the others have time to spare."],
    messages: ["Messages", "What the compilers said, and what could not be analysed."],
    findings: ["Findings", "What the rules found: a likely loss of speed, and what to change."],
    code: ["Source and listing", "The source beside the instructions that it became. Choose a " +
        "line or an instruction to see the other. A built-in counts for the line that calls it."],
    share: ["Share", "The part of the kernel's ALU time, with each loop and branch run as often " +
        "as expected. A bundle's time is split among its filled slots. » marks the hottest."],
    cycles: ["Cycles", "Clocks for which one wavefront keeps the ALU busy, over all its runs."],
    live: ["Live", "The vector registers that hold a value at this point."],
    line: ["Line", "The line of the source."],
    grid: ["Slot grid", "A VLIW GPU runs one bundle at a time: up to five independent operations " +
        "in the slots x, y, z, w and t, or four on VLIW4. A bundle takes as long empty as full."],
    slot: ["Slots x, y, z, w", "Each runs a simple operation and writes its own channel of a " +
        "register. On VLIW4, three or four of them together do the work of t."],
    t: ["Slot t", "VLIW5's fifth slot. It alone runs sines, logarithms, reciprocals, roots, " +
        "32-bit integer multiplies and most conversions, and it can run simple operations too."],
    critical: ["Critical path", "The longest chain of operations that each need the one before. " +
        "No packing is shorter than it. Its operations are marked *."],
    forwarded: ["Forwarded", "A result that the very next bundle reads straight from its slot, " +
        "with no register. ↑x is the listing's PV.x, and ↑t its PS."],
    empty: ["Empty slots", "Why the packer put nothing in a slot."],
    step: ["Step", "One bundle's choice: the operations whose inputs were ready, those that went " +
        "in, and what kept the others out."],
    architectures: ["Architectures", "The same kernel on each. VLIW leaves it to the compiler to " +
        "find independent operations; GCN and later run one at a time, and fill the ALU with " +
        "other wavefronts."],
    roofline: ["Roofline", "A card's sloping roof is its memory bandwidth, and its flat roof its " +
        "ALU. The kernel stands at its operations for each byte, and at the rate of its ceiling. " +
        "A point under the roof has empty slots, slow operations or another bottleneck."],
    group_size: ["Group size", "The threads in a group. A compute unit takes only whole groups, " +
        "and only so many of them."],
    wavefront: ["Wavefront", "The 64 or 32 threads that run each instruction together."],
    workings: ["Arithmetic", "How each figure of the chosen card was worked out."],
    keys: ["Keys", "Press h for the keys, which follow perf annotate's."],
    glossary: ["Glossary", "What each heading means. Hover over one to read it in place."],
};

function definition(name) {
    const own = PAGE_TERMS[name];
    return own ? {heading: own[0], meaning: own[1]} : WORDS.fields[name];
}

function term(name, text = definition(name).heading) {
    return html("a", {class: "term", href: `#term-${name}`, "data-name": name,
                      ...tip.of(() => definition(name).meaning)}, text);
}

function linkHeadings() {
    for (const heading of document.querySelectorAll("[data-term]"))
        heading.replaceChildren(term(heading.dataset.term, heading.textContent));
}

// Holds the page's own terms, and those fields that the page shows.
function drawGlossary() {
    const shown = [...document.querySelectorAll("a.term")].map(link => link.dataset.name);
    const entries = [...new Set([...Object.keys(PAGE_TERMS), ...shown])]
        .map(name => ({name, ...definition(name)}))
        .sort((a, b) => a.heading.localeCompare(b.heading, "en"));
    byId("glossary-terms").replaceChildren(html("dl", {}, entries.map(entry =>
        html("div", {id: `term-${entry.name}`},
             html("dt", {}, entry.heading), html("dd", {}, entry.meaning)))));
}
