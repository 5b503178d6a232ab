// The data that the tool wrote into the page.

import { readJson } from "./dom.js";
/** @import { Index } from "./types.js" */

/** @type {Index} */
export const report = readJson("index");
report.results.forEach((result, index) => (result.index = index));

/**
 * What `pixinspect review` says about itself, or null if the page was opened from disk.
 * @type {{run: string, approved: string[]} | null}
 */
export const review = readJson("review");
