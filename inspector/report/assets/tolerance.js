// Shows the histogram of deltas, the tolerance slider, and a rule that would pass the result.

import { announce, copyable } from "./clipboard.js";
import { countOver, distributionOf, firstIndexWhere } from "./deltas.js";
import { byId, el, fill, inputById, note } from "./dom.js";
import { countOf, formatCount, formatNumber, formatShare } from "./format.js";
import { HEAT_COLOURS, heatIndex } from "./paint.js";
import { report, showsChanges } from "./report.js";
import { cachedFor } from "./scene.js";
import { renderOnChange, state, update } from "./state.js";
/** @import { Child } from "./dom.js" */
/** @import { Comparison, Result, Scene } from "./types.js" */

const WHOLE_TOLERANCES = [
    1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160,
    192, 224, 255,
];
const FINE_TOLERANCES = [0.004, 0.008, 0.016, 0.03, 0.06, 0.12, 0.25, 0.5];

/**
 * Counts the deltas, and chooses the slider's stops: tolerances from 0 up past the largest delta.
 * @param {Scene} scene
 * @param {Comparison} pair
 */
function tallyOf(scene, pair) {
    return cachedFor(scene, "tally", () => {
        const distribution = distributionOf(pair);
        const nonFinite = countOver(distribution, Number.MAX_VALUE);
        const largest = distribution.values[distribution.values.length - 1 - nonFinite] ?? 0;
        const stops = [0, ...(scene.depth > 8 ? FINE_TOLERANCES : []), ...WHOLE_TOLERANCES];
        const growth = Math.max(2, Math.ceil((largest / 255) ** (1 / 8)));
        while (stops[stops.length - 1] < largest) stops.push(stops[stops.length - 1] * growth);
        return { distribution, nonFinite, largest, stops };
    });
}

/**
 * Each bar counts the deltas between two stops of the slider. Heights are logarithmic.
 * @param {Scene} scene
 */
function renderHistogram(scene) {
    if (!scene.comparison) return;
    const { distribution, stops } = tallyOf(scene, scene.comparison);
    const over = stops.map((stop) => countOver(distribution, stop));
    const counts = over.slice(1).map((count, at) => over[at] - count);
    const tallest = Math.log1p(Math.max(...counts, 1));
    const bars = counts.map((count, at) => {
        const bar = el("i", stops[at + 1] <= state.tolerance ? "forgiven" : "");
        const colour = heatIndex(stops[at + 1]);
        bar.style.height = count ? `max(2px, ${(100 * Math.log1p(count)) / tallest}%)` : "0";
        bar.style.background = `rgb(${HEAT_COLOURS.slice(colour, colour + 3).join()})`;
        const column = el("span", "", bar);
        column.title = `${countOf(count, "pixel")} with a delta over ${stops[at]}, up to ${stops[at + 1]}`;
        return column;
    });
    fill(byId("histogram"), ...bars);
    const ticks = [0, 1, 2, 3, 4].map(
        (quarter) => stops[Math.round((quarter * counts.length) / 4)],
    );
    fill(byId("histogram-axis"), ...ticks.map((stop) => el("span", "", formatNumber(stop, 3))));
    inputById("tolerance-slider").max = String(counts.length);
    inputById("tolerance-slider").value = String(
        firstIndexWhere(stops.length, (at) => stops[at] >= state.tolerance),
    );
    inputById("tolerance-slider").setAttribute("aria-valuetext", String(state.tolerance));
}

/** @param {Scene} scene @param {number} failing @param {number} largest */
function passingOptions(scene, failing, largest) {
    const rule = scene.result.rule ?? {};
    /** @type {[string, string | number][]} */
    const options = [["tolerance", state.tolerance]];
    if ((rule.mode ?? "pixel") !== "pixel") options.unshift(["mode", "pixel"]);
    if (failing) options.push(["max-pixels", failing]);
    if (Number(rule["hard-limit"]) < largest) options.push(["hard-limit", Math.ceil(largest)]);
    return options;
}

/**
 * Writes a suite file's override for this one image, and for its variant if it has one.
 * @param {Result} result
 * @param {[string, string | number][]} options
 */
function overrideText(result, options) {
    const variant = result.earlier ? result.variant : report.variant;
    const when = variant ? [`when: {variant: "${variant}"}`] : [];
    const keys = [
        `result: ${JSON.stringify(result.name)}`,
        ...when,
        ...options.map(([key, value]) => `${key}: ${value}`),
    ];
    return `overrides:\n  - ${keys.join("\n    ")}`;
}

/**
 * Writes an option as a member of pxi_options.
 * @param {[string, string | number]} option
 */
