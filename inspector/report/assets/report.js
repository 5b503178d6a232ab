// The data that the tool wrote into the page.

/** @type {Index} */
const report = readJson("index");
report.results.forEach((result, index) => (result.index = index));

/**
 * What `pixinspect review` says about itself, or null if the page was opened from disk.
 * @type {{run: string, approved: string[]} | null}
 */
const review = readJson("review");
