// Tells which results are the frames of one animation.

import { report } from "./report.js";
/** @import { Summary } from "./types.js" */

/**
 * @typedef {object} Animation
 * @property {Summary[]} frames They are in the order of their numbers.
 * @property {Summary[]} pictured The frames that have a picture.
 * @property {Summary[]} compared The frames that have their golden beside it.
 */

/** @type {Map<string, Animation>} */
const animationByName = new Map();

/** @param {Summary} frame */
export function numberOfFrame(frame) {
    return frame.animation?.frame ?? 0;
}

/** @param {string} name @returns {Animation} */
function collectFrames(name) {
    const frames = report.results.filter((result) => result.animation?.name === name);
    frames.sort((a, b) => numberOfFrame(a) - numberOfFrame(b));
    const pictured = frames.filter((frame) => frame.has_images);
    const compared = pictured.filter((frame) => !frame.passed && frame.compared_pixels);
    return { frames, pictured, compared };
}

/**
 * Returns null unless the result is a frame of an animation that has something to show.
 * @param {Summary} result
 */
export function animationOf(result) {
    const name = result.animation?.name;
    if (!name) return null;
    const animation = animationByName.get(name) ?? collectFrames(name);
    animationByName.set(name, animation);
    return animation.pictured.length ? animation : null;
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
