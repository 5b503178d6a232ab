// Which results are listed, and in what order. The overview shows this list, and the inspector
// steps through it.

/** @type {Summary[]} */
let listed = [];
/** A status, "failed", or "" for all. The other filters are held by their controls. */
let statusFilter = "";

function listedResults() {
    return listed;
}

function chosenStatus() {
    return statusFilter;
}

/** @param {string} status */
function toggleStatusFilter(status) {
    statusFilter = statusFilter === status ? "" : status;
}

/** @param {Summary} result @param {string} filter */
function hasStatus(result, filter) {
    return !filter || (filter === "failed" ? !result.passed : statusesOf(result).includes(filter));
}

function matchingResults() {
    const words = field("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const backend = field("backend").value;
    return report.results.filter(
        (result) =>
            hasStatus(result, statusFilter) &&
            (!backend || backendsOf(result).includes(backend)) &&
            words.every((word) => result.name.toLowerCase().includes(word)),
    );
}

/** Lists the results that pass the filters now, and returns them in groups. */
function applyFilters() {
    const sorted = sortResults(matchingResults(), field("sort").value);
    const groups = field("grouping").checked
        ? groupResults(sorted)
        : sorted.map((result) => ({ title: "", members: [result] }));
    listed = groups.flatMap((group) => group.members);
    return groups;
}

/** The filters as an address holds them. One that is at its default is false or "". */
function filterValues() {
    const sort = field("sort").value;
    return {
        search: field("search").value,
        status: statusFilter,
        backend: field("backend").value,
        sort: sort !== "worst" && sort,
        groups: !field("grouping").checked && "off",
    };
}

/** @param {URLSearchParams} values */
function setFilters(values) {
    const sort = values.get("sort") ?? "";
    field("search").value = values.get("search") ?? "";
    field("backend").value = values.get("backend") ?? "";
    field("sort").value = Object.hasOwn(SORT_KEYS, sort) ? sort : "worst";
    field("grouping").checked = values.get("groups") !== "off";
    statusFilter = values.get("status") ?? "";
}
