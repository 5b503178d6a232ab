// The data that the tool wrote into the page.

import { readJson } from "./dom.js";
/** @import { Index } from "./types.js" */

/** @type {Index} */
export const report = readJson("index");
report.results.forEach((result, index) => (result.index = index));

/** Whether `pixinspect review` serves the page. If not, it was opened from disk or an artifact. */
export const review = readJson("decisions") !== null;

/** The results are what changed between two revisions of the goldens, and not failures. */
export const showsChanges = report.kind === "changes";
