// Copies commands to the clipboard, and shows short notices.

import { button, byId, el, fill } from "./dom.js";

let noticeTimer = 0;

/** @param {string} text */
export function announce(text) {
    fill(byId("notice"), text);
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => fill(byId("notice")), 3500);
}

/**
 * A page served over plain HTTP has no clipboard, so the text is selected instead.
 * @param {HTMLElement} source
 */
export async function copyTextOf(source) {
    try {
        await navigator.clipboard.writeText(source.textContent ?? "");
        announce("Copied");
    } catch {
        getSelection()?.selectAllChildren(source);
        announce("Selected: now copy it with Ctrl+C or ⌘C");
    }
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
