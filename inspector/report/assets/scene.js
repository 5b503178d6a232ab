// A scene is one loaded result: its images, and the comparison of two of them.

import { animationOf } from "./animation.js";
import { loadEntry, unpackPlanes } from "./planes.js";
import { showsChanges } from "./report.js";
import { describeStatus } from "./results.js";
/** @import { Box, Plane, Result, Scene, Summary } from "./types.js" */

/** @param {Result} result */
function actualNameOf(result) {
    if (showsChanges) return "After";
    return result.files?.last_picture ? "Last picture" : "Actual";
}

/** @param {Result} result @param {string} plane */
export function referenceNameOf(result, plane) {
    if (plane === "changing") return "Still changing";
    if (plane !== "golden") return `Run ${result.repeat?.run ?? 2}`;
    if (showsChanges) return "Before";
    return result.reference ? "Reference" : "Golden";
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
    // A frame without pictures keeps their room, so that the reader can step on through it.
    const frames = actual || reference ? [] : (animationOf(summary)?.pictured ?? []);
    const sized = [actual, reference, frames.find((frame) => frame.width)];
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
        actualName: actualNameOf(result),
        referenceName: referenceNameOf(result, against),
        width: Math.max(...sized.map((each) => each?.width ?? 0)),
        height: Math.max(...sized.map((each) => each?.height ?? 0)),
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

/**
 * A passing frame keeps only its own picture. Returns a scene in which that stands in for the golden
 * too, so that every pane plays on. It is only for drawing. Any other scene is returned as it is.
 * @param {Scene} scene
 */
export function withStandIn(scene) {
    const { actual, reference, summary } = scene;
    if (!actual || reference || !describeStatus(summary.status).matches) return scene;
    const planes = { actual, golden: actual };
    return cachedFor(scene, "stand-in", () => makeScene({ ...scene, planes }, "golden"));
}

/** @param {Scene} scene */
export function regionsOf(scene) {
    return (scene.comparison && scene.measured.regions) || [];
}

/** @param {Plane | undefined} plane */
function isWhollyTransparent(plane) {
    const samples = plane?.samples ?? [];
    for (let at = 3; at < samples.length; at += 4) if (samples[at] !== 0) return false;
    return samples.length > 0;
}

/**
 * Decides how a scene is shown until the reader asks for something else.
 * @param {Scene} scene
 */
export function openingOf(scene) {
    return cachedFor(scene, "opening", () => {
        const { hidden_pixels: hidden, mode, rule, status } = scene.measured;
        const hidesColour = hidden || [scene.actual, scene.reference].some(isWhollyTransparent);
        const worst = regionsOf(scene).at(0);
        return {
            // Colour under alpha 0 would otherwise be a difference that cannot be seen.
            channel: hidesColour ? "rgb" : "rgba",
            // Outside pixel mode, a tolerance applies only to alpha.
            tolerance: mode === "pixel" ? Number(rule?.tolerance ?? 0) : 0,
            pinned: {
                x: worst?.worst_x ?? scene.width >> 1,
                y: worst?.worst_y ?? scene.height >> 1,
            },
            /** @type {Box | "all"} */
            subject: worst && status !== "size-mismatch" ? worst : "all",
        };
    });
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
