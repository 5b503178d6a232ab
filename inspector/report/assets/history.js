// The tabs for what `blame` and `profile` found.

/** Any value on one line. @param {any} value @returns {string} */
function inline(value) {
    if (Array.isArray(value)) return value.map(inline).join(", ");
    if (value && typeof value === "object")
        return Object.entries(value).map(([key, each]) => `${key} ${inline(each)}`).join(", ");
    return typeof value === "number" ? formatNumber(value) : String(value ?? "");
}

/** @param {Measure[] | undefined} rgba @param {number} depth */
function colourCell(rgba, depth) {
    return rgba && el("code", "colour", swatch(rgba.map(measure), depth), inline(rgba));
}

/** @param {Loose} write */
function callCell({ call, caller, state: glState = {} }) {
    const facts = factList(Object.entries(glState).map(([key, value]) => [key.replaceAll("_", " "), inline(value)]));
    const source = caller && el("span", "dim", ` ${inline(caller)}`);
    return el("details", "", el("summary", "", el("code", "", call), source), facts);
}

/** @param {Scene} scene @param {Loose} explanation */
function historyTab(scene, { x, y, writes = [], error }) {
    if (error) return [callout("warn", "No history", error)];
    const place = x !== undefined && button("link", () => goToPixel(scene, { x, y }), `${x},${y}`);
    const rows = writes.map((/** @type {Loose} */ write) => [
        String(write.index),
        callCell(write),
        write.group,
        colourCell(write.before, write.depth ?? 8),
        colourCell(write.after, write.depth ?? 8),
    ]);
    return [
        el("p", "note", `${capitalised(countOf(writes.length, "call"))} changed pixel `, place),
        table(["Index#", "Call", "Debug group", "Before", "After"], rows),
    ];
}

/** @param {Measure | undefined} time */
function milliseconds(time) {
    return time === undefined ? "" : `${formatNumber(measure(time), 3)} ms`;
}

/** @param {number} share from 0 to 1 */
function shareBar(share) {
    const bar = el("span", "bar", el("i", ""));
    bar.style.setProperty("--share", `${clamp(100 * share, 0, 100)}%`);
    return el("span", "share", bar, `${Math.round(100 * share)}%`);
}

/** @param {string[]} headings @param {Loose[] | undefined} list @param {(item: Loose) => Child[]} row */
function tableOf(headings, list, row) {
    return list?.length ? table(headings, list.map(row)) : null;
}

/** @param {Loose} profile @param {Loose[]} budget */
function timingsTab({ frame_ms: frame, passes, stalls }, budget) {
    const figures = ["mean", "median", "p95", "p99", "max"].map((key) => `${key} ${milliseconds(frame?.[key])}`);
    return [
        frame && factList([["Frame time", figures.join(" · ")]]),
        el("div", "columns",
            tableOf(["Budget", "Allowed#", "Measured#", ""], budget, (row) => [
                row.limit, inline(row.allowed), inline(row.measured),
                el("span", `badge ${row.passed ? "good" : "bad"}`, row.passed ? "Within" : "Over"),
            ]),
            tableOf(["Pass", "Count#", "GPU time#", "Share", ""], passes, (pass) => [
                pass.name, inline(pass.count), milliseconds(pass.gpu_ms), shareBar(pass.share), pass.bound,
            ]),
            tableOf(["Stall", "Count#", "Remedy"], stalls, (stall) => [
                el("code", "", stall.call), inline(stall.count), stall.remedy,
            ]),
        ),
    ];
}
