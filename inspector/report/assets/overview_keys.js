// The keys of the overview.

import { toggleTicks } from "./approval.js";
import { directionOf } from "./bindings.js";
import { byId } from "./dom.js";
import { activateRow } from "./navigation.js";
import { moveCursorBy, rowAtCursor } from "./rows.js";
/** @import { Binding } from "./bindings.js" */

/** @type {Binding<null>[]} */
export const OVERVIEW_KEYS = [
    [
        ["j", "k", "ArrowDown", "ArrowUp"],
        "Next and previous row",
        (which) => moveCursorBy(directionOf(which)),
    ],
    [["End", "Home"], "Last and first row", (which) => moveCursorBy(directionOf(which) * Infinity)],
    [["Enter"], "Open the result or the group", activateRow],
    [["x"], "Tick for approval", () => toggleTicks(rowAtCursor()?.members ?? [])],
    [["/"], "Filter by name", () => byId("search").focus()],
];
