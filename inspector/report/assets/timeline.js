// Shows an animation's frames as a timeline under the pictures, with the buttons that play it.

import { animationOf, framesOf, numberOfFrame } from "./animation.js";
import { isApproved, onApprovalChange } from "./approval.js";
import { byId, el, fill, inputById } from "./dom.js";
import { formatCount } from "./format.js";
import { seekFrame, stepFrame, togglePlaying } from "./playback.js";
import { onDrag, relativePosition } from "./pointer.js";
import { showsChanges } from "./report.js";
import { describeStatus, isNotable, kindsOf } from "./results.js";
import { onSceneClick, renderOnChange, state, update } from "./state.js";
/** @import { Scene, Summary } from "./types.js" */

/** With more frames than this, the gaps between them would hide their colours. */
const MOST_PARTED_FRAMES = 120;

/** @param {Summary} frame */
function markOf(frame) {
    if (!isNotable(frame)) return frame.has_images ? "pictured" : "unpictured";
    return `marked ${isApproved(frame) ? "good" : describeStatus(kindsOf(frame)[0]).tone}`;
}

/**
 * Frames that look alike and follow each other share one bar, since there may be thousands.
 * @param {Summary[]} frames
 */
function barsOf(frames) {
    const marks = frames.map(markOf);
    const starts = [...marks.keys()].filter((at) => marks[at] !== marks[at - 1]);
    return starts.map((start, at) => {
        const bar = el("i", marks[start]);
        bar.style.setProperty("--first", String(start));
        bar.style.setProperty("--count", String((starts[at + 1] ?? frames.length) - start));
        return bar;
    });
}

/** @param {Summary[]} frames */
function describeMarked(frames) {
    const marked = frames.filter(isNotable);
    if (!marked.length) return "";
    const first = numberOfFrame(marked[0]);
    if (showsChanges) return `${formatCount(marked.length)} changed, from ${first}`;
    return `${formatCount(marked.length)} of ${formatCount(frames.length)} bad, from ${first}`;
}

/** @param {Scene} scene */
function renderTimeline(scene) {
    const frames = animationOf(scene.summary)?.frames;
    byId("inspector").classList.toggle("animated", Boolean(frames));
    if (!frames) return;
    const digits = String(numberOfFrame(frames[frames.length - 1])).length;
    byId("frames").style.setProperty("--frames", String(frames.length));
    byId("frames").style.setProperty("--digits", String(digits));
    byId("bars").classList.toggle("parted", frames.length <= MOST_PARTED_FRAMES);
    fill(byId("bars"), ...barsOf(frames));
    fill(byId("frame-number"), String(numberOfFrame(scene.summary)));
    fill(byId("marked-frames"), describeMarked(frames));
    byId("playhead").style.setProperty("--first", String(frames.indexOf(scene.summary)));
}

/** @param {MouseEvent} event */
function frameUnder(event) {
    const frames = state.scene ? framesOf(state.scene.summary) : [];
    const place = Math.floor(relativePosition(byId("timeline"), event).x * frames.length);
    return frames.at(Math.min(place, frames.length - 1));
}

export function setUpTimeline() {
    renderOnChange(() => [], renderTimeline);
    onApprovalChange(() => state.scene && renderTimeline(state.scene));
    renderOnChange(
        () => [state.playing],
        () => {
            fill(byId("play"), state.playing ? "Pause" : "Play");
            byId("inspector").classList.toggle("playing", state.playing);
        },
    );
    onSceneClick("previous-frame", (scene) => stepFrame(scene, -1));
    onSceneClick("next-frame", (scene) => stepFrame(scene, 1));
    onSceneClick("play", togglePlaying);
    inputById("frame-rate").value = String(state.frameRate);
    byId("frame-rate").addEventListener("change", () =>
        update({ frameRate: Number(inputById("frame-rate").value) }),
    );
    onDrag(byId("timeline"), (event) => seekFrame(frameUnder(event)));
    byId("timeline").addEventListener("pointermove", (event) => {
        const frame = frameUnder(event);
        if (frame) byId("timeline").title = frame.name;
    });
}
