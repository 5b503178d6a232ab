// Shows a test's steps in a strip above the pictures, with a link for each shot.

import { addressOf } from "./address.js";
import { isApproved, onApprovalChange } from "./approval.js";
import { badge, byId, el, fill } from "./dom.js";
import { dataAddress } from "./planes.js";
import { report } from "./report.js";
import { badgesOf, statusesOf } from "./results.js";
import { renderOnChange, state } from "./state.js";
/** @import { Scene, Step, Summary } from "./types.js" */

/** @param {Step} step */
function describeStep({ line, frame, state: outcome }) {
    if (outcome === "not-reached") return `${line}: not reached`;
    return `${line}: ${outcome === "done" ? "ended" : "failed"} on frame ${frame}`;
}

/** @param {Summary | undefined} result */
function shotThumbnail(result) {
    if (!result?.has_images) return el("span", "picture");
    return Object.assign(el("img", "picture"), { alt: "", src: dataAddress(result.index, "png") });
}

/**
 * A timeout fails every shot of its case, but here only the step that timed out says so.
 * @param {Step} step
 * @param {Summary | undefined} result
 */
function stepBadges({ shot, state: outcome }, result) {
    if (outcome === "not-reached") return [badge("quiet", "Not reached")];
    if (!result) return outcome === "failed" ? [badge("bad", "Failed")] : [];
    if (isApproved(result)) return [badge("good", "Approved")];
    const own = statusesOf(result).filter((status) => status !== "timed-out");
    if (!shot || outcome === "failed") return badgesOf([result]);
    if (!own.length) return [badge("quiet", "Taken")];
    return badgesOf([{ ...result, status: own[0], failures: own }]);
}

/**
 * Makes the card of a shot or of the step that failed. It leads to that result, if there is one.
 * @param {Step} step
 * @param {Summary | undefined} result
 * @param {Scene} scene
 */
function stepCard(step, result, scene) {
    const words = el(
        "span",
        "words",
        el("b", "", step.shot ?? step.line),
        el("span", "", ...stepBadges(step, result)),
    );
    const card = el("a", `step-card ${step.state}`, shotThumbnail(result), words);
    card.title = describeStep(step);
    if (result) card.href = addressOf(result);
    if (result === scene.summary) card.setAttribute("aria-current", "page");
    return card;
}

/** @param {Scene} scene */
function renderSteps(scene) {
    const { steps = [], case: caseName } = scene.result;
    /** @param {string | undefined} name */
    const named = (name) => report.results.find((each) => each.name === name);
    /** @type {HTMLElement[]} */
    const parts = [];
    for (const step of steps) {
        if (step.shot || step.state === "failed") {
            const result = named(step.shot ? `${caseName}/${step.shot}` : caseName);
            parts.push(stepCard(step, result, scene));
            continue;
        }
        if (!parts.at(-1)?.matches(".between")) parts.push(el("span", "between"));
        const line = el("code", step.state, step.line);
        line.title = describeStep(step);
        parts.at(-1)?.append(line);
    }
    const strip = byId("steps");
    const hadFocus = strip.contains(document.activeElement);
    fill(strip, ...parts);
    strip.hidden = !steps.length;
    const current = /** @type {HTMLElement | null} */ (strip.querySelector("[aria-current]"));
    current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) current?.focus();
}

export function setUpSteps() {
    // The links hold the reader's settings, so they are made again when any of those changes.
    renderOnChange(() => [addressOf(state.opened)], renderSteps);
    onApprovalChange(() => state.scene && renderSteps(state.scene));
}
