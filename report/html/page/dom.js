// Making elements, and the one tooltip. A string is always put in as text, never as markup.
/* exported byId, html, svg, tip, counted, percent, short */
"use strict";

const byId = id => document.getElementById(id);

// An attribute named "on..." is a listener, and one that is false or null is left out.
function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith("on"))
            element.addEventListener(name.slice(2), value);
        else if (value !== false && value !== null && value !== undefined)
            element.setAttribute(name, value);
    }
    element.append(...children.flat(2).filter(child => child || child === 0));
    return element;
}

const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tip = {
    show(anchor, ...content) {
        const box = byId("tip"), place = anchor.getBoundingClientRect(), gap = 8;
        box.replaceChildren(html("div", {}, ...content));
        box.hidden = false;
        const room = document.documentElement.clientWidth - box.offsetWidth - gap;
        const fitsBelow = place.bottom + gap + box.offsetHeight < innerHeight;
        box.style.left = `${Math.max(gap, Math.min(place.left, room))}px`;
        box.style.top = `${fitsBelow ? place.bottom + gap : place.top - gap - box.offsetHeight}px`;
    },

    // Over `margin` if that lies to the right, so that it hides nothing around the anchor.
    beside(anchor, margin, ...content) {
        tip.show(anchor, ...content);
        const box = byId("tip"), place = anchor.getBoundingClientRect();
        const left = margin.getBoundingClientRect().left;
        if (left < place.right)
            return;
        box.style.left = `${left}px`;
        box.style.top = `${Math.min(place.top, innerHeight - box.offsetHeight)}px`;
    },

    hide() {
        byId("tip").hidden = true;
    },

    // The attributes that give an element a tip, whose content is made when it is needed.
    of(content) {
        const show = event => tip.show(event.currentTarget, content());
        return {onmouseenter: show, onfocus: show, onmouseleave: tip.hide, onblur: tip.hide};
    },
};

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

// Three digits and a prefix: "9.38 G".
function short(number) {
    const power = Math.max(0, Math.min(5, Math.floor(Math.log10(Math.abs(number) || 1) / 3)));
    return `${Number((number / 1000 ** power).toPrecision(3))} ${" kMGTP"[power]}`.trim();
}
