// Describes results in kinds, words and badges. A kind is a status, a triage, a rename or a change:
// results/kinds.h has the same words for the terminal and for `approve --only`.

import { decisionOf, otherFailuresOf } from "./decisions.js";
import { badge } from "./dom.js";
import { capitalised, countOf, formatNumber, formatShare, formatSize, numberOf } from "./format.js";
import { report, showsChanges } from "./report.js";
/** @import { Kind, Result, Summary } from "./types.js" */

/** @type {Kind[]} */
const TRIAGES = [
    {
        name: "structure",
        label: "Structure",
        tone: showsChanges ? "new" : "bad",
        meaning: "Something differs that rounding and antialiasing do not explain",
    },
    {
        name: "noise",
        label: "Noise",
        tone: showsChanges ? "quiet" : "warn",
        meaning: "It differs only as the pictures of two drivers do",
    },
];

/** @type {Kind[]} */
const CHANGES = [
    { name: "changed", label: "Changed", tone: "new", meaning: "The picture changed" },
    { name: "added", label: "Added", tone: "good", meaning: "This golden was added" },
    { name: "removed", label: "Removed", tone: "warn", meaning: "This golden was removed" },
    { name: "renamed", label: "Renamed", tone: "quiet", meaning: "It has a new name" },
];

/** The gravest comes first. */
export const KINDS = report.statuses.flatMap((status) => {
    if (status.name === "different") return [CHANGES[0], ...TRIAGES, status];
    return status.name === "missing" ? [status, ...CHANGES.slice(1)] : [status];
});

const KIND_BY_NAME = new Map(KINDS.map((kind, rank) => [kind.name, { ...kind, rank }]));

/**
 * Describes a status, or any other kind. One that the tool does not know counts as the gravest.
 * @param {string} name
 * @returns {Kind & {rank: number}}
 */
export function describeStatus(name) {
    return KIND_BY_NAME.get(name) ?? { name, label: name, tone: "bad", meaning: name, rank: 0 };
}

/** @param {Result} result */
export function statusesOf(result) {
    return [...new Set([result.status, ...(result.failures ?? [])])];
}

/**
 * The first kind says most. A triage takes the place of "different", and a rename that of "new".
 * @param {Result} result
 * @returns {string[]}
 */
export function kindsOf(result) {
    const { change, triage, status } = result;
    if (change && status !== "error") return triage ? [change, triage] : [change];
    return statusesOf(result).map((each) => {
        if (each === "new" && result.renamed_from) return "renamed";
        return (each === "different" && triage) || each;
    });
}

/**
 * A case that `--fail-fast` left out has not passed, but nothing is known against it either.
 * @param {Result} result
 */
export function hasFailed(result) {
    return !result.passed && !(result.status === "not-run" && !result.reason);
}

/**
 * Tells whether the result is a failure or a change, which is what the reader has come for.
 * @param {Result} result
 */
export function isNotable(result) {
    return hasFailed(result) || Boolean(result.change);
}

const NEW_NAMES = new Map(
    report.results.filter((each) => each.renamed_from).map((each) => [each.name, each]),
);

/**
 * The old name of a rename is told with the new one. It is listed only if the new name has got its
 * golden in some other way, and the old golden has stayed behind.
 * @param {Summary} result
 */
export function hasOwnRow(result) {
    const renamed = NEW_NAMES.get(result.renamed_to ?? "");
    return !renamed || Boolean(decisionOf(renamed) && !decisionOf(result));
}

/**
 * A status is not what a reader wants to know of a change or a rename.
 * @param {Result} result
 */
function plainKindsOf(result) {
    return result.change || result.renamed_from ? kindsOf(result) : statusesOf(result);
}

/**
 * A decision takes the place of the failures that it has put right.
 * @param {Summary[]} results
 * @param {(result: Result) => string[]} wordsOf
 */
export function badgesOf(results, wordsOf = plainKindsOf) {
    const kinds = results.flatMap((each) =>
        decisionOf(each) ? otherFailuresOf(each) : wordsOf(each),
    );
    const decisions = results.map(decisionOf).filter(Boolean);
    const labels = decisions.map((each) => (each === "removed" ? "Golden deleted" : "Approved"));
    const earlier = kinds.length > 0 && results.some((result) => result.earlier);
    return [
        ...(earlier ? [badge("quiet", "Earlier run")] : []),
        ...[...new Set(labels)].map((label) => badge("good", label)),
        ...[...new Set(kinds)].map(describeStatus).map(({ tone, label }) => badge(tone, label)),
    ];
}

/**
 * Says how two images differ in something, with the right name for the second.
 * @param {Result} result
 * @param {string} verb "is" or "has"
 * @param {string} actual
 * @param {string} golden
 */
function contrast(result, verb, actual, golden) {
    if (showsChanges) return `${actual}, and before ${golden}`;
    return `${actual}, but the ${result.reference ? "reference" : "golden"} ${verb} ${golden}`;
}

/**
 * Says how a result passed, unless it simply matched the pixels of the common golden.
 * @param {Result} result
 */
export function describeMatch({ status, golden = "", ...result }) {
    if (!describeStatus(status).matches || result.change) return "";
    const kind = result.alternative ? "alternative" : result.golden_variant && "variant";
    const age = result.predates_common ? ", and the variant predates its common golden" : "";
    if (kind) return `matches the ${kind} ${golden.split("/").pop()}${age}`;
    return result.identical_files ? "identical files" : "";
}

/** @param {Result} result */
export function describeMetadata(result) {
    const parts = (result.metadata ?? []).map(
        (each) =>
            `${each.kind}: the image has ${contrast(result, "has", each.actual, each.golden)}`,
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
 * Says what became of the file, where the comparison of its pixels does not.
 * @param {Result} result
 */
export function describeFileChange({ change, status, renamed_from: from, renamed_to: to }) {
    const isSame = describeStatus(status).matches;
    if (from) return `Renamed from ${from}${isSame || !change ? ", with the same pixels" : ""}`;
    if (to) return `Renamed to ${to}`;
    if (change === "changed") return isSame ? "The file changed, but not its picture" : "";
    return change ? describeStatus(change).meaning : "";
}

/**
 * Lists the kinds of its causes, if they leave nothing over. Only then does `approve --only` go by
 * them.
 * @param {Result} result
 */
export function explainingKinds({ causes = [], fully_explained: isExplained }) {
    return isExplained ? [...new Set(causes.map((cause) => cause.kind))].sort() : [];
}

/**
 * Picks the one sentence that says most about a result.
 * @param {Result} result
 */
export function headlineOf(result) {
    const { actual_size: actual, golden_size: golden, reference } = result;
    const sizes =
        actual && golden && contrast(result, "is", formatSize(actual), formatSize(golden));
    const [cause, ...others] = result.causes ?? [];
    const isAll = result.fully_explained && !others.length;
    const diagnosis = cause
        ? cause.text + (isAll ? "" : ", and more")
        : (result.findings?.[0] ?? result.structure)?.text;
    const complaint = result.passed ? "" : result.complaint;
    const mismatch = sizes || describeMetadata(result) || result.mismatch;
    const fileChange = result.error ? "" : describeFileChange(result);
    const explanation = result.error || (!fileChange && result.reason) || complaint;
    const parts = [
        fileChange,
        explanation || capitalised(mismatch || describeMatch(result) || diagnosis || ""),
        !explanation && reference && `Held to ${reference}`,
    ];
    return parts.filter(Boolean).join(" · ");
}
