// Draws the overview's list. Only the rows in sight have elements, so a long list stays fast.

import { addressOf } from "./address.js";
import { isApproved, onApprovalChange, showTicks, toggleTicks } from "./approval.js";
import { firstIndexWhere } from "./deltas.js";
import { badge, byId, dim, el, fill } from "./dom.js";
import { clamp, countOf, formatCount, formatNumber, formatShare, numberOf } from "./format.js";
import { dataAddress } from "./planes.js";
import { badgesOf, describeStatus, headlineOf } from "./results.js";
/** @import { Group } from "./results.js" */
/** @import { Summary } from "./types.js" */

/**
 * A row is one result, or the heading of a group, which has a title.
 * @typedef {{members: Summary[], title?: string, nested?: boolean, top: number, height: number}}
 *     Row
 */

const TALL_ROW = 68;
const SHORT_ROW = 34;
/** Rows this far beyond the window are ready before they scroll in. */
const ROW_MARGIN = 400;

/** @type {Row[]} */
let rows = [];
/** The row that the keyboard is on. */
let cursor = 0;
/** @type {Map<Row, HTMLElement>} */
let rowElements = new Map();
/** @type {Set<string>} */
const unfoldedGroups = new Set();

/** @param {Group[]} groups */
export function layOutRows(groups) {
    let top = 0;
    rows = [];
    /** @param {Omit<Row, "top" | "height">} row */
    const add = (row) => {
        const height = row.members[0].passed && !row.members[0].has_images ? SHORT_ROW : TALL_ROW;
        rows.push({ ...row, top, height });
        top += height;
    };
    for (const { title, members } of groups) {
        const nested = members.length > 1;
        if (nested) add({ title, members });
        if (!nested || unfoldedGroups.has(title))
            for (const result of members) add({ members: [result], nested });
    }
    cursor = clamp(cursor, 0, Math.max(rows.length - 1, 0));
    byId("rows").style.height = `${top}px`;
    renderRows();
}

/** @param {Summary} result */
function thumbnails(result) {
    if (!result.has_images) return el("span", "thumbnails none", result.passed ? "" : "No image");
    const image = el("img", "thumbnails");
    image.alt = "Golden, actual and difference";
    image.src = dataAddress(result.index, "png");
    return image;
}

/** @param {Row} row */
function groupCells({ title = "", members }) {
    const names = members
        .slice(0, 8)
        .map((result) => result.name)
        .join(", ");
    // Show the least that the cause explains, because the rest can hide a second fault.
    const shares = members.map((result) => result.causes?.[0]?.explained ?? 1);
    const least = shares.reduce((low, share) => Math.min(low, share));
    const cause = least < 1 ? `${Math.floor(100 * least)}% or more explained` : "with this cause";
    return [
        el("span", "what", el("b", "", el("i", "chevron"), title), dim(names)),
        el("span", "figures", el("b", "", countOf(members.length, "result")), dim(cause)),
    ];
}

/** @param {Row} row */
function resultCells({ members: [result], height }) {
    const { differing_pixels: differing, compared_pixels: compared = 0 } = result;
    const headline =
        headlineOf(result) ||
        (result.passed || differing ? "" : describeStatus(result.status).meaning);
    const offer =
        result.passed && result.approve_known_wrong
            ? " · Any wrong picture passes until you pin this one"
            : "";
    const link = el("a", "", result.name);
    link.href = addressOf(result);
    link.tabIndex = -1;
    const largest = `up to Δ ${formatNumber(numberOf(result.max_delta), 4)}`;
    const figures = differing
        ? [
              el("b", "", `${formatCount(differing)} px`),
              dim(
                  height === TALL_ROW ? `${formatShare(differing, compared)}, ${largest}` : largest,
              ),
          ]
        : [];
    return [
        el("span", "what", link, headline && dim(headline + offer)),
        el("span", "figures", ...figures),
    ];
}

