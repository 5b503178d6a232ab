// Loads a result's entry and unpacks its samples, which plane.c packed.

import { el } from "./dom.js";
import { report, review } from "./report.js";
/** @import { Entry, PackedPlane, Plane, Size, Summary } from "./types.js" */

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
            : "If the tests have run again, reload the page. Keep the pixinspect-report folder beside report.html, and unpack an archive before opening it. If the file was left out, use pixinspect review.";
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
    if (!summary.has_entry) return { result: summary, problems: [], planes: [] };
    await runScript(dataAddress(summary.index, "js"));
    const entry = arrived[summary.index];
    delete arrived[summary.index];
    if (entry?.result.name !== summary.name || entry.result.actual_sha256 !== summary.actual_sha256)
        throw new Error("The report's files are damaged, or from another run. Reload the page.");
    return entry;
}

/** @param {string} base64 */
function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return bytes;
}

/** @param {Entry} entry @param {string} name */
function inflate(entry, name) {
    const pieces = entry.planes.flatMap((each) =>
        each.name === name && "data" in each ? [bytesOf(each.data)] : [],
    );
    const stream = new Blob(pieces).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).arrayBuffer();
}

/**
 * Adds each byte of one range to that of another, in rising order. It takes four at once if it can.
 * @param {Uint8Array} sums
 * @param {Uint8Array} terms
 */
function addBytes(sums, terms) {
    if ((sums.byteOffset | terms.byteOffset | sums.length) % 4) {
        for (let at = 0; at < sums.length; at++) sums[at] += terms[at];
        return;
    }
    const to = new Int32Array(sums.buffer, sums.byteOffset, sums.length / 4);
    const from = new Int32Array(terms.buffer, terms.byteOffset, to.length);
    for (let at = 0; at < to.length; at++) {
        const a = to[at];
        const b = from[at];
        to[at] = ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080);
    }
}

/**
 * Puts the bytes of each pixel of a row side by side again.
 * @param {Uint8Array} row
 * @param {Uint8Array} spread A copy of the row.
 * @param {number} width
 */
function joinBytes(row, spread, width) {
    const size = row.length / width;
    if (size % 4) {
        for (let byte = 0; byte < size; byte++)
            for (let x = 0; x < width; x++) row[x * size + byte] = spread[byte * width + x];
        return;
    }
    const words = new Int32Array(row.buffer, row.byteOffset, row.length / 4);
    const step = size >> 2;
    for (let word = 0; word < step; word++)
        for (let to = word, at = 4 * word * width; to < words.length; to += step, at++)
            words[to] =
                spread[at] |
                (spread[at + width] << 8) |
                (spread[at + 2 * width] << 16) |
                (spread[at + 3 * width] << 24);
}

/**
 * Turns a plane's stored rows into its samples, in place.
 * @param {PackedPlane} shape
 * @param {ArrayBuffer} buffer
 * @param {ArrayBuffer} golden Still as it was stored.
 * @returns {Plane}
 */
function restore({ width, height, channels, depth }, buffer, golden) {
    const rowSize = (width * channels * depth) / 8;
    const isRelative = new Uint8Array(buffer, height * rowSize, height);
    const sums = new Uint8Array(rowSize);
    for (let y = 0; y < height; y++) {
        const row = new Uint8Array(buffer, y * rowSize, rowSize);
        addBytes(sums, row);
        if (isRelative[y]) addBytes(sums, new Uint8Array(golden, y * rowSize, rowSize));
        joinBytes(row, sums, width);
    }
    const Samples = depth === 8 ? Uint8Array : depth === 16 ? Uint16Array : Float32Array;
    return { width, height, depth, samples: new Samples(buffer, 0, width * height * channels) };
}

/** @param {Entry} entry @returns {Promise<Record<string, Plane | undefined>>} */
export async function unpackPlanes(entry) {
    const shapes = entry.planes.filter((each) => "width" in each);
    const buffers = await Promise.all(shapes.map(({ name }) => inflate(entry, name)));
    /** @type {Record<string, Plane>} */
    const planes = {};
    // The golden is listed first, and is restored last because the others need its stored rows.
    for (let at = shapes.length - 1; at >= 0; at--)
        planes[shapes[at].name] = restore(shapes[at], buffers[at], buffers[0]);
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
