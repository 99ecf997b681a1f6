// A scrolling list of equally high rows. Only those near the window exist as elements, so a
// listing of any length opens at once.
/* global html */
/* exported RowList */
"use strict";

const ROWS_PER_BATCH = 150;

class RowList {
    // `make(item)` gives a row's element, and `mark(element, item)` shows what is chosen in it.
    constructor({items, height, header, make, mark, label}) {
        Object.assign(this, {items, height, make, mark, shown: new Map()});
        this.body = html("div", {class: "rows", style: `height: ${items.length * height}px`});
        this.element = html("div", {class: "scroller", role: "group", "aria-label": label,
                                    tabindex: 0, style: `--row: ${height}px`,
                                    onscroll: () => this.fill()}, header, this.body);
        this.fill();
    }

    fill() {
        const batch = Math.floor(this.element.scrollTop / this.height / ROWS_PER_BATCH);
        if (batch === this.batch)
            return;
        this.batch = batch;
        const first = Math.max(0, batch - 1) * ROWS_PER_BATCH;
        const end = Math.min(this.items.length, (batch + 2) * ROWS_PER_BATCH);
        const shown = new Map();
        for (let index = first; index < end; index++)
            shown.set(index, this.shown.get(index) || this.make(this.items[index]));
        this.shown = shown;
        this.body.style.paddingTop = `${first * this.height}px`;
        this.body.replaceChildren(...shown.values());
        this.remark();
    }

    remark() {
        this.shown.forEach((element, index) => this.mark(element, this.items[index]));
    }

    redraw() {
        this.shown.clear();
        this.batch = null;
        this.fill();
    }

    // Scrolls only if the row is out of sight. The header covers about one row at the top.
    reveal(index) {
        const top = index * this.height, room = this.element.clientHeight - 2 * this.height;
        if (top < this.element.scrollTop || top > this.element.scrollTop + room)
            this.element.scrollTop = top - Math.floor(room / 3 / this.height) * this.height;
        this.fill();
    }
}
