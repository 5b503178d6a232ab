// Runs every test_*.mjs in this one process, because starting a browser is most of the cost.
import { readdirSync } from "node:fs";
import { after, describe } from "node:test";
import { BROWSER, closeBrowser, openBrowser } from "./harness.mjs";

const files = readdirSync(new URL(".", import.meta.url)).filter((name) =>
    /^test_.*\.mjs$/.test(name),
);

// A browser that is missing or cannot start is one failure, and not one for each test.
await openBrowser();

describe(`the report in ${BROWSER}`, async () => {
    after(closeBrowser);
    for (const file of files) await import(`./${file}`);
});
