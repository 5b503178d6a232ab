// Lists the regions that differ, worst first, and steps through them.

import { keepInView } from "./camera.js";
import { deltaAt, exemptionAt } from "./deltas.js";
import { button, byId, el, fill } from "./dom.js";
import { clamp, formatCount, formatNumber, formatSize, numberOf } from "./format.js";
import { regionsOf } from "./scene.js";
import { onSceneClick, renderOnChange, state, update } from "./state.js";
/** @import { Box, Scene } from "./types.js" */

/** @param {Scene} scene @param {number} index */
export function showRegion(scene, index) {
    const region = regionsOf(scene)[index];
    if (!region) return;
    keepInView(region);
    update({ region: index, pinned: { x: region.worst_x, y: region.worst_y }, hovered: null });
}

/** @param {Scene} scene @param {1 | -1} direction */
export function stepRegion(scene, direction) {
    const count = regionsOf(scene).length;
    showRegion(scene, (state.region + direction + count) % count);
}

/**
 * Frames any box, with the probe on its largest delta.
 * @param {Scene} scene
 * @param {Box} box
 */
export function showBox(scene, box) {
    const pair = scene.comparison;
    if (!pair) return;
    let worst = { x: box.x, y: box.y, delta: -1 };
    for (let y = box.y; y < Math.min(box.y + box.height, pair.height); y++) {
        for (let x = box.x; x < Math.min(box.x + box.width, pair.width); x++) {
            const delta = exemptionAt(pair, x, y) ? 0 : deltaAt(pair, x, y);
            if (delta > worst.delta) worst = { x, y, delta };
        }
    }
    keepInView(box);
    update({ pinned: { x: worst.x, y: worst.y }, hovered: null });
}

/** @param {Scene} scene */
function renderRegionList(scene) {
    const rows = regionsOf(scene).map((region, index) =>
        button(
            "region",
            () => showRegion(scene, index),
            el("span", "", `${region.x},${region.y}`),
            el("span", "", formatSize(region)),
            el("span", "", `${formatCount(region.pixels)} px`),
            el("span", "", `Δ ${formatNumber(numberOf(region.max_delta), 3)}`),
        ),
    );
    // The n and p keys step through the regions, so they need not be hundreds of tab stops.
    for (const row of rows) row.tabIndex = -1;
    fill(byId("regions"), ...rows);
    byId("regions-panel").hidden = !rows.length;
}

/** @param {Scene} scene */
function renderChosenRegion(scene) {
    const list = byId("regions");
    const rows = /** @type {HTMLElement[]} */ ([...list.children]);
    const total = scene.measured.region_count ?? rows.length;
    const kept = total > rows.length ? `the worst ${rows.length} of ` : "";
    fill(byId("region-place"), `${state.region + 1} of ${kept}${formatCount(total)}`);
    rows.forEach((row, index) => row.setAttribute("aria-current", String(index === state.region)));
    const row = rows[state.region];
    if (row)
        list.scrollTop = clamp(
            list.scrollTop,
            row.offsetTop + row.offsetHeight - list.clientHeight,
            row.offsetTop,
        );
}

export function setUpRegions() {
    renderOnChange(() => [], renderRegionList);
    renderOnChange(() => [state.region], renderChosenRegion);
    onSceneClick("previous-region", (scene) => stepRegion(scene, -1));
    onSceneClick("next-region", (scene) => stepRegion(scene, 1));
}