/** @param {Row} row @param {number} index */
function buildRow(row, index) {
    const box = Object.assign(el("input", ""), { type: "checkbox", tabIndex: -1 });
    box.setAttribute("aria-label", "Tick for approval");
    const kinds = [
        row.title ? "group" : "result",
        row.nested && "nested",
        row.height === SHORT_ROW && "short",
    ];
    const element = el(
        "div",
        `row ${kinds.filter(Boolean).join(" ")}`,
        el("label", "tick", box),
        row.height === TALL_ROW && thumbnails(row.members[0]),
        ...(row.title ? groupCells(row) : resultCells(row)),
        el("span", "status"),
    );
    element.id = `row-${index}`;
    element.setAttribute("role", "treeitem");
    element.setAttribute("aria-level", row.nested ? "2" : "1");
    if (row.title) element.setAttribute("aria-expanded", String(unfoldedGroups.has(row.title)));
    Object.assign(element.style, { top: `${row.top}px`, height: `${row.height}px` });
    box.addEventListener("change", () => toggleTicks(row.members));
    return element;
}

/** @param {HTMLElement} element @param {Row} row @param {number} index */
function refreshRow(element, row, index) {
    const status = /** @type {Element} */ (element.lastElementChild);
    showTicks(/** @type {HTMLInputElement} */ (element.querySelector("input")), row.members);
    element.setAttribute("aria-selected", String(index === cursor));
    if (row.members.every(isApproved)) fill(status, badge("good", "Approved"));
    else if (!status.firstChild) fill(status, ...badgesOf(row.members));
}

function renderRows() {
    if (byId("overview").hidden) return;
    const { scrollTop, clientHeight } = byId("list");
    const first = firstIndexWhere(rows.length, (at) => rows[at].top > scrollTop - ROW_MARGIN);
    const end = firstIndexWhere(
        rows.length,
        (at) => rows[at].top > scrollTop + clientHeight + ROW_MARGIN,
    );
    const before = rowElements;
    rowElements = new Map();
    for (let index = first; index < end; index++) {
        const element =
            before.get(rows[index]) ?? byId("rows").appendChild(buildRow(rows[index], index));
        refreshRow(element, rows[index], index);
        rowElements.set(rows[index], element);
    }
    for (const [row, element] of before) if (!rowElements.has(row)) element.remove();
    byId("list").setAttribute("aria-activedescendant", `row-${cursor}`);
}

/** @param {number} index */
function moveCursor(index) {
    if (!rows.length) return;
    cursor = clamp(index, 0, rows.length - 1);
    const [list, { top, height }] = [byId("list"), rows[cursor]];
    list.scrollTop = clamp(list.scrollTop, top + height - list.clientHeight, top);
    list.focus();
    renderRows();
}

/** @param {number} distance in rows; the cursor stops at the ends of the list */
export function moveCursorBy(distance) {
    moveCursor(cursor + distance);
}

/** @param {Summary | null} result If it has no row, the cursor stays where it is. */
export function moveCursorTo(result) {
    const index = rows.findLastIndex((row) => result && row.members.includes(result));
    moveCursor(index < 0 ? cursor : index);
}

export function resetCursor() {
    cursor = 0;
    byId("list").scrollTop = 0;
}

/** @returns {Row | undefined} */
export function rowAtCursor() {
    return rows[cursor];
}

/** @param {string} title */
export function toggleGroup(title) {
    if (!unfoldedGroups.delete(title)) unfoldedGroups.add(title);
}

/** @param {() => void} activate Called when a click has put the cursor on a row. */
export function setUpRows(activate) {
    byId("rows").addEventListener("click", (event) => {
        const target = /** @type {Element} */ (event.target);
        if (target.closest(".tick") || event.ctrlKey || event.metaKey || event.shiftKey) return;
        const [row] = [...rowElements].find(([, element]) => element.contains(target)) ?? [];
        if (!row) return;
        event.preventDefault();
        cursor = rows.indexOf(row);
        activate();
    });
    byId("list").addEventListener("scroll", renderRows, { passive: true });
    new ResizeObserver(renderRows).observe(byId("list"));
    onApprovalChange(renderRows);
}
