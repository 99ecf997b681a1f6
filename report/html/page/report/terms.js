// The report's own terms, each with its heading. Those of the results come from the field table.

/** @type {Record<string, [string, string]>} */
export const PAGE_TERMS = {
    run: [
        "The run",
        `The program's launches and transfers, one after another, each as long as it would take
        on the card. Choose a launch to see its kernel.`,
    ],
    range: [
        "Range",
        `Four in five of the measured launches of this kind lay within such a range around their
        expected time. It takes in what was guessed.`,
    ],
    saving: [
        "Saving",
        `The advice was followed, or its effect imagined, and the kernel analysed again. This is
        the share of the time that it saved.`,
    ],
    time: [
        "Time share",
        `The part of the expected time that goes here, waits included. » marks the hottest.`,
    ],
    timeline: [
        "Timeline",
        `What each wavefront of one compute unit does, clock by clock. The lane above a SIMD's
        wavefronts shows when any of them computes: the more of them there are, the more of each
        one's waiting is hidden.`,
    ],
    kernels: [
        "Kernels",
        `Every kernel of the report, each for its own launch. Choose one to see it below.`,
    ],
    cards: [
        "Cards",
        `Each unit of a GPU could, on its own, finish so many threads a second. The slowest is
        the bottleneck, and its rate is the ceiling.`,
    ],
    units: [
        "Load on each unit",
        `How busy each unit is while the kernel runs at its ceiling. The bottleneck, marked ◀, is
        busy all the time; the others have time to spare.`,
    ],
    messages: ["Messages", `What the compilers said, and what could not be analysed.`],
    findings: ["Findings", `What the rules found: a likely loss of speed, and what to change.`],
    code: [
        "Source and listing",
        `The source beside the instructions that it became. Choose a line or an instruction to
        see the other. A built-in counts for the line that calls it.`,
    ],
    share: [
        "ALU share",
        `The part of the kernel's ALU time, with each loop and branch run as often as expected. A
        bundle's time is split among its filled slots.`,
    ],
    cycles: ["Cycles", `Clocks for which one wavefront keeps the ALU busy, over all its runs.`],
    live: ["Live", `The vector registers that hold a value at this point.`],
    line: ["Line", `The line of the source.`],
    grid: [
        "Slot grid",
        `A VLIW GPU runs one bundle at a time: up to five independent operations in the slots x,
        y, z, w and t, or four on VLIW4. A bundle takes as long empty as full.`,
    ],
    slot: [
        "Slots x, y, z, w",
        `Each runs a simple operation and writes its own channel of a register. On VLIW4, three
        or four of them together do the work of t.`,
    ],
    t: [
        "Slot t",
        `VLIW5's fifth slot. It alone runs sines, logarithms, reciprocals, roots, 32-bit integer
        multiplies and most conversions, and it can run simple operations too.`,
    ],
    critical: [
        "Critical path",
        `The longest chain of operations that each need the one before. No packing is shorter
        than it. Its operations are marked *.`,
    ],
    forwarded: [
        "Forwarded",
        `A result that the very next bundle reads straight from its slot, with no register. ↑x is
        the listing's PV.x, and ↑t its PS.`,
    ],
    empty: ["Empty slots", `Why the packer put nothing in a slot.`],
    architectures: [
        "Architectures",
        `The same kernel on each. VLIW leaves it to the compiler to find independent operations;
        GCN and later run one at a time, and fill the ALU with other wavefronts.`,
    ],
    roofline: [
        "Roofline",
        `A card's sloping roof is its memory bandwidth, and its flat roof its ALU. The kernel
        stands at its operations for each byte, and at the rate of its ceiling. A point under
        the roof has empty slots, slow operations or another bottleneck.`,
    ],
    group_size: [
        "Group size",
        `The threads in a group. A compute unit takes only whole groups, and only so many of
        them.`,
    ],
    wavefront: ["Wavefront", `The 64 or 32 threads that run each instruction together.`],
    glossary: ["Glossary", `What each heading means. Hover over one to read it in place.`],
};
