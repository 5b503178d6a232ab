// A scene is one loaded result: its images, and the comparison of two of them.

import { loadEntry, unpackPlanes } from "./planes.js";
/** @import { Result, Scene, Summary } from "./types.js" */

/** @param {Result} result @param {string} plane */
export function referenceNameOf(result, plane) {
    if (plane === "changing") return "Still changing";
    return plane === "golden" ? "Golden" : `Run ${result.repeat?.run ?? 2}`;
}

/**
 * @param {Pick<Scene, "summary" | "result" | "problems" | "planes" | "copy_scale">} loaded
 * @param {string} against "golden", "other" for another run, or "changing" for a picture of what
 *     kept changing, which is shown but not compared
 * @returns {Scene}
 */
export function makeScene({ summary, result, problems, planes, copy_scale = 0 }, against) {
    const { actual, excluded, [against]: reference } = planes;
    const measured = (against === "other" && result.repeat) || result;
    const compared = against === "changing" ? undefined : reference;
    const comparison = actual &&
        compared && {
            actual,
            reference: compared,
            excluded:
                excluded?.width === Math.min(actual.width, compared.width) ? excluded : undefined,
            width: Math.min(actual.width, compared.width),
            height: Math.min(actual.height, compared.height),
            copyScale: copy_scale,
            forgivesHidden: measured.rule?.["ignore-hidden"] === "true",
        };
    return {
        summary,
        result,
        measured,
        problems,
        planes,
        copy_scale,
        actual,
        reference,
        comparison,
        actualName: result.files?.last_picture ? "Last picture" : "Actual",
        referenceName: referenceNameOf(result, against),
        width: Math.max(actual?.width ?? 0, reference?.width ?? 0),
        height: Math.max(actual?.height ?? 0, reference?.height ?? 0),
        depth: (actual ?? reference)?.depth ?? 8,
    };
}

/** @param {Summary} summary @returns {Promise<Scene>} */
export async function loadScene(summary) {
    try {
        const entry = await loadEntry(summary);
        const planes = await unpackPlanes(entry);
        const against = ["other", "changing"].find((name) => planes[name]) ?? "golden";
        return makeScene({ ...entry, summary, planes }, against);
    } catch (error) {
        const problems = [/** @type {Error} */ (error).message];
        return makeScene({ summary, result: summary, problems, planes: {} }, "golden");
    }
}

/** @param {Scene} scene */
export function regionsOf(scene) {
    return (scene.comparison && scene.measured.regions) || [];
}

export const METRICS = ["flip", "ssim", "yiq"];

/**
 * Metric maps compare the actual with the golden, so there is none against another run.
 * @param {Scene} scene
 * @param {string} name
 */
export function metricPlane(scene, name) {
    return scene.reference === scene.planes.golden ? scene.planes[name] : undefined;
}

/** @type {WeakMap<Scene, Map<string, any>>} */
const cacheByScene = new WeakMap();

/**
 * Calls `make` once for each scene and key, and keeps its result.
 * @template T
 * @param {Scene} scene
 * @param {string} key
 * @param {() => T} make
 * @returns {T}
 */
export function cachedFor(scene, key, make) {
    const known = cacheByScene.get(scene) ?? new Map();
    cacheByScene.set(scene, known);
    if (!known.has(key)) known.set(key, make());
    return known.get(key);
}
