// Moves between the overview and the results. Each move changes the address, and then follows it.

import { addressOf, cancelAddressWrite } from "./address.js";
import { keepInView } from "./camera.js";
import { announce } from "./clipboard.js";
import { byId } from "./dom.js";
import { listedResults, setFilters } from "./filters.js";
import { compareWith, openResult } from "./inspector.js";
import { refreshOverview, showOverview } from "./overview.js";
import { goToPixel, parsePixel } from "./probe.js";
import { report } from "./report.js";
import { rowAtCursor, toggleGroup } from "./rows.js";
import { CHANNELS, state, update, VIEWS } from "./state.js";
import { nudgeSlider } from "./toolbar.js";
/** @import { Scene, Summary } from "./types.js" */

/** @param {Scene} scene @param {URLSearchParams} values */
function restoreView(scene, values) {
    const channel = values.get("channel") ?? "";
    if (Object.hasOwn(CHANNELS, channel)) update({ channel });
    for (const name of /** @type {const} */ (["exposure", "gain"]))
        if (values.has(name)) nudgeSlider(name, (Number(values.get(name)) || 0) - state[name]);
    const pixel = parsePixel(scene, values.get("pixel") ?? "");
    if (!pixel) return;
    const zoom = Number(values.get("zoom"));
    goToPixel(scene, pixel, zoom > 0 ? zoom : undefined);
    if (values.get("zoom") === "fit") keepInView("all");
}

export async function followAddress() {
    cancelAddressWrite();
    const values = new URLSearchParams(location.hash.slice(1));
    const name = values.get("test");
    const result =
        report.kind === "pair"
            ? report.results[0]
            : report.results.find((each) => each.name === name);
    if (!result) {
        if (name) announce(`This report has no result named ${name}`);
        setFilters(values);
        return showOverview(state.opened);
    }
    if (!listedResults().length) refreshOverview();
    update({ view: VIEWS.find((view) => view.id === values.get("view"))?.id ?? state.view });
    if (!(await openResult(result))) return;
    if (values.get("against") === "golden") compareWith("golden");
    if (state.scene) restoreView(state.scene, values);
}

/**
 * Goes to a result, or with null to the overview.
 * @param {Summary | null} result
 */
export function visit(result, replacesEntry = false) {
    history[replacesEntry ? "replaceState" : "pushState"](null, "", addressOf(result));
    followAddress();
}

/** @param {1 | -1} direction */
export function stepResult(direction) {
    const listed = listedResults();
    const next = state.opened && listed[listed.indexOf(state.opened) + direction];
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
