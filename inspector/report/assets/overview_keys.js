// The keys of the overview.

import { toggleTicks } from "./approval.js";
import { directionOf } from "./bindings.js";
import { byId } from "./dom.js";
import { listedResults } from "./filters.js";
import { activateRow } from "./navigation.js";
import {
    moveCursorAcross,
    moveCursorBy,
    moveCursorByLine,
    moveCursorByPage,
    rowAtCursor,
} from "./rows.js";
/** @import { Binding } from "./bindings.js" */

/** @type {Binding<null>[]} */
export const OVERVIEW_KEYS = [
    [["j", "k"], "Next and previous result", (which) => moveCursorBy(directionOf(which))],
    [["ArrowDown", "ArrowUp"], "Down and up", (which) => moveCursorByLine(directionOf(which))],
    [
        ["ArrowRight", "ArrowLeft"],
        "Unfold and fold; in the gallery, move",
        (which) => moveCursorAcross(directionOf(which)),
    ],
    [
        ["PageDown", "PageUp"],
        "Next and previous page",
        (which) => moveCursorByPage(directionOf(which)),
    ],
    [["End", "Home"], "Last and first row", (which) => moveCursorBy(directionOf(which) * Infinity)],
    [["Enter"], "Open the result or the group", activateRow],
    [["x"], "Tick for approval", () => toggleTicks(rowAtCursor()?.members ?? [])],
    [["a"], "Tick all that are listed", () => toggleTicks(listedResults())],
    [["g"], "Gallery or list", () => byId("gallery").click()],
    [["/"], "Filter by name", () => byId("search").focus()],
];
