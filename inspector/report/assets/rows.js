// Lays out the overview's list, and keeps its cursor. Only the rows in sight have elements, so a
// long list stays fast.

import { onApprovalChange, showTicks, toggleTicks } from "./approval.js";
import { cellsOf, thumbnails } from "./cells.js";
import { firstIndexWhere } from "./deltas.js";
import { byId, el, fill, inputById } from "./dom.js";
import { clamp } from "./format.js";
import { badgesOf, isNotable, kindsOf } from "./results.js";
/** @import { Group } from "./ordering.js" */
/** @import { Summary } from "./types.js" */

/**
 * A row is one result, or the heading of a group or an animation. It opens its first member.
 * In the gallery each row is a tile, and several lie side by side.
 * @typedef {Group & {shape: keyof HEIGHTS, nested: boolean, top: number}} Row
 */

const HEIGHTS = { tall: 68, short: 34, tile: 116 };
const LEAST_TILE_WIDTH = 208;
/** Rows this far beyond the window are ready before they scroll in. */
const ROW_MARGIN = 400;

/** @type {Group[]} */
let groups = [];
/** @type {Row[]} */
let rows = [];
let columns = 1;
/** The row that the keyboard is on. */
let cursor = 0;
/** Where the list was scrolled to when the cursor was last placed. */
let cursorScroll = 0;
/** @type {Map<Row, HTMLElement>} */
let rowElements = new Map();
/** @type {Set<string>} The titles of groups and the names of animations. */
const unfolded = new Set();

/** @param {Row} row */
const bottomOf = (row) => row.top + HEIGHTS[row.shape];
/** @param {Group} group */
const foldNameOf = (group) => group.animation || group.title || "";

function columnsThatFit() {
    const fitting = Math.floor(byId("list").clientWidth / LEAST_TILE_WIDTH);
    return inputById("gallery").checked ? Math.max(fitting, 1) : 1;
}

/** @param {Summary} result @returns {Row["shape"]} */
function shapeOf(result) {
    if (inputById("gallery").checked) return "tile";
    return isNotable(result) || result.has_images ? "tall" : "short";
}

/** @param {Group[]} newGroups */
export function layOutRows(newGroups) {
    let top = 0;
    groups = newGroups;
    rows = [];
    columns = columnsThatFit();
    /** @param {Group} group @param {boolean} nested */
    const add = (group, nested) => {
        const row = { ...group, nested, top, shape: shapeOf(group.members[0]) };
        if (rows.push(row) % columns === 0) top = bottomOf(row);
    };
    for (const group of groups) {
        const { members } = group;
        const folds = members.length > 1;
        const badFirst = members.toSorted((a, b) => Number(isNotable(b)) - Number(isNotable(a)));
        if (folds) add({ ...group, members: badFirst }, false);
        if (!folds || unfolded.has(foldNameOf(group)))
            for (const result of members) add({ members: [result] }, folds);
    }
    cursor = clamp(cursor, 0, Math.max(rows.length - 1, 0));
    byId("rows").style.height = `${rows.length && bottomOf(rows[rows.length - 1])}px`;
    renderRows();
}

/** @param {Row} row @param {number} index */
function buildRow(row, index) {
    const box = Object.assign(el("input", ""), { type: "checkbox", tabIndex: -1 });
    box.setAttribute("aria-label", "Tick for approval");
    const kind = row.animation ? "animation" : row.title ? "group" : "result";
    const element = el(
        "div",
        `row ${kind} ${row.shape}${row.nested ? " nested" : ""}`,
        el("label", "tick", box),
        row.shape !== "short" && thumbnails(row.members[0]),
        ...cellsOf(row, () => foldRow(index, !unfolded.has(foldNameOf(row)))),
        el("span", "status"),
    );
    element.id = `row-${index}`;
    element.setAttribute("role", "treeitem");
    element.setAttribute("aria-level", row.nested ? "2" : "1");
    if (foldNameOf(row))
        element.setAttribute("aria-expanded", String(unfolded.has(foldNameOf(row))));
    Object.assign(element.style, {
        top: `${row.top}px`,
        height: `${HEIGHTS[row.shape]}px`,
        left: `${(100 * (index % columns)) / columns}%`,
        width: `${100 / columns}%`,
    });
    box.addEventListener("change", () => {
        placeCursor(index);
        toggleTicks(row.members);
    });
    return element;
}

