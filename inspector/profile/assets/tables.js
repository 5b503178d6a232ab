// Each function gives one section of the page, or nothing if the profile has no such part.

import { badge, dim, el, note, table } from "../../report/assets/dom.js";
import {
    CLOCKS,
    formatAmount,
    formatMilliseconds,
    formatPercent,
    generatedCodeNote,
    section,
    shareBar,
} from "./format.js";
import { stackCell } from "./memory.js";
/** @import { Child } from "../../report/assets/dom.js" */
/** @import { Bound, Change, Clock, Cpu, Pass, Profile, Share, Site } from "./types.js" */

const ROWS_SHOWN = 15;

/** @param {Profile} profile */
export function frameTable(profile) {
    /** @type {[Clock | "present_ms", string][]} */
    const clocks = [...CLOCKS, ["present_ms", "Present"]];
    const rows = clocks.flatMap(([clock, name]) => {
        const times = profile[clock];
        if (!times) return [];
        const figures = [times.total, times.mean, times.median, times.p95, times.p99, times.max];
        return [[name, ...figures.map(formatMilliseconds), `${times.worst_frame}`]];
    });
    return table(["ms", "Total#", "Mean#", "Median#", "p95#", "p99#", "Worst#", "In frame#"], rows);
}

/** @param {Pass} pass */
function passName(pass) {
    const name = el("div", "", pass.name, pass.inferred && dim(" inferred"));
    name.style.paddingLeft = `${Math.min(pass.depth, 12) * 16}px`;
    name.title = pass.path;
    return name;
}

/** @param {Profile} profile */
export function passSection(profile) {
    if (profile.passes.length === 0) return null;
    const rows = profile.passes.map((pass) => [
        passName(pass),
        formatAmount(pass.count),
        ...[pass.gpu_ms, pass.self_ms, pass.mean_ms].map(formatMilliseconds),
        formatPercent(pass.share),
        shareBar(pass.share),
        ...[pass.draws, pass.primitives].map((sum) => formatAmount(sum / profile.timed_frames)),
    ]);
    return section(
        "Passes",
        table(
            [
                "Pass",
                "Count#",
                "Inclusive#",
                "Self#",
                "Each run#",
                "Share#",
                "",
                "Draws#",
                "Primitives#",
            ],
            rows,
        ),
        note("GPU milliseconds and counts of work in the mean frame."),
    );
}

/** @param {Profile} profile */
export function bottleneckSection({ bottleneck, passes, group }) {
    const row = (/** @type {Child} */ name, /** @type {Bound} */ { bound, ...times }) => [
        name,
        formatMilliseconds(times.median_ms),
        formatMilliseconds(times.without_raster_ms),
        bound ? badge("new", bound === "mixed" ? bound : `${bound}-bound`) : dim("draws nothing"),
    ];
    return (
        bottleneck &&
        section(
            "Bottleneck",
            table(
                ["Median GPU ms", "As it is#", "Without rasterisation#", "Verdict"],
                [
                    row(group ? "(whole group)" : "(whole frame)", bottleneck),
                    ...passes.map((pass) => row(passName(pass), pass)),
                ],
            ),
            note("The stages overlap, so the difference is not the cost of the fragments."),
        )
    );
}

/** @param {Profile} profile */
export function baselineSection({ baseline }) {
    if (!baseline) return null;
    /** @type {Record<string, string>} */
    const tones = { slower: "bad", faster: "good" };
    const row = (/** @type {string} */ name, /** @type {Change} */ change) => [
        name,
        ...[change.before_ms, change.after_ms, change.noise_ms].map(formatMilliseconds),
        change.change === undefined
            ? "–"
            : (change.change > 0 ? "+" : "") + formatPercent(change.change),
        badge(tones[change.verdict] ?? "quiet", change.verdict.replace("-", " ")),
    ];
    const wholes = CLOCKS.flatMap(([clock, name]) => {
        const change = baseline[clock];
        return change ? [row(`(${name})`, change)] : [];
    });
    return section(
        "Against the baseline",
        table(
            ["Median ms", "Before#", "After#", "Noise#", "Change#", "Verdict"],
            [...wholes, ...baseline.passes.map((pass) => row(pass.path ?? "", pass))],
        ),
    );
}

