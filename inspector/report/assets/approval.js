// Keeps the ticked results, and approves them by a command to copy or through `pixinspect review`.

import { announce, copyTextOf } from "./clipboard.js";
import { byId, fill } from "./dom.js";
import { countOf, shellQuote } from "./format.js";
import { report, review } from "./report.js";
import { callout } from "./widgets.js";
/** @import { JsonObject, Result, Summary } from "./types.js" */

/** @type {Set<Summary>} */
const ticked = new Set();
/** @type {Set<Summary>} These were approved through this page. */
const approved = new Set(report.results.filter((result) => review?.approved.includes(result.name)));

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener Called after results are ticked, unticked or approved. */
export function onApprovalChange(listener) {
    listeners.push(listener);
}

/** @param {Summary} result */
export function isApproved(result) {
    return approved.has(result);
}

/** @param {Summary} result */
export function canApprove(result) {
    return Boolean(result.approve) && !approved.has(result);
}

/**
 * Ticks all that can be approved, or unticks them if they are all ticked already.
 * @param {Summary[]} results
 */
export function toggleTicks(results) {
    const approvable = results.filter(canApprove);
    const ticks = !approvable.every((result) => ticked.has(result));
    for (const result of approvable) ticked[ticks ? "add" : "delete"](result);
    renderApproval();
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

/** @param {Result[]} results */
export function approvalCommand(results) {
    return [report.approve_prefix, ...results.map((result) => shellQuote(result.name))].join(" ");
}

function renderApproval() {
    byId("approval").hidden = !ticked.size;
    fill(byId("ticked-count"), `${countOf(ticked.size, "image")} ticked`);
    fill(byId("approve-command"), approvalCommand(tickedResults()));
    for (const listener of listeners) listener();
}

/** @param {Summary[]} results @param {boolean} knownWrong @returns {Promise<JsonObject>} */
async function requestApproval(results, knownWrong) {
    const names = results.map((result) => result.name);
    const body = JSON.stringify({ run: review?.run, names, known_wrong: knownWrong });
    try {
        return await (await fetch("approve", { method: "POST", body })).json();
    } catch {
        return { error: "No answer from pixinspect review. Is it still running?" };
    }
}

/** @param {Summary[]} results @param {boolean} [knownWrong] */
export async function approve(results, knownWrong = false) {
    if (!review || !results.length) return;
    const answer = await requestApproval(results, knownWrong);
    const done = new Set(
        (answer.approved ?? []).map((/** @type {JsonObject} */ each) => each.name),
    );
    for (const result of results.filter((each) => done.has(each.name))) {
        approved.add(result);
        ticked.delete(result);
    }
    renderApproval();
    if (done.size) announce(`${knownWrong ? "Pinned" : "Approved"} ${countOf(done.size, "image")}`);
    if (done.size === results.length) return;
    const refusals = (answer.refused ?? []).map((/** @type {JsonObject} */ each) =>
        callout("bad", each.name, each.reason),
    );
    fill(
        byId("refusals"),
        ...(refusals.length ? refusals : [callout("bad", "Error", answer.error)]),
    );
    /** @type {HTMLDialogElement} */ (byId("refused")).showModal();
}

export function setUpApproval() {
    byId("approve-ticked").hidden = !review;
    byId("copy-approval").classList.toggle("primary", !review);
    byId("approve-ticked").addEventListener("click", () => approve(tickedResults()));
    byId("copy-approval").addEventListener("click", () => copyTextOf(byId("approve-command")));
    byId("untick").addEventListener("click", () => toggleTicks(tickedResults()));
}
