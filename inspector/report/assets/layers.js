// Makes the layers that views are built from: images, deltas and metric maps.

import { deltaMap, sampleDifference } from "./deltas.js";
import { formatNumber, formatSigned } from "./format.js";
import { findNonFinite, paintDeltas, paintErrors, paintImage, paintNonFinite } from "./paint.js";
import { containsPixel, fullSample, pixelAt } from "./planes.js";
import { cachedFor, metricPlane } from "./scene.js";
import { CHANNELS, state } from "./state.js";
/** @import { MarkedLayer } from "./tiles.js" */
/** @import { Layer, Plane, Scene } from "./types.js" */

/**
 * Returns one line of text for each channel that is shown.
 * @param {number[] | null} values
 * @param {(value: number) => string} format
 */
function channelLines(values, format) {
    const [first, last] = CHANNELS[state.channel];
    return (values ?? [])
        .map((value, at) => `${"RGBA"[at]} ${format(value)}`)
        .slice(first, last + 1);
}

/**
 * Returns each channel's signed difference, or null unless both images have the pixel.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
export function differenceAt(scene, x, y) {
    const [actual, reference] = [pixelAt(scene.actual, x, y), pixelAt(scene.reference, x, y)];
    return actual && reference && actual.map((value, at) => sampleDifference(value, reference[at]));
}

/** @param {Scene} scene @param {Plane} plane @param {string} side @returns {Layer | null} */
function nonFiniteLayer(scene, plane, side) {
    const [first, last] = CHANNELS[state.channel];
    const key = `non-finite ${side} ${state.channel}`;
    const found = cachedFor(scene, key, () => findNonFinite(plane, first, last));
    return (
        found && {
            key,
            width: plane.width,
            height: plane.height,
            keepsPeaks: true,
            paint: (to, left, top, step) => paintNonFinite(found, plane, to, left, top, step),
            describe: () => [],
        }
    );
}

/** @param {Scene} scene @param {"actual" | "reference"} side @returns {MarkedLayer | null} */
export function imageLayer(scene, side) {
    const plane = scene[side];
    if (!plane) return null;
    return {
        key: `${side} ${state.channel} ${state.exposure}`,
        width: plane.width,
        height: plane.height,
        keepsPeaks: false,
        marks: nonFiniteLayer(scene, plane, side),
        paint: (to, left, top, step) => paintImage(plane, to, left, top, step),
        describe: (x, y) => channelLines(pixelAt(plane, x, y), (value) => formatNumber(value, 9)),
    };
}

/** @param {Scene} scene @param {boolean} hasBackdrop @returns {Layer | null} */
export function deltaLayer(scene, hasBackdrop) {
    const pair = scene.comparison;
    if (!pair) return null;
    // Hiding alpha to see the colours must not hide a difference in it.
    const [first, last] = CHANNELS[state.channel === "rgb" ? "rgba" : state.channel];
    const deltas = cachedFor(scene, `deltas ${first} ${last}`, () => deltaMap(pair, first, last));
    return {
        key: `deltas ${first} ${last} ${hasBackdrop} ${state.gain} ${state.tolerance}`,
        width: scene.width,
        height: scene.height,
        keepsPeaks: true,
        paint: (to, left, top, step) => paintDeltas(pair, deltas, hasBackdrop, to, left, top, step),
        describe(x, y) {
            if (!containsPixel(pair, x, y) || !deltas[y * pair.width + x]) return [];
            return channelLines(differenceAt(scene, x, y), (value) => formatSigned(value, 5));
        },
    };
}

/**
 * A map holds errors from 0 to 1. SSIM is a similarity, so it is 1 minus the error.
 * @param {string} name
 * @param {number} error
 */
export function metricValue(name, error) {
    return name === "ssim" ? 1 - error : error;
}

/** @param {Plane} map @param {string} name @param {number} x @param {number} y */
export function metricTextAt(map, name, x, y) {
    return metricValue(name, map.samples[y * map.width + x] / fullSample(map.depth)).toFixed(3);
}

/** @param {Scene} scene @param {string} name @returns {Layer | null} */
export function metricLayer(scene, name) {
    const plane = metricPlane(scene, name);
    if (!plane) return null;
    const unit = 1 / fullSample(plane.depth);
    const errors = cachedFor(scene, name, () =>
        new Float32Array(plane.samples).map((v) => v * unit),
    );
    return {
        key: `${name} ${state.gain}`,
        width: plane.width,
        height: plane.height,
        keepsPeaks: true,
        paint: (to, left, top, step) => paintErrors(errors, plane, to, left, top, step),
        describe: (x, y) => [metricTextAt(plane, name, x, y)],
    };
}
