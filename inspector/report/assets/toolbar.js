// Runs the controls above and below the pictures.

import { camera, keepInView, lookAt, stepZoom } from "./camera.js";
import { byId, fill, inputById } from "./dom.js";
import { clamp, formatNumber, formatSigned } from "./format.js";
import { compareWith } from "./inspector.js";
import { referenceNameOf } from "./scene.js";
import { CHANNELS, onSceneClick, renderOnChange, state, update, viewOf, VIEWS } from "./state.js";
import { renderChoices } from "./widgets.js";
/** @import { Scene } from "./types.js" */

export const BACKGROUNDS = [
    ["checker", "", "Checkerboard background"],
    ["black", "", "Black background"],
    ["white", "", "White background"],
];

/** @param {Scene} scene */
function renderToolbar(scene) {
    const view = viewOf(scene);
    const views = VIEWS.flatMap((each, at) =>
        each.offered(scene) ? [[each.id, each.label, `Key ${at + 1}`]] : [],
    );
    const channels = Object.keys(CHANNELS).map((id) => [
        id,
        id.toUpperCase(),
        "Channels to show (c)",
    ]);
    const references = ["golden", "other"].filter((name) => scene.planes[name]);
    renderChoices("views", views, view, (chosen) => update({ view: chosen }));
    renderChoices("channels", channels, state.channel, (channel) => update({ channel }));
    renderChoices("backgrounds", BACKGROUNDS, state.background, (background) =>
        update({ background }),
    );
    renderChoices(
        "references",
        references.map((name) => [
            name,
            referenceNameOf(scene.result, name),
            "What to compare with",
        ]),
        scene.reference === scene.planes.golden ? "golden" : "other",
        compareWith,
    );
    for (const control of document.querySelectorAll("[data-view]"))
        /** @type {HTMLElement} */ (control).hidden = control.getAttribute("data-view") !== view;
    fill(byId("blink-run"), state.blinkRuns ? "Pause" : "Play");
    inputById("mark-changes").checked = state.marksChanges;
}

/** @typedef {"exposure" | "gain" | "wipe" | "mix"} Slider */

/** @type {[Slider, (value: number) => string][]} */
const SLIDERS = [
    ["exposure", (stops) => `${formatSigned(stops, 3)} EV`],
    ["gain", (stops) => `×${formatNumber(2 ** stops, 4)}`],
    ["wipe", (share) => `${Math.round(100 * share)}%`],
    ["mix", (share) => `${Math.round(100 * share)}%`],
];

export function renderSliders() {
    for (const [name, format] of SLIDERS) {
        inputById(name).value = String(state[name]);
        fill(byId(`${name}-value`), format(state[name]));
    }
    const percent = 100 * camera.zoom;
    fill(byId("zoom"), `${percent < 10 ? formatNumber(percent, 2) : Math.round(percent)}%`);
}

/** @param {Slider} name @param {number} value */
export function setSlider(name, value) {
    const { min, max } = inputById(name);
    update({ [name]: clamp(value, Number(min), Number(max)) });
}

/** @param {Slider} name @param {number} amount */
export function nudgeSlider(name, amount) {
    setSlider(name, state[name] + amount);
}

export function flipBlink() {
    update({ view: "blink", blinkRuns: false, blinkShowsActual: !state.blinkShowsActual });
}

export function setUpToolbar() {
    renderOnChange(
        () => [state.view, state.channel, state.background, state.blinkRuns, state.marksChanges],
        renderToolbar,
    );
    for (const [name] of SLIDERS) {
        byId(name).addEventListener("input", () =>
            update({ [name]: inputById(name).valueAsNumber }),
        );
        byId(name).addEventListener("dblclick", () =>
            update({ [name]: Number(inputById(name).defaultValue) }),
        );
    }
    // After a click with the mouse, Space must play the animation and not press that button again.
    byId("stage").addEventListener("click", ({ detail: clicks, target }) => {
        if (clicks && /** @type {Element} */ (target).closest("button"))
            byId("panes").focus({ preventScroll: true });
    });
    onSceneClick("blink-run", () => update({ blinkRuns: !state.blinkRuns }));
    onSceneClick("blink-flip", flipBlink);
    onSceneClick("mark-changes", () => update({ marksChanges: inputById("mark-changes").checked }));
    onSceneClick("zoom-in", (scene) => stepZoom(scene, 1));
    onSceneClick("zoom-out", (scene) => stepZoom(scene, -1));
    onSceneClick("zoom", (scene) => lookAt(scene, camera.x, camera.y, 1));
    onSceneClick("zoom-fit", () => keepInView("all"));
}
