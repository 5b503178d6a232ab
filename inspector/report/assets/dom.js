// Both pages build every element with these functions, so a test's text never becomes markup.

/** @typedef {Node | string | null | undefined | false} Child An empty child is left out. */

/** @param {Child[]} children */
function presentChildren(children) {
    return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function el(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...presentChildren(children));
    return element;
}

/** Replaces all children. @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
    parent.replaceChildren(...presentChildren(children));
}

/** @param {string} className @param {() => void} action @param {...Child} children */
export function button(className, action, ...children) {
    const element = el("button", className, ...children);
    element.type = "button";
    element.addEventListener("click", action);
    return element;
}

/** @param {Child} text */
export const note = (text) => el("p", "note", text);
/** @param {Child} text */
export const dim = (text) => el("span", "dim", text);
/** @param {string} tone @param {Child} text */
export const badge = (tone, text) => el("span", `badge ${tone}`, text);

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id The id of an input, a select or a button. */
export function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id @returns {any} */
export function readJson(id) {
    return JSON.parse(byId(id).textContent ?? "");
}

/**
 * A heading that ends in "#" makes a column of numbers.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
    const kinds = headings.map((heading) => (heading.endsWith("#") ? "number" : ""));
    const head = headings.map((heading, at) => el("th", kinds[at], heading.replace(/#$/, "")));
    const body = el("tbody", "");
    for (const row of rows)
        body.append(el("tr", "", ...row.map((cell, at) => el("td", kinds[at], cell))));
    return el("table", "", el("thead", "", el("tr", "", ...head)), body);
}
