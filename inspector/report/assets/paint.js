// Turns samples into colours for the screen. No measurement is taken from these colours.

import { clamp } from "./format.js";
import { fullSample } from "./planes.js";
import { report } from "./report.js";
import { CHANNELS, state } from "./state.js";
/** @import { Comparison, Plane, Size } from "./types.js" */

export const NON_FINITE_COLOUR = [255, 0, 255];
const INFINITE_DELTA_COLOUR = [255, 255, 255];
/** The heat scale runs from a delta of 1 to this many doublings of it. */
const SCALE_DOUBLINGS = report.scale.length - 1;

/** The heat scale in 256 colours, each stored as R, G and B. */
export const HEAT_COLOURS = Uint8ClampedArray.from({ length: 256 * 3 }, (_, at) => {
    const position = (Math.floor(at / 3) / 255) * SCALE_DOUBLINGS;
    const low = Math.min(Math.floor(position), SCALE_DOUBLINGS - 1);
    const [from, to] = [report.scale[low][at % 3], report.scale[low + 1][at % 3]];
    return from + (to - from) * (position - low);
});

const SRGB_LEVELS = Uint8ClampedArray.from({ length: 16384 }, (_, at) => {
    const light = at / 16383;
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
});

/**
 * Returns where a delta's colour starts in HEAT_COLOURS.
 * @param {number} delta
 */
export function heatIndex(delta) {
    return 3 * Math.round(255 * clamp((Math.log2(delta) + state.gain) / SCALE_DOUBLINGS, 0, 1));
}

/**
 * Maps a sample to 0–255. Floats are linear light and get the sRGB curve; others are only scaled.
 * @param {number} value
 * @param {number} depth
 */
export function screenLevel(value, depth) {
    if (depth === 32)
        return SRGB_LEVELS[value > 0 ? (value < 1 ? (value * 16383 + 0.5) | 0 : 16383) : 0];
    return depth === 16 ? value / 257 : value;
}

/**
 * A texel is the mean of four samples spread over the pixels that it stands for.
 * @param {Plane} plane
 * @param {ImageData} to
 * @param {number} left
 * @param {number} top
 * @param {number} step
 */
export function paintImage({ width, height, depth, samples }, to, left, top, step) {
    const [first, last] = CHANNELS[state.channel];
    const [stride, showsAlpha] = [first === last ? 0 : 1, state.channel === "rgba"];
    const exposure = first === 3 ? 1 : 2 ** state.exposure;
    const full = fullSample(depth);
    const near = step >> 2;
    const { data, width: columns, height: rows } = to;
    for (let row = 0, out = 0; row < rows; row++) {
        const y = Math.min((top + row) * step + near, height - 1);
        const below = y + (step >> 1) < height ? (step >> 1) * 4 * width : 0;
        for (let column = 0; column < columns; column++, out += 4) {
            const x = Math.min((left + column) * step + near, width - 1);
            const beside = x + (step >> 1) < width ? (step >> 1) * 4 : 0;
            const start = 4 * (y * width + x);
            let finite = true;
            for (let channel = 0; channel < 3; channel++) {
                const at = start + first + channel * stride;
                const sum = samples[at] + samples[at + beside] + samples[at + below];
                const value = ((sum + samples[at + beside + below]) / 4) * exposure;
                data[out + channel] =
                    first === 3 ? (255 * value) / full : screenLevel(value, depth);
                finite &&= value - value === 0; // This is false for NaN and infinity.
            }
            const alpha = showsAlpha ? samples[start + 3] : full;
            finite &&= alpha - alpha === 0;
            data[out + 3] = finite ? (255 * alpha) / full : 255;
            if (!finite) data.set(NON_FINITE_COLOUR, out);
        }
    }
}

/**
 * Finds the largest value under a texel, so that one changed pixel shows at any zoom.
 * @param {Float32Array | Uint8Array} values
 * @param {Size} size
 * @param {number} x
 * @param {number} y
 * @param {number} step
 */
function peakUnder(values, { width, height }, x, y, step) {
    const [right, bottom] = [Math.min(x + step, width), Math.min(y + step, height)];
    let peak = 0;
    for (let row = y; row < bottom; row++)
        for (let at = row * width + x, end = row * width + right; at < end; at++)
            if (values[at] > peak) peak = values[at];
    return peak;
}

/**
 * Returns 1 for each pixel with NaN or an infinity in channels `first` to `last`, and 0 for the
 * rest. It returns null if there is no such pixel.
 * @param {Plane} plane
 * @param {number} first
 * @param {number} last
 */
