// Runs every test_*.mjs in this one process, because starting a browser is most of the cost.
import { readdirSync } from "node:fs";
import { after, describe } from "node:test";
import { closeBrowser } from "./harness.mjs";

const files = readdirSync(new URL(".", import.meta.url)).filter((name) =>
    /^test_.*\.mjs$/.test(name),
);

describe("the report", async () => {
    after(closeBrowser);
    for (const file of files) await import(`./${file}`);
});
