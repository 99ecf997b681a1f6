// A scrolling list of equally high rows. Only those near the window exist as elements, so a
// listing of any length opens at once; a page that is being printed has them all.
import {html} from "./dom.js";

const ROWS_PER_BATCH = 150;

/**
 * @template Item
 * @typedef {object} RowKind
 * @property {number} height in pixels
 * @property {(item: Item) => HTMLElement} make
 * @property {(element: HTMLElement, item: Item) => void} mark shows what is chosen in a row
 */

/** @template Item */
export class RowList {
    /** @param {RowKind<Item>} kind @param {import("./dom.js").Attributes} attributes */
    constructor(kind, attributes) {
        this.kind = kind;
        /** @type {Item[]} */
        this.items = [];
        /** @type {Map<number, HTMLElement>} */
        this.shown = new Map();
        this.range = "";
        this.isWhole = false;
        this.head = html("div", {class: "head"});
        this.body = html("div", {class: "rows"});
        this.element = html(
            "div",
            {
                class: "scroller",
                role: "group",
                tabindex: 0,
                ...attributes,
                style: `--row: ${kind.height}px`,
                onscroll: () => this.fill(),
                onprinting: event => this.setWhole(event.detail),
            },
            this.head,
            this.body,
        );
    }

    /**
     * It stays scrolled as it was.
     * @param {Item[]} items
     */
    setItems(items) {
        this.items = items;
        this.body.style.minHeight = `${items.length * this.kind.height}px`;
        this.shown.clear();
        this.range = "";
        this.fill();
    }

    /** @param {boolean} isWhole */
    setWhole(isWhole) {
        this.isWhole = isWhole;
        this.fill();
    }

    fill() {
        const batch = Math.floor(this.element.scrollTop / this.kind.height / ROWS_PER_BATCH);
        const end = Math.min(
            this.items.length,
            this.isWhole ? Infinity : (batch + 2) * ROWS_PER_BATCH,
        );
        const first = this.isWhole ? 0 : Math.min(end, Math.max(0, batch - 1) * ROWS_PER_BATCH);
        if (this.range === `${first}-${end}`) return;
        this.range = `${first}-${end}`;
        const shown = new Map(),
            rows = document.createDocumentFragment();
        for (let index = first; index < end; index++) {
            shown.set(index, this.shown.get(index) || this.kind.make(this.items[index]));
            rows.append(shown.get(index));
        }
        this.shown = shown;
        this.body.style.paddingTop = `${first * this.kind.height}px`;
        this.body.replaceChildren(rows);
        this.remark();
    }

    remark() {
        this.shown.forEach((element, index) => this.kind.mark(element, this.items[index]));
    }

    /**
     * Scrolls only if the row is out of sight.
     * @param {number} index
     */
    reveal(index) {
        const {
                element,
                kind: {height},
            } = this,
            top = index * height;
        const room = element.clientHeight - this.head.offsetHeight - height;
        if (top < element.scrollTop || top > element.scrollTop + room)
            element.scrollTop = top - Math.floor(room / 3 / height) * height;
        this.fill();
    }
}

for (const name of ["beforeprint", "afterprint"])
    addEventListener(name, () =>
        document
            .querySelectorAll(".scroller")
            .forEach(list =>
                list.dispatchEvent(new CustomEvent("printing", {detail: name === "beforeprint"})),
            ),
    );
