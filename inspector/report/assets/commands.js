// Writes the `pixinspect approve` commands that the page offers.

import { shellQuote } from "./format.js";
import { report } from "./report.js";
import { explainingKinds, statusesOf } from "./results.js";
/** @import { Result } from "./types.js" */

/** @param {string | undefined} prefix @param {Result[]} results */
export function commandFor(prefix, results) {
    const names = results.map((result) => result.name);
    const separator = names.some((name) => name.startsWith("-")) ? ["--"] : [];
    return [prefix, ...separator, ...names.map(shellQuote)].join(" ");
}

/**
 * Lists the kinds that `approve --only` would take the result for. Unlike the page's filters, it
 * counts a rename as new. Causes that must be given together are one entry, with spaces between.
 * @param {Result} result
 */
function onlyKindsOf(result) {
    // The old name of a rename goes with the new one.
    if (result.passed || result.renamed_to) return [];
    return [
        ...(result.triage ? [result.triage] : []),
        ...(result.renamed_from ? ["renamed"] : []),
        ...statusesOf(result).filter((each) =>
            ["different", "size-mismatch", "new"].includes(each),
        ),
        ...(result.fully_explained ? [explainingKinds(result).join(" ")] : []),
    ];
}

/** @type {Map<string, Result[]>} What `--only KIND` selects. */
const selections = new Map();
for (const result of report.results)
    for (const kind of new Set(onlyKindsOf(result))) {
        if (!selections.has(kind)) selections.set(kind, []);
        selections.get(kind)?.push(result);
    }

/**
 * Finds a few kinds that together select these results and no other, or returns null.
 * @param {Result[]} results
 */
function kindsSelecting(results) {
    const wanted = new Set(results);
    const uncovered = new Set(results);
    /** @type {Set<string>} */
    const kinds = new Set();
    const largestFirst = [...selections].sort(([, a], [, b]) => b.length - a.length);
    for (const [kind, selected] of largestFirst) {
        // Whether a kind takes an earlier failure depends on the branch that is checked out.
        if (!selected.every((result) => wanted.has(result) && !result.earlier)) continue;
        if (selected.filter((result) => uncovered.delete(result)).length)
            kind.split(" ").forEach((each) => kinds.add(each));
    }
    // Several causes also take a result that has any mixture of them.
    const takesOthers = report.results.some(
        (result) =>
            result.fully_explained &&
            (!wanted.has(result) || result.earlier) &&
            explainingKinds(result).every((kind) => kinds.has(kind)),
    );
    return uncovered.size || takesOthers ? null : [...kinds];
}

/** @param {Result[]} results */
export function approvalCommand(results) {
    const kinds = kindsSelecting(results);
    if (!kinds || kinds.length >= results.length) return commandFor(report.approve_prefix, results);
    return [report.approve_prefix, ...kinds.map((kind) => `--only ${shellQuote(kind)}`)].join(" ");
}
