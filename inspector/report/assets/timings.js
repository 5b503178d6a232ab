// Builds the tab that shows what `profile` measured.

import { badge, el } from "./dom.js";
import { clamp, formatMeasure, formatNumber, numberOf } from "./format.js";
import { optionalTable } from "./widgets.js";
/** @import { JsonObject, Measure } from "./types.js" */

/** @param {Measure | undefined} time */
function formatMilliseconds(time) {
    return time === undefined ? "" : `${formatNumber(numberOf(time), 3)} ms`;
}

/** @param {number} share from 0 to 1 */
function shareBar(share) {
    const bar = el("span", "bar", el("i", ""));
    bar.style.setProperty("--share", `${clamp(100 * share, 0, 100)}%`);
    return el("span", "share", bar, `${Math.round(100 * share)}%`);
}

/** @param {JsonObject} profile */
function frameTimes(profile) {
    const clocks = [
        ["Frame", profile.frame_ms],
        ["CPU", profile.cpu_ms],
        ["GPU", profile.gpu_ms],
    ];
    const figures = ["mean", "median", "p95", "p99", "max"];
    return optionalTable(
        ["Time", ...figures.map((figure) => `${figure}#`)],
        clocks.filter(([, times]) => times),
        (clock) => [clock[0], ...figures.map((figure) => formatMilliseconds(clock[1][figure]))],
    );
}

/** @param {JsonObject} profile @param {JsonObject[]} budget */
export function timingsTab(profile, budget) {
    const { passes, calls, stalls, performance_warnings: warnings } = profile;
    const tables = [
        optionalTable(["Budget", "Allowed#", "Measured#", ""], budget, (row) => [
            row.limit,
            formatMeasure(row.allowed),
            formatMeasure(row.measured),
            badge(row.passed ? "good" : "bad", row.passed ? "Within" : "Over"),
        ]),
        frameTimes(profile),
        optionalTable(["Pass", "GPU time#", "Share of the frame", ""], passes, (pass) => [
            pass.path ?? pass.name,
            formatMilliseconds(pass.gpu_ms),
            shareBar(numberOf(pass.share)),
            pass.bound,
        ]),
        optionalTable(["Call", "Count#", "Total#", "Each#"], calls?.slice(0, 8), (call) => [
            el("code", "", call.call),
            formatMeasure(call.count),
            formatMilliseconds(call.total_ms),
            formatMilliseconds(call.mean_ms),
        ]),
        optionalTable(["Stall", "Count#", "Remedy"], stalls, (stall) => [
            el("code", "", stall.call),
            formatMeasure(stall.count),
            stall.remedy,
        ]),
        optionalTable(["Driver warning", "Count#"], warnings, (warning) => [
            warning.text,
            formatMeasure(warning.count),
        ]),
    ];
    return [el("div", "columns", ...tables)];
}
