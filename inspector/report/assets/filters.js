// Which results are listed, and in what order. The overview shows this list, and the inspector
// steps through it.

import { isLeftToReview, isTicked } from "./approval.js";
import { inputById } from "./dom.js";
import { groupResults, SORT_KEYS, sortResults } from "./ordering.js";
import { report } from "./report.js";
import {
    explainingKinds,
    backendsOf,
    hasFailed,
    hasOwnRow,
    isNotable,
    kindsOf,
    statusesOf,
} from "./results.js";
/** @import { Group } from "./ordering.js" */
/** @import { Summary } from "./types.js" */

/**
 * The filters that the counts set; the others are held by their controls. "" lets all through.
 * @typedef {object} Chosen
 * @property {string} status A kind, or "failed".
 * @property {string} cause What `causeOf` gives.
 * @property {string} show "left" for what is left to review, or "ticked".
 */

/** @type {Summary[]} */
let listed = [];
/** @type {Chosen} */
const chosen = { status: "", cause: "", show: "" };

export const listedResults = () => listed;
/** @returns {Readonly<Chosen>} */
export const chosenFilters = () => chosen;

/** Sets a filter, or clears it if it has that value. @param {keyof Chosen} name @param {string} value */
export function toggleFilter(name, value) {
    const wasNoise = chosen.status === "noise";
    chosen[name] = chosen[name] === value ? "" : value;
    if (name === "status") chosen.cause = "";
    if (name === "status" && !value) chosen.show = "";
    // Noise is only a guess, so it opens as pictures to scan.
    if (wasNoise !== (chosen.status === "noise")) inputById("gallery").checked = !wasNoise;
}

/** @param {Summary} result @param {string} status */
export function hasStatus(result, status) {
    if (status === "failed") return hasFailed(result);
    if (status === "different") return statusesOf(result).includes(status);
    return !status || kindsOf(result).includes(status);
}

/**
 * Only a difference has a cause, so this is "" for any other result.
 * @param {Summary} result
 */
export function causeOf(result) {
    if (result.passed) return "";
    if (result.causes?.length) return explainingKinds(result).join(" + ") || "partly-explained";
    return hasStatus(result, "different") ? "none" : "";
}

/** @param {Summary} result */
function isShown(result) {
    if (chosen.show === "left") return isLeftToReview(result);
    return chosen.show !== "ticked" || isTicked(result);
}

function matchingResults() {
    const words = inputById("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const backend = inputById("backend").value;
    /** @param {Summary} result */
    const namesOf = ({ name, renamed_from: old = "" }) => `${name} ${old}`.toLowerCase();
    return report.results.filter(
        (result) =>
            hasOwnRow(result) &&
            hasStatus(result, chosen.status) &&
            (!chosen.cause || causeOf(result) === chosen.cause) &&
            isShown(result) &&
            (!backend || backendsOf(result).includes(backend)) &&
            words.every((word) => namesOf(result).includes(word)),
    );
}

/** @param {Summary[]} sorted @returns {Group[]} */
function arrange(sorted) {
    if (inputById("gallery").checked) return sorted.map((result) => ({ members: [result] }));
    const groups = groupResults(sorted, inputById("grouping").checked);
    // A reader who has clicked a count wants to see those results, and not one folded row.
    const isNarrowed = groups.length === 1 && (chosen.status || chosen.cause);
    return isNarrowed ? groupResults(sorted, false) : groups;
}

/** Lists the results that pass the filters now, and returns them in groups. */
export function applyFilters() {
    const groups = arrange(sortResults(matchingResults(), inputById("sort").value));
    const all = groups.flatMap((group) => group.members);
    // Stepping from failure to failure passes over the good frames of an animation.
    listed = [...all.filter(isNotable), ...all.filter((result) => !isNotable(result))];
    return groups;
}

/** The filters as an address holds them. One that is at its default is false or "". */
export function filterValues() {
    const sort = inputById("sort").value;
    return {
        search: inputById("search").value,
        ...chosen,
        backend: inputById("backend").value,
        sort: sort !== "worst" && sort,
        groups: !inputById("grouping").checked && "off",
        gallery: inputById("gallery").checked && "on",
    };
}

/** @param {URLSearchParams} values */
export function setFilters(values) {
    const sort = values.get("sort") ?? "";
    inputById("search").value = values.get("search") ?? "";
    inputById("backend").value = values.get("backend") ?? "";
    inputById("sort").value = Object.hasOwn(SORT_KEYS, sort) ? sort : "worst";
    inputById("grouping").checked = values.get("groups") !== "off";
    inputById("gallery").checked = values.get("gallery") === "on";
    for (const name of /** @type {(keyof Chosen)[]} */ (Object.keys(chosen)))
        chosen[name] = values.get(name) ?? "";
}
