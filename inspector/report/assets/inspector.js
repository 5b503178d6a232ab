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
import { badge, byId, fill, inputById } from "./dom.js";
import { listedResults } from "./filters.js";
import { formatCount } from "./format.js";
import { showRegion } from "./regions.js";
import { review } from "./report.js";
import { badgesOf, describePixels, describeStatus, headlineOf } from "./results.js";
import { loadScene, makeScene } from "./scene.js";
import { onSceneClick, render, state, update } from "./state.js";
/** @import { Plane, Scene, Summary } from "./types.js" */

/** @param {Plane | undefined} plane */
function isWhollyTransparent(plane) {
    const samples = plane?.samples ?? [];
    for (let at = 3; at < samples.length; at += 4) if (samples[at] !== 0) return false;
    return samples.length > 0;
}

/** @param {Scene} scene */
function describeScene(scene) {
    const { summary, result, measured } = scene;
    const between =
        measured !== result ? "Between two runs, " : result.actual_size ? "in the overlap, " : "";
    const pixels = describePixels(measured);
    const parts = [measured === result && headlineOf(summary), pixels && between + pixels];
    return parts.filter(Boolean).join(" · ") || describeStatus(result.status).meaning;
}

/** @param {Summary} summary */
function renderHeading(summary) {
    const listed = listedResults();
    const place = listed.indexOf(summary);
    const badges = isApproved(summary) ? [badge("good", "Approved")] : badgesOf([summary]);
    fill(byId("statuses"), ...badges);
    fill(byId("name"), summary.name);
    byId("name").title = summary.name;
    fill(
        byId("place"),
        place < 0 ? "" : `${formatCount(place + 1)} of ${formatCount(listed.length)}`,
    );
    inputById("previous-test").disabled = place <= 0;
    inputById("next-test").disabled = place + 1 >= listed.length;
    showTicks(inputById("tick"), [summary]);
    byId("tick-label").hidden = !canApprove(summary);
    byId("approve-this").hidden = !review || !canApprove(summary);
    byId("pin-this").hidden = !review || !summary.approve_known_wrong || isApproved(summary);
}

/** @param {Scene} scene */
function showScene(scene) {
    const hidesColour =
        scene.measured.hidden_pixels || [scene.actual, scene.reference].some(isWhollyTransparent);
    const showsColour = state.channel.startsWith("rgb");
    update({
        scene,
        // Colour under alpha 0 would otherwise be a difference that cannot be seen.
        channel: showsColour ? (hidesColour ? "rgb" : "rgba") : state.channel,
        // Outside pixel mode, a tolerance applies only to alpha.
        tolerance:
            scene.measured.mode === "pixel" ? Number(scene.measured.rule?.tolerance ?? 0) : 0,
        pinned: { x: scene.width >> 1, y: scene.height >> 1 },
        hovered: null,
        locked: false,
        region: 0,
    });
    byId("inspector").classList.toggle("no-images", !scene.width);
    byId("inspector").removeAttribute("aria-busy");
    renderHeading(scene.summary);
    fill(byId("headline"), describeScene(scene));
    byId("headline").title = describeScene(scene);
    keepInView("all");
    showRegion(scene, 0);
    if (scene.measured.status === "size-mismatch") keepInView("all");
    // Draw now, because the caller may go on to measure the panes.
    render();
}

/** @param {string} against */
export function compareWith(against) {
    if (state.scene) showScene(makeScene(state.scene, against));
}

/**
 * Resolves to the scene, or to null if another result was asked for meanwhile.
 * @param {Summary} summary
 */
export async function openResult(summary) {
    const fromOverview = !byId("overview").hidden;
    update({ opened: summary, scene: null });
    document.title = `${summary.name} · pixinspect`;
    byId("overview").hidden = true;
    byId("inspector").hidden = false;
    byId("inspector").setAttribute("aria-busy", "true");
    renderHeading(summary);
    fill(byId("headline"), "Loading…");
    const scene = await loadScene(summary);
    if (state.opened !== summary) return null;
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
