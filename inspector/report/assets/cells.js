// Fills a row of the overview's list: a result, a group with one cause, or an animation.

import { addressOf } from "./address.js";
import { framesOf } from "./animation.js";
import { button, dim, el } from "./dom.js";
import { countOf, formatCount, formatNumber, formatShare, numberOf } from "./format.js";
import { checkRun } from "./freshness.js";
import { dataAddress } from "./planes.js";
import { showsChanges } from "./report.js";
import { describeStatus, headlineOf, isNotable } from "./results.js";
/** @import { Row } from "./rows.js" */
/** @import { Summary } from "./types.js" */

/** @param {Summary} result */
export function thumbnails(result) {
    if (!result.has_images) return el("span", "thumbnails none", result.passed ? "" : "No image");
    const image = el("img", "thumbnails");
    const golden = result.reference ? "Reference" : "Golden";
    image.alt = `${showsChanges ? "Before, after" : `${golden}, actual`} and difference`;
    image.src = dataAddress(result.index, "png");
    // The gallery leaves out the golden, unless there is no other picture.
    image.classList.toggle("only-golden", result.status === "missing");
    image.addEventListener("error", () => {
        image.replaceWith(el("span", "thumbnails none", "Not available"));
        checkRun();
    });
    return image;
}

/** @param {Summary} result @param {string} text */
function linkTo(result, text) {
    const link = el("a", "", el("bdi", "", text));
    return Object.assign(link, { href: addressOf(result), tabIndex: -1, title: text });
}

/** @param {Row} row */
function groupCells({ title = "", members }) {
    const names = members
        .slice(0, 8)
        .map((result) => result.name)
        .join(", ");
    const isPartial = members.some((result) => result.causes?.length && !result.fully_explained);
    const cause = isPartial ? "partly explained" : "with this cause";
    return [
        el("span", "what", el("b", "", el("i", "chevron"), title), dim(names)),
        el("span", "figures", el("b", "", countOf(members.length, "result")), dim(cause)),
    ];
}

/** @param {Row} row @param {() => void} toggleFold */
function animationCells({ animation = "", members }, toggleFold) {
    const [first] = members;
    const frames = framesOf(first);
    const [bad, listed] = [frames.filter(isNotable), members.filter(isNotable)];
    const word = showsChanges ? "changed" : "bad";
    /** @param {Summary[]} some */
    const firstOf = (some) =>
        some.reduce((low, each) => Math.min(low, each.animation?.frame ?? 0), Infinity);
    const parts = [
        bad.length ? `First ${word} frame: ${firstOf(bad)}` : "Every frame passed",
        listed.length < bad.length &&
            `The filter leaves ${formatCount(members.length)}, from frame ${first.animation?.frame}`,
        isNotable(first) && headlineOf(first),
    ];
    const fold = button("fold quiet", toggleFold, el("i", "chevron"));
    fold.tabIndex = -1;
    fold.title = "Show or hide the frames (→ and ←)";
    fold.setAttribute("aria-label", "Show or hide the frames");
    const total = countOf(frames.length, "frame");
    // A report of changes has only the frames that changed, so it cannot say how many there are.
    const share = bad.length && !showsChanges ? `${formatCount(bad.length)} of ${total}` : total;
    return [
        el(
            "span",
            "what",
            el("span", "name", fold, linkTo(first, animation)),
            dim(parts.filter(Boolean).join(" · ")),
        ),
        el("span", "figures", el("b", "", share), bad.length > 0 && dim(word)),
    ];
}

/** @param {Row} row */
function resultCells({ members: [result], shape }) {
    const { differing_pixels: differing, compared_pixels: compared = 0 } = result;
    const headline =
        headlineOf(result) ||
        (result.passed || differing ? "" : describeStatus(result.status).meaning);
    const offer =
        result.passed && result.approve_known_wrong
            ? " · Any wrong picture passes until you pin this one"
            : "";
    const largest = `up to Δ ${formatNumber(numberOf(result.max_delta), 4)}`;
    const figures = differing
        ? [
              el("b", "", `${formatCount(differing)} px`),
              dim(shape === "short" ? largest : `${formatShare(differing, compared)}, ${largest}`),
          ]
        : [];
    return [
        el("span", "what", linkTo(result, result.name), headline && dim(headline + offer)),
        el("span", "figures", ...figures),
    ];
}

/** @param {Row} row @param {() => void} toggleFold */
export function cellsOf(row, toggleFold) {
    if (row.animation) return animationCells(row, toggleFold);
    return row.title ? groupCells(row) : resultCells(row);
}
