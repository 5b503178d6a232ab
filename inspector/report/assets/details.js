// Shows a result's details in tabs under the pictures.

import { approvalCommand } from "./approval.js";
import { historyTab } from "./blame.js";
import { copyable } from "./clipboard.js";
import { badge, button, byId, dim, el, fill, note, table } from "./dom.js";
import {
    capitalised,
    countOf,
    formatCount,
    formatNumber,
    formatSize,
    numberOf,
    shellQuote,
} from "./format.js";
import { goToPixel } from "./probe.js";
import { showBox } from "./regions.js";
import { report } from "./report.js";
import { describeMatch, describeMetadata, statusesOf } from "./results.js";
import { renderOnChange, state } from "./state.js";
import { threadsTab } from "./threads.js";
import { timingsTab } from "./timings.js";
import { callout, renderChoices } from "./widgets.js";
/** @import { Child } from "./dom.js" */
/** @import { JsonObject, Measure, Message, Result, Scene, Size } from "./types.js" */

/** A tab about one kind of failure has that status as its id, and opens first for it. */
/** @typedef {{id: string, title: string, count?: number, build: () => Child[]}} Tab */

/** @param {[string, Child | Child[]][]} facts Those without a value are left out. */
function factList(facts) {
    const known = facts.filter(([, value]) => [value].flat().some(Boolean));
    return el(
        "dl",
        "",
        ...known.flatMap(([name, value]) => [el("dt", "", name), el("dd", "", ...[value].flat())]),
    );
}

/**
 * Makes a callout for each thing that helps to explain the result.
 * @param {Scene} scene
 */