export function findNonFinite({ width, height, depth, samples }, first, last) {
    if (depth !== 32) return null;
    let found = null;
    for (let pixel = 0; pixel < width * height; pixel++)
        for (let channel = first; channel <= last; channel++)
            if (!Number.isFinite(samples[4 * pixel + channel]))
                (found ??= new Uint8Array(width * height))[pixel] = 1;
    return found;
}

/**
 * Paints each texel that has such a pixel under it, and leaves the others clear.
 * @param {Uint8Array} found
 * @param {Size} size
 * @param {ImageData} to
 * @param {number} left
 * @param {number} top
 * @param {number} step
 */
export function paintNonFinite(found, size, to, left, top, step) {
    const colour = [...NON_FINITE_COLOUR, 255];
    for (let row = 0, out = 0; row < to.height; row++)
        for (let column = 0; column < to.width; column++, out += 4)
            if (peakUnder(found, size, (left + column) * step, (top + row) * step, step))
                to.data.set(colour, out);
}

/**
 * Paints the reference in dim grey, as the tool's diff picture does.
 * @param {Comparison} pair
 * @param {number} x
 * @param {number} y
 * @param {Uint8ClampedArray} data
 * @param {number} out
 */
function paintBackdrop(pair, x, y, data, out) {
    const { samples, width, depth } = pair.reference;
    const at = 4 * (y * width + x);
    const grey =
        14 + screenLevel((samples[at] + 2 * samples[at + 1] + samples[at + 2]) / 4, depth) / 4;
    const excluded = pair.excluded?.samples[y * pair.width + x];
    data[out] = excluded ? 0 : grey;
    data[out + 1] = excluded ? grey + 36 : grey;
    data[out + 2] = excluded ? grey + 40 : grey;
    data[out + 3] = 255;
}

/**
 * Paints stripes where only one image has pixels.
 * @param {number} diagonal
 * @param {Uint8ClampedArray} data
 * @param {number} out
 */
function paintUnmatched(diagonal, data, out) {
    const light = diagonal % 12 < 6;
    data[out] = light ? 170 : 60;
    data[out + 1] = light ? 85 : 30;
    data[out + 2] = light ? 40 : 20;
    data[out + 3] = 255;
}

/**
 * Deltas within the tolerance are faint over a backdrop, and are left out without one.
 * @param {Comparison} pair
 * @param {Float32Array} deltas
 * @param {boolean} hasBackdrop
 * @param {ImageData} to
 * @param {number} left
 * @param {number} top
 * @param {number} step
 */
export function paintDeltas(pair, deltas, hasBackdrop, to, left, top, step) {
    const tolerance = Math.fround(state.tolerance);
    const { data, width: columns, height: rows } = to;
    for (let row = 0, out = 0; row < rows; row++) {
        const y = (top + row) * step;
        for (let column = 0; column < columns; column++, out += 4) {
            const x = (left + column) * step;
            if (x >= pair.width || y >= pair.height) {
                if (hasBackdrop) paintUnmatched(left + column + top + row, data, out);
                continue;
            }
            if (hasBackdrop) paintBackdrop(pair, x, y, data, out);
            const delta = peakUnder(deltas, pair, x, y, step);
            if (delta === 0 || (delta <= tolerance && !hasBackdrop)) continue;
            const strength = delta > tolerance ? 1 : 0.22;
            const colour = heatIndex(delta);
            for (let channel = 0; channel < 3; channel++)
                data[out + channel] +=
                    (HEAT_COLOURS[colour + channel] - data[out + channel]) * strength;
            if (delta === Infinity) data.set(INFINITE_DELTA_COLOUR, out);
            data[out + 3] = 255;
        }
    }
}

/** A metric map's colours fade in from black over this first part of the scale. */
const FADE_SHARE = 1 / 8;

/**
 * @param {Float32Array} errors
 * @param {Size} size
 * @param {ImageData} to
 * @param {number} left
 * @param {number} top
 * @param {number} step
 */
export function paintErrors(errors, size, to, left, top, step) {
    const gain = 2 ** state.gain;
    const { data, width: columns, height: rows } = to;
    for (let row = 0, out = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, out += 4) {
            const peak = peakUnder(errors, size, (left + column) * step, (top + row) * step, step);
            const error = Math.min(peak * gain, 1);
            const colour =
                3 * Math.round((255 * Math.max(error - FADE_SHARE, 0)) / (1 - FADE_SHARE));
            for (let channel = 0; channel < 3; channel++)
                data[out + channel] =
                    HEAT_COLOURS[colour + channel] * Math.min(error / FADE_SHARE, 1);
            data[out + 3] = 255;
        }
    }
}
