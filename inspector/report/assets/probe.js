// The probe magnifies one pixel, and lists its samples as the files hold them.

import { camera, isInSight, lookAt } from "./camera.js";
import { announce } from "./clipboard.js";
import { deltaAt, exemptionAt } from "./deltas.js";
import { byId, el, fill, inputById } from "./dom.js";
import { clamp, formatNumber, formatSigned } from "./format.js";
import { deltaLayer, differenceAt, imageLayer, metricTextAt } from "./layers.js";
import { drawGrid, drawProbeMark } from "./marks.js";
import { NON_FINITE_COLOUR, screenLevel } from "./paint.js";
import { clearedContext } from "./panes.js";
import { containsPixel, pixelAt } from "./planes.js";
import { showsChanges } from "./report.js";
import { metricPlane, METRICS } from "./scene.js";
import { probedPixel, renderAlways, showsComparison, state, update } from "./state.js";
import { drawLayer } from "./tiles.js";
/** @import { Layer, Point, Scene } from "./types.js" */

const MAGNIFIER_PIXELS = 9;

/**
 * @param {Scene} scene
 * @param {string} id
 * @param {string} label
 * @param {Layer | null} layer
 * @param {Point} pixel
 */
function drawMagnifier(scene, id, label, layer, pixel) {
    const figure = byId(`magnifier-${id}`);
    figure.hidden = !layer && !showsComparison(scene);
    fill(figure.children[1], label);
    const context = clearedContext(/** @type {HTMLCanvasElement} */ (figure.children[0]));
    if (!layer) return;
    const scale = context.canvas.width / MAGNIFIER_PIXELS;
    const reach = (MAGNIFIER_PIXELS - 1) / 2;
    const at = { x: (reach - pixel.x) * scale, y: (reach - pixel.y) * scale, scale };
    drawLayer(context, scene, layer, at);
    drawGrid(context, layer, at);
    drawProbeMark(context, at, pixel);
}

/** @param {number[] | null} rgba @param {number} depth */
export function swatch(rgba, depth) {
    const element = el("span", "swatch");
    if (!rgba) return null;
    const levels = rgba.slice(0, 3).map((value) => screenLevel(value, depth));
    element.style.background = `rgb(${rgba.every(Number.isFinite) ? levels : NON_FINITE_COLOUR})`;
    return element;
}

/** @param {Scene} scene @param {Point} pixel */
function probeTable(scene, { x, y }) {
    const columns = [
        {
            id: "reference",
            title: scene.referenceName,
            values: pixelAt(scene.reference, x, y),
            shown: scene.reference,
        },
        {
            id: "actual",
            title: scene.actualName,
            values: pixelAt(scene.actual, x, y),
            shown: scene.actual,
        },
        {
            id: "difference",
            title: "Change",
            values: differenceAt(scene, x, y),
            shown: scene.comparison,
        },
    ].filter((column) => column.shown || showsComparison(scene));
    const head = columns.map(({ id, title, values }) =>
        el("th", "number", id !== "difference" && swatch(values, scene.depth), title),
    );
    const rows = [..."RGBA"].map((letter, channel) => {
        const cells = columns.map(({ id, values }) => {
            const format = id === "difference" ? formatSigned : formatNumber;
            const changed = id === "difference" && values && values[channel] !== 0;
            const text = values ? format(values[channel], 9) : "–";
            return el("td", `number ${id}${changed ? " changed" : ""}`, text);
        });
        return el("tr", "", el("th", `channel-${letter}`, letter), ...cells);
    });
    return [el("thead", "", el("tr", "", el("th", ""), ...head)), el("tbody", "", ...rows)];
}

/** @param {Scene} scene @param {Point} pixel */
function probeVerdict(scene, { x, y }) {
    const pair = scene.comparison;
    if (!pair) return [];
    if (!containsPixel(pair, x, y)) return ["Outside the overlap of the two images"];
    const delta = deltaAt(pair, x, y);
    const judged = delta > state.tolerance ? "over the tolerance" : "within the tolerance";
    const isJudged = scene.measured.mode === "pixel" && !showsChanges;
    const hasTolerance = isJudged || state.tolerance > 0;
    const remark = exemptionAt(pair, x, y) || (delta ? hasTolerance && judged : "equal");
    const metrics = METRICS.map((name) => {
        const map = metricPlane(scene, name);
        return map && ` · ${name.toUpperCase()} ${metricTextAt(map, name, x, y)}`;
    });
    return ["Delta ", el("b", "delta", formatNumber(delta)), remark && `, ${remark}`, ...metrics];
}

/** @param {Scene} scene */
function renderProbe(scene) {
    if (!scene.width) return;
    const pixel = probedPixel();
    drawMagnifier(scene, "reference", scene.referenceName, imageLayer(scene, "reference"), pixel);
    drawMagnifier(scene, "actual", scene.actualName, imageLayer(scene, "actual"), pixel);
    drawMagnifier(scene, "difference", "Difference", deltaLayer(scene, true), pixel);
    if (document.activeElement !== byId("go-to"))
        inputById("go-to").value = `${pixel.x},${pixel.y}`;
    fill(byId("gl-place"), `${pixel.x},${scene.height - 1 - pixel.y}`);
    fill(byId("depth"), scene.depth === 32 ? "float samples" : `${scene.depth}-bit samples`);
    fill(byId("samples"), ...probeTable(scene, pixel));
    fill(byId("probe-verdict"), ...probeVerdict(scene, pixel));
    byId("samples").classList.toggle("long", scene.depth === 32);
    byId("lock").setAttribute("aria-pressed", String(state.locked));
    fill(byId("lock"), state.locked ? "Locked" : "Lock");
}

/**
 * Locks the probe on a pixel, and brings it into sight.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
export function pinProbe(scene, x, y) {
    const pinned = { x: clamp(x, 0, scene.width - 1), y: clamp(y, 0, scene.height - 1) };
    update({ pinned, locked: true });
    if (!isInSight(pinned)) lookAt(scene, pinned.x + 0.5, pinned.y + 0.5);
}

export function toggleLock() {
    update({ pinned: probedPixel(), locked: !state.locked });
}

/** @param {Scene} scene @param {string} text "X,Y" @returns {Point | null} */
export function parsePixel(scene, text) {
    const [, x, y] = (/^\s*\(?(\d+)\s*[,\s]\s*(\d+)\)?\s*$/.exec(text) ?? []).map(Number);
    return containsPixel(scene, x, y) ? { x, y } : null;
}

/** @param {Scene} scene @param {Point} pixel */
export function goToPixel(scene, pixel, zoom = Math.max(camera.zoom, 16)) {
    lookAt(scene, pixel.x + 0.5, pixel.y + 0.5, zoom);
    pinProbe(scene, pixel.x, pixel.y);
}

export function setUpProbe() {
    renderAlways(renderProbe);
    byId("lock").addEventListener("click", toggleLock);
    const input = inputById("go-to");
    input.addEventListener("focus", () => input.select());
    input.addEventListener("keydown", (event) => {
        const scene = state.scene;
        if (event.key !== "Enter" || !scene) return;
        const pixel = parsePixel(scene, input.value);
        if (!pixel) return announce(`Type X,Y from 0,0 to ${scene.width - 1},${scene.height - 1}`);
        goToPixel(scene, pixel);
        byId("panes").focus();
    });
    input.addEventListener("blur", () => update());
}
