// Moves between the overview and the results. Each move changes the address, and then follows it.

import { addressOf, fragmentOf, leaveAddress, writeAddress } from "./address.js";
import { announce } from "./clipboard.js";
import { byId } from "./dom.js";
import { filterValues, listedResults, setFilters } from "./filters.js";
import { openResult, resultBeside } from "./inspector.js";
import { restoreDisplay, restoreScene } from "./links.js";
import { refreshOverview, showOverview } from "./overview.js";
import { report } from "./report.js";
import { rowAtCursor, toggleGroup } from "./rows.js";
import { state, update } from "./state.js";
/** @import { Summary } from "./types.js" */

export async function followAddress() {
    leaveAddress();
    update({ playing: false, wantedFrame: undefined });
    const values = new URLSearchParams(location.hash.slice(1));
    const name = values.get("test");
    const result =
        report.kind === "pair"
            ? report.results[0]
            : report.results.find((each) => each.name === name);
    const filtersBefore = fragmentOf(filterValues());
    setFilters(values);
    if (!result) {
        if (name) announce(`This report has no result named ${name}`);
        return showOverview(state.opened);
    }
    if (!listedResults().length || fragmentOf(filterValues()) !== filtersBefore) refreshOverview();
    restoreDisplay(values);
    if (await openResult(result)) restoreScene(values);
}

/**
 * Goes to a result, or with null to the overview.
 * @param {Summary | null} result
 */
export function visit(result, replacesEntry = false) {
    if (!replacesEntry) writeAddress();
    history[replacesEntry ? "replaceState" : "pushState"](null, "", addressOf(result));
    followAddress();
}

/** @param {1 | -1} direction */
export function stepResult(direction) {
    const next = state.opened && resultBeside(state.opened, direction);
    if (next) visit(next, true);
}

/** Opens the result under the cursor, or folds or unfolds the group there. */
export function activateRow() {
    const row = rowAtCursor();
    if (!row?.title) return row && visit(row.members[0]);
    toggleGroup(row.title);
    refreshOverview();
}

export function setUpNavigation() {
    byId("back").addEventListener("click", () => visit(null));
    byId("previous-test").addEventListener("click", () => stepResult(-1));
    byId("next-test").addEventListener("click", () => stepResult(1));
    addEventListener("hashchange", followAddress);
}
