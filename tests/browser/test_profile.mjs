import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertContrast } from "./contrast.mjs";
import { BUILD, pageTest, runJson } from "./harness.mjs";

const HOSTILE = "<img src=x onerror=alert(1)>";
const PROGRAM = ["--", join(BUILD, "tests/clients/workload"), "gl", 9];
const STEPS = ["+scene", "clear", `+${HOSTILE}`, "triangles=7", "read", "-", "-"];

function profile(...options) {
    const frames = ["--warmup", 2, "--count", 5];
    return runJson(0, "profile", ...frames, "--report", "p.html", ...options, ...PROGRAM, ...STEPS);
}

pageTest("a profile's page plots its frames and lists its passes", async (reader) => {
    writeFileSync("old.json", JSON.stringify(profile()));
    const found = profile("--bottleneck", "--baseline", "old.json", "--runs", 1);
    await reader.open("p.html");
    const line = await reader.page.getAttribute("#plot path.gpu_ms", "d");
    assert.equal(line.match(/[ML]/g).length, 5);
    assert.match(await reader.text("#readout"), RegExp(`^frame ${found.frame_ms.worst_frame}:`));
    await reader.page.hover("#plot svg", { position: { x: 60, y: 50 } });
    assert.match(await reader.text("#readout"), /^frame 2:/);

    const cells = await reader.page
        .locator("section:has(h2:text-is('Passes')) tr:last-child td")
        .allTextContents();
    assert.deepEqual(cells.slice(0, 3), [HOSTILE, "5", found.passes[1].gpu_ms.toFixed(3)]);
    const [draw] = found.costliest_draws;
    const row = await reader.page
        .locator("section:has(h2:text-is('Costliest draws')) td")
        .allTextContents();
    assert.equal(row[0], `glDrawArraysdraw 0 of scene/${HOSTILE}`);
    assert.deepEqual(row.slice(4), ["7", draw.program, draw.stack.join("by ")]);
    const shown = await reader.text("#sections");
    for (const part of ["noise unknown", "Without rasterisation", "GL_PIXEL_PACK_BUFFER"])
        assert(shown.includes(part), part);
    assert.deepEqual(await reader.texts("#plot .run"), []);
    await assertContrast(reader);
});

pageTest("the page shows what grows, and what waits for locks", async (reader) => {
    const program = ["--", join(BUILD, "tests/clients/hoarder"), "gl", "shapes", "leak"];
    runJson(0, "profile", "--warmup", 1, "--count", 2, "--locks", "--report", "p.html", ...program);
    await reader.open("p.html");
    const memory = await reader.text("#sections");
    for (const part of [/GPU memory: 9.1\skB/, /by 1.02\skB and 1 object a frame/, /by leak \(/])
        assert.match(memory, part);
    assert.match(memory, /Blocked on locks.*The program/s);
    await assertContrast(reader);
});

pageTest("the plot marks where each run begins", async (reader) => {
    const { samples } = profile("--runs", 2);
    assert.deepEqual(samples.run, [1, 1, 1, 1, 1, 2, 2, 2, 2, 2]);
    await reader.open("p.html");
    assert.deepEqual(await reader.texts("#plot text.run"), ["Run 1", "Run 2"]);
    const line = await reader.page.getAttribute("#plot path.frame_ms", "d");
    assert.equal(line.match(/[ML]/g).join(""), "MLLLLMLLLL");
    const places = [...line.matchAll(/[ML]([\d.]+)/g)].map(([, x]) => Number(x));
    const mark = Number(await reader.page.getAttribute("#plot line.run >> nth=1", "x1"));
    assert(places[4] < mark && mark < places[5]);
    await reader.page.hover("#plot svg", { position: { x: places[5], y: 50 } });
    assert.match(await reader.text("#readout"), /^run 2, frame 2:/);
});

// The samples are written into the page here, so that this needs no perf.
pageTest("a function of the flame graph widens, and keeps the focus", async (reader) => {
    const node = (name, events, ...children) => ({ name, samples: events, events, children });
    const flame = node("all", 8, node("draw", 6, node("sort", 3)), node("load", 2));
    const modules = [{ name: "[generated code]", samples: 2, share: 0.25 }];
    const lists = { threads: [], modules, functions: [], lines: [] };
    const cpu = JSON.stringify({ event: "cpu-clock", samples: 8, flame, ...lists });
    profile();
    const page = readFileSync("p.html", "utf8");
    writeFileSync("p.html", page.replace(/id="profile-data"[^>]*>\s*\{/, `$&"cpu": ${cpu},`));
    await reader.open("p.html");
    const boxes = () =>
        reader.page
            .locator(".flame button")
            .evaluateAll((all) => all.map((box) => `${box.textContent} ${box.style.width}`));
    assert.deepEqual(await boxes(), ["all 100%", "draw 75%", "sort 37.5%", "load 25%"]);
    await reader.click(".flame button:text-is('draw')");
    assert.deepEqual(await boxes(), ["all 100%", "draw 100%", "sort 50%"]);
    await reader.press("Tab", "Enter");
    assert.deepEqual(await boxes(), ["all 100%", "draw 100%", "sort 100%"]);
    assert.deepEqual(await reader.texts(":focus"), ["sort"]);
    assert.match(await reader.text("section:has(.flame)"), /\[generated code\] was compiled/);
    await assertContrast(reader);
});
