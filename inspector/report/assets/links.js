// Shows what an address asks for: see address.js. Whatever it leaves out, or gives a value that
// makes no sense, goes back to its default, because the tab's own setting could hide the difference.

import { keepInView, lookAt } from "./camera.js";
import { compareWith } from "./inspector.js";
import { goToPixel, parsePixel } from "./probe.js";
import { showRegion } from "./regions.js";
import { regionsOf } from "./scene.js";
import { CHANNELS, DEFAULT_DISPLAY, state, update, VIEWS } from "./state.js";
import { BACKGROUNDS, setSlider } from "./toolbar.js";
/** @import { Scene } from "./types.js" */

/** @param {URLSearchParams} values @param {string} key @param {string[]} choices */
function choiceIn(values, key, choices) {
    return choices.find((choice) => choice === values.get(key));
}

/** @param {string | null | undefined} text */
function finiteNumber(text) {
    return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/**
 * Sets the choices that do not depend on the result, which can be done before it has loaded.
 * @param {URLSearchParams} values
 */
export function restoreDisplay(values) {
    const views = VIEWS.map((view) => view.id);
    const backgrounds = BACKGROUNDS.map(([id]) => id);
    const heldSide = choiceIn(values, "blink", ["golden", "actual"]);
    update({
        view: choiceIn(values, "view", views) ?? DEFAULT_DISPLAY.view,
        channel: choiceIn(values, "channel", Object.keys(CHANNELS)) ?? DEFAULT_DISPLAY.channel,
        background: choiceIn(values, "background", backgrounds) ?? DEFAULT_DISPLAY.background,
        marksChanges: values.get("marks") !== "off",
        outlinesRegions: values.get("outlines") !== "off",
        blinkRuns: !heldSide && DEFAULT_DISPLAY.blinkRuns,
        blinkShowsActual: heldSide !== "golden",
    });
    for (const name of /** @type {const} */ (["exposure", "gain", "wipe", "mix"]))
        setSlider(name, finiteNumber(values.get(name)) ?? DEFAULT_DISPLAY[name]);
}

/**
 * A pixel alone is locked, magnified and put in the middle. The other keys each undo a part of that.
 * @param {Scene} scene
 * @param {URLSearchParams} values
 */
function restorePlace(scene, values) {
    showRegion(scene, Number(values.get("region")) - 1);
    const zoom = Math.max(finiteNumber(values.get("zoom")) ?? 0, 0) || undefined;
    const pixel = parsePixel(scene, values.get("pixel") ?? "");
    if (pixel) {
        goToPixel(scene, pixel, zoom);
        update({ locked: values.get("lock") !== "off" });
    }
    const [x, y] = (values.get("centre") ?? "").split(",").map(finiteNumber);
    if (x !== undefined && y !== undefined) lookAt(scene, x, y, zoom);
    if (values.get("zoom") === "fit") keepInView("all");
    if (values.get("zoom") === "region") keepInView(regionsOf(scene)[state.region] ?? "all");
}

/**
 * Sets the rest, once the result is open.
 * @param {URLSearchParams} values
 */
export function restoreScene(values) {
    if (values.get("against") === "golden") compareWith("golden");
    const tolerance = finiteNumber(values.get("tolerance")) ?? -1;
    update({
        channel: choiceIn(values, "channel", Object.keys(CHANNELS)) ?? state.channel,
        tolerance: tolerance >= 0 ? tolerance : state.tolerance,
    });
    if (state.scene?.width) restorePlace(state.scene, values);
}