/** @param {Profile} profile */
export function drawSection({ costliest_draws: draws }) {
    const rows = draws.map((draw) => [
        el(
            "div",
            "",
            el("code", "", draw.call),
            note(`draw ${draw.index}${draw.group ? ` of ${draw.group}` : ""}`),
        ),
        formatMilliseconds(draw.gpu_ms),
        formatPercent(draw.share),
        shareBar(draw.share),
        draw.primitives === undefined ? "–" : formatAmount(draw.primitives),
        draw.program ?? "–",
        stackCell(draw.stack),
    ]);
    return (
        draws.length > 0 &&
        section(
            "Costliest draws",
            table(["Draw", "GPU ms#", "Share#", "", "Primitives#", "Program", "Caller"], rows),
            note("Each draw was timed by itself. Times and shares are for the mean frame."),
        )
    );
}

/** @param {Profile} profile */
export function callSection({ calls }) {
    const rows = calls
        .slice(0, ROWS_SHOWN)
        .map((call) => [
            el("code", "", call.call),
            formatAmount(call.count),
            formatMilliseconds(call.total_ms),
            call.mean_ms.toFixed(4),
        ]);
    return (
        calls.length > 0 &&
        section(
            "Costliest calls",
            table(["Call", "Count#", "Total ms#", "ms per call#"], rows),
            !calls.some((call) => call.gpu_ms) &&
                note("This is the CPU's time in each call; --time-calls adds the GPU's."),
        )
    );
}

/** @param {Site} site */
function describeSite({ count, group, caller }) {
    return `${formatAmount(count)} times${group ? ` in ${group}` : ""}${caller ? ` at ${caller}` : ""}`;
}

/** @param {Profile} profile */
export function stallSection({ stalls, performance_warnings: warnings }) {
    const callout = (
        /** @type {string} */ title,
        /** @type {string} */ text,
        /** @type {Site[]} */ sites,
    ) =>
        el(
            "div",
            "callout warn",
            el("b", "", title),
            el("div", "", text, ...sites.map((site) => note(describeSite(site)))),
        );
    return (
        stalls.length + warnings.length > 0 &&
        section(
            "Stalls and performance warnings",
            ...stalls.map((stall) =>
                callout(
                    `${stall.call}, ${formatAmount(stall.per_frame)} a frame`,
                    stall.remedy,
                    stall.sites,
                ),
            ),
            ...warnings.map((warning) => callout("Driver", warning.text, [warning])),
        )
    );
}

/** @param {Cpu} cpu */
export function cpuSections(cpu) {
    const shares = (/** @type {string} */ heading, /** @type {Share[]} */ rows) =>
        section(
            `${heading}s`,
            table(
                [heading, "Share#", ""],
                rows
                    .slice(0, ROWS_SHOWN)
                    .map((row) => [row.name, formatPercent(row.share), shareBar(row.share)]),
            ),
        );
    const functions = cpu.functions.slice(0, ROWS_SHOWN).map((row) => [
        el("code", "", row.name),
        row.module,
        formatPercent(row.share),
        formatPercent(row.inclusive_share),
        row.callers
            .slice(0, 3)
            .map((caller) => `${caller.name} ${formatPercent(caller.share)}`)
            .join(", "),
    ]);
    const lines = cpu.lines.map((row) => ({
        name: `${row.file}:${row.line} in ${row.function}`,
        share: row.share,
    }));
    return [
        section(
            "Functions",
            table(["Function", "Module", "Self#", "Total#", "Callers"], functions),
            generatedCodeNote(cpu.functions.slice(0, ROWS_SHOWN).map((row) => row.module)),
        ),
        lines.length > 0 && shares("Source line", lines),
        shares("Module", cpu.modules),
        shares("Thread", cpu.threads),
    ];
}
