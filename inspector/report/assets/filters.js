// Which results are listed, and in what order. The overview shows this list, and the inspector
// steps through it.

import { inputById } from "./dom.js";
import { report } from "./report.js";
import { backendsOf, groupResults, SORT_KEYS, sortResults, statusesOf } from "./results.js";
/** @import { Summary } from "./types.js" */

/** @type {Summary[]} */
let listed = [];
/** A status, "failed", or "" for all. The other filters are held by their controls. */
let statusFilter = "";

export const listedResults = () => listed;
export const chosenStatus = () => statusFilter;

/** @param {string} status */
export function toggleStatusFilter(status) {
    statusFilter = statusFilter === status ? "" : status;
}

/** @param {Summary} result @param {string} filter */
function hasStatus(result, filter) {
    return !filter || (filter === "failed" ? !result.passed : statusesOf(result).includes(filter));
}

function matchingResults() {
    const words = inputById("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const backend = inputById("backend").value;
    return report.results.filter(
        (result) =>
            hasStatus(result, statusFilter) &&
            (!backend || backendsOf(result).includes(backend)) &&
            words.every((word) => result.name.toLowerCase().includes(word)),
    );
}

/** Lists the results that pass the filters now, and returns them in groups. */
export function applyFilters() {
    const sorted = sortResults(matchingResults(), inputById("sort").value);
    const groups = inputById("grouping").checked
        ? groupResults(sorted)
        : sorted.map((result) => ({ title: "", members: [result] }));
    listed = groups.flatMap((group) => group.members);
    return groups;
}

/** The filters as an address holds them. One that is at its default is false or "". */
export function filterValues() {
    const sort = inputById("sort").value;
    return {
        search: inputById("search").value,
        status: statusFilter,
        backend: inputById("backend").value,
        sort: sort !== "worst" && sort,
        groups: !inputById("grouping").checked && "off",
    };
}

/** @param {URLSearchParams} values */
export function setFilters(values) {
    const sort = values.get("sort") ?? "";
    inputById("search").value = values.get("search") ?? "";
    inputById("backend").value = values.get("backend") ?? "";
    inputById("sort").value = Object.hasOwn(SORT_KEYS, sort) ? sort : "worst";
    inputById("grouping").checked = values.get("groups") !== "off";
    statusFilter = values.get("status") ?? "";
}
