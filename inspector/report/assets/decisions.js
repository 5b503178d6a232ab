// What has become of each result's golden since the run. Only `pixinspect review` can see that,
// so on a page from disk nothing is ever decided.

import { readJson } from "./dom.js";
/** @import { Decision, Summary } from "./types.js" */

/** The failures that a change of the goldens puts right. */
const GOLDEN_FAILURES = ["different", "size-mismatch", "new", "missing"];

/** @type {Map<number, Decision>} By the result's index. */
let decisions = new Map(readJson("decisions"));

/** @param {Summary} result */
export function decisionOf(result) {
    return decisions.get(result.index);
}

/**
 * Returns whether any decision has changed.
 * @param {[number, Decision][]} latest
 */
export function replaceDecisions(latest) {
    const before = decisions;
    decisions = new Map(latest);
    return (
        before.size !== decisions.size ||
        latest.some(([index, decision]) => before.get(index) !== decision)
    );
}

/**
 * Lists the statuses that would still fail the result, although its golden has been dealt with.
 * @param {Summary} result
 */
export function otherFailuresOf({ failures = [] }) {
    return failures.filter((status) => !GOLDEN_FAILURES.includes(status));
}

/** @param {Summary} result */
export function isSettled(result) {
    return decisions.has(result.index) && !otherFailuresOf(result).length;
}
