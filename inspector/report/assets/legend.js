// Explains the colours of a difference or a metric's map, at the present gain.

import { byId, el, fill } from "./dom.js";
import { formatNumber } from "./format.js";
import { metricValue } from "./layers.js";
import { report } from "./report.js";
import { METRICS } from "./scene.js";
import { renderOnChange, state, viewOf } from "./state.js";
/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./types.js" */

/** @param {string} className @param {string} text */
function legendKey(className, text) {
    return el("span", "key", el("i", className), text);
}

/** @param {string} title @param {string[]} colours @param {string[]} ticks */
function legendScale(title, colours, ticks) {
    const ramp = el("div", "ramp");
    ramp.style.background = `linear-gradient(to right, ${colours.join()})`;
    const labels = el("div", "axis", ...ticks.map((tick) => el("span", "", tick)));
    return [el("span", "", title), el("div", "scale", ramp, labels)];
}

/** @param {Scene} scene @returns {Child[]} */
function legendOf(scene) {
    const view = viewOf(scene);
    const gain = 2 ** state.gain;
    const colours = report.scale.map((rgb) => `rgb(${rgb.join()})`);
    if (METRICS.includes(view)) {
        const errors = [0, 0.25, 0.5, 0.75, 1].map((share) => share / gain);
        const ticks = errors.map((error) => formatNumber(metricValue(view, error), 4));
        return legendScale(view.toUpperCase(), ["#000", ...colours], ticks);
    }
    const showsDeltas =
        ["side", "heat"].includes(view) || (view === "overlay" && state.marksChanges);
    const ticks = colours.map((_, step) => formatNumber(2 ** step / gain, 3));
    const isFloat = scene.depth === 32;
    // The rule speaks for a frame that passed, so that the legend keeps its size while frames play.
    const { mask, ignore } = scene.measured.rule ?? {};
    const leavesOut = scene.comparison ? scene.comparison.excluded : mask || ignore;
    return [
        ...(showsDeltas ? legendScale("Delta", colours, ticks) : []),
        showsDeltas && state.tolerance > 0 && legendKey("faint", "tolerated"),
        showsDeltas && leavesOut && legendKey("excluded", "left out"),
        showsDeltas && scene.measured.actual_size && legendKey("unmatched", "one image only"),
        showsDeltas && scene.measured.max_delta === "inf" && legendKey("infinite", "infinite"),
        isFloat && view !== "heat" && legendKey("non-finite", "NaN or infinity"),
    ];
}

export function setUpLegend() {
    renderOnChange(
        () => [state.view, state.gain, state.tolerance > 0, state.marksChanges],
        (scene) => {
            fill(byId("legend"), ...legendOf(scene));
            byId("gain-control").hidden = !byId("legend").querySelector(".scale");
        },
    );
}
