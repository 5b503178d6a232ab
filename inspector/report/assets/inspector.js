// Opens one result: loads it, writes its heading, and decides how to show it first.

import {
    approve,
    canApprove,
    isApproved,
    onApprovalChange,
    showTicks,
    toggleTicks,
} from "./approval.js";
import { keepInView } from "./camera.js";
import { byId, fill, inputById } from "./dom.js";
import { listedResults } from "./filters.js";
import { formatCount } from "./format.js";
import { containsPixel } from "./planes.js";
import { review } from "./report.js";
import { badgesOf, describePixels, describeStatus, headlineOf, kindsOf } from "./results.js";
import { loadScene, makeScene, openingOf } from "./scene.js";
import { onSceneClick, render, state, update } from "./state.js";
/** @import { Scene, Summary } from "./types.js" */

/** @param {Scene} scene */
function describeScene(scene) {
    const { summary, result, measured } = scene;
    const between =
        measured !== result ? "Between two runs, " : result.actual_size ? "in the overlap, " : "";
    const pixels = describePixels(measured);
    const parts = [measured === result && headlineOf(summary), pixels && between + pixels];
    return parts.filter(Boolean).join(" · ") || describeStatus(result.status).meaning;
}

/**
 * Finds the listed result before or after one. A frame that the filters leave out takes the place of
 * its animation.
 * @param {Summary} summary
 * @param {1 | -1} direction
 * @returns {Summary | undefined}
 */
export function resultBeside(summary, direction) {
    const listed = listedResults();
    const name = summary.animation?.name;
    const place = listed.indexOf(summary);
    if (place >= 0 || !name) return listed[place + direction];
    const find = direction > 0 ? "findLastIndex" : "findIndex";
    return listed[listed[find]((result) => result.animation?.name === name) + direction];
}

/** @param {Summary} summary */
function renderHeading(summary) {
    const listed = listedResults();
    const place = listed.indexOf(summary);
    fill(byId("statuses"), ...badgesOf([summary], kindsOf));
    fill(byId("name"), summary.name);
    byId("name").title = summary.name;
    document.title = `${summary.name} · pixinspect`;
    fill(
        byId("place"),
        place < 0 ? "" : `${formatCount(place + 1)} of ${formatCount(listed.length)}`,
    );
    inputById("previous-test").disabled = !resultBeside(summary, -1);
    inputById("next-test").disabled = !resultBeside(summary, 1);
    showTicks(inputById("tick"), [summary]);
    byId("tick-label").hidden = !canApprove(summary);
    byId("approve-this").hidden = !review || !canApprove(summary);
    byId("pin-this").hidden = !review || !summary.approve_known_wrong || isApproved(summary);
}

/** @param {Scene} scene */
function setScene(scene) {
    update({ opened: scene.summary, scene, region: 0 });
    byId("inspector").classList.toggle("no-images", !scene.width);
    byId("inspector").removeAttribute("aria-busy");
    renderHeading(scene.summary);
    fill(byId("headline"), describeScene(scene));
    byId("headline").title = describeScene(scene);
}

/** @param {Scene} scene */
function showScene(scene) {
    const { channel, tolerance, pinned, subject } = openingOf(scene);
    setScene(scene);
    update({ tolerance, pinned, hovered: null, locked: false });
    if (state.channel.startsWith("rgb")) update({ channel });
    keepInView(subject);
    // Draw now, because the caller may go on to measure the panes.
    render();
}

/**
 * Puts another frame in the place of the open one. The panes and the probe stay where they are, and
 * so does any setting that the reader has moved from where the open frame had it.
 * @param {Scene} loaded
 */
export function showFrame(loaded) {
    const shown = state.scene ?? loaded;
    const choseGolden = shown.planes.other && shown.reference === shown.planes.golden;
    const scene = choseGolden ? makeScene(loaded, "golden") : loaded;
    const [before, after] = [openingOf(shown), openingOf(scene)];
    const { x, y } = state.pinned;
    setScene(scene);
    update({
        channel: state.channel === before.channel ? after.channel : state.channel,
        tolerance: state.tolerance === before.tolerance ? after.tolerance : state.tolerance,
        pinned: containsPixel(scene, x, y) ? state.pinned : after.pinned,
    });
}

/** @param {string} against */
export function compareWith(against) {
    if (state.scene) showScene(makeScene(state.scene, against));
}

let openings = 0;

/**
 * Resolves to the scene, or to null if another result was asked for meanwhile.
 * @param {Summary} summary
 */
export async function openResult(summary) {
    const fromOverview = !byId("overview").hidden;
    update({ opened: summary, scene: null });
    byId("overview").hidden = true;
    byId("inspector").hidden = false;
    byId("inspector").setAttribute("aria-busy", "true");
    renderHeading(summary);
    fill(byId("headline"), "Loading…");
    const opening = ++openings;
    const scene = await loadScene(summary);
    if (opening !== openings || !state.opened) return null;
    showScene(scene);
    if (fromOverview || document.activeElement?.matches("#panes, #tab-body"))
        byId(scene.width ? "panes" : "tab-body").focus();
    return scene;
}

export function setUpInspector() {
    onSceneClick("tick", (scene) => toggleTicks([scene.summary]));
    onSceneClick("approve-this", (scene) => approve([scene.summary]));
    onSceneClick("pin-this", (scene) => approve([scene.summary], true));
    onApprovalChange(() => state.scene && renderHeading(state.scene.summary));
}
