// The tabs for what `blame` and `profile` found.

/** @param {Measure | null | undefined} value */
function numberText(value) {
    return value === null || value === undefined ? "" : formatNumber(measure(value));
}

/**
 * What a call found in the pixel, or left there.
 * @param {Loose} write
 * @param {"before" | "after"} moment
 */
function pixelCell(write, moment) {
    /** @type {Measure[] | null} */
    const rgba = write[moment];
    const depth = write.sample_type === "float" ? 32 : write.sample_type === "unorm16" ? 16 : 8;
    const others = ["depth", "stencil"].filter((part) => write.changed?.includes(part));
    return el(
        "div",
        "",
        rgba &&
            el("code", "colour", swatch(rgba.map(measure), depth), rgba.map(numberText).join(" ")),
        ...others.map((part) =>
            el("div", "note", `${part} ${numberText(write[`${part}_${moment}`])}`),
        ),
    );
}

/** @param {Loose} write */
function callCell({ call, caller, summary = [], reads = [], state: glState }) {
    const { function: name, file, line, module } = caller ?? {};
    const source = [name, file ? `${file}:${line}` : module].filter(Boolean).join(" at ");
    const read = reads.map(
        (/** @type {Loose} */ from) => `reads ${from.description} at ${from.x},${from.y}`,
    );
    const everything = el(
        "details",
        "",
        el("summary", "note", "All state"),
        el("pre", "", JSON.stringify(glState, null, 2)),
    );
    return el(
        "details",
        "",
        el("summary", "", el("code", "", call), source && el("span", "dim", ` from ${source}`)),
        el("pre", "", [...summary, ...read].join("\n")),
        glState && everything,
    );
}

/** @param {Scene} scene @param {Loose} explanation */
function historyTab(scene, { x, y, frame: frameNumber, writes = [], warnings = [], error }) {
    if (error) return [callout("warn", "No history", error)];
    const place = button("link", () => goToPixel(scene, { x, y }), `${x},${y}`);
    return [
        ...warnings.map((/** @type {string} */ warning) => callout("warn", "Warning", warning)),
        el(
            "p",
            "",
            `${countOf(writes.length, "call")} changed pixel `,
            place,
            ` in frame ${frameNumber}.`,
        ),
        tableOf(["Index#", "Call", "Debug group", "Target", "Before", "After"], writes, (write) => [
            numberText(write.index),
            callCell(write),
            write.group,
            write.target?.description,
            pixelCell(write, "before"),
            pixelCell(write, "after"),
        ]),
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

/**
 * @param {string[]} headings
 * @param {Loose[] | undefined} list
 * @param {(item: Loose) => Child[]} row
 */
function tableOf(headings, list, row) {
    return list?.length ? table(headings, list.map(row)) : null;
}

/** @param {Loose} profile */
function frameTimes(profile) {
    const clocks = [
        ["Frame", profile.frame_ms],
        ["CPU", profile.cpu_ms],
        ["GPU", profile.gpu_ms],
    ];
    const figures = ["mean", "median", "p95", "p99", "max"];
    return tableOf(
        ["Time", ...figures.map((figure) => `${figure}#`)],
        clocks.filter(([, times]) => times),
        (clock) => [clock[0], ...figures.map((figure) => milliseconds(clock[1][figure]))],
    );
}

/** @param {Loose} profile @param {Loose[]} budget */
function timingsTab(profile, budget) {
    const { passes, calls, stalls, performance_warnings: warnings } = profile;
    const tables = [
        tableOf(["Budget", "Allowed#", "Measured#", ""], budget, (row) => [
            row.limit,
            numberText(row.allowed),
            numberText(row.measured),
            el("span", `badge ${row.passed ? "good" : "bad"}`, row.passed ? "Within" : "Over"),
        ]),
        frameTimes(profile),
        tableOf(["Pass", "GPU time#", "Share of the frame", ""], passes, (pass) => [
            pass.path ?? pass.name,
            milliseconds(pass.gpu_ms),
            shareBar(measure(pass.share)),
            pass.bound,
        ]),
        tableOf(["Call", "Count#", "Total#", "Each#"], calls?.slice(0, 8), (call) => [
            el("code", "", call.call),
            numberText(call.count),
            milliseconds(call.total_ms),
            milliseconds(call.mean_ms),
        ]),
        tableOf(["Stall", "Count#", "Remedy"], stalls, (stall) => [
            el("code", "", stall.call),
            numberText(stall.count),
            stall.remedy,
        ]),
        tableOf(["Driver warning", "Count#"], warnings, (warning) => [
            warning.text,
            numberText(warning.count),
        ]),
    ];
    return [el("div", "columns", ...tables)];
}
