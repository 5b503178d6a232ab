// Builds the Summary tab: what explains a result, its measurements, and what to do about it.

import { addressOf } from "./address.js";
import { copyable } from "./clipboard.js";
import { commandFor } from "./commands.js";
import { decisionOf } from "./decisions.js";
import { button, dim, el } from "./dom.js";
import { capitalised, countOf, formatCount, formatNumber, formatSize, numberOf } from "./format.js";
import { goToPixel } from "./probe.js";
import { showBox } from "./regions.js";
import { canRemove, removalButton } from "./removal.js";
import { report, showsChanges } from "./report.js";
import { describeFileChange, describeMatch, describeMetadata, describeStatus } from "./results.js";
import { callout } from "./widgets.js";
/** @import { Child } from "./dom.js" */
/** @import { Finding, JsonObject, Measure, Result, Scene, Size, Summary } from "./types.js" */

/** A difference is a fault in a test, and only news in a report of changes. */
const DIFFERENCE_TONE = showsChanges ? "new" : "bad";

/** @param {[string, Child | Child[]][]} facts Those without a value are left out. */
function factList(facts) {
    const known = facts.filter(([, value]) => [value].flat().some(Boolean));
    return el(
        "dl",
        "",
        ...known.flatMap(([name, value]) => [el("dt", "", name), el("dd", "", ...[value].flat())]),
    );
}

/** Links to another result, if the report has it. @param {string} name */
function resultLink(name) {
    const result = report.results.find((each) => each.name === name);
    return result ? Object.assign(el("a", "result-link", name), { href: addressOf(result) }) : name;
}

/** @param {Scene} scene @param {Finding} finding */
function describeFinding(scene, finding) {
    return [
        `${capitalised(finding.text)} `,
        button("link", () => showBox(scene, finding), `at ${finding.x},${finding.y}`),
    ];
}

/** @param {Scene} scene */
function causeCallouts(scene) {
    const { causes = [], fully_explained: isExplained } = scene.measured;
    return causes.map(({ text, explained, x = 0, y = 0, width = 0, height = 0 }, index) => {
        const percent = Math.floor(100 * explained + 1e-6);
        const isLast = index === causes.length - 1;
        return callout(
            "new",
            index ? "And" : "Likely cause",
            capitalised(text),
            width > 0 && " ",
            width > 0 &&
                button("link", () => showBox(scene, { x, y, width, height }), `at ${x},${y}`),
            ". ",
            dim(`Explains ${percent || "under 1"}% of the difference.`),
            isLast && !isExplained && dim(" Something else differs too."),
        );
    });
}

/** @param {Scene} scene */
function triageCallout(scene) {
    const { triage, structure, findings } = scene.result;
    if (!triage) return null;
    const { tone, label, meaning } = describeStatus(triage);
    // In driver mode the findings have callouts of their own.
    if (structure && !findings?.length)
        return callout(tone, label, ...describeFinding(scene, structure));
    const caution = triage === "noise" && dim("That is a guess, and can miss a small fault.");
    return callout(tone, label, `${meaning}. `, caution);
}

/**
 * Says what to do about a result that has a new name, or has lost its image.
 * @param {Summary} summary
 */
function fileCallout(summary) {
    const { change, renamed_from: from, renamed_to: to } = summary;
    if (change) {
        const text = describeFileChange(summary);
        return text && callout("quiet", describeStatus(change).label, text);
    }
    if (decisionOf(summary) === "removed")
        return callout("good", "Gone", "Its golden is no longer in the folder of goldens.");
    if (canRemove(summary))
        return callout(
            "warn",
            "What to do",
            "Nothing makes this image any more. If that is intended, delete its golden. If not, fix the test or restore its input. ",
            removalButton([summary]),
        );
    if (from)
        return callout(
            "quiet",
            "Renamed",
            "It has the pixels of ",
            resultLink(from),
            ", which is missing. Approving it moves that golden to this name.",
        );
    if (to)
        return callout(
            "quiet",
            "Renamed",
            "Its pixels are now those of ",
            resultLink(to),
            ". Approve that result to move this golden.",
        );
    return (
        summary.status === "missing" &&
        callout(
            "warn",
            "What to do",
            "Find out why the test did not make this image. ",
            !summary.reference &&
                "Its golden is not offered for deletion, since it may still be wanted.",
        )
    );
}

/**
 * Makes a callout for each thing that helps to explain the result.
 * @param {Scene} scene
 */
