// The one tooltip.
import {html, show} from "./dom.js";

/** @typedef {import("./dom.js").Content} Content */

const GAP = 8;
const box = html("div", {id: "tip", role: "tooltip", hidden: true});
document.body.append(box);

/**
 * Under the place, or over it if there is no room.
 * @param {DOMRect} place
 * @param {Content} content
 */
export function showTip(place, content) {
    show(box, content);
    box.hidden = false;
    const room = document.documentElement.clientWidth - box.offsetWidth - GAP;
    const below = place.bottom + GAP,
        above = place.top - GAP - box.offsetHeight;
    box.style.left = `${Math.max(GAP, Math.min(place.left, room))}px`;
    box.style.top = `${below + box.offsetHeight < innerHeight ? below : Math.max(GAP, above)}px`;
}

export function hideTip() {
    box.hidden = true;
}

/**
 * The attributes that give an element a tip, whose content is made when it is needed.
 * @param {() => Content} content
 */
export function tipOf(content) {
    /** @param {{currentTarget: Element}} event */
    const open = event => showTip(event.currentTarget.getBoundingClientRect(), content());
    return {onmouseenter: open, onfocus: open, onmouseleave: hideTip, onblur: hideTip};
}
