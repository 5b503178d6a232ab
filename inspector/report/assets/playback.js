// Steps and plays an animation. A frame stays on the screen, under its own name, until the next
// one has loaded.

import { animationOf, frameBeyond, framesOf } from "./animation.js";
import { showFrame } from "./inspector.js";
import { isNotable } from "./results.js";
import { loadScene } from "./scene.js";
import { drawnScene, state, update } from "./state.js";
/** @import { Scene, Summary } from "./types.js" */

const MOST_FRAMES_AHEAD = 3;
/** Fewer frames are loaded ahead if their samples would take more than this. */
const MOST_BYTES_AHEAD = 128 << 20;

/** @type {Map<Summary, Promise<Scene>>} It holds only the frames that are about to be played. */
let loadedAhead = new Map();

/** @param {Scene} scene */
function loadFramesAfter(scene) {
    const pictured = animationOf(scene.summary)?.pictured ?? [];
    const sizes = Object.values(scene.planes).map((plane) => plane?.samples.byteLength ?? 0);
    const room = Math.floor(MOST_BYTES_AHEAD / sizes.reduce((sum, size) => sum + size, 0));
    const before = loadedAhead;
    loadedAhead = new Map();
    let frame = scene.summary;
    for (let left = Math.min(MOST_FRAMES_AHEAD, room, pictured.length - 1); left > 0; left--) {
        frame = frameBeyond(pictured, frame, 1) ?? frame;
        loadedAhead.set(frame, before.get(frame) ?? loadScene(frame));
    }
}

let isLoading = false;

/**
 * Loads one frame at a time, so those that the reader passes meanwhile cost nothing.
 * @param {Summary | undefined} wantedFrame
 */
async function goToFrame(wantedFrame) {
    update({ wantedFrame });
    if (isLoading) return;
    isLoading = true;
    try {
        while (state.scene && state.wantedFrame) await loadWantedFrame(state.wantedFrame);
    } finally {
        isLoading = false;
    }
}

/** @param {Summary} frame */
async function loadWantedFrame(frame) {
    const shown = state.scene;
    const scene = await (loadedAhead.get(frame) ?? loadScene(frame));
    // The reader may have paused, or gone to another result.
    if (state.scene !== shown || !state.wantedFrame) return;
    showFrame(scene);
    if (state.wantedFrame === frame) update({ wantedFrame: undefined });
    if (scene.problems.length) update({ playing: false });
    if (state.playing) loadFramesAfter(scene);
}

/**
 * Stops playing, and shows a frame.
 * @param {Summary | undefined} frame
 */
export function seekFrame(frame) {
    update({ playing: false });
    if (frame !== (state.wantedFrame ?? state.opened)) goToFrame(frame);
}

/** @param {Scene} scene @param {1 | -1} direction */
export function stepFrame(scene, direction) {
    seekFrame(frameBeyond(framesOf(scene.summary), state.wantedFrame ?? scene.summary, direction));
}

/** @param {Scene} scene @param {1 | -1} direction */
export function stepMarkedFrame(scene, direction) {
    const marked = framesOf(scene.summary).filter(isNotable);
    seekFrame(frameBeyond(marked, state.wantedFrame ?? scene.summary, direction));
}

/** A slow frame holds up the rest, because one that was skipped could be the bad one. */
function playNextFrame() {
    const { scene, wantedFrame } = state;
    if (!scene || wantedFrame || scene !== drawnScene()) return;
    goToFrame(frameBeyond(animationOf(scene.summary)?.pictured ?? [], scene.summary, 1));
}

let playTimer = 0;

function waitForNextFrame() {
    playTimer = setTimeout(() => {
        if (!state.playing) return loadedAhead.clear();
        waitForNextFrame();
        playNextFrame();
    }, 1000 / state.frameRate);
}

export function togglePlaying() {
    update({ playing: !state.playing, wantedFrame: undefined });
    clearTimeout(playTimer);
    waitForNextFrame();
}
