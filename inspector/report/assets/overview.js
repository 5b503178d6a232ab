// Shows the overview: the run's verdict, its counts, and the controls above the list.

import { rememberFilters } from "./address.js";
import { renderAdvice } from "./advice.js";
import { canApprove, onApprovalChange, showTicks, tickedResults, toggleTicks } from "./approval.js";
import { renderCounts } from "./counts.js";
import { badge, button, byId, el, fill, inputById } from "./dom.js";
import { applyFilters, listedResults, setFilters } from "./filters.js";
import { capitalised, countOf, formatCount } from "./format.js";
import { onDecisionsChange, setUpFreshness } from "./freshness.js";
import { report, showsChanges } from "./report.js";
import { backendsOf, hasFailed, hasOwnRow } from "./results.js";
import { layOutRows, moveCursorTo, resetCursor } from "./rows.js";
import { state, update } from "./state.js";
import { callout } from "./widgets.js";
/** @import { Summary } from "./types.js" */

/** A tick that the filters hide would be approved unseen, so the approval bar points it out. */
function renderHiddenTicks() {
    const listed = new Set(listedResults());
    const hidden = tickedResults().filter((result) => !listed.has(result));
    const showTicked = () => {
        setFilters(new URLSearchParams({ show: "ticked" }));
        filtersChanged();
    };
    byId("hidden-ticks").hidden = !hidden.length;
    fill(
        byId("hidden-ticks"),
        badge("warn", `${formatCount(hidden.length)} hidden by the filter`),
        button("link show-ticked", showTicked, "Show"),
        button("link", () => toggleTicks(hidden), "Untick"),
    );
}

function renderTicks() {
    const approvable = listedResults().filter(canApprove);
    showTicks(inputById("tick-all"), approvable);
    fill(byId("tick-all-text"), `Tick all ${formatCount(approvable.length)}`);
    byId("tick-all-label").hidden = !approvable.length;
    renderHiddenTicks();
    renderCounts(filtersChanged);
}

export function refreshOverview() {
    const groups = applyFilters();
    const count = listedResults().length;
    const isFiltered = count < report.results.filter(hasOwnRow).length;
    fill(byId("shown"), isFiltered && `${formatCount(count)} shown`);
    byId("nothing").hidden = count > 0;
    inputById("grouping").disabled = inputById("gallery").checked;
    renderTicks();
    renderAdvice();
    layOutRows(groups);
}

function filtersChanged() {
    resetCursor();
    refreshOverview();
    rememberFilters();
}

/** Only the last run decides the verdict. Earlier failures are counted apart, and a rename once. */
function describeVerdict() {
    // Unit tests record only their failures.
    if (report.kind === "assertions")
        return `${countOf(report.results.length, "image assertion")} failed`;
    const results = report.results.filter((result) => !result.earlier || hasOwnRow(result));
    const own = results.filter((result) => !result.earlier);
    const renames = new Set(own.filter((each) => each.renamed_from).map((each) => each.name));
    const counted = own.filter((result) => !renames.has(result.renamed_to ?? ""));
    const ran = counted.filter((result) => result.passed || hasFailed(result));
    const failed = ran.filter(hasFailed).length;
    const notRun = counted.length - ran.length;
    const earlier = results.filter((result) => result.earlier && hasFailed(result)).length;
    const total = countOf(ran.length, "result");
    return (
        (failed ? `${formatCount(failed)} of ${total} failed` : `${total}, none failed`) +
        (notRun ? `; ${formatCount(notRun)} not run` : "") +
        (earlier ? `; ${countOf(earlier, "earlier failure")} to review` : "")
    );
}

function describeChanges() {
    const count = report.results.length;
    const goldens = count ? countOf(count, "golden") : "No golden";
    return `${goldens} ${count > 1 ? "differ" : "differs"} between ${report.before} and ${report.after}`;
}

function renderVerdict() {
    const [tone, word] = report.passed ? ["good", "Passed"] : ["bad", "Failed"];
    fill(
        byId("verdict"),
        showsChanges ? badge("solid new", "Changes") : badge(`solid ${tone}`, word),
        el("span", "", showsChanges ? describeChanges() : describeVerdict()),
    );
}

function renderRunFacts() {
    const { variant, shard, seconds, error, version } = report;
    const facts = [
        variant && `variant ${variant}`,
        shard && `shard ${shard.index} of ${shard.count}`,
        seconds && `ran in ${seconds.toFixed(1)} s`,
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
    fill(
        byId("nothing"),
        report.results.length ? "No result matches." : "There is nothing to list.",
    );
    byId("ticked-count").after(Object.assign(el("span", ""), { id: "hidden-ticks" }));
    renderVerdict();
    renderRunFacts();
    for (const id of ["search", "backend", "sort", "grouping", "gallery"])
        byId(id).addEventListener("input", filtersChanged);
    byId("tick-all").addEventListener("change", () => toggleTicks(listedResults()));
    onApprovalChange(renderTicks);
    // While a result is open, the list stays as it is, so that stepping goes on from that result.
    onDecisionsChange(() => state.opened || refreshOverview());
    setUpFreshness();
}
