// Shows the overview: the run's verdict, its counts, and the controls above the list.

import { rememberFilters } from "./address.js";
import { canApprove, onApprovalChange, showTicks, toggleTicks } from "./approval.js";
import { badge, button, byId, el, fill, inputById } from "./dom.js";
import { applyFilters, chosenStatus, listedResults, toggleStatusFilter } from "./filters.js";
import { capitalised, countOf, formatCount } from "./format.js";
import { report } from "./report.js";
import { backendsOf, describeStatus, statusesOf } from "./results.js";
import { layOutRows, moveCursorTo, resetCursor } from "./rows.js";
import { update } from "./state.js";
import { callout } from "./widgets.js";
/** @import { Summary } from "./types.js" */

export function refreshOverview() {
    const groups = applyFilters();
    const listed = listedResults();
    for (const chip of byId("counts").querySelectorAll("button"))
        chip.setAttribute("aria-pressed", String(chip.value === chosenStatus()));
    fill(
        byId("shown"),
        listed.length < report.results.length && `${formatCount(listed.length)} shown`,
    );
    byId("nothing").hidden = listed.length > 0;
    showTicks(inputById("tick-all"), listed);
    layOutRows(groups);
}

function filtersChanged() {
    resetCursor();
    refreshOverview();
    rememberFilters();
}

/** @param {string} value @param {string} label @param {string} tone @param {number} count */
function countChip(value, label, tone, count) {
    const choose = () => {
        toggleStatusFilter(value);
        filtersChanged();
    };
    return Object.assign(button(`chip ${tone}`, choose, el("b", "", formatCount(count)), label), {
        value,
    });
}

/** Only the last run decides the verdict. Earlier failures are counted apart. */
function describeVerdict() {
    const own = report.results.filter((result) => !result.earlier);
    const failed = own.filter((result) => !result.passed).length;
    const earlier = report.results.filter((result) => result.earlier && !result.passed).length;
    const total = countOf(own.length, "result");
    return (
        (failed ? `${formatCount(failed)} of ${total} failed` : `${total}, none failed`) +
        (earlier ? `; ${countOf(earlier, "earlier failure")} to review` : "")
    );
}

function renderCounts() {
    const total = report.results.length;
    const failed = report.results.filter((result) => !result.passed).length;
    const counts = new Map(report.statuses.map(({ name }) => [name, 0]));
    for (const result of report.results)
        for (const status of statusesOf(result)) counts.set(status, (counts.get(status) ?? 0) + 1);
    const present = [...counts]
        .filter(([, count]) => count)
        .map(([status, count]) => ({ status, count, ...describeStatus(status) }));
    fill(
        byId("counts"),
        countChip("", "All", "plain", total),
        failed > 0 && countChip("failed", "Failed", "plain", failed),
        ...present.map(({ status, label, tone, count }) => countChip(status, label, tone, count)),
    );
    fill(
        byId("meter"),
        ...present.map(({ tone, count }) => {
            const part = el("i", tone);
            part.style.flexGrow = String(count);
            return part;
        }),
    );

    fill(
        byId("verdict"),
        badge(`solid ${report.passed ? "good" : "bad"}`, report.passed ? "Passed" : "Failed"),
        describeVerdict(),
    );
}

function renderRunFacts() {
    const { variant, shard, seconds, error, version } = report;
    const facts = [
        variant && `variant ${variant}`,
        shard && `shard ${shard.index} of ${shard.count}`,
        seconds && `${seconds.toFixed(1)} s`,
        `pixinspect ${version}`,
    ];
    fill(byId("run-facts"), facts.filter(Boolean).join(" · "));
    fill(
        byId("run-error"),
        error && callout("bad", "Error", error),
        ...report.remarks.map(({ label, text }) => callout("quiet", capitalised(label), text)),
    );
}

/** @param {Summary | null} from the result to put the cursor on */
export function showOverview(from) {
    update({ opened: null, scene: null });
    document.title = `${byId("verdict").lastChild?.textContent} · pixinspect`;
    byId("inspector").hidden = true;
    byId("overview").hidden = false;
    refreshOverview();
    moveCursorTo(from);
}

export function setUpOverview() {
    const backends = [...new Set(report.results.flatMap(backendsOf))].sort();
    for (const backend of backends) byId("backend").append(new Option(backend, backend));
    byId("backend").hidden = backends.length < 2;
    byId("tick-all-label").hidden = !report.results.some(canApprove);
    renderCounts();
    renderRunFacts();
    for (const id of ["search", "backend", "sort", "grouping"])
        byId(id).addEventListener("input", filtersChanged);
    byId("tick-all").addEventListener("change", () => toggleTicks(listedResults()));
    onApprovalChange(() => showTicks(inputById("tick-all"), listedResults()));
}
