// Sorts the results, and gathers them by cause and by animation.

import { numberOfFrame } from "./animation.js";
import { capitalised, numberOf } from "./format.js";
import { describeStatus, headlineOf, isNotable, kindsOf } from "./results.js";
/** @import { Cause, Result, Summary } from "./types.js" */

/** @type {Record<string, (result: Result) => number>} A larger key comes first. */
export const SORT_KEYS = {
    worst: (result) => numberOf(result.metrics?.rmse),
    pixels: (result) => result.differing_pixels ?? 0,
    delta: (result) => numberOf(result.max_delta),
    time: (result) => result.seconds ?? 0,
    name: () => 0,
};

/**
 * Pads every number in a name, so that "frame2" sorts before "frame10".
 * @param {string} name
 */
function sortableName(name) {
    return name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
}

/**
 * Failures come first in every order, and those of the last run before the earlier ones.
 * @param {Summary[]} results
 * @param {string} order
 */
export function sortResults(results, order) {
    const keyed = results.map((result) => ({
        result,
        rank: order === "worst" ? describeStatus(kindsOf(result)[0]).rank : 0,
        // Among changes, all have one kind, and their status and triage tell them apart.
        innerRank: order === "worst" ? describeStatus(result.triage ?? result.status).rank : 0,
        key: SORT_KEYS[order](result),
        name: sortableName(result.name),
    }));
    keyed.sort(
        (a, b) =>
            Number(isNotable(b.result)) - Number(isNotable(a.result)) ||
            Number(a.result.earlier ?? 0) - Number(b.result.earlier ?? 0) ||
            a.rank - b.rank ||
            a.innerRank - b.innerRank ||
            b.key - a.key ||
            (a.name < b.name ? -1 : Number(a.name > b.name)),
    );
    return keyed.map(({ result }) => result);
}

const CAUSE_TITLES = new Map([
    ["blank", "The picture is blank"],
    ["alpha-only", "Only alpha differs"],
    ["non-finite", "NaN or infinite pixels"],
    ["region-moved", "Something has moved"],
    ["rows-inserted", "Rows were inserted"],
    ["rows-removed", "Rows were removed"],
    ["edges-only", "Edges are drawn differently"],
]);

/**
 * The title has no figures, because one fault gives each image slightly different ones.
 * @param {Cause} cause
 */
function brightnessTitle({ gain = [1, 1, 1], offset = [0, 0, 0], width }) {
    const subject = width ? "A part" : "The picture";
    const midGreyShifts = gain.map((factor, channel) => 128 * (factor - 1) + offset[channel]);
    const [low, high] = [Math.min(...midGreyShifts), Math.max(...midGreyShifts)];
    if (high - low > Math.max(high, -low) / 2) return `${subject} is tinted`;
    return `${subject} is ${high < 0 ? "darker" : "brighter"}`;
}

/** @param {Cause} cause */
function causeTitle(cause) {
    if (cause.kind === "brightness") return brightnessTitle(cause);
    return CAUSE_TITLES.get(cause.kind) ?? capitalised(cause.text);
}

/**
 * Failures with the same cause get the same title. It is "" if no cause is known.
 * @param {Result} result
 */
function groupTitleOf(result) {
    if (result.passed || result.renamed_from) return "";
    const causes = [...new Set(result.causes?.map(causeTitle))].sort().join(". ");
    // Something else differs in these, so they are kept apart from those that are explained.
    const title = result.fully_explained ? causes : `${causes}, and more`;
    if (result.complaint || result.error || result.metadata?.length) return headlineOf(result);
    // Noise is often approved wholesale, so it never shares a group with structure.
    if (causes) return title + (result.triage === "noise" ? ", within noise" : "");
    if (result.status === "different" || result.change) return "";
    return headlineOf(result) || describeStatus(result.status).meaning;
}

/**
 * Results with one cause have a title. The frames of an animation have its name, and are in order.
 * @typedef {{members: Summary[], title?: string, animation?: string}} Group
 */

/**
 * Each group takes the place of its first member.
 * @param {Summary[]} sorted
 * @param {boolean} byCause
 * @returns {Group[]}
 */
export function groupResults(sorted, byCause) {
    /** @type {Map<string | undefined, number>} */
    const frameCounts = new Map();
    for (const { animation } of sorted)
        if (animation) frameCounts.set(animation.name, (frameCounts.get(animation.name) ?? 0) + 1);
    /** @type {Map<string | number, Group>} */
    const groups = new Map();
    for (const result of sorted) {
        const name = result.animation?.name;
        const animation = (frameCounts.get(name) ?? 0) > 1 ? name : undefined;
        const title = byCause && !animation ? groupTitleOf(result) : "";
        const key = animation
            ? `animation ${animation}`
            : title
              ? `${Boolean(result.earlier)} ${title}`
              : result.index;
        const group = groups.get(key) ?? { title, animation, members: [] };
        group.members.push(result);
        groups.set(key, group);
    }
    for (const { animation, members } of groups.values())
        if (animation) members.sort((a, b) => numberOfFrame(a) - numberOfFrame(b));
    return [...groups.values()];
}
