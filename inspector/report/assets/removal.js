// Offers to delete the goldens of missing results, by a command or through `pixinspect review`.

import { changeGoldens } from "./approval.js";
import { decisionOf } from "./decisions.js";
import { button, byId, el, fill } from "./dom.js";
import { countOf } from "./format.js";
import { review } from "./report.js";
import { hasOwnRow } from "./results.js";
/** @import { Summary } from "./types.js" */

/** @param {Summary} result */
export function canRemove(result) {
    const isLeftOver = result.remove || (result.renamed_to && hasOwnRow(result));
    return Boolean(isLeftOver) && !decisionOf(result);
}

/** @param {Summary[]} results */
function confirmRemoval(results) {
    const dialog = /** @type {HTMLDialogElement} */ (byId("removal"));
    const remove = () => {
        dialog.close();
        changeGoldens(
            results,
            { remove: true },
            (count) => `Deleted the goldens of ${countOf(count, "image")}`,
        );
    };
    fill(byId("removal-names"), ...results.map((result) => el("li", "", result.name)));
    fill(
        byId("removal-action"),
        button("danger", remove, `Delete the goldens of ${countOf(results.length, "image")}`),
    );
    dialog.showModal();
}

/**
 * Only `review` has this button. It asks first, and names what would be deleted.
 * @param {Summary[]} results
 */
export function removalButton(results) {
    const label = results.length > 1 ? `Delete ${results.length} goldens…` : "Delete the golden…";
    return review && button("danger delete-goldens", () => confirmRemoval(results), label);
}