function memberText([key, value]) {
    return `.${key.replace("-", "_")} = ${key === "mode" ? "PXI_MODE_PIXEL" : value}`;
}

/** @param {Result} result @param {[string, string | number][]} options @returns {Child[]} */
function passingRule(result, options) {
    if (report.kind === "trees")
        return [
            note(
                "A flag would loosen every pair in the two trees. A suite with an images test can loosen one image alone.",
            ),
        ];
    if (report.kind === "suite")
        return [
            note("To pass this image alone, paste this at the end of the suite file:"),
            copyable(overrideText(result, options), "passing-rule"),
        ];
    if (report.kind === "assertions")
        return [
            note("These members of the assertion's options would pass this image:"),
            copyable(options.map(memberText).join(", "), "passing-rule"),
        ];
    const unused = Object.keys(result.rule ?? {}).filter((key) =>
        report.other_mode_keys.includes(key),
    );
    return [
        note("These flags would pass this pair:"),
        copyable(options.map(([key, value]) => `--${key} ${value}`).join(" "), "passing-flags"),
        unused.length > 0 && note(`Leave out --${unused.join(", --")}.`),
    ];
}

/** @param {Scene} scene @param {number} failing @param {ReturnType<typeof tallyOf>} tally */
function passingAdvice(scene, failing, { nonFinite, largest }) {
    if (showsChanges) return [];
    if (scene.measured !== scene.result)
        return [note("Runs are compared exactly: make them agree, or mask these pixels.")];
    if (scene.measured.status === "size-mismatch")
        return [note("No tolerance passes images of different sizes.")];
    if (scene.measured.metadata?.length)
        return [note("No tolerance passes files that say they show differently.")];
    if (scene.measured.mismatch || scene.measured.other_channels_differ)
        return [note("These files differ in more than the channels shown here.")];
    if (nonFinite)
        return [
            note(`No tolerance passes the ${countOf(nonFinite, "pixel")} with NaN or infinity.`),
        ];
    const options = passingOptions(scene, failing, largest);
    const compared = scene.measured.compared_pixels ?? 0;
    const isLoose =
        largest > 16 ||
        failing > compared / 100 ||
        state.tolerance > 16 ||
        Boolean(scene.measured.causes?.length);
    return [
        ...passingRule(scene.result, options),
        scene.result.mode_reason &&
            el("p", "note caution", "That ends auto mode: no renderer would be held exactly."),
        isLoose &&
            report.kind !== "trees" &&
            el("p", "note caution", "A rule this loose lets real faults through too."),
    ];
}

/** Returns null if the field is empty, or holds no number that a tolerance can be. */
function typedTolerance() {
    const typed = inputById("tolerance").valueAsNumber;
    return typed >= 0 && typed < Infinity ? typed : null;
}

/** @param {Scene} scene */
function renderTolerance(scene) {
    byId("tolerance-panel").hidden = !scene.comparison || !scene.measured.differing_pixels;
    if (!scene.comparison) return;
    const tally = tallyOf(scene, scene.comparison);
    const failing = countOver(tally.distribution, state.tolerance);
    const share = formatShare(failing, scene.measured.compared_pixels ?? failing);
    if (document.activeElement !== byId("tolerance"))
        inputById("tolerance").value = String(state.tolerance);
    const isUsable = typedTolerance() !== null;
    const count = [el("b", "", formatCount(failing)), ` over it (${share})`];
    byId("tolerance").setAttribute("aria-invalid", String(!isUsable));
    fill(
        byId("recount"),
        ...(isUsable ? count : [el("span", "caution", "Type a number, 0 or more")]),
    );
    fill(byId("passing"), ...(isUsable ? passingAdvice(scene, failing, tally) : []));
    renderHistogram(scene);
}

export function setUpTolerance() {
    renderOnChange(() => [state.tolerance, state.gain, typedTolerance()], renderTolerance);
    byId("tolerance-slider").addEventListener("input", () => {
        const scene = state.scene;
        const stop = inputById("tolerance-slider").valueAsNumber;
        if (scene?.comparison) update({ tolerance: tallyOf(scene, scene.comparison).stops[stop] });
    });
    byId("tolerance").addEventListener("input", () =>
        update({ tolerance: typedTolerance() ?? state.tolerance }),
    );
    byId("tolerance").addEventListener("blur", () => {
        if (typedTolerance() !== null) return;
        announce(`A tolerance is a number, 0 or more. It stays at ${state.tolerance}.`);
        inputById("tolerance").value = String(state.tolerance);
        update();
    });
}
