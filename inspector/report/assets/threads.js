// Builds the tab that shows where each thread was when the program timed out.

import { dim, el } from "./dom.js";
import { formatCount } from "./format.js";
import { callout } from "./widgets.js";
/** @import { Call, Thread } from "./types.js" */

/** @param {Call} call */
function describeCall({ module, offset, function: name, file, line }) {
    const library = module.split("/").pop();
    if (!name) return `${library}+${offset}`;
    return `${name} (${file ? `${file}:${line}` : library})`;
}

/**
 * Threads with the same stack are shown as one. The first is that which draws, and is unfolded.
 * @param {Thread[]} threads
 * @param {string | undefined} problem
 */
export function threadsTab(threads, problem) {
    /** @type {Map<string, Thread[]>} */
    const byStack = new Map();
    for (const thread of threads) {
        const stack = thread.stack.map(describeCall).join("\n") || "The stack could not be taken.";
        byStack.set(stack, [...(byStack.get(stack) ?? []), thread]);
    }
    const sections = [...byStack].map(([stack, [first, ...alike]], index) => {
        const kind = first.thread_id === first.process_id ? "Main thread of" : "Thread";
        const more = alike.length ? ` and ${formatCount(alike.length)} more` : "";
        const heading = el(
            "summary",
            "",
            el("b", "", `${kind} ${first.name}`),
            more,
            " ",
            dim(stack.split("\n", 1)[0]),
        );
        return Object.assign(el("details", "", heading, el("pre", "", stack)), { open: !index });
    });
    return [problem && callout("warn", "Stacks", problem), ...sections];
}
