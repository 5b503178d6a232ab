// Draws the flame graph, with callers above what they call. A click widens a function to fill it.

import { button, el, fill, note } from "../../report/assets/dom.js";
import { formatAmount, formatPercent, generatedCodeNote, section } from "./format.js";
/** @import { Cpu, FlameNode } from "./types.js" */

const ROW_HEIGHT = 20;
const NARROWEST_SHARE = 0.002;

/** Functions of one module share a colour. @param {string} text */
function hueOf(text) {
    return [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 17);
}

/**
 * @param {HTMLElement} graph
 * @param {FlameNode[]} focus from the root down to the widened node
 * @returns {HTMLElement} the box of the widened node
 */
function drawFlame(graph, focus) {
    let rows = 0;
    /** @param {FlameNode[]} path @param {number} left @param {number} width */
    const addBox = (path, left, width) => {
        const node = path[path.length - 1];
        // Drawing replaces the box that was pressed, so its successor takes the keyboard's focus.
        const box = button("", () => drawFlame(graph, path).focus(), node.name);
        box.title =
            `${node.name}${node.module ? ` (${node.module})` : ""}\n` +
            `${formatAmount(node.samples)} samples, ${formatPercent(node.events / path[0].events)}`;
        box.style.cssText =
            `left: ${100 * left}%; width: ${100 * width}%; ` +
            `top: ${(path.length - 1) * ROW_HEIGHT}px; --hue: ${hueOf(node.module ?? "")}`;
        graph.append(box);
        rows = Math.max(rows, path.length);
        return box;
    };
    /** @param {FlameNode[]} path @param {number} left */
    const addChildren = (path, left) => {
        for (const child of path[path.length - 1].children) {
            const width = child.events / focus[focus.length - 1].events;
            if (width < NARROWEST_SHARE) break;
            addBox([...path, child], left, width);
            addChildren([...path, child], left);
            left += width;
        }
    };
    fill(graph);
    const callers = focus.map((_, at) => addBox(focus.slice(0, at + 1), 0, 1));
    addChildren(focus, 0);
    graph.style.height = `${rows * ROW_HEIGHT}px`;
    return callers[callers.length - 1];
}

/** @param {Cpu | undefined} cpu */
export function flameSection(cpu) {
    if (!cpu?.samples)
        return section(
            "Flame graph",
            el("p", "dim", cpu ? "perf took no sample." : "Run with --cpu to get one."),
        );
    const graph = el("div", "flame");
    drawFlame(graph, [cpu.flame]);
    return section(
        "Flame graph",
        note(
            `${formatAmount(cpu.samples)} samples of ${cpu.event}, from a run of its own. ` +
                "Click a function to widen it, and one above it to go back.",
        ),
        generatedCodeNote(cpu.modules.map((module) => module.name)),
        graph,
    );
}
