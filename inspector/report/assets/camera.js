// Holds the zoom and position that all panes share. Only this module changes them.

import { byId } from "./dom.js";
import { clamp } from "./format.js";
import { probedPixel, update } from "./state.js";
/** @import { Placement } from "./tiles.js" */
/** @import { Box, Point, Scene, Size } from "./types.js" */

const LARGEST_ZOOM = 160;
/** The pixel grid is drawn from this zoom on. */
export const GRID_ZOOM = 12;

export const camera = {
    /** The pixel at the middle of a pane. */
    x: 0,
    y: 0,
    /** The width of one image pixel, in CSS pixels. */
    zoom: 1,
    /**
     * This stays in view when the panes change size, until the reader pans or zooms.
     * @type {Box | "all" | null}
     */
    subject: null,
};

/**
 * Rounds down so that all pixels are one size, unless that would waste much of the pane.
 * @param {number} zoom
 */
function preferWholeZoom(zoom) {
    return Math.floor(zoom) >= 0.75 * zoom ? Math.floor(zoom) : zoom;
}

function paneSize() {
    const { width, height } = byId("canvas-0").getBoundingClientRect();
    return { width: Math.max(width, 1), height: Math.max(height, 1) };
}

/** @param {Size} image @param {Size} pane */
function fittingZoom(image, pane = paneSize()) {
    const zoom = Math.min((pane.width - 16) / image.width, (pane.height - 16) / image.height);
    return clamp(preferWholeZoom(zoom), 1e-5, LARGEST_ZOOM);
}

/**
 * Centres the panes on a point. Some of the image always stays in sight.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
export function lookAt(scene, x, y, zoom = camera.zoom) {
    camera.zoom = clamp(zoom, Math.min(fittingZoom(scene), 1) / 2, LARGEST_ZOOM);
    camera.x = clamp(x, 0, scene.width);
    camera.y = clamp(y, 0, scene.height);
    camera.subject = null;
    update();
}

/** @param {Box | "all"} subject */
export function keepInView(subject) {
    camera.subject = subject;
    update();
}

/**
 * Zooms so that the image point `fixed` stays where it is on the screen.
 * @param {Scene} scene
 * @param {number} zoom
 * @param {Point} fixed
 */
export function zoomAround(scene, zoom, fixed) {
    const before = camera.zoom;
    lookAt(scene, camera.x, camera.y, zoom);
    const ratio = before / camera.zoom;
    lookAt(scene, fixed.x + (camera.x - fixed.x) * ratio, fixed.y + (camera.y - fixed.y) * ratio);
}

/** @param {Point} pixel */
export function isInSight(pixel) {
    const pane = paneSize();
    return (
        (Math.abs(pixel.x + 0.5 - camera.x) + 0.5) * camera.zoom <= pane.width / 2 &&
        (Math.abs(pixel.y + 0.5 - camera.y) + 0.5) * camera.zoom <= pane.height / 2
    );
}

/**
 * Zooms to the next power of two, around the probe if it is in sight.
 * @param {Scene} scene
 * @param {1 | -1} direction
 */
export function stepZoom(scene, direction) {
    const level = Math.log2(camera.zoom);
    const next = direction > 0 ? Math.floor(level + 0.01) + 1 : Math.ceil(level - 0.01) - 1;
    const pixel = probedPixel();
    const middle = { x: pixel.x + 0.5, y: pixel.y + 0.5 };
    zoomAround(scene, 2 ** next, isInSight(pixel) ? middle : { x: camera.x, y: camera.y });
}

/**
 * A box is shown with enough around it to tell where it is.
 * @param {Scene} scene
 */
export function fitCameraToSubject(scene) {
    const { subject } = camera;
    if (!subject) return;
    Object.assign(camera, { x: scene.width / 2, y: scene.height / 2, zoom: fittingZoom(scene) });
    if (subject === "all") return;
    const { x, y, width, height } = subject;
    const pane = paneSize();
    const room = Math.min(pane.width / (width + 12), pane.height / (height + 12)) * 0.8;
    const zoom = Math.min(preferWholeZoom(room), GRID_ZOOM);
    if (zoom > camera.zoom * 1.25)
        Object.assign(camera, { x: x + width / 2, y: y + height / 2, zoom });
}

/** @param {HTMLCanvasElement} canvas @returns {Placement} */
export function placementOn(canvas) {
    const scale = camera.zoom * devicePixelRatio;
    const x = Math.round(canvas.width / 2 - camera.x * scale);
    return { x, y: Math.round(canvas.height / 2 - camera.y * scale), scale };
}

/**
 * Returns where an event lies in the image, in fractional pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 */
export function imagePointOf(canvas, event) {
    const [at, box] = [placementOn(canvas), canvas.getBoundingClientRect()];
    return {
        x: (((event.clientX - box.left) * canvas.width) / box.width - at.x) / at.scale,
        y: (((event.clientY - box.top) * canvas.height) / box.height - at.y) / at.scale,
    };
}
