// Formats the profile's figures, and builds the pieces that its sections share.

import { el, note } from "../../report/assets/dom.js";
/** @import { Child } from "../../report/assets/dom.js" */
/** @import { Clock } from "./types.js" */

/** @type {[Clock, string][]} */
export const CLOCKS = [
    ["frame_ms", "Frame"],
    ["gpu_ms", "GPU"],
    ["cpu_ms", "CPU"],
];

/** @param {number | null | undefined} value */
export function formatMilliseconds(value) {
    return typeof value === "number" ? value.toFixed(3) : "–";
}

/** @param {number} share */
export function formatPercent(share) {
    return `${(100 * share).toFixed(1)}%`;
}

/** @param {number} value */
export function formatAmount(value) {
    return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** @param {number} share */
export function shareBar(share) {
    const filled = el("span", "");
    filled.style.width = formatPercent(Math.min(share, 1));
    return el("span", "bar", filled);
}

/**
 * Explains the name that hotspots.c gives to code without a file, if a section shows it.
 * @param {string[]} names
 */
export function generatedCodeNote(names) {
    return (
        names.includes("[generated code]") &&
        note(
            "[generated code] was compiled while the program ran, so it has no names, lines or " +
                "callers. With a software renderer such as llvmpipe it is your shaders, which a GPU " +
                "would run. It can also come from a script engine's JIT compiler.",
        )
    );
}

/** @param {string} title @param {...Child} children */
export function section(title, ...children) {
    return el("section", "", el("h2", "", title), ...children);
}
