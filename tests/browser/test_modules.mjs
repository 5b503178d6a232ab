import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { save } from "./images.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

function link(files) {
    const folder = mkdtempSync(join(tmpdir(), "pixinspect-"));
    for (const [name, text] of Object.entries(files)) save(join(folder, name), text);
    const words = ["-f", join(ROOT, "scripts/link-modules.awk"), "page/main.js"];
    const done = spawnSync("awk", words, { cwd: folder, encoding: "utf8" });
    rmSync(folder, { recursive: true });
    return done;
}

test("linked modules run once each, after their imports, in strict scopes of their own", () => {
    const { stdout } = link({
        "page/main.js": `const own = "main";
log(own, one, two(), typeof hidden, this);
import { two } from "./two.js";
import {
    one,
} from "../shared/one.js";`,
        "page/two.js": `import { one } from "../shared/one.js";
const own = "two";
log(own);
export function two() { return 2 * one; }`,
        "shared/one.js": `var hidden; log("one");\nexport const one = 1;`,
    });
    const logged = [];
    const scope = { log: (...values) => logged.push(values) };
    runInNewContext(stdout, scope);
    assert.deepEqual(logged, [["one"], ["two"], ["main", 1, 2, "undefined", undefined]]);
    assert.deepEqual(Object.keys(scope), ["log"]);
});

for (const [line, complaint] of [
    ['import { a } from "./main.js";', "makes a cycle"],
    ['import { a } from "./absent.js";', "cannot read page/absent.js"],
    ['import { b } from "./a.js";', "page/a.js does not export b"],
    ['import { a as b } from "./a.js";', "cannot be renamed"],
    ['import * as all from "./a.js";', "write this import as"],
    ['import { a } from "a";', "write this import as"],
    ['const later = import("./a.js");', "cannot be linked"],
    ["export let count = 0;", "only a named function or const"],
    ["export default 1;", "only a named function or const"],
    ['const end = "</SCRIPT>";', "script element"],
]) {
    test(`the linker refuses ${line}`, () => {
        const files = { "page/main.js": `\n${line}\n`, "page/a.js": "export const a = 1;\n" };
        const { status, stderr } = link(files);
        assert.equal(status, 1);
        assert.match(stderr, RegExp(`^page/main.js:2: .*${complaint}`));
    });
}

// ESLint and tsc both take an export for a use.
test("every export of the pages' modules is imported somewhere", () => {
    const names = readdirSync(join(ROOT, "inspector"), { recursive: true });
    const [exported, imported] = [[], new Set()];
    for (const name of names.filter((each) => each.endsWith(".js"))) {
        const text = readFileSync(join(ROOT, "inspector", name), "utf8");
        for (const [, word] of text.matchAll(/^export (?:async )?\w+ (\w+)/gm))
            exported.push(`${name} ${word}`);
        for (const [, words, source] of text.matchAll(/^import \{([^}]*)\} from "(.*)"/gm))
            for (const word of words.match(/\w+/g))
                imported.add(`${join(dirname(name), source)} ${word}`);
    }
    assert(exported.length > 0);
    assert.deepEqual(
        exported.filter((each) => !imported.has(each)),
        [],
    );
});
