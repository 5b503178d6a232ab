// Keeps asking whether a later run has replaced the page's own, and `review` also whether the
// goldens have changed.

import { replaceDecisions } from "./decisions.js";
import { byId, fill } from "./dom.js";
import { runScript } from "./planes.js";
import { report, review } from "./report.js";

const CHECK_MILLISECONDS = 2000;

const WARNINGS = {
    replaced: "The run has changed: the tests have run again, and this page shows the old results.",
    gone: "This run's files are gone. The tests are running again, or the pixinspect-report folder is not beside this page.",
    stopped: "pixinspect review has stopped, so this page no longer follows the goldens.",
};

/** @type {(() => void)[]} */
const listeners = [];
let checksBegun = 0;
let checksEnded = 0;

/** @param {() => void} listener */
export function onDecisionsChange(listener) {
    listeners.push(listener);
}

/** @typedef {{warning?: string, decisions?: Parameters<typeof replaceDecisions>[0]}} News */

/** @returns {Promise<News>} */
async function askServer() {
    const decisions = await (await fetch(`decisions?run=${report.stamp}`)).json();
    return decisions ? { decisions } : { warning: WARNINGS.replaced };
}

/** @returns {Promise<News>} */
async function askFolder() {
    // The query keeps the browser from answering out of its cache.
    await runScript(`pixinspect-report/stamp.js?${Date.now()}`);
    const { latestStamp } = /** @type {{latestStamp?: string}} */ (globalThis);
    return latestStamp === report.stamp ? {} : { warning: WARNINGS.replaced };
}

export async function checkRun() {
    const turn = ++checksBegun;
    const { warning, decisions } = await (review ? askServer() : askFolder()).catch(
        () => /** @type {News} */ ({ warning: review ? WARNINGS.stopped : WARNINGS.gone }),
    );
    // A slow answer must not undo a later one.
    if (turn < checksEnded) return;
    checksEnded = turn;
    byId("outdated").hidden = !warning;
    byId("reload").hidden = warning !== WARNINGS.replaced;
    if (warning && warning !== byId("outdated-text").textContent)
        fill(byId("outdated-text"), warning);
    if (decisions && replaceDecisions(decisions)) for (const listener of listeners) listener();
}

export function setUpFreshness() {
    if (report.kind === "pair") return;
    const checkIfIdle = () => checksEnded === checksBegun && !document.hidden && checkRun();
    // A CI server that hosts the page is asked only when the reader comes back to it.
    if (review || location.protocol === "file:") setInterval(checkIfIdle, CHECK_MILLISECONDS);
    addEventListener("focus", checkIfIdle);
    document.addEventListener("visibilitychange", checkIfIdle);
    byId("reload").addEventListener("click", () => location.reload());
}
