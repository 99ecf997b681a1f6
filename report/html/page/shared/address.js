// A page keeps what the reader has chosen in its address, after the #, so that it can be reloaded,
// gone back to and sent.

/** @typedef {Record<string, string>} Address */

/** @param {string} [url] @returns {Address} */
export const readAddress = (url = location.href) =>
    Object.fromEntries(new URLSearchParams(url.slice(url.indexOf("#") + 1 || url.length)));

/**
 * Empty values are left out.
 * @param {Address} address
 */
export const linkTo = address =>
    `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;

// Browsers refuse a flood of changes, as from a key that is held down.
const REST_MILLISECONDS = 150;
let pending = 0,
    lastWritten = -Infinity;

/**
 * @param {Address} address
 * @param {boolean} isStep whether Back should undo it
 */
export function writeAddress(address, isStep) {
    const link = linkTo(address);
    const write = () => {
        lastWritten = performance.now();
        if (link !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", link);
    };
    clearTimeout(pending);
    if (isStep || performance.now() - lastWritten > REST_MILLISECONDS) write();
    else pending = setTimeout(write, REST_MILLISECONDS);
}

/**
 * Calls it now, and whenever the reader goes elsewhere.
 * @param {(address: Address) => void} go
 */
export function followAddress(go) {
    addEventListener("hashchange", () => {
        clearTimeout(pending);
        go(readAddress());
    });
    go(readAddress());
}
