// Shows the counts at the head of the overview. Each is a button that filters the list.

import { isLeftToReview, tickedResults } from "./approval.js";
import { button, byId, el, fill } from "./dom.js";
import { causeOf, chosenFilters, hasStatus, toggleFilter } from "./filters.js";
import { capitalised, formatCount } from "./format.js";
import { report, review, showsChanges } from "./report.js";
import { describeStatus, hasFailed, hasOwnRow, KINDS, kindsOf } from "./results.js";
/** @import { Chosen } from "./filters.js" */
/** @import { Summary } from "./types.js" */

/** @typedef {{value: string, label: string, count: number, tone?: string, meaning?: string}} Chip */

/** @param {string[]} words */
function tally(words) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return counts;
}

/** @param {Map<string, number>} counts @returns {Chip[]} */
function kindChips(counts) {
    return KINDS.map((kind) => ({ ...kind, value: kind.name, count: counts.get(kind.name) ?? 0 }));
}

/** @param {Summary[]} results @returns {Chip[]} */
function statusChips(results) {
    const failed = showsChanges ? 0 : results.filter(hasFailed).length;
    const counts = tally(results.flatMap(kindsOf));
    // An address may ask for "different", which the triage has otherwise taken the place of.
    if (chosenFilters().status === "different")
        counts.set("different", results.filter((each) => hasStatus(each, "different")).length);
    return [
        { value: "", label: "All", count: results.length },
        ...[{ value: "failed", label: "Failed", count: failed }, ...kindChips(counts)].filter(
            (chip) => chip.count,
        ),
    ];
}

/**
 * Counts the causes within the chosen status, the commonest first.
 * @param {Summary[]} results
 * @returns {Chip[]}
 */
function causeChips(results) {
    const { status, cause } = chosenFilters();
    const counts = tally(results.filter((each) => hasStatus(each, status)).map(causeOf));
    const known = [...counts]
        .filter(([kind]) => kind && kind !== "none")
        .sort(([, a], [, b]) => b - a)
        .map(([value, count]) => ({
            value,
            count,
            label: capitalised(value.replaceAll("-", " ")),
        }));
    const count = counts.get("none");
    const isUseful = count && (known.length || cause);
    return isUseful ? [...known, { value: "none", label: "No known cause", count }] : known;
}

/** @param {Summary[]} results @returns {Chip[]} */
function progressChips(results) {
    if (!results.some((result) => !result.passed && (result.approve || result.remove))) return [];
    const left = {
        value: "left",
        label: review ? "Left to review" : "Not ticked",
        count: results.filter(isLeftToReview).length,
        meaning: review
            ? "The failures that the goldens, as they are now, do not put right"
            : "This page cannot see the goldens. pixinspect review shows what has been approved",
    };
    const ticked = { value: "ticked", label: "Ticked", count: tickedResults().length };
    return chosenFilters().show === "ticked" ? [ticked, left] : [left];
}

/**
 * @param {string} id
 * @param {keyof Chosen} filter
 * @param {Chip[]} chips
 * @param {() => void} filtersChanged
 */
function renderChips(id, filter, chips, filtersChanged) {
    const group = byId(id);
    // Only the keyboard keeps its place here. After a click, Enter is meant for the list.
    const focused = group.querySelector(":focus-visible")?.getAttribute("value");
    const buttons = chips.map(({ value, label, count, tone = "plain", meaning = "" }) => {
        const choose = () => {
            toggleFilter(filter, value);
            filtersChanged();
        };
        const chip = button(`chip ${tone}`, choose, el("b", "", formatCount(count)), label);
        chip.setAttribute("aria-pressed", String(value === chosenFilters()[filter]));
        return Object.assign(chip, { value, title: meaning });
    });
    fill(group, ...buttons);
    group.hidden = !chips.length;
    buttons.find((chip) => chip.value === focused)?.focus();
}

/** @param {() => void} filtersChanged */
export function renderCounts(filtersChanged) {
    const results = report.results.filter(hasOwnRow);
    renderChips("counts", "status", statusChips(results), filtersChanged);
    renderChips("causes", "cause", causeChips(results), filtersChanged);
    renderChips("progress", "show", progressChips(results), filtersChanged);
    const shares = kindChips(tally(results.map((result) => kindsOf(result)[0])));
    fill(
        byId("meter"),
        ...shares.map(({ value, count }) => {
            const part = el("i", describeStatus(value).tone);
            part.style.flexGrow = String(count);
            return count > 0 && part;
        }),
    );
}
