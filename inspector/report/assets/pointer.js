// Handles the mouse on the pictures: hover to probe, click to lock, drag to pan, wheel to zoom.

import { camera, imagePointOf, lookAt, zoomAround } from "./camera.js";
import { byId } from "./dom.js";
import { clamp } from "./format.js";
import { paneCanvas } from "./panes.js";
import { containsPixel } from "./planes.js";
import { state, update } from "./state.js";
/** @import { Point } from "./types.js" */

/** A press that moves no further than this, in CSS pixels, is a click. */
const CLICK_RADIUS = 4;

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} move Called on a main-button press, and on moves after it.
 */
export function onDrag(element, move) {
    element.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        element.setPointerCapture(event.pointerId);
        move(event);
    });
    element.addEventListener("pointermove", (event) => {
        if (element.hasPointerCapture(event.pointerId)) move(event);
    });
}

/** @param {HTMLCanvasElement} canvas @param {MouseEvent} event */
function pixelUnder(canvas, event) {
    const point = imagePointOf(canvas, event);
    const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
    return state.scene && containsPixel(state.scene, x, y) ? { x, y } : null;
}

/**
 * A click on the locked pixel, or beside the image, unlocks the probe.
 * @param {Point | null} pixel
 */
function clickPixel(pixel) {
    const again = state.locked && pixel?.x === state.pinned.x && pixel.y === state.pinned.y;
    update(pixel && !again ? { pinned: pixel, locked: true } : { locked: false });
}

/** @param {HTMLCanvasElement} canvas */
function watchCanvas(canvas) {
    let start = { x: 0, y: 0, cameraX: 0, cameraY: 0 };
    let dragged = false;
    onDrag(canvas, (event) => {
        if (event.type === "pointerdown") {
            start = { x: event.clientX, y: event.clientY, cameraX: camera.x, cameraY: camera.y };
            dragged = false;
        }
        const [across, down] = [event.clientX - start.x, event.clientY - start.y];
        dragged ||= Math.hypot(across, down) > CLICK_RADIUS;
        if (dragged && state.scene)
            lookAt(
                state.scene,
                start.cameraX - across / camera.zoom,
                start.cameraY - down / camera.zoom,
            );
    });
    canvas.addEventListener("pointerup", (event) => {
        if (event.button === 0 && !dragged) clickPixel(pixelUnder(canvas, event));
    });
    canvas.addEventListener("pointermove", (event) =>
        update({ hovered: pixelUnder(canvas, event) }),
    );
    canvas.addEventListener("pointerleave", () => update({ hovered: null }));
    canvas.addEventListener(
        "wheel",
        (event) => {
            event.preventDefault();
            // A pinch arrives as a wheel with Ctrl held, in far smaller steps.
            const turn = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
            const zoom = camera.zoom * 2 ** (-clamp(turn, -200, 200) / 200);
            if (state.scene) zoomAround(state.scene, zoom, imagePointOf(canvas, event));
        },
        { passive: false },
    );
}

/**
 * Returns where an event lies in an element, from 0 to 1 on each axis.
 * @param {HTMLElement} element
 * @param {MouseEvent} event
 */
export function relativePosition(element, event) {
    const box = element.getBoundingClientRect();
    return {
        x: clamp((event.clientX - box.left) / box.width, 0, 1),
        y: clamp((event.clientY - box.top) / box.height, 0, 1),
    };
}

export function setUpPointer() {
    for (let index = 0; index < 3; index++) watchCanvas(paneCanvas(index));
    onDrag(byId("wipe-handle"), (event) =>
        update({ wipe: relativePosition(paneCanvas(0), event).x }),
    );
    onDrag(byId("navigator"), (event) => {
        const { x, y } = relativePosition(byId("navigator"), event);
        if (state.scene) lookAt(state.scene, x * state.scene.width, y * state.scene.height);
    });
}
