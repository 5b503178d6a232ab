// Writes test images with no library, so that their samples are known exactly.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";

export function save(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
}

function numbers(write, size, values) {
    const bytes = Buffer.alloc(size * values.length);
    values.forEach((value, at) => bytes[write](value, size * at));
    return bytes;
}

export function chunk(type, data) {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    // A gzip stream ends with the CRC that PNG uses, least significant byte first.
    const crc = gzipSync(body, { level: 0 }).subarray(-8, -4).reverse();
    return Buffer.concat([numbers("writeUInt32BE", 4, [data.length]), body, crc]);
}

const range = (count) => [...Array(count).keys()];

// `pixel(x, y)` gives R, G, B and perhaps A.
export function png(width, height, pixel, { depth = 8, chunks = [] } = {}) {
    const rows = range(height).flatMap((y) => {
        const samples = range(width).flatMap((x) => pixel(x, y));
        return [
            Buffer.of(0),
            depth === 8 ? Buffer.from(samples) : numbers("writeUInt16BE", 2, samples),
        ];
    });
    const type = pixel(0, 0).length === 4 ? 6 : 2;
    return Buffer.concat([
        Buffer.from("89504e470d0a1a0a", "hex"),
        chunk("IHDR", [...numbers("writeUInt32BE", 4, [width, height]), depth, type, 0, 0, 0]),
        ...chunks,
        chunk("IDAT", deflateSync(Buffer.concat(rows))),
        chunk("IEND", []),
    ]);
}

// Uncompressed scan lines of floats. `pixel(x, y)` gives a sample for each letter of `names`.
export function exr(width, height, pixel, names = "RGBA") {
    const stored = [...names].sort();
    const lineSize = 4 * stored.length * width;
    const integers = (...values) => numbers("writeInt32LE", 4, values);
    const floats = (values) => numbers("writeFloatLE", 4, values);
    const attribute = (name, type, value) => [
        Buffer.from(`${name}\0${type}\0`),
        integers(value.length),
        value,
    ];
    const channels = stored.flatMap((name) => [Buffer.from(`${name}\0`), integers(2, 0, 1, 1)]);
    const box = integers(0, 0, width - 1, height - 1);
    const header = Buffer.concat([
        integers(20000630, 2),
        ...attribute("channels", "chlist", Buffer.concat([...channels, Buffer.of(0)])),
        ...attribute("compression", "compression", Buffer.of(0)),
        ...attribute("dataWindow", "box2i", box),
        ...attribute("displayWindow", "box2i", box),
        ...attribute("lineOrder", "lineOrder", Buffer.of(0)),
        ...attribute("pixelAspectRatio", "float", floats([1])),
        ...attribute("screenWindowCenter", "v2f", floats([0, 0])),
        ...attribute("screenWindowWidth", "float", floats([1])),
        Buffer.of(0),
    ]);
    const offsets = range(height).map((y) =>
        integers(header.length + 8 * height + y * (8 + lineSize), 0),
    );
    const lines = range(height).flatMap((y) => [
        integers(y, lineSize),
        floats(stored.flatMap((name) => range(width).map((x) => pixel(x, y)[names.indexOf(name)]))),
    ]);
    return Buffer.concat([header, ...offsets, ...lines]);
}

// The same for the same arguments, and otherwise without a pattern.
export function noise(x, y, seed, limit = 256) {
    let hash =
        Math.imul(x + 1, 0x9e3779b1) ^
        Math.imul(y + 1, 0x85ebca6b) ^
        Math.imul(seed + 1, 0xc2b2ae35);
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    return ((hash ^ (hash >>> 13)) >>> 0) % limit;
}

export const texture = (seed) => (x, y) =>
    [0, 1, 2].map((channel) => noise(x, y, 3 * seed + channel));

// `base` with [x, y, width, height, colour] boxes painted on it.
export function withPatches(base, ...patches) {
    return (x, y) =>
        patches.find(
            ([left, top, width, height]) =>
                x >= left && x < left + width && y >= top && y < top + height,
        )?.[4] ?? base(x, y);
}
