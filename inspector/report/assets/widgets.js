// Small pieces of interface that several parts of the report use.

import { button, byId, el, fill, table } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @import { JsonObject } from "./types.js" */

/** @param {string} tone @param {string} label @param {...Child} children */
export function callout(tone, label, ...children) {
    return el("div", `callout ${tone}`, el("b", "", label), el("span", "", ...children));
}

/**
 * Fills an element with a row of buttons, of which one is pressed.
 * @param {string} id
 * @param {string[][]} choices [value, text, explanation]
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function renderChoices(id, choices, chosen, choose) {
    const group = byId(id);
    const signature = choices.join();
    // Rebuilding the same buttons would take the keyboard's focus away.
    if (group.dataset.choices !== signature) {
        group.dataset.choices = signature;
        const buttons = choices.map(([value, text, explanation = ""]) => {
            const element = button("", () => choose(value), text);
            if (!text) element.setAttribute("aria-label", explanation);
            return Object.assign(element, { value, title: explanation });
        });
        fill(group, ...buttons);
    }
    for (const element of group.querySelectorAll("button"))
        element.setAttribute("aria-pressed", String(element.value === chosen));
    group.hidden = choices.length < 2;
}

/**
 * @param {string[]} headings
 * @param {JsonObject[] | undefined} list
 * @param {(item: JsonObject) => Child[]} row
 */
export function optionalTable(headings, list, row) {
    return list?.length ? table(headings, list.map(row)) : null;
}
