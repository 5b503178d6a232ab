// Draws over the pictures: the pixel grid, numbers, outlines and the probe.

import { camera } from "./camera.js";
import { clamp } from "./format.js";
import { regionsOf } from "./scene.js";
import { state } from "./state.js";
import { placeBox, visiblePixels } from "./tiles.js";
/** @import { Placement } from "./tiles.js" */
/** @import { Layer, Point, Scene, Size } from "./types.js" */

const REGION_COLOUR = "#6ed7e1";

/** @param {CanvasRenderingContext2D} context @param {Size} image @param {Placement} at */
export function drawGrid(context, image, at) {
    const { left, top, right, bottom } = visiblePixels(context.canvas, at, image);
    if (left >= right || top >= bottom) return;
    const [x, y, width, height] = placeBox(at, {
        x: left,
        y: top,
        width: right - left,
        height: bottom - top,
    });
    context.save();
    // No one colour would show on dark, grey and light pixels alike.
    context.globalCompositeOperation = "difference";
    context.fillStyle = "#242424";
    for (let column = left; column <= right; column++)
        context.fillRect(Math.round(at.x + column * at.scale), y, 1, height);
    for (let row = top; row <= bottom; row++)
        context.fillRect(x, Math.round(at.y + row * at.scale), width, 1);
    context.restore();
}

/**
 * Returns the zoom from which a pixel has room for its numbers.
 * @param {Scene} scene
 */
export function numbersZoom(scene) {
    return scene.depth === 8 ? 44 : scene.depth === 16 ? 56 : 76;
}

/** @param {CanvasRenderingContext2D} context @param {Layer} layer @param {Placement} at */
export function drawNumbers(context, layer, at) {
    const { left, top, right, bottom } = visiblePixels(context.canvas, at, layer);
    if (left >= right || top >= bottom) return;
    const colours = new ImageData(right - left, bottom - top);
    layer.paint(colours, left, top, 1);
    const size = clamp(camera.zoom / 6.5, 9, 14) * devicePixelRatio;
    const behind = { checker: 132, black: 0, white: 255 }[state.background] ?? 0;
    context.font = `${size}px ui-monospace, Menlo, Consolas, monospace`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (let y = top, texel = 0; y < bottom; y++) {
        for (let x = left; x < right; x++, texel += 4) {
            const [red, green, blue, alpha] = colours.data.subarray(texel, texel + 4);
            const light = 0.3 * red + 0.59 * green + 0.11 * blue;
            context.fillStyle = behind + ((light - behind) * alpha) / 255 > 128 ? "#000" : "#fff";
            const lines = layer.describe(x, y);
            const width = Math.max(...lines.map((line) => line.length));
            lines.forEach((line, row) => {
                const padded = line.replace(" ", " ".repeat(1 + width - line.length));
                const rise = (row - (lines.length - 1) / 2) * size * 1.1;
                const [across, down] = [at.x + (x + 0.5) * at.scale, at.y + (y + 0.5) * at.scale];
                context.fillText(padded, across, down + rise, at.scale - 6);
            });
        }
    }
}

/**
 * Outlines a box without covering its pixels. A dark edge makes the line show on any picture.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} box in device pixels
 * @param {number} gap
 * @param {string} colour
 */
export function drawOutline(context, [x, y, width, height], gap, colour) {
    const line = Math.max(Math.round(devicePixelRatio), 1);
    const reach = (gap + 1.5) * line;
    for (const [style, thickness] of /** @type {const} */ ([
        ["rgba(0, 0, 0, 0.55)", 3],
        [colour, 1],
    ])) {
        context.strokeStyle = style;
        context.lineWidth = thickness * line;
        context.strokeRect(x - reach, y - reach, width + 2 * reach, height + 2 * reach);
    }
}

/**
 * Outlines the chosen region, and with `showsAll` also the worst 32.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Placement} at
 * @param {boolean} showsAll
 */
export function drawRegions(context, scene, at, showsAll) {
    regionsOf(scene).forEach((region, index) => {
        const chosen = index === state.region;
        if (region.width === scene.width && region.height === scene.height) return;
        const colour = chosen ? REGION_COLOUR : `${REGION_COLOUR}70`;
        if (chosen || (showsAll && index < 32))
            drawOutline(context, placeBox(at, region), 4, colour);
    });
}

/** @param {CanvasRenderingContext2D} context @param {Placement} at @param {Point} pixel */
export function drawProbeMark(context, at, pixel) {
    const box = placeBox(at, { ...pixel, width: 1, height: 1 });
    drawOutline(context, box, at.scale < 4 ? 2 : 0, state.locked ? "#ffd23f" : "#fff");
}
