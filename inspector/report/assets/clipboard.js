// Copies commands to the clipboard, and shows short notices.

import { button, byId, el, fill } from "./dom.js";
/** @import { Child } from "./dom.js" */

let noticeTimer = 0;

/** @param {...Child} children */
export function announce(...children) {
    fill(byId("notice"), ...children);
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => fill(byId("notice")), 3500);
}

/**
 * A page served over plain HTTP has no clipboard, so the text is selected instead.
 * @param {string} text
 * @param {string} notice What to say once it is copied.
 * @param {HTMLElement} [source] The element that shows the text. Without one, the notice does.
 */
export async function copyText(text, notice, source) {
    try {
        await navigator.clipboard.writeText(text);
        announce(notice);
    } catch {
        const shown = source ?? el("pre", "", text);
        announce("Selected: now copy it with Ctrl+C or ⌘C", !source && shown);
        getSelection()?.selectAllChildren(shown);
    }
}

/** @param {HTMLElement} source */
export function copyTextOf(source) {
    return copyText(source.textContent ?? "", "Copied", source);
}

/** @param {string} text */
export function copyable(text, id = "") {
    const code = el("code", "", text);
    if (id) code.id = id;
    return el(
        "div",
        "copyable",
        code,
        button("quiet", () => copyTextOf(code), "Copy"),
    );
}
