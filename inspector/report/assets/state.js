// Holds what the inspector shows, and redraws it after a change.

import { animationOf } from "./animation.js";
import { byId } from "./dom.js";
import { metricPlane, METRICS } from "./scene.js";
/** @import { Point, Scene, Summary } from "./types.js" */

/**
 * Maps each choice of channels to the indices of its first and last channel.
 * @type {Record<string, number[]>}
 */
export const CHANNELS = { rgba: [0, 3], rgb: [0, 2], r: [0, 0], g: [1, 1], b: [2, 2], a: [3, 3] };

/** The reader's choices of how to show any result start from these. */
export const DEFAULT_DISPLAY = {
    /** It is kept even while a result lacks that view: see viewOf(). */
    view: "side",
    channel: "rgba",
    background: "checker",
    /** Exposure and gain are in stops, so 1 doubles them. */
    exposure: 0,
    gain: 0,
    /** At 0 the wipe shows only the actual, and at 1 only the reference. */
    wipe: 0.5,
    /** The opacity of the actual in the overlay. */
    mix: 0.5,
    marksChanges: true,
    outlinesRegions: true,
    blinkShowsActual: true,
    blinkRuns: !matchMedia("(prefers-reduced-motion: reduce)").matches,
};

const current = {
    ...DEFAULT_DISPLAY,
    /** @type {Summary | null} The result that is open or loading. It is null in the overview. */
    opened: null,
    /** @type {Scene | null} The opened result, once it has loaded. */
    scene: null,
    /** @type {Summary | undefined} The frame that will take the scene's place once it has loaded. */
    wantedFrame: undefined,
    playing: false,
    /** Frames are played at most this many times a second. */
    frameRate: 10,
    tolerance: 0,
    /** The probe rests at `pinned`, and follows the cursor unless it is locked there. */
    pinned: { x: 0, y: 0 },
    /** @type {Point | null} */
    hovered: null,
    locked: false,
    /** The index of the chosen region. */
    region: 0,
};

/** @type {Readonly<typeof current>} Only update() changes it. */
export const state = current;

export function probedPixel() {
    return (!state.locked && state.hovered) || state.pinned;
}

/** @type {((scene: Scene) => void)[]} */
const renderers = [];
let renderIsDue = false;
/** @type {Scene | null} */
let drawn = null;

/** A scene that has just been set is not on the screen until the browser's next frame. */
export const drawnScene = () => drawn;

export function render() {
    renderIsDue = false;
    const scene = (drawn = state.scene);
    if (scene) for (const renderer of renderers) renderer(scene);
}

/** @param {Partial<typeof current>} changes */
export function update(changes = {}) {
    Object.assign(current, changes);
    if (!renderIsDue) requestAnimationFrame(render);
    renderIsDue = true;
}

/**
 * Adds a renderer that runs once in each frame with a change, after those added before it.
 * @param {(scene: Scene) => void} renderer
 */
export function renderAlways(renderer) {
    renderers.push(renderer);
}

/**
 * Adds a renderer that runs only for a new scene, or when something that it depends on has changed.
 * @param {() => unknown[]} inputs
 * @param {(scene: Scene) => void} renderer
 */
export function renderOnChange(inputs, renderer) {
    /** @type {unknown[]} */
    let last = [];
    renderers.push((scene) => {
        const now = [scene, ...inputs()];
        if (now.some((value, at) => value !== last[at])) renderer(scene);
        last = now;
    });
}

/** @param {string} id @param {(scene: Scene) => void} action */
export function onSceneClick(id, action) {
    byId(id).addEventListener("click", () => state.scene && action(state.scene));
}

/** @typedef {{id: string, label: string, offered: (scene: Scene) => unknown}} View */

/**
 * All frames of an animation offer the same views, so that the panes stay still while it plays.
 * @param {Scene} scene
 */
function comparedFrames(scene) {
    return animationOf(scene.summary)?.compared ?? [];
}

/** @param {Scene} scene */
export function showsComparison(scene) {
    return scene.comparison || comparedFrames(scene).length > 0;
}

/** @type {View[]} */
export const VIEWS = [
    { id: "side", label: "Side by side", offered: showsComparison },
    { id: "wipe", label: "Wipe", offered: showsComparison },
    { id: "blink", label: "Blink", offered: showsComparison },
    { id: "overlay", label: "Overlay", offered: showsComparison },
    { id: "heat", label: "Heat map", offered: showsComparison },
    ...METRICS.map((id) => ({
        id,
        label: id.toUpperCase(),
        offered: (/** @type {Scene} */ scene) =>
            scene.comparison
                ? metricPlane(scene, id)
                : comparedFrames(scene).some((frame) => frame.metrics?.[id]),
    })),
];

/**
 * Returns the chosen view if the scene offers it, or else "side". Without a comparison it is
 * "apart" for two images, and "single" for one.
 * @param {Scene} scene
 */
export function viewOf(scene) {
    if (VIEWS.find((view) => view.id === state.view)?.offered(scene)) return state.view;
    if (showsComparison(scene)) return "side";
    return scene.actual && scene.reference ? "apart" : "single";
}