function explanations(scene) {
    const { result, measured } = scene;
    const { renderer, golden_renderer: goldenRenderer, failing_pixels: failing } = result;
    const allHidden = !result.passed && failing && failing === result.failing_hidden_pixels;
    return [
        ...scene.problems.map((problem) => callout("bad", "Not shown", problem)),
        result.passed &&
            !scene.width &&
            result.width !== undefined &&
            callout("quiet", "No pictures", "Images that pass are not copied into the results."),
        result.earlier &&
            callout("quiet", "Earlier run", "The last run did not include this test."),
        result.error && callout("bad", "Error", result.error),
        result.reason && callout(result.passed ? "quiet" : "bad", "Reason", result.reason),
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
            callout("bad", "Shown differently", capitalised(describeMetadata(result))),
        result.mismatch && callout("bad", "Mismatch", capitalised(result.mismatch)),
        ...(measured.causes ?? []).map(({ text, explained }, index) =>
            callout(
                "new",
                index ? "Or" : "Likely cause",
                `${capitalised(text)}. `,
                dim(`Explains ${Math.floor(100 * explained)}% of the difference.`),
            ),
        ),
        ...(measured.findings ?? []).map((finding) =>
            callout(
                "bad",
                capitalised(finding.kind),
                `${capitalised(finding.text)} `,
                button("link", () => showBox(scene, finding), `at ${finding.x},${finding.y}`),
            ),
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
        !result.passed &&
            renderer &&
            goldenRenderer &&
            renderer !== goldenRenderer &&
            callout(
                "warn",
                "Renderer",
                `The golden was made by another renderer: ${goldenRenderer}`,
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
function describeRule({ mode, rule = {} }) {
    const options = Object.entries(rule).filter(([key]) => key !== "mode");
    const words = options.map(([key, value]) => `${key} ${[value].flat().join(" ")}`);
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
function summaryTab(scene) {
    const { result, measured } = scene;
    const size = result.actual_size ?? scene.actual ?? scene.reference ?? (result.width && result);
    const noise = Object.entries(result.driver ?? {}).map(
        ([kind, share]) => `${kind}\u00a0${formatNumber(Math.round(100 * numberOf(share)))}%`,
    );
    const measurements = factList([
        ["Rule", describeRule(measured)],
        ["Failing", describeFailing(measured)],
        ["Limits used", noise.join(", ")],
        ["Metrics", describeMetrics(measured.metrics ?? {})],
        ["Size", size ? formatSize(/** @type {Size} */ (size)) : ""],
        ["Renderer", result.renderer],
        ["Golden", result.golden],
        ["Known wrong", result.known_wrong],
        ["Time", result.seconds ? `${result.seconds.toFixed(2)} s` : ""],
    ]);
    const commands = factList([
        ["Command", result.command && copyable(result.command)],
        ["Run again", result.rerun && copyable(result.rerun)],
        ["Approve", result.approve && copyable(approvalCommand([result]))],
        [
            "Pin it",
            result.approve_known_wrong &&
                copyable(`${report.pin_prefix} ${shellQuote(result.name)}`, "pin-command"),
        ],
        ["Confirm", result.confirm && copyable(approvalCommand([result]))],
    ]);
    return [
        ...explanations(scene),
        el("div", "columns", measurements, commands.firstChild && commands),
    ];
}

/** @param {Message[]} messages */
function messagesTab(messages) {
    const tones = new Map([
        ["error", "bad"],
        ["performance", "warn"],
    ]);
    const rows = messages.map(({ kind, text, frame, group, count, allowed }) => [
        allowed ? badge("quiet", `allowed ${kind}`) : badge(tones.get(kind) ?? "quiet", kind),
        el("code", "", text),
        group,
        String(frame ?? ""),
        formatCount(count ?? 1),
    ]);
    return [table(["Kind", "Message", "Debug group", "Frame#", "Times#"], rows)];
}

/** @param {JsonObject[]} findings */
function memoryTab(findings) {
    return findings.flatMap(({ kind, summary, text }) => [
        callout("bad", capitalised(String(kind)), summary),
        el("pre", "", text),
    ]);
}

/** @param {Result} result */
function logTab({ output, output_cut: cut }) {
    return [
        cut && note("The end of a longer log, which is in the results folder."),
        el("pre", "", output),
    ];
}

/** @param {Scene} scene @returns {Tab[]} */
export function tabsOf(scene) {
    const { messages = [], memory = [], explanation, profile, budget, output } = scene.result;
    const { threads = [], threads_problem: threadsProblem } = scene.result;
    return [
        { id: "summary", title: "Summary", build: () => summaryTab(scene) },
        messages.length && {
            id: "api-error",
            title: "API messages",
            count: messages.length,
            build: () => messagesTab(messages),
        },
        memory.length && {
            id: "memory-error",
            title: "Memory",
            count: memory.length,
            build: () => memoryTab(memory),
        },
        (threads.length || threadsProblem) && {
            id: "threads",
            title: "Threads",
            count: threads.length,
            build: () => threadsTab(threads, threadsProblem),
        },
        explanation && {
            id: "history",
            title: "Pixel history",
            count: explanation.writes?.length,
            build: () => historyTab(scene, explanation),
        },
        (profile || budget) && {
            id: "over-budget",
            title: "Timings",
            build: () => timingsTab(profile ?? {}, budget ?? []),
        },
        output && { id: "log", title: "Log", build: () => logTab(scene.result) },
    ].flatMap((tab) => tab || []);
}

/**
 * @param {Scene} scene
 * @param {string[]} wanted The first tab with one of these ids opens, or else the summary.
 */
export function showTab(scene, ...wanted) {
    const tabs = tabsOf(scene);
    const chosen = tabs.find((tab) => wanted.includes(tab.id)) ?? tabs[0];
    const choices = tabs.map(({ id, title, count }) => [id, count ? `${title} (${count})` : title]);
    renderChoices("tabs", choices, chosen.id, (id) => {
        byId("details").classList.remove("folded");
        if (state.scene) showTab(state.scene, id);
    });
    byId("tabs").hidden = false;
    byId("details").dataset.tab = chosen.id;
    fill(byId("tab-body"), ...chosen.build());
    byId("tab-body").scrollTop = chosen.id === "log" ? byId("tab-body").scrollHeight : 0;
}

/**
 * A result without pictures has room for all tabs at once, one under another.
 * @param {Scene} scene
 */
function renderDetails(scene) {
    if (scene.width) return showTab(scene, ...statusesOf(scene.result));
    const sections = tabsOf(scene).map((tab) =>
        el("section", "", el("h2", "", tab.title), ...tab.build()),
    );
    fill(byId("tab-body"), ...sections);
    byId("tab-body").scrollTop = 0;
}

export function toggleDetails() {
    const folded = byId("details").classList.toggle("folded");
    byId("fold").setAttribute("aria-expanded", String(!folded));
}

export function setUpDetails() {
    renderOnChange(() => [], renderDetails);
    byId("fold").addEventListener("click", toggleDetails);
}
