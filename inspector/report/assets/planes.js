// Loads a result's entry and unpacks its samples, which plane.c packed.

import { el } from "./dom.js";
import { report, review } from "./report.js";
/** @import { Entry, Plane, Size, Summary } from "./types.js" */

/**
 * The stamp is in every address, so a picture of another run can never answer to it.
 * @param {number} index
 * @param {string} extension
 */
export function dataAddress(index, extension) {
    if (review) return `pixinspect-report/${index}.${extension}?run=${report.stamp}`;
    return `pixinspect-report/${report.stamp}/${index}.${extension}`;
}

/**
 * Entries are classic scripts, because a page on disk may read no other kind of file.
 * @param {string} address
 */
export function runScript(address) {
    return new Promise((resolve, reject) => {
        const script = el("script", "");
        const advice = review
            ? "Reload the page: the server has stopped, or the results have changed."
            : "If the tests have run again, reload the page. Keep the pixinspect-report folder beside report.html, and unpack an archive before opening it.";
        script.src = address;
        script.onload = resolve;
        script.onerror = () => reject(new Error(`Cannot load ${address}. ${advice}`));
        document.head.append(script);
        script.remove();
    });
}

/**
 * Several entries may be loading at once. None is kept here, since a report has hundreds.
 * @param {Summary} summary
 * @returns {Promise<Entry>}
 */
export async function loadEntry(summary) {
    // An entry's script stores it in the global `entries`. The page of a pair holds that script.
    const scope = /** @type {{entries?: Record<number, Entry>}} */ (globalThis);
    const arrived = (scope.entries ??= {});
    if (report.kind === "pair") return arrived[summary.index];
    if (!summary.has_entry) return { result: summary, problems: [], planes: {} };
    await runScript(dataAddress(summary.index, "js"));
    const entry = arrived[summary.index];
    delete arrived[summary.index];
    if (entry?.result.name !== summary.name || entry.result.actual_sha256 !== summary.actual_sha256)
        throw new Error("The report's files are damaged, or from another run. Reload the page.");
    return entry;
}

/** @param {string} base64 */
async function inflate(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).arrayBuffer();
}

/**
 * Adds each byte from[i] to to[i + offset], in rising order. It takes four at once if it can.
 * @param {ArrayBufferLike} to
 * @param {ArrayBufferLike} from
 * @param {number} offset
 */
function addBytes(to, from, offset) {
    if (offset % 4 || to.byteLength % 4) {
        const [sums, terms] = [new Uint8Array(to, offset), new Uint8Array(from)];
        for (let at = 0; at < sums.length; at++) sums[at] += terms[at];
        return;
    }
    const [sums, terms] = [new Int32Array(to, offset), new Int32Array(from)];
    for (let at = 0; at < sums.length; at++) {
        const a = sums[at];
        const b = terms[at];
        sums[at] = ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080);
    }
}

/** @param {Entry} entry @returns {Promise<Record<string, Plane | undefined>>} */
export async function unpackPlanes(entry) {
    const packed = Object.entries(entry.planes);
    const buffers = await Promise.all(packed.map(([, plane]) => inflate(plane.data)));
    /** @type {Record<string, Plane>} */
    const planes = {};
    packed.forEach(([name, { width, height, channels, depth, relative }], at) => {
        const buffer = buffers[at];
        // A row is stored as its difference from the row above, and perhaps from the golden too.
        addBytes(buffer, buffer, (width * channels * depth) / 8);
        if (relative) addBytes(buffer, planes.golden.samples.buffer, 0);
        const Samples = depth === 8 ? Uint8Array : depth === 16 ? Uint16Array : Float32Array;
        planes[name] = { width, height, depth, samples: new Samples(buffer) };
    });
    return planes;
}

/** @param {Size} size @param {number} x @param {number} y */
export function containsPixel(size, x, y) {
    return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

/**
 * Returns R, G, B and A, or null outside the image.
 * @param {Plane | undefined} plane
 * @param {number} x
 * @param {number} y
 */
export function pixelAt(plane, x, y) {
    if (!plane || !containsPixel(plane, x, y)) return null;
    const start = 4 * (y * plane.width + x);
    return [...plane.samples.subarray(start, start + 4)];
}

/**
 * Returns the sample value that means full intensity.
 * @param {number} depth
 */
export function fullSample(depth) {
    return depth === 32 ? 1 : 2 ** depth - 1;
}
