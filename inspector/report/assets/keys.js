// Handles the keyboard. The same tables run the keys and fill the help that lists them.

import { copyLink } from "./address.js";
import { animationOf } from "./animation.js";
import { tickedResults, toggleTicks } from "./approval.js";
import { directionOf } from "./bindings.js";
import { keepInView, stepZoom } from "./camera.js";
import { showTab, tabsOf, toggleDetails } from "./details.js";
import { byId, el, fill } from "./dom.js";
import { numbersZoom } from "./marks.js";
import { stepResult, visit } from "./navigation.js";
import { OVERVIEW_KEYS } from "./overview_keys.js";
import { stepFrame, stepMarkedFrame, togglePlaying } from "./playback.js";
import { goToPixel, pinProbe, toggleLock } from "./probe.js";
import { stepRegion } from "./regions.js";
import { report } from "./report.js";
import { CHANNELS, probedPixel, state, update, VIEWS } from "./state.js";
import { toggleTheme } from "./theme.js";
import { BACKGROUNDS, flipBlink, nudgeSlider } from "./toolbar.js";
/** @import { Binding } from "./bindings.js" */
/** @import { Scene } from "./types.js" */

/** @param {string[]} choices @param {string} current */
function nextChoice(choices, current) {
    return choices[(choices.indexOf(current) + 1) % choices.length];
}

/** @param {number} which @param {Scene} scene @param {KeyboardEvent} event */
function moveProbe(which, scene, event) {
    const { x, y } = probedPixel();
    const distance = directionOf(which) * (event.shiftKey ? -10 : -1);
    pinProbe(scene, which < 2 ? x + distance : x, which < 2 ? y : y + distance);
}

/** @param {Scene} scene */
function showNextTab(scene) {
    byId("details").classList.remove("folded");
    const ids = tabsOf(scene).map((tab) => tab.id);
    showTab(scene, nextChoice(ids, byId("details").dataset.tab ?? ""));
}

function showNextBackground() {
    const ids = BACKGROUNDS.map(([id]) => id);
    update({ background: nextChoice(ids, state.background) });
}

function showHelp() {
    /** @type {HTMLDialogElement} */ (byId("help")).showModal();
}

/** @type {Binding<null>[]} */
const GENERAL_KEYS = [
    [
        ["y"],
        "Copy the approval command",
        () => tickedResults().length && byId("copy-approval").click(),
    ],
    [["u"], "Copy a link to what is shown", copyLink],
    [["t"], "Light or dark theme", toggleTheme],
    [["?"], "This help", showHelp],
];

/** These work while a result is still loading. @type {Binding<null>[]} */
const RESULT_KEYS = [
    [["j", "k"], "Next and previous test", (which) => stepResult(directionOf(which))],
    [["Escape"], "Back to the overview", () => report.kind !== "pair" && visit(null)],
    [
        ["x"],
        "Tick for approval",
        () => state.scene && !state.playing && toggleTicks([state.scene.summary]),
    ],
    [["i"], "Next tab of details", () => state.scene?.width && showNextTab(state.scene)],
    [["d"], "Fold the details", toggleDetails],
];

/** @type {Binding<Scene>[]} */
const PICTURE_KEYS = [
    [
        ["n", "p"],
        "Next and previous region",
        (which, scene) => stepRegion(scene, directionOf(which)),
    ],
    [
        ["1", "2", "3", "4", "5", "6", "7", "8"],
        "Choose the view",
        (which, scene) => VIEWS[which].offered(scene) && update({ view: VIEWS[which].id }),
    ],
    [["f"], "Flip between the two images", flipBlink],
    [
        [".", ","],
        "Move the wipe, or mix the overlay",
        (which) =>
            nudgeSlider(state.view === "overlay" ? "mix" : "wipe", directionOf(which) * 0.05),
    ],
    [["+", "-", "="], "Zoom in and out", (which, scene) => stepZoom(scene, directionOf(which))],
    [["0"], "Fit the image", () => keepInView("all")],
    [
        ["z"],
        "Zoom to the numbers in the pixels",
        (_, scene) => goToPixel(scene, probedPixel(), numbersZoom(scene) + 20),
    ],
    [
        ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
        "Move the probe; with Shift, by 10",
        moveProbe,
    ],
    [["g"], "Go to X,Y", () => byId("go-to").focus()],
    [["l"], "Lock or release the probe", toggleLock],
    [
        ["c"],
        "Next channel",
        () => update({ channel: nextChoice(Object.keys(CHANNELS), state.channel) }),
    ],
    [["b"], "Next background", showNextBackground],
    [["]", "["], "Exposure up and down", (which) => nudgeSlider("exposure", directionOf(which))],
    [["}", "{"], "Gain up and down", (which) => nudgeSlider("gain", directionOf(which))],
    [["o"], "Outline the regions", () => update({ outlinesRegions: !state.outlinesRegions })],
];

