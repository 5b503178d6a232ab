// Keeps the ticked results, and approves them by a command to copy or through `pixinspect review`.

import { announce, copyTextOf } from "./clipboard.js";
import { approvalCommand } from "./commands.js";
import { decisionOf, isSettled } from "./decisions.js";
import { byId, el, fill } from "./dom.js";
import { countOf } from "./format.js";
import { checkRun, onDecisionsChange } from "./freshness.js";
import { report, review } from "./report.js";
import { hasFailed } from "./results.js";
import { keepForTab, keptForTab } from "./storage.js";
import { callout } from "./widgets.js";
/** @import { JsonObject, Summary } from "./types.js" */

/** @type {Set<Summary>} */
const ticked = new Set();

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener Called after a tick or a decision has changed. */
export function onApprovalChange(listener) {
    listeners.push(listener);
}

/** @param {Summary} result */
export function isApproved(result) {
    return isSettled(result) && decisionOf(result) !== "removed";
}

/** @param {Summary} result */
export function canApprove(result) {
    return Boolean(result.approve) && !decisionOf(result);
}

/** @param {Summary} result */
export function isTicked(result) {
    return ticked.has(result);
}

/**
 * A page on disk cannot see the goldens, so there the ticks are all that it has to go by.
 * @param {Summary} result
 */
export function isLeftToReview(result) {
    return hasFailed(result) && !(review ? isSettled(result) : ticked.has(result));
}

/**
 * Ticks all that can be approved, or unticks them if they are all ticked already.
 * @param {Summary[]} results
 */
export function toggleTicks(results) {
    const approvable = results.filter(canApprove);
    const ticks = !approvable.every((result) => ticked.has(result));
    for (const result of approvable) ticked[ticks ? "add" : "delete"](result);
    ticksChanged();
}

/** @param {HTMLInputElement} box @param {Summary[]} results */
export function showTicks(box, results) {
    const approvable = results.filter(canApprove);
    const count = approvable.filter((result) => ticked.has(result)).length;
    box.checked = count > 0 && count === approvable.length;
    box.indeterminate = count > 0 && count < approvable.length;
    box.disabled = !approvable.length;
}

export function tickedResults() {
    return report.results.filter((result) => ticked.has(result));
}

function renderApproval() {
    byId("approval").hidden = !ticked.size;
    fill(byId("ticked-count"), `${countOf(ticked.size, "image")} ticked`);
    fill(byId("approve-command"), approvalCommand(tickedResults()));
}

function ticksChanged() {
    const names = tickedResults().map((result) => result.name);
    keepForTab("ticks", { run: report.stamp, names });
    renderApproval();
    for (const listener of listeners) listener();
}

/** The ticks of another run are dropped, since they were not for these pictures. */
function restoreTicks() {
    const stored = keptForTab("ticks");
    const names = new Set(stored && stored.run === report.stamp ? stored.names : []);
    for (const result of report.results)
        if (names.has(result.name) && canApprove(result)) ticked.add(result);
}

function dropDecidedTicks() {
    for (const result of ticked) if (!canApprove(result)) ticked.delete(result);
    ticksChanged();
}

/** @param {Summary[]} results @param {JsonObject} options @returns {Promise<JsonObject>} */
async function requestApproval(results, options) {
    const names = results.map((result) => result.name);
    const body = JSON.stringify({ run: report.stamp, names, ...options });
    try {
        return await (await fetch("approve", { method: "POST", body })).json();
    } catch {
        return { error: "No answer from pixinspect review. Is it still running?" };
    }
}

/**
 * Has `review` change the goldens, and tells the reader what came of it.
 * @param {Summary[]} results
 * @param {{known_wrong?: boolean, remove?: boolean}} options
 * @param {(count: number) => string} describeDone
 */
export async function changeGoldens(results, options, describeDone) {
    if (!review || !results.length) return;
    // Compressing hundreds of images takes many seconds.
    const working = el("p", "working", `Working on ${countOf(results.length, "golden")}…`);
    document.body.append(working);
    const { approved = [], refused = [], error } = await requestApproval(results, options);
    await checkRun();
    working.remove();
    if (approved.length) announce(describeDone(approved.length));
    const complaints = [
        ...refused.map((/** @type {JsonObject} */ each) => callout("bad", each.name, each.reason)),
        ...approved.flatMap((/** @type {JsonObject} */ each) =>
            each.warning ? [callout("warn", each.name, `Written, but ${each.warning}`)] : [],
        ),
        ...(error && !refused.length ? [callout("bad", "Error", error)] : []),
    ];
    if (!complaints.length) return;
    fill(byId("refusals"), ...complaints);
    /** @type {HTMLDialogElement} */ (byId("refused")).showModal();
}

/** @param {Summary[]} results @param {boolean} [knownWrong] */
export function approve(results, knownWrong = false) {
    const verb = knownWrong ? "Pinned" : "Approved";
    return changeGoldens(
        results,
        { known_wrong: knownWrong },
        (count) => `${verb} ${countOf(count, "image")}`,
    );
}

export function setUpApproval() {
    byId("approve-ticked").hidden = !review;
    byId("copy-approval").classList.toggle("primary", !review);
    byId("approve-ticked").addEventListener("click", () => approve(tickedResults()));
    byId("copy-approval").addEventListener("click", () => copyTextOf(byId("approve-command")));
    byId("untick").addEventListener("click", () => toggleTicks(tickedResults()));
    onDecisionsChange(dropDecidedTicks);
    restoreTicks();
    renderApproval();
}
