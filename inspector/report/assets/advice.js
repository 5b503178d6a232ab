// Says what to do with the kind of result that the reader has chosen, and offers to do it at once.

import { approve, canApprove } from "./approval.js";
import { copyable } from "./clipboard.js";
import { approvalCommand, commandFor } from "./commands.js";
import { button, byId, dim, fill } from "./dom.js";
import { chosenFilters, listedResults } from "./filters.js";
import { countOf } from "./format.js";
import { canRemove, removalButton } from "./removal.js";
import { report, review } from "./report.js";

const ADVICE = new Map([
    ["noise", "Noise is a guess that can miss a small fault. Scan the pictures first."],
    ["renamed", "Approving a rename moves its golden to the new name."],
    [
        "missing",
        "If these images are gone on purpose, delete their goldens. If not, fix their tests.",
    ],
]);

function removalOffer() {
    const results = listedResults().filter(canRemove);
    if (!results.length) return null;
    return removalButton(results) || copyable(commandFor(report.remove_prefix, results));
}

function approvalOffer() {
    const results = listedResults().filter(canApprove);
    if (!results.length) return null;
    if (!review) return copyable(approvalCommand(results));
    return button("primary", () => approve(results), `Approve ${countOf(results.length, "image")}`);
}

export function renderAdvice() {
    const { status, cause } = chosenFilters();
    const isGroup = cause || (status && status !== "failed");
    const offer = isGroup && (status === "missing" ? removalOffer() : approvalOffer());
    const advice = ADVICE.get(status) ?? "If all that are listed are right:";
    fill(byId("advice"), offer && dim(advice), offer);
}
