// The sections for GPU memory, heap allocations and locks.

import { dim, el, note, table } from "../../report/assets/dom.js";
import { formatAmount, formatMilliseconds, section, shareBar } from "./format.js";
/** @import { GpuObject, Memory, Profile, Tallies, Tally } from "./types.js" */

const CALLERS_SHOWN = 10;

/** @param {number} bytes */
export function formatBytes(bytes) {
    const units = ["B", "kB", "MB", "GB"];
    let unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.length; unit++) bytes /= 1000;
    return `${Number(bytes.toPrecision(3))}\u00a0${units[unit]}`;
}

/** @param {string[]} [stack] */
export function stackCell([innermost, ...others] = []) {
    if (!innermost) return dim("not known");
    return el("div", "stack", innermost, ...others.map((call) => el("div", "dim", `by ${call}`)));
}

/** @param {GpuObject} object */
function objectCell({ label, description, unsized }) {
    const text = unsized ? `${description}, of unknown size` : description;
    return label ? el("div", "", label, el("div", "dim", text)) : text;
}

/** @param {Memory} memory */
function growthParts({ growth_bytes: bytes, growth_objects: objects = 0, growing }) {
    if (bytes === undefined) return [];
    if (!bytes && !objects) return [note("It does not grow over the measured frames.")];
    return [
        el(
            "p",
            "callout warn",
            el("b", "", "Growing"),
            `by ${formatBytes(bytes)} and ${formatAmount(objects)} object${objects === 1 ? "" : "s"} a frame`,
        ),
        table(
            ["Growing, such as", "Bytes a frame#", "Objects a frame#", "Made at"],
            growing.map((row) => [
                objectCell(row),
                formatBytes(row.growth_bytes ?? 0),
                formatAmount(row.growth_objects ?? 0),
                stackCell(row.stack),
            ]),
        ),
    ];
}

/** @param {Profile} profile */
export function memorySection({ memory }) {
    if (!memory) return null;
    const kinds = Object.entries({
        Textures: memory.textures,
        Buffers: memory.buffers,
        "Render targets": memory.targets,
        "Device memory, holding these": memory.device_memory,
    }).flatMap(([name, total]) =>
        total ? [[name, formatAmount(total.count), formatBytes(total.bytes)]] : [],
    );
    return section(
        `GPU memory: ${formatBytes(memory.bytes)}, and ${formatBytes(memory.peak_bytes)} at its peak`,
        table(["Alive after the last frame", "Count#", "Size#"], kinds),
        memory.unsized > 0 &&
            note(`The size of ${memory.unsized} of these is not known, and is left out.`),
        ...growthParts(memory),
        memory.largest.length > 0 &&
            table(
                ["Largest", "Size#", "", "Made at"],
                memory.largest.map((object) => [
                    objectCell(object),
                    formatBytes(object.bytes),
                    shareBar(object.bytes / (memory.bytes || 1)),
                    stackCell(object.stack.slice(0, 1)),
                ]),
            ),
    );
}

/** @param {string} title @param {Tallies | undefined} tallies */
function tallySection(title, tallies) {
    if (!tallies) return null;
    const figures = (/** @type {Tally} */ { count, bytes, ms }) => [
        formatAmount(count),
        bytes === undefined ? formatMilliseconds(ms) : formatBytes(bytes),
    ];
    return section(
        title,
        table(
            ["A frame, in a run of its own", "Count#", "ms" in tallies ? "ms#" : "Size#"],
            [
                ["The driver and the window system", ...figures(tallies.driver)],
                [el("b", "", "The program"), ...figures(tallies)],
                ...tallies.callers
                    .slice(0, CALLERS_SHOWN)
                    .map((caller) => [stackCell(caller.stack), ...figures(caller)]),
            ],
        ),
    );
}

/** @param {Profile} profile */
export function tallySections({ heap, locks, waits }) {
    return [
        tallySection("Heap allocations", heap),
        tallySection("Blocked on locks", locks),
        tallySection("Other waits of the thread that presents", waits),
    ];
}