/** @type {Binding<Scene>[]} */
const FRAME_KEYS = [
    [[" "], "Play or pause", togglePlaying],
    [[">", "<"], "Next and previous frame", (which, scene) => stepFrame(scene, directionOf(which))],
    [
        ["N", "P"],
        "Next and previous marked frame",
        (which, scene) => stepMarkedFrame(scene, directionOf(which)),
    ],
];

/**
 * @template Subject
 * @param {Binding<Subject>[]} bindings
 * @param {Subject} subject
 * @param {KeyboardEvent} event
 */
function runBinding(bindings, subject, event) {
    const binding = bindings.find(([keys]) => keys.includes(event.key));
    if (!binding) return false;
    event.preventDefault();
    binding[2](binding[0].indexOf(event.key), subject, event);
    return true;
}

/**
 * Tells whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
    const element = /** @type {Element} */ (target);
    if (element.matches("select, input:not([type=range], [type=checkbox])")) return true;
    if (element.closest("[type=range], #tab-body") && /^(Arrow|Home|End)/.test(key)) return true;
    if (key === " ") return element.matches("button, summary, [type=checkbox], #tab-body");
    return key === "Enter" && element.matches("button, a, summary");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    // Some layouts type brackets with AltGr, which reads as Ctrl and Alt.
    const modified =
        (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (modified || document.querySelector("dialog[open]")) return;
    if (belongsToControl(event)) {
        const leavesSearch =
            event.target === byId("search") && ["Enter", "ArrowDown"].includes(event.key);
        if (event.key !== "Escape" && !leavesSearch) return;
        event.preventDefault();
        return byId(state.opened ? "panes" : "list").focus();
    }
    if (
        runBinding(GENERAL_KEYS, null, event) ||
        runBinding(state.opened ? RESULT_KEYS : OVERVIEW_KEYS, null, event)
    )
        return;
    const { scene } = state;
    if (scene && animationOf(scene.summary) && runBinding(FRAME_KEYS, scene, event)) return;
    if (scene?.width) runBinding(PICTURE_KEYS, scene, event);
}

/** @param {string} title @param {Binding<any>[]} bindings */
function helpSection(title, bindings) {
    const symbols = new Map([
        ["ArrowLeft", "←"],
        ["ArrowRight", "→"],
        ["ArrowUp", "↑"],
        ["ArrowDown", "↓"],
        ["Escape", "Esc"],
        [" ", "Space"],
    ]);
    const lines = bindings.flatMap(([keys, meaning]) => {
        const shown =
            keys.length > 4 ? [`${keys[0]}–${keys.at(-1)}`] : keys.filter((key) => key !== "=");
        return [
            el("dt", "", ...shown.map((key) => el("kbd", "", symbols.get(key) ?? key))),
            el("dd", "", meaning),
        ];
    });
    return el("section", "", el("h3", "", title), el("dl", "", ...lines));
}

export function setUpKeys() {
    addEventListener("keydown", onKey);
    fill(
        byId("help-keys"),
        el(
            "div",
            "",
            helpSection("Pictures", PICTURE_KEYS),
            helpSection("An animation", FRAME_KEYS),
        ),
        el(
            "div",
            "",
            helpSection("A result", RESULT_KEYS),
            helpSection("Overview", OVERVIEW_KEYS),
            helpSection("Anywhere", GENERAL_KEYS),
        ),
    );
    for (const element of document.querySelectorAll(".show-help"))
        element.addEventListener("click", showHelp);
    for (const element of document.querySelectorAll(".toggle-theme"))
        element.addEventListener("click", toggleTheme);
    for (const dialog of document.querySelectorAll("dialog"))
        dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
}
