// Draws a layer from tiles that are painted when first seen, so that cost follows the size of the
// window and not that of the image.

import { el } from "./dom.js";
import { cachedFor } from "./scene.js";
import { state } from "./state.js";
/** @import { Box, Layer, Point, Scene, Size } from "./types.js" */

const TILE_SIDE = 256;
const MOST_CACHED_TILES = 768;

/**
 * An image pixel lands on the canvas at (x, y) + scale * pixel, in device pixels.
 * @typedef {Point & {scale: number}} Placement
 */

/**
 * `marks` is drawn over a layer that is shrunk, to show the pixels that shrinking would lose.
 * @typedef {Layer & {marks?: Layer | null}} MarkedLayer
 */

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {Layer} layer @param {Box} texels @param {number} step */
function paintTexels(layer, texels, step) {
    const canvas = el("canvas", "");
    const image = new ImageData(texels.width, texels.height);
    layer.paint(image, texels.x, texels.y, step);
    [canvas.width, canvas.height] = [texels.width, texels.height];
    contextOf(canvas).putImageData(image, 0, 0);
    return canvas;
}

/**
 * @param {Scene} scene
 * @param {Layer} layer
 * @param {number} x
 * @param {number} y
 * @param {number} step
 */
function tileAt(scene, layer, x, y, step) {
    /** @type {Map<string, HTMLCanvasElement>} */
    const tiles = cachedFor(scene, "tiles", () => new Map());
    const key = `${layer.key} ${step} ${x} ${y}`;
    const width = Math.min(TILE_SIDE, Math.ceil(layer.width / step) - x);
    const height = Math.min(TILE_SIDE, Math.ceil(layer.height / step) - y);
    const tile = tiles.get(key) ?? paintTexels(layer, { x, y, width, height }, step);
    // A map keeps its order, so the first key is the one that has gone longest unused.
    tiles.delete(key);
    tiles.set(key, tile);
    if (tiles.size > MOST_CACHED_TILES) tiles.delete(tiles.keys().next().value ?? "");
    return tile;
}

/**
 * Returns the range of pixels that a canvas shows. `right` and `bottom` lie just outside it.
 * @param {Size} canvas
 * @param {Placement} at
 * @param {Size} image
 */
export function visiblePixels(canvas, at, image) {
    return {
        left: Math.max(Math.floor(-at.x / at.scale), 0),
        top: Math.max(Math.floor(-at.y / at.scale), 0),
        right: Math.min(Math.ceil((canvas.width - at.x) / at.scale), image.width),
        bottom: Math.min(Math.ceil((canvas.height - at.y) / at.scale), image.height),
    };
}

/**
 * Places a box of pixels on the canvas, as [x, y, width, height] in whole device pixels.
 * @param {Placement} at
 * @param {Box} box
 * @returns {[number, number, number, number]}
 */
export function placeBox(at, box) {
    const [left, top] = [Math.round(at.x + box.x * at.scale), Math.round(at.y + box.y * at.scale)];
    const right = Math.round(at.x + (box.x + box.width) * at.scale);
    const bottom = Math.round(at.y + (box.y + box.height) * at.scale);
    return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Layer} layer
 * @param {Placement} at
 * @param {number} step A texel stands for this many pixels each way.
 */
function drawTexels(context, scene, layer, at, step) {
    const seen = visiblePixels(context.canvas, at, layer);
    const span = TILE_SIDE * step;
    context.imageSmoothingEnabled = at.scale * step < 1;
    for (let y = seen.top - (seen.top % span); y < seen.bottom; y += span) {
        for (let x = seen.left - (seen.left % span); x < seen.right; x += span) {
            const width = Math.min(span, layer.width - x);
            const height = Math.min(span, layer.height - y);
            const tile = tileAt(scene, layer, x / step, y / step, step);
            context.drawImage(tile, ...placeBox(at, { x, y, width, height }));
        }
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {MarkedLayer} layer
 * @param {Placement} at
 */
export function drawTiles(context, scene, layer, at) {
    const halvings = Math.max(-Math.log2(at.scale), 0);
    const step = 2 ** (layer.keepsPeaks ? Math.ceil(halvings) : Math.floor(halvings));
    drawTexels(context, scene, layer, at, step);
    // A mark is at least two of the screen's pixels wide, so that a single one catches the eye.
    if (layer.marks && halvings > 0)
        drawTexels(context, scene, layer.marks, at, 2 ** Math.ceil(halvings + 1));
}

/** @type {CanvasPattern | null} */
let checkerboard = null;

/** @param {CanvasRenderingContext2D} context */
function backgroundStyle(context) {
    if (state.background !== "checker") return state.background;
    if (!checkerboard) {
        const side = Math.round(8 * devicePixelRatio);
        const squares = contextOf(
            Object.assign(el("canvas", ""), { width: 2 * side, height: 2 * side }),
        );
        squares.fillStyle = "#9a9a9a";
        squares.fillRect(0, 0, 2 * side, 2 * side);
        squares.fillStyle = "#6e6e6e";
        squares.fillRect(0, 0, side, side);
        squares.fillRect(side, side, side, side);
        checkerboard = context.createPattern(squares.canvas, "repeat");
    }
    return checkerboard ?? "grey";
}

/**
 * Draws the layer over the chosen background.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Layer} layer
 * @param {Placement} at
 */
export function drawLayer(context, scene, layer, at) {
    context.fillStyle = backgroundStyle(context);
    context.fillRect(...placeBox(at, { x: 0, y: 0, width: layer.width, height: layer.height }));
    drawTiles(context, scene, layer, at);
}