function explanations(scene) {
    const { result, measured } = scene;
    const { renderer, golden_renderer: goldenRenderer, failing_pixels: failing } = result;
    const allHidden =
        !result.passed && !showsChanges && failing && failing === result.failing_hidden_pixels;
    return [
        ...scene.problems.map((problem) => callout("bad", "Not shown", problem)),
        result.passed &&
            !result.change &&
            !scene.width &&
            result.width !== undefined &&
            callout("quiet", "No pictures", "Images that pass are not copied into the results."),
        result.earlier &&
            callout("quiet", "Earlier run", "The last run did not include this test."),
        result.error && callout("bad", "Error", result.error),
        result.reason &&
            callout(result.passed || result.change ? "quiet" : "bad", "Reason", result.reason),
        fileCallout(scene.summary),
        result.reference &&
            callout(
                "quiet",
                "Reference",
                "It was held to the image of ",
                resultLink(result.reference),
                ", and not to a golden, so it cannot be approved.",
            ),
        triageCallout(scene),
        result.approve_known_wrong &&
            !result.known_wrong &&
            result.passed &&
            callout(
                "warn",
                "Not pinned",
                "Any wrong picture passes here. Pin this one, and any other fails.",
            ),
        describeMatch(result) &&
            callout(
                result.predates_common ? "warn" : "quiet",
                "Match",
                capitalised(describeMatch(result)),
            ),
        describeMetadata(result) &&
            callout(DIFFERENCE_TONE, "Shown differently", capitalised(describeMetadata(result))),
        result.mismatch && callout(DIFFERENCE_TONE, "Mismatch", capitalised(result.mismatch)),
        ...causeCallouts(scene),
        ...(measured.findings ?? []).map((finding) =>
            callout(DIFFERENCE_TONE, capitalised(finding.kind), ...describeFinding(scene, finding)),
        ),
        ...Object.entries(result.non_finite ?? {}).map(([side, found]) =>
            callout(
                "warn",
                "Not finite",
                `The ${side} has ${countOf(found.nan_pixels, "pixel")} with NaN and ${formatCount(found.infinite_pixels)} with an infinity, `,
                button(
                    "link",
                    () => goToPixel(scene, found.first),
                    `from ${found.first.x},${found.first.y}`,
                ),
            ),
        ),
        Boolean(allHidden) &&
            callout(
                "warn",
                "Hint",
                "Every failing pixel has alpha 0 in both images; ignore-hidden forgives them.",
            ),
        (!result.passed || result.mode_reason !== undefined) &&
            renderer &&
            goldenRenderer &&
            renderer !== goldenRenderer &&
            callout(
                "warn",
                "Renderer",
                `The ${showsChanges ? "earlier picture" : result.reference ? "reference" : "golden"} was made by another renderer: ${goldenRenderer}`,
            ),
        ...(result.warnings ?? []).map((warning) => callout("warn", "Warning", warning)),
    ];
}

/** @param {JsonObject} metrics */
function describeMetrics({ rmse, psnr, flip, ssim, yiq }) {
    /** @param {Measure} value */
    const short = (value) => formatNumber(numberOf(value), 4);
    return [
        rmse !== undefined && `RMSE ${short(rmse)}, PSNR ${short(psnr)} dB`,
        flip && `FLIP mean ${short(flip.mean)}, max ${short(flip.max)}`,
        ssim && `SSIM mean ${short(ssim.mean)}, lowest channel ${short(ssim.lowest)}`,
        yiq && `YIQ ${countOf(yiq.pixels, "pixel")}`,
    ]
        .filter(Boolean)
        .join(" · ");
}

/** @param {Result} result */
function describeRule({ mode, mode_reason: reason, rule = {} }) {
    const options = Object.entries(rule).filter(([key]) => key !== "mode");
    const words = options.map(([key, value]) => `${key} ${[value].flat().join(" ")}`);
    if (reason) return [`auto: ${reason}`, ...words].join("; ");
    return (
        mode &&
        [`${mode} mode`, ...(words.length || mode !== "pixel" ? words : ["exact"])].join(", ")
    );
}

/** @param {Result} result */
function describeFailing({ failing_pixels: failing, allowed_pixels: allowed, mode }) {
    const counts =
        failing !== undefined && allowed !== undefined && (mode === "pixel" || mode === "yiq");
    return counts && `${countOf(failing, "pixel")}; the limit is ${formatCount(allowed)}`;
}

/** @param {Scene} scene */
function commandList({ result, summary }) {
    /** @param {string | undefined} prefix @param {string} [id] */
    const offer = (prefix, id) => copyable(commandFor(prefix, [result]), id);
    const removes = canRemove(summary);
    return factList([
        ["Command", result.command && copyable(result.command)],
        ["Delete its golden", removes && offer(report.remove_prefix, "remove-command")],
        ["Run again", result.rerun && copyable(result.rerun)],
        ["Approve", result.approve && offer(report.approve_prefix)],
        ["Pin it", result.approve_known_wrong && offer(report.pin_prefix, "pin-command")],
        ["Confirm", result.confirm && offer(report.approve_prefix)],
    ]);
}

/** @param {Scene} scene */
export function summaryTab(scene) {
    const { result, measured } = scene;
    const size = result.actual_size ?? scene.actual ?? scene.reference ?? (result.width && result);
    const noise = Object.entries(result.driver ?? {}).map(
        ([kind, share]) => `${kind}\u00a0${formatNumber(Math.round(100 * numberOf(share)))}%`,
    );
    const measurements = factList([
        ["Rule", !showsChanges && describeRule(measured)],
        ["Failing", !showsChanges && describeFailing(measured)],
        ["Limits used", noise.join(", ")],
        ["Metrics", describeMetrics(measured.metrics ?? {})],
        ["Size", size ? formatSize(/** @type {Size} */ (size)) : ""],
        ["Renderer", result.renderer],
        ["Golden", result.golden],
        ["Known wrong", result.known_wrong],
        ["Time", result.seconds ? `${result.seconds.toFixed(2)} s` : ""],
    ]);
    const commands = showsChanges ? null : commandList(scene);
    return [
        ...explanations(scene),
        el("div", "columns", measurements, commands?.firstChild && commands),
    ];
}
