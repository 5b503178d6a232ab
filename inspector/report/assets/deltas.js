// Computes deltas with the tool's own arithmetic, so that a recount here predicts its verdict.

import { clamp } from "./format.js";
import { fullSample } from "./planes.js";
/** @import { Comparison } from "./types.js" */

/**
 * NaN equals only NaN, and an infinity only itself.
 * @param {number} actual
 * @param {number} reference
 */
export function sampleDifference(actual, reference) {
    return actual === reference || Object.is(actual, reference) ? 0 : actual - reference;
}

const floats = new Float32Array(2);
const floatBits = new Uint32Array(floats.buffer);

/**
 * The integer that a sample is a copy of, or -1, as in diff/float_copies.c.
 * @param {number} sample
 * @param {number} scale
 */
function copiedSample(sample, scale) {
    if (!(sample >= 0 && sample <= 1)) return -1;
    const whole = Math.round(sample * scale);
    if (whole === 0 || whole === scale) return sample === whole / scale ? whole : -1;
    floats[0] = sample;
    floats[1] = whole / scale;
    return Math.abs(floatBits[0] - floatBits[1]) <= 1 ? whole : -1;
}

/**
 * The 8-bit steps between two samples. Those that are float copies of integers count as these.
 * @param {Comparison} pair
 * @param {number} a
 * @param {number} b
 */
function stepsBetween({ actual: { depth }, copyScale: scale }, a, b) {
    if (scale) {
        const ours = copiedSample(a, scale);
        const theirs = copiedSample(b, scale);
        if (ours >= 0 && theirs >= 0) return Math.abs(ours - theirs) / (scale / 255);
    }
    const size = Math.abs(sampleDifference(a, b));
    return depth === 32 ? size * 255 : depth === 16 ? size / 257 : size;
}

/**
 * A pixel's delta is its largest difference over channels `first` to `last`, in 8-bit steps.
 * @param {Comparison} pair
 * @param {number} x
 * @param {number} y
 */
export function deltaAt(pair, x, y, first = 0, last = 3) {
    const { actual, reference } = pair;
    const ours = 4 * (y * actual.width + x);
    const theirs = 4 * (y * reference.width + x);
    let largest = 0;
    for (let channel = first; channel <= last; channel++) {
        const a = actual.samples[ours + channel];
        const b = reference.samples[theirs + channel];
        if (a !== b) largest = Math.max(largest, stepsBetween(pair, a, b));
    }
    return Number.isFinite(largest) ? largest : Infinity;
}

/**
 * Says why the rule leaves a pixel out, or returns "" if it counts.
 * @param {Comparison} pair
 * @param {number} x
 * @param {number} y
 */
export function exemptionAt(pair, x, y) {
    const { actual, reference, excluded } = pair;
    if (excluded?.samples[y * pair.width + x]) return "masked or ignored";
    const hidden =
        pair.forgivesHidden &&
        actual.samples[4 * (y * actual.width + x) + 3] === 0 &&
        reference.samples[4 * (y * reference.width + x) + 3] === 0;
    return hidden ? "hidden by alpha 0" : "";
}

/**
 * Visits each differing pixel that the rule counts. Equal pixels are skipped 32 bits at a time.
 * @param {Comparison} pair
 * @param {number} first
 * @param {number} last
 * @param {(place: number, delta: number) => void} visit
 */
function forEachDelta(pair, first, last, visit) {
    const words = pair.actual.depth / 8;
    const [ours, theirs] = [pair.actual, pair.reference].map(
        ({ samples }) => new Int32Array(samples.buffer, 0, samples.byteLength / 4),
    );
    for (let y = 0; y < pair.height; y++) {
        const a = y * pair.actual.width * words;
        const b = y * pair.reference.width * words;
        for (let word = 0, end = pair.width * words; word < end; word++) {
            if (ours[a + word] === theirs[b + word]) continue;
            const x = (word / words) | 0;
            const delta = deltaAt(pair, x, y, first, last);
            if (delta > 0 && !exemptionAt(pair, x, y)) visit(y * pair.width + x, delta);
            word = (x + 1) * words - 1;
        }
    }
}

/**
 * Returns every pixel's delta in single precision, which is good enough only for drawing.
 * @param {Comparison} pair
 * @param {number} first
 * @param {number} last
 */
export function deltaMap(pair, first, last) {
    const deltas = new Float32Array(pair.width * pair.height);
    forEachDelta(pair, first, last, (place, delta) => {
        deltas[place] = clamp(delta, 1e-37, delta === Infinity ? delta : 1e38);
    });
    return deltas;
}

/**
 * `values` rise, and `counts[i]` pixels have a delta of values[i] or more.
 * Without counts, each value stands for one pixel.
 * @typedef {{values: Float64Array, counts: Float64Array | null}} Distribution
 */

/** @param {Comparison} pair @returns {Distribution} */
export function distributionOf(pair) {
    if (pair.actual.depth === 32) {
        /** @type {number[]} */
        const deltas = [];
        forEachDelta(pair, 0, 3, (_, delta) => deltas.push(delta));
        return { values: Float64Array.from(deltas).sort(), counts: null };
    }
    const perStep = fullSample(pair.actual.depth) / 255;
    const counts = new Float64Array(255 * perStep + 1);
    forEachDelta(pair, 0, 3, (_, delta) => counts[Math.round(delta * perStep)]++);
    const used = counts.reduce((end, count, at) => (count ? at + 1 : end), 0);
    for (let at = used - 2; at >= 0; at--) counts[at] += counts[at + 1];
    return { values: Float64Array.from({ length: used }, (_, at) => at / perStep), counts };
}

/**
 * Finds by bisection the first index that passes a test. All later ones must pass it too.
 * @param {number} length
 * @param {(at: number) => boolean} passes
 */
export function firstIndexWhere(length, passes) {
    let [low, high] = [0, length];
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (passes(middle)) high = middle;
        else low = middle + 1;
    }
    return low;
}

/** @param {Distribution} distribution @param {number} tolerance */
export function countOver({ values, counts }, tolerance) {
    const first = firstIndexWhere(values.length, (at) => values[at] > tolerance);
    return counts ? (counts[first] ?? 0) : values.length - first;
}
