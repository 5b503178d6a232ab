// Describes results in words and badges, and sorts and groups them.

import { badge } from "./dom.js";
import { capitalised, countOf, formatNumber, formatShare, formatSize, numberOf } from "./format.js";
import { report } from "./report.js";
/** @import { Cause, Result, Summary } from "./types.js" */

const STATUS_BY_NAME = new Map(report.statuses.map((each, rank) => [each.name, { ...each, rank }]));

/**
 * A status that the tool does not know counts as the gravest.
 * @param {string} name
 */
export function describeStatus(name) {
    const known = STATUS_BY_NAME.get(name);
    return known ?? { name, label: name, tone: "bad", meaning: name, matches: false, rank: 0 };
}

/** @param {string} status */
function statusBadge(status) {
    const { label, tone } = describeStatus(status);
    return badge(tone, label);
}

/** @param {Result} result */
export function statusesOf(result) {
    return [...new Set([result.status, ...(result.failures ?? [])])];
}

/** @param {Result[]} results */
export function badgesOf(results) {
    const statuses = [...new Set(results.flatMap(statusesOf))].map(statusBadge);
    const earlier = results.some((result) => result.earlier);
    return earlier ? [badge("quiet", "Earlier run"), ...statuses] : statuses;
}

/**
 * Says how a result passed, unless it simply matched the pixels of the common golden.
 * @param {Result} result
 */
export function describeMatch({ status, golden = "", ...result }) {
    if (!describeStatus(status).matches) return "";
    const kind = result.alternative ? "alternative" : result.golden_variant && "variant";
    const age = result.predates_common ? ", and the variant predates its common golden" : "";
    if (kind) return `matches the ${kind} ${golden.split("/").pop()}${age}`;
    return result.identical_files ? "identical files" : "";
}

/** @param {Result} result */
export function describeMetadata({ metadata = [] }) {
    const parts = metadata.map(
        (each) => `${each.kind}: the image has ${each.actual}, but the golden has ${each.golden}`,
    );
    return parts.join("; ");
}

/**
 * Lists a result's matrix values and its renderer, which the backend filter offers.
 * @param {Result} result
 */
export function backendsOf(result) {
    const cells = Object.entries(result.matrix ?? {}).map(([key, value]) => `${key}=${value}`);
    return result.renderer ? [...cells, result.renderer] : cells;
}

/** @param {Result} result */
export function describePixels(result) {
    const { differing_pixels: differing = 0, compared_pixels: compared = 0 } = result;
    if (!differing) return "";
    const delta = numberOf(result.max_delta);
    const amount = Number.isFinite(delta)
        ? `by up to ${formatNumber(delta)}`
        : "with NaN or infinity among them";
    return (
        `${countOf(differing, "pixel")} ${differing === 1 ? "differs" : "differ"} ` +
        `(${formatShare(differing, compared)}), ${amount}`
    );
}

/**
 * Picks the one sentence that says most about a result.
 * @param {Result} result
 */
export function headlineOf(result) {
    const { actual_size: actual, golden_size: golden } = result;
    const sizes =
        actual && golden && `${formatSize(actual)}, but the golden is ${formatSize(golden)}`;
    const diagnosis = result.causes?.[0]?.text ?? result.findings?.[0]?.text;
    const complaint = result.passed ? "" : result.complaint;
    const explanation = result.error || result.reason || complaint;
    const mismatch = sizes || describeMetadata(result) || result.mismatch;
    return explanation || capitalised(mismatch || describeMatch(result) || diagnosis || "");
}

/** @type {Record<string, (result: Result) => number>} A larger key comes first. */
export const SORT_KEYS = {
    worst: (result) => numberOf(result.metrics?.rmse),
    pixels: (result) => result.differing_pixels ?? 0,
    delta: (result) => numberOf(result.max_delta),
    time: (result) => result.seconds ?? 0,
    name: () => 0,
};

/**
 * Failures come first in every order, and those of the last run before the earlier ones.
 * @param {Summary[]} results
 * @param {string} order
 */
export function sortResults(results, order) {
    const keyed = results.map((result) => ({
        result,
        rank: order === "worst" ? describeStatus(result.status).rank : 0,
        key: SORT_KEYS[order](result),
    }));
    keyed.sort(
        (a, b) =>
            Number(a.result.passed) - Number(b.result.passed) ||
            Number(a.result.earlier ?? 0) - Number(b.result.earlier ?? 0) ||
            a.rank - b.rank ||
            b.key - a.key ||
            (a.result.name < b.result.name ? -1 : 1),
    );
    return keyed.map(({ result }) => result);
}

const CAUSE_TITLES = new Map([
    ["blank", "The picture is blank"],
    ["alpha-only", "Only alpha differs"],
    ["non-finite", "NaN or infinite pixels"],
]);

/**
 * The title has no figures, because one fault gives each image slightly different ones.
 * @param {Cause} cause
 */
function brightnessTitle({ gain = [1, 1, 1], offset = [0, 0, 0] }) {
    const midGreyShifts = gain.map((factor, channel) => 128 * (factor - 1) + offset[channel]);
    const [low, high] = [Math.min(...midGreyShifts), Math.max(...midGreyShifts)];
    if (high - low > Math.max(high, -low) / 2) return "The picture is tinted";
    return high < 0 ? "The picture is darker" : "The picture is brighter";
}

/**
 * Failures with the same cause get the same title. It is "" if no cause is known.
 * @param {Result} result
 */
function groupTitleOf(result) {
    if (result.passed) return "";
    const cause = result.causes?.[0];
    if (result.complaint || result.error || result.metadata?.length) return headlineOf(result);
    if (cause?.kind === "brightness") return brightnessTitle(cause);
    if (cause) return CAUSE_TITLES.get(cause.kind) ?? capitalised(cause.text);
    if (result.status === "different") return "";
    return headlineOf(result) || describeStatus(result.status).meaning;
}

/** @typedef {{title: string, members: Summary[]}} Group */

/**
 * Each group takes the place of its first member.
 * @param {Summary[]} sorted
 * @returns {Group[]}
 */
export function groupResults(sorted) {
    /** @type {Map<string | number, Group>} */
    const groups = new Map();
    for (const result of sorted) {
        const title = groupTitleOf(result);
        const key = title ? `${Boolean(result.earlier)} ${title}` : result.index;
        const group = groups.get(key) ?? { title, members: [] };
        group.members.push(result);
        groups.set(key, group);
    }
    return [...groups.values()];
}
