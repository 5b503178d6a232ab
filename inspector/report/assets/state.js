// What the inspector is showing, and the one place that redraws it.

/**
 * Each choice of channels, with the first and last that it takes in.
 * @type {Record<string, number[]>}
 */
const CHANNELS = { rgba: [0, 3], rgb: [0, 2], r: [0, 0], g: [1, 1], b: [2, 2], a: [3, 3] };

const state = {
    /** @type {Scene | null} */
    scene: null,
    /** The reader's choice, which a result that lacks it does not undo. */
    view: "side",
    channel: "rgba",
    background: "checker",
    /** In stops. */
    exposure: 0,
    gain: 0,
    /** From 0, all actual, to 1, all reference. */
    wipe: 0.5,
    /** The opacity of the actual in the overlay. */
    mix: 0.5,
    marksChanges: true,
    outlinesRegions: true,
    blinkShowsActual: true,
    blinkRuns: !matchMedia("(prefers-reduced-motion: reduce)").matches,
    tolerance: 0,
    /** The probe rests at `pinned`, and follows the cursor unless it is locked there. */
    pinned: { x: 0, y: 0 },
    /** @type {Point | null} */
    hovered: null,
    locked: false,
    region: 0,
};

function probedPixel() {
    return (!state.locked && state.hovered) || state.pinned;
}

/** @type {((scene: Scene) => void)[]} Called, in order, once for each frame with a change. */
const renderers = [];
let renderIsDue = false;

function render() {
    renderIsDue = false;
    const scene = state.scene;
    if (scene) for (const renderer of renderers) renderer(scene);
}

/** @param {Partial<typeof state>} changes */
function update(changes = {}) {
    Object.assign(state, changes);
    if (!renderIsDue) requestAnimationFrame(render);
    renderIsDue = true;
}

/** @type {WeakMap<Scene, Map<string, any>>} */
const remembered = new WeakMap();

/**
 * Works something out once for a scene.
 * @template T
 * @param {Scene} scene
 * @param {string} key
 * @param {() => T} make
 * @returns {T}
 */
function once(scene, key, make) {
    const known = remembered.get(scene) ?? new Map();
    remembered.set(scene, known);
    if (!known.has(key)) known.set(key, make());
    return known.get(key);
}

/**
 * A renderer that runs only for a new scene, or when something that it depends on has changed.
 * @param {() => unknown[]} inputs
 * @param {(scene: Scene) => void} renderer
 */
function renderOnChange(inputs, renderer) {
    /** @type {unknown[]} */
    let last = [];
    renderers.push((scene) => {
        const now = [scene, ...inputs()];
        if (now.some((value, at) => value !== last[at])) renderer(scene);
        last = now;
    });
}

/** @typedef {{id: string, label: string, offered: (scene: Scene) => unknown}} View */

const METRICS = ["flip", "ssim", "yiq"];

/** @type {View[]} */
const VIEWS = [
    { id: "side", label: "Side by side", offered: (scene) => scene.comparison },
    { id: "wipe", label: "Wipe", offered: (scene) => scene.comparison },
    { id: "blink", label: "Blink", offered: (scene) => scene.comparison },
    { id: "overlay", label: "Overlay", offered: (scene) => scene.comparison },
    { id: "heat", label: "Heat map", offered: (scene) => scene.comparison },
    ...METRICS.map((id) => ({
        id,
        label: id.toUpperCase(),
        offered: (/** @type {Scene} */ scene) => metricPlane(scene, id),
    })),
];

/**
 * The maps are of the actual against the golden.
 * @param {Scene} scene
 * @param {string} name
 */
function metricPlane(scene, name) {
    return scene.reference === scene.planes.golden ? scene.planes[name] : undefined;
}

/**
 * "single" when there is only one image.
 * @param {Scene} scene
 */
function viewOf(scene) {
    if (VIEWS.find((view) => view.id === state.view)?.offered(scene)) return state.view;
    return scene.comparison ? "side" : "single";
}
