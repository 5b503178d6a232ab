// Plots the time of each frame.

import { byId, fill } from "../../report/assets/dom.js";
import { CLOCKS, formatMilliseconds } from "./format.js";
/** @import { Profile } from "./types.js" */

const PLOT = { height: 240, left: 56, right: 12, top: 18, bottom: 22 };

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} text */
function svgElement(tag, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    element.textContent = text;
    return element;
}

/** Rounds up to 1, 2 or 5 times a power of ten. @param {number} least */
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * A frame without a time leaves a gap, and one between two gaps is a dot. No line joins two runs.
 * @param {(number | null)[]} values
 * @param {number[]} runs
 * @param {(at: number) => number} x
 * @param {(value: number) => number} y
 */
function linePath(values, runs, x, y) {
    return values
        .map((value, at) => {
            if (value === null) return "";
            const point = `${x(at).toFixed(1)},${y(value).toFixed(1)}`;
            return runs[at] !== runs[at - 1] || values[at - 1] === null
                ? `M${point}h0`
                : `L${point}`;
        })
        .join("");
}

/**
 * Draws a line before the first frame of each run, and names the runs that have room for it.
 * @param {number[]} runs
 * @param {(at: number) => number} x
 */
function runMarks(runs, x) {
    const starts = [...runs.keys()].filter((at) => runs[at] !== runs[at - 1]);
    const edges = [...starts.map((at) => x(Math.max(at - 0.5, 0))), x(runs.length - 1)];
    return starts.flatMap((start, at) => {
        const [left, room] = [edges[at], edges[at + 1] - edges[at]];
        const ends = { x1: left, x2: left, y1: 0, y2: PLOT.height - PLOT.bottom };
        const name = room > 48 ? `Run ${runs[start]}` : room > 20 ? `${runs[start]}` : "";
        return [
            svgElement("line", { class: "run", ...ends }),
            svgElement("text", { class: "run", x: left + 4, y: 11 }, name),
        ];
    });
}

/** @param {Profile} profile @param {number} at */
function showReadout({ samples, runs }, at) {
    const run = runs > 1 ? `run ${samples.run[at]}, ` : "";
    const times = CLOCKS.map(
        ([clock, name]) => `${name} ${formatMilliseconds(samples[clock][at])}`,
    );
    fill(byId("readout"), `${run}frame ${samples.frame[at]}: ${times.join(" · ")} ms`);
}

/** @param {Profile} profile */
export function drawPlot(profile) {
    const { samples } = profile;
    const width = byId("plot").clientWidth,
        last = samples.frame.length - 1;
    const inner = width - PLOT.left - PLOT.right,
        floor = PLOT.height - PLOT.bottom;
    const highest = Math.max(profile.frame_ms.max, profile.gpu_ms?.max ?? 0, 0.001);
    const step = roundStep(highest / 5),
        steps = Math.ceil(highest / step);
    const x = (/** @type {number} */ at) => PLOT.left + inner * (last ? at / last : 0.5);
    const y = (/** @type {number} */ value) =>
        floor - ((floor - PLOT.top) * value) / (steps * step);

    const plot = svgElement("svg", {
        width,
        height: PLOT.height,
        role: "img",
        "aria-label": "Frame times",
    });
    for (let at = 0; at <= steps; at++) {
        const level = y(at * step),
            label = `${Number((at * step).toPrecision(6))} ms`;
        plot.append(
            svgElement("line", { x1: PLOT.left, x2: PLOT.left + inner, y1: level, y2: level }),
            svgElement("text", { x: PLOT.left - 6, y: level + 4, "text-anchor": "end" }, label),
        );
    }
    for (let at = 0; at <= last; at += roundStep(Math.max(1, (70 * last) / Math.max(inner, 70))))
        plot.append(
            svgElement(
                "text",
                { x: x(at), y: floor + 16, "text-anchor": "middle" },
                `${samples.frame[at]}`,
            ),
        );
    if (profile.runs > 1) plot.append(...runMarks(samples.run, x));
    for (const [clock] of [...CLOCKS].reverse())
        plot.append(
            svgElement("path", { class: clock, d: linePath(samples[clock], samples.run, x, y) }),
        );

    const worst = Math.max(samples.frame_ms.indexOf(profile.frame_ms.max), 0);
    const cursor = svgElement("line", { class: "cursor", y1: PLOT.top, y2: floor });
    const moveCursor = (/** @type {number} */ at) => {
        for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${x(at)}`);
        showReadout(profile, at);
    };
    plot.append(
        cursor,
        svgElement("circle", { cx: x(worst), cy: y(profile.frame_ms.max), r: 3.5 }),
    );
    plot.addEventListener("pointermove", (event) => {
        const along = (event.clientX - plot.getBoundingClientRect().left - PLOT.left) / inner;
        moveCursor(Math.max(0, Math.min(last, Math.round(along * last))));
    });
    moveCursor(worst);
    fill(byId("plot"), plot);
}
