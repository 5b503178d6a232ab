// Draws the chosen view, by putting layers on up to three canvases.

import { camera, fitCameraToSubject, GRID_ZOOM, placementOn } from "./camera.js";
import { byId, el, fill } from "./dom.js";
import { differenceLabel, imageLabel, overlayLabel } from "./labels.js";
import { deltaLayer, imageLayer, metricLayer } from "./layers.js";
import {
    drawGrid,
    drawNumbers,
    drawOutline,
    drawProbeMark,
    drawRegions,
    numbersZoom,
} from "./marks.js";
import { withStandIn } from "./scene.js";
import { probedPixel, renderAlways, state, update, viewOf } from "./state.js";
import { contextOf, drawLayer, drawTiles, placeBox, visiblePixels } from "./tiles.js";
/** @import { Placement } from "./tiles.js" */
/** @import { Layer, Scene } from "./types.js" */

const BLINK_MILLISECONDS = 450;

/**
 * @typedef {object} Pane
 * @property {string[]} labels There is one for each image in the pane, from left to right.
 * @property {Layer | null} layer
 * @property {(context: CanvasRenderingContext2D, at: Placement) => void} [drawOver]
 */

/** @param {Scene} scene @param {"actual" | "reference"} side @returns {Pane} */
function imagePane(scene, side) {
    return { labels: [imageLabel(scene, side)], layer: imageLayer(withStandIn(scene), side) };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Layer} layer
 * @param {Placement} at
 */
function drawWithGridAndNumbers(context, scene, layer, at) {
    drawLayer(context, scene, layer, at);
    if (camera.zoom >= GRID_ZOOM) drawGrid(context, layer, at);
    if (camera.zoom >= numbersZoom(scene)) drawNumbers(context, layer, at);
}

/** @param {Scene} scene @param {Pane} reference @param {Pane} actual @returns {Pane} */
function wipePane(scene, reference, actual) {
    return {
        labels: [...reference.labels, ...actual.labels],
        layer: reference.layer,
        drawOver(context, at) {
            const { width, height } = context.canvas;
            context.beginPath();
            context.rect(Math.round(width * state.wipe), 0, width, height);
            context.clip();
            context.clearRect(0, 0, width, height);
            if (actual.layer) drawWithGridAndNumbers(context, scene, actual.layer, at);
        },
    };
}

/** @param {Scene} scene @param {Pane} reference @param {Pane} actual @returns {Pane} */
function overlayPane(scene, reference, actual) {
    const marks = state.marksChanges ? deltaLayer(scene, false) : null;
    return {
        labels: [overlayLabel(scene, state.mix)],
        // A blend has no samples of its own to write in its pixels.
        layer: reference.layer && { ...reference.layer, describe: () => [] },
        drawOver(context, at) {
            context.globalAlpha = state.mix;
            if (actual.layer) drawTiles(context, scene, actual.layer, at);
            context.globalAlpha = 0.75;
            if (marks) drawTiles(context, scene, marks, at);
        },
    };
}

/** @param {Scene} scene @returns {Pane[]} */
function panesOf(scene) {
    const [reference, actual] = [imagePane(scene, "reference"), imagePane(scene, "actual")];
    const difference = () => ({
        labels: [differenceLabel(scene, "Difference")],
        layer: deltaLayer(withStandIn(scene), true),
    });
    const view = viewOf(scene);
    switch (view) {
        case "side":
            return [reference, actual, difference()];
        case "wipe":
            return [wipePane(scene, reference, actual)];
        case "blink":
            return [state.blinkShowsActual ? actual : reference];
        case "overlay":
            return [overlayPane(scene, reference, actual)];
        case "heat":
            return [difference()];
        case "apart":
            return [actual, reference];
        case "single":
            return [scene.reference ? reference : actual];
        default:
            return [
                {
                    labels: [differenceLabel(scene, `${view.toUpperCase()} map`)],
                    layer: metricLayer(scene, view),
                },
            ];
    }
}

/**
 * Shows as many panes as the view has, in a row unless a column suits the image far better.
 * @param {Scene} scene
 */
function arrangePanes(scene) {
    const count = { side: 3, apart: 2 }[viewOf(scene)] ?? 1;
    const { clientWidth: width, clientHeight: height } = byId("panes");
    const inRow = Math.min(width / count / scene.width, height / scene.height);
    const inColumn = Math.min(width / scene.width, height / count / scene.height);
    byId("panes").classList.toggle("stacked", inColumn > 1.3 * inRow);
    for (let index = 0; index < 3; index++) byId(`pane-${index}`).hidden = index >= count;
}

/** @param {number} index */
export function paneCanvas(index) {
    return /** @type {HTMLCanvasElement} */ (byId(`canvas-${index}`));
}

/**
 * Matches the canvas to the screen's pixels, and clears it.
 * @param {HTMLCanvasElement} canvas
 */
export function clearedContext(canvas) {
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) =>
        Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
    contextOf(canvas).clearRect(0, 0, width, height);
    return contextOf(canvas);
}

/** @param {Scene} scene @param {Pane} pane @param {number} index */
function drawPane(scene, pane, index) {
    const context = clearedContext(paneCanvas(index));
    const at = placementOn(context.canvas);
    if (pane.layer) drawWithGridAndNumbers(context, scene, pane.layer, at);
    context.save();
    pane.drawOver?.(context, at);
    context.restore();
    if (state.outlinesRegions) drawRegions(context, scene, at, pane.layer?.keepsPeaks ?? false);
    if (pane.layer) drawProbeMark(context, at, probedPixel());
    const labels = byId(`labels-${index}`);
    if (labels.textContent !== pane.labels.join(""))
        fill(labels, ...pane.labels.map((label) => el("span", "", label)));
}

/**
 * Draws the whole image small, and outlines the part that the panes show.
 * @param {Scene} scene
 */
function drawNavigator(scene) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("navigator"));
    const seen = visiblePixels(paneCanvas(0), placementOn(paneCanvas(0)), scene);
    const box = {
        x: seen.left,
        y: seen.top,
        width: seen.right - seen.left,
        height: seen.bottom - seen.top,
    };
    const layer = imageLayer(scene, scene.actual ? "actual" : "reference");
    canvas.hidden = !layer || box.width * box.height > 0.5 * scene.width * scene.height;
    if (canvas.hidden || !layer) return;
    const zoom = Math.min(120 / scene.width, 90 / scene.height);
    canvas.style.width = `${Math.max(Math.round(scene.width * zoom), 4)}px`;
    canvas.style.height = `${Math.max(Math.round(scene.height * zoom), 4)}px`;
    const context = clearedContext(canvas);
    const at = { x: 0, y: 0, scale: zoom * devicePixelRatio };
    drawLayer(context, scene, layer, at);
    drawOutline(context, placeBox(at, box), 0, "#fff");
}

/** @param {Scene} scene */
function drawPanes(scene) {
    if (!scene.width) return;
    arrangePanes(scene);
    fitCameraToSubject(scene);
    panesOf(scene).forEach((pane, index) => drawPane(scene, pane, index));
    drawNavigator(scene);
    byId("wipe-handle").hidden = viewOf(scene) !== "wipe";
    byId("wipe-handle").style.left = `${100 * state.wipe}%`;
}

export function setUpPanes() {
    renderAlways(drawPanes);
    new ResizeObserver(() => update()).observe(byId("panes"));
    setInterval(() => {
        if (state.scene && viewOf(state.scene) === "blink" && state.blinkRuns)
            update({ blinkShowsActual: !state.blinkShowsActual });
    }, BLINK_MILLISECONDS);
}