/** @param {HTMLElement} element @param {Row} row @param {number} index */
function refreshRow(element, { members }, index) {
    const status = /** @type {Element} */ (element.lastElementChild);
    showTicks(/** @type {HTMLInputElement} */ (element.querySelector("input")), members);
    element.setAttribute("aria-selected", String(index === cursor));
    const badges = badgesOf(isNotable(members[0]) ? members.filter(isNotable) : members, kindsOf);
    // Replacing an element between a press and its release would lose the click.
    if (badges.map((each) => each.textContent).join("") !== status.textContent)
        fill(status, ...badges);
}

/** Keeps the cursor in sight after any scrolling, so that no key acts on a row that is not. */
function followScroll() {
    const { scrollTop, clientHeight } = byId("list");
    if (scrollTop === cursorScroll || !clientHeight) return;
    cursorScroll = scrollTop;
    const first = firstIndexWhere(rows.length, (at) => rows[at].top >= Math.floor(scrollTop));
    const end = firstIndexWhere(
        rows.length,
        (at) => bottomOf(rows[at]) > Math.ceil(scrollTop + clientHeight) + 1,
    );
    cursor = clamp(clamp(cursor, first, end - 1), 0, Math.max(rows.length - 1, 0));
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

function revealCursor() {
    const [list, row] = [byId("list"), rows[cursor]];
    if (row) list.scrollTop = clamp(list.scrollTop, bottomOf(row) - list.clientHeight, row.top);
    cursorScroll = list.scrollTop;
    renderRows();
}

/** @param {number} index */
function placeCursor(index) {
    if (!rows.length) return;
    cursor = clamp(index, 0, rows.length - 1);
    byId("list").focus();
    revealCursor();
}

/** @param {number} distance in rows; the cursor stops at the ends of the list */
export function moveCursorBy(distance) {
    followScroll();
    placeCursor(cursor + distance);
}

/** @param {1 | -1} direction */
export function moveCursorByLine(direction) {
    moveCursorBy(direction * columns);
}

/**
 * Scrolls so that the row that was cut off comes to the other edge, and takes the cursor along.
 * @param {1 | -1} direction
 */
export function moveCursorByPage(direction) {
    followScroll();
    const list = byId("list");
    const { scrollTop, clientHeight } = list;
    const edge = scrollTop + direction * clientHeight;
    const next = firstIndexWhere(rows.length, (at) =>
        direction > 0 ? bottomOf(rows[at]) > edge : rows[at].top >= edge,
    );
    if (rows[next]) list.scrollTop = rows[next].top;
    placeCursor(next);
}

/** @param {Summary | null} result If it has no row, the cursor stays where it is. */
export function moveCursorTo(result) {
    const index = rows.findLastIndex((row) => result && row.members.includes(result));
    placeCursor(index < 0 ? cursor : index);
}

export function resetCursor() {
    cursor = cursorScroll = byId("list").scrollTop = 0;
}

/** @returns {Row | undefined} */
export function rowAtCursor() {
    followScroll();
    return rows[cursor];
}

/** @param {string} title */
export function toggleGroup(title) {
    if (!unfolded.delete(title)) unfolded.add(title);
}

/** @param {number} index of a heading, or of a row under one @param {boolean} opens */
function foldRow(index, opens) {
    const heading = rows.findLastIndex((row, at) => at <= index && !row.nested);
    const name = heading < 0 ? "" : foldNameOf(rows[heading]);
    if (!name || unfolded.has(name) === opens) return;
    toggleGroup(name);
    layOutRows(groups);
    placeCursor(heading);
}

/**
 * Goes to the next tile of the gallery. In the list, it unfolds or folds instead.
 * @param {1 | -1} direction
 */
export function moveCursorAcross(direction) {
    if (rowAtCursor()?.shape === "tile") moveCursorBy(direction);
    else foldRow(cursor, direction > 0);
}

/** @param {() => void} activate Called when a click has put the cursor on a row. */
export function setUpRows(activate) {
    byId("rows").addEventListener("click", (event) => {
        const target = /** @type {Element} */ (event.target);
        if (target.closest(".tick, .fold") || event.ctrlKey || event.metaKey || event.shiftKey)
            return;
        const [row] = [...rowElements].find(([, element]) => element.contains(target)) ?? [];
        if (!row) return;
        event.preventDefault();
        placeCursor(rows.indexOf(row));
        activate();
    });
    const onScroll = () => {
        followScroll();
        renderRows();
    };
    byId("list").addEventListener("scroll", onScroll, { passive: true });
    // The approval bar takes room from the list as it appears, and must not cover the cursor.
    new ResizeObserver(() => {
        if (byId("overview").hidden) return;
        if (columnsThatFit() !== columns) layOutRows(groups);
        followScroll();
        revealCursor();
    }).observe(byId("list"));
    onApprovalChange(renderRows);
}
