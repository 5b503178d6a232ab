// Shows a result's details in tabs under the pictures.

import { historyTab } from "./blame.js";
import { badge, byId, el, fill, note, table } from "./dom.js";
import { capitalised, formatCount } from "./format.js";
import { onDecisionsChange } from "./freshness.js";
import { statusesOf } from "./results.js";
import { renderOnChange, state } from "./state.js";
import { summaryTab } from "./summary.js";
import { threadsTab } from "./threads.js";
import { timingsTab } from "./timings.js";
import { callout, renderChoices } from "./widgets.js";
/** @import { Child } from "./dom.js" */
/** @import { JsonObject, Message, Result, Scene } from "./types.js" */

/** A tab about one kind of failure has that status as its id, and opens first for it. */
/** @typedef {{id: string, title: string, count?: number, build: () => Child[]}} Tab */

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

/** @type {{animation?: string, wanted: string[]}} The frames of one animation keep their tab. */
let last = { wanted: [] };

/**
 * @param {Scene} scene
 * @param {string[]} wanted The first tab with one of these ids opens, or else the summary.
 */
export function showTab(scene, ...wanted) {
    last = { animation: scene.summary.animation?.name, wanted };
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
    const keepsTab = last.animation && last.animation === scene.summary.animation?.name;
    if (scene.width) return showTab(scene, ...(keepsTab ? last.wanted : statusesOf(scene.result)));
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
    // The summary of a missing result offers to delete its golden only while that is there.
    onDecisionsChange(
        () => state.scene?.summary.status === "missing" && renderDetails(state.scene),
    );
    byId("fold").addEventListener("click", toggleDetails);
}
