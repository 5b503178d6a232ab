// Builds the tab that lists the calls which `blame` found to have changed a pixel, or to have been
// kept from it.

import { button, dim, el } from "./dom.js";
import { countOf, formatMeasure, numberOf } from "./format.js";
import { goToPixel, swatch } from "./probe.js";
import { callout, optionalTable } from "./widgets.js";
/** @import { JsonObject, Measure, Scene } from "./types.js" */

const NOT_FOLLOWED = "(not followed: blame a pixel of it with --image)";

/**
 * Shows the pixel's value before or after a call.
 * @param {JsonObject} write
 * @param {"before" | "after"} moment
 */
function pixelCell(write, moment) {
    /** @type {Measure[] | null} */
    const rgba = write[moment];
    const depth = write.sample_type === "float" ? 32 : write.sample_type === "unorm16" ? 16 : 8;
    const others = ["depth", "stencil"].filter((part) => write.changed?.includes(part));
    return el(
        "div",
        "",
        rgba &&
            el(
                "code",
                "colour",
                swatch(rgba.map(numberOf), depth),
                rgba.map(formatMeasure).join(" "),
            ),
        ...others.map((part) =>
            el(
                "div",
                "note",
                `${part} ${write[`${part}_${moment}`] === null ? "none" : formatMeasure(write[`${part}_${moment}`])}`,
            ),
        ),
    );
}

/** @param {JsonObject} write */
function callCell({ call, caller, summary = [], reads = [], state: glState }) {
    const { function: name, file, line, module } = caller ?? {};
    const source = [name, file ? `${file}:${line}` : module].filter(Boolean).join(" at ");
    const read = reads.map(
        (/** @type {JsonObject} */ { description, position, x, y }) =>
            `reads ${description} ${position === "unknown" ? NOT_FOLLOWED : `at ${x},${y}`}`,
    );
    const everything = el(
        "details",
        "",
        el("summary", "note", "All state"),
        el("pre", "", JSON.stringify(glState, null, 2)),
    );
    return el(
        "details",
        "",
        el("summary", "", el("code", "", call), source && dim(` from ${source}`)),
        el("pre", "", [...summary, ...read].join("\n")),
        glState && everything,
    );
}

/** @param {JsonObject} entry */
function suspectCallouts({ index, call, group, suspects = [] }) {
    const title = `Suspect in #${index} ${call}${group ? ` in ${group}` : ""}`;
    return suspects.map((/** @type {JsonObject} */ found) => callout("warn", title, found.text));
}

/** @param {JsonObject} entry */
function callCells(entry) {
    return [formatMeasure(entry.index), callCell(entry), entry.group, entry.target?.description];
}

const CALL_HEADINGS = ["Index#", "Call", "Debug group", "Target"];

/** @param {JsonObject} explanation */
function rejectedSection({ rejected = [], untried = [] }) {
    return [
        rejected.length > 0 &&
            el("p", "", `${countOf(rejected.length, "draw")} covered it and did not write it.`),
        optionalTable([...CALL_HEADINGS, "Stopped by", "Why"], rejected, (draw) => [
            ...callCells(draw),
            draw.reason,
            draw.text,
        ]),
        ...untried.map((/** @type {JsonObject} */ { why, indices }) =>
            el(
                "p",
                "note",
                `Not tried for rejection: ${countOf(indices.length, "draw")} from ` +
                    `#${indices[0]} on, each because ${why}.`,
            ),
        ),
    ];
}

/** @param {Scene} scene @param {JsonObject} explanation */
export function historyTab(scene, explanation) {
    const { x, y, frame: frameNumber, warnings = [], error } = explanation;
    const { writes = [], unchanged = [], rejected = [] } = explanation;
    if (error) return [callout("warn", "No history", error)];
    const place = button("link", () => goToPixel(scene, { x, y }), `${x},${y}`);
    return [
        ...warnings.map((/** @type {string} */ warning) => callout("warn", "Warning", warning)),
        ...[...writes, ...unchanged, ...rejected].flatMap(suspectCallouts),
        el(
            "p",
            "",
            `${countOf(writes.length, "call")} changed pixel `,
            place,
            ` in frame ${frameNumber}.`,
        ),
        optionalTable([...CALL_HEADINGS, "Before", "After"], writes, (write) => [
            ...callCells(write),
            pixelCell(write, "before"),
            pixelCell(write, "after"),
        ]),
        ...rejectedSection(explanation),
    ];
}
