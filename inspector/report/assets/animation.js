// Tells which results are the frames of one animation.

import { report } from "./report.js";
/** @import { Summary } from "./types.js" */

/**
 * @typedef {object} Animation
 * @property {Summary[]} frames They are in the order of their numbers.
 * @property {Summary[]} pictured The frames that have a picture.
 * @property {Summary[]} compared The frames that have their golden beside it.
 */

/** @param {Summary} frame */
export function numberOfFrame(frame) {
    return frame.animation?.frame ?? 0;
}

/** @type {Map<string | undefined, Animation>} */
const animationByName = new Map();
const allFrames = report.results.filter((result) => result.animation);
for (const frame of allFrames.sort((a, b) => numberOfFrame(a) - numberOfFrame(b))) {
    const name = frame.animation?.name;
    const animation = animationByName.get(name) ?? { frames: [], pictured: [], compared: [] };
    animationByName.set(name, animation);
    animation.frames.push(frame);
    if (frame.has_images) animation.pictured.push(frame);
    if (frame.has_images && !frame.passed && frame.compared_pixels) animation.compared.push(frame);
}

/**
 * Lists every frame of the result's animation. A result that is no frame has none.
 * @param {Summary} result
 */
export function framesOf(result) {
    return animationByName.get(result.animation?.name)?.frames ?? [];
}

/**
 * Returns null unless the result is a frame of an animation that has something to show.
 * @param {Summary} result
 */
export function animationOf(result) {
    const animation = animationByName.get(result.animation?.name);
    return animation?.pictured.length ? animation : null;
}

/**
 * Finds the nearest of `frames` on one side of a frame. Past one end it goes on from the other.
 * @param {Summary[]} frames
 * @param {Summary} from It need not be one of them.
 * @param {1 | -1} direction
 * @returns {Summary | undefined}
 */
export function frameBeyond(frames, from, direction) {
    const number = numberOfFrame(from);
    return direction > 0
        ? (frames.find((frame) => numberOfFrame(frame) > number) ?? frames[0])
        : (frames.findLast((frame) => numberOfFrame(frame) < number) ?? frames.at(-1));
}
