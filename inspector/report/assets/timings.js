// The tab for what `profile` found.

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
