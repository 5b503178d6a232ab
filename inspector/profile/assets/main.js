// Fills the profile page from the data that the tool wrote into it.

import { badge, byId, el, fill, readJson } from "../../report/assets/dom.js";
import { flameSection } from "./flame.js";
import { CLOCKS, formatAmount, formatMilliseconds } from "./format.js";
import { formatBytes, memorySection, tallySections } from "./memory.js";
import { drawPlot } from "./plot.js";
import {
    baselineSection,
    bottleneckSection,
    callSection,
    cpuSections,
    drawSection,
    frameTable,
    passSection,
    stallSection,
} from "./tables.js";
/** @import { Profile } from "./types.js" */

/** @param {Profile} profile */
function showHeadline(profile) {
    const perFrame = (/** @type {number} */ sum) => formatAmount(sum / profile.frames);
    const figures = [
        ["Frames per second", profile.fps.toFixed(1)],
        ["Median frame", `${formatMilliseconds(profile.frame_ms.median)} ms`],
        ["Median GPU time", `${formatMilliseconds(profile.gpu_ms?.median)} ms`],
        [
            `Worst frame (${profile.frame_ms.worst_frame})`,
            `${formatMilliseconds(profile.frame_ms.max)} ms`,
        ],
        ["Draws a frame", perFrame(profile.draws)],
        ["Primitives a frame", perFrame(profile.primitives)],
    ];
    if (profile.memory) figures.push(["GPU memory", formatBytes(profile.memory.bytes)]);
    fill(
        byId("headline"),
        ...figures.map(([name, value]) => el("div", "", el("dt", "", name), el("dd", "", value))),
    );
}

/** @param {Profile} profile */
function showProfile(profile) {
    fill(byId("subject"), profile.subject.join(" "));
    fill(
        byId("conditions"),
        [
            profile.group && `only the group “${profile.group}”`,
            `${formatAmount(profile.frames)} frames${profile.runs > 1 ? ` in ${profile.runs} runs` : ""} ` +
                `after ${profile.warmup} of warm-up`,
            `${profile.renderer} (${profile.api})`,
            `timer: ${profile.timer}`,
            profile.frames_timed_apart && "frame times from a run of their own",
        ]
            .filter(Boolean)
            .join(" · "),
    );
    fill(
        byId("notes"),
        ...profile.reasons.map((text) => el("p", "callout bad", el("b", "", "Failed"), text)),
        ...profile.warnings.map((text) => el("p", "callout warn", el("b", "", "Warning"), text)),
    );
    showHeadline(profile);
    fill(byId("legend"), ...CLOCKS.map(([clock, name]) => badge(clock, name)));
    fill(byId("frame-table"), frameTable(profile));
    fill(
        byId("sections"),
        baselineSection(profile),
        passSection(profile),
        bottleneckSection(profile),
        drawSection(profile),
        stallSection(profile),
        callSection(profile),
        memorySection(profile),
        ...tallySections(profile),
        flameSection(profile.cpu),
        ...(profile.cpu?.samples ? cpuSections(profile.cpu) : []),
    );
    drawPlot(profile);
    addEventListener("resize", () => drawPlot(profile));
}

showProfile(readJson("profile-data"));
