// Words the labels that say what each pane shows.

import { formatSize } from "./format.js";
import { report } from "./report.js";
import { withStandIn } from "./scene.js";
/** @import { Scene } from "./types.js" */

/**
 * Names the result and the revision that an image is from, where the two sides differ in those.
 * @param {Scene} scene
 * @param {"actual" | "reference"} side
 */
function sourceOf({ result, comparison, reference, planes }, side) {
    const { name, reference: heldTo, renamed_from: oldName } = result;
    const source = side === "actual" ? oldName && name : (heldTo ?? oldName);
    const revision = side === "actual" ? report.after : report.before;
    const isNamed = comparison && reference === planes.golden;
    return [isNamed && source, revision].filter(Boolean).join(" in ");
}

/** @param {Scene} scene @param {"actual" | "reference"} side */
export function imageLabel(scene, side) {
    const { summary, actualName, referenceName, [side]: plane } = scene;
    const name = side === "actual" ? actualName : referenceName;
    if (!plane && withStandIn(scene) !== scene)
        return `${actualName} (matches the ${referenceName.toLowerCase()})`;
    if (!plane)
        return `${name}: ${summary.passed && !summary.has_images ? "not kept" : "no picture"}`;
    const isSmaller = plane.width !== scene.width || plane.height !== scene.height;
    const size = isSmaller || scene.result.actual_size ? ` ${formatSize(plane)}` : "";
    return [name + size, sourceOf(scene, side)].filter(Boolean).join(": ");
}

/** @param {Scene} scene @param {string} name What the pane shows if there are two images. */
export function differenceLabel(scene, name) {
    if (scene.comparison) return name;
    return scene.summary.passed ? "This frame passed" : "Nothing to compare";
}

/** @param {Scene} scene @param {number} mix */
export function overlayLabel(scene, mix) {
    const under = scene.referenceName.toLowerCase();
    return differenceLabel(scene, `${scene.actualName} at ${Math.round(100 * mix)}% over ${under}`);
}
