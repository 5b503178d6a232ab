// The strip of steps, and what a wait that never ended leaves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD, pageTest, run } from "./harness.mjs";
import { save } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const writeSuite = (test) =>
    save("pixinspect.yml", JSON.stringify({ tests: [{ name: "t", ...test }] }));

pageTest("the shots of a failure are shown in order, with the steps between", async (reader) => {
    const play = (text) =>
        writeSuite({
            capture: [join(BUILD, "tests/clients/listener-xlib")],
            steps: ["wait 1", "shot start", `type ${text}`, "wait 2", "shot end"],
        });
    play("right");
    run(1, "test");
    run(0, "approve", "--all", "--allow-blank");
    play("<b>wrong");
    run(1, "test");
    await reader.open(PAGE, "#test=t/end");
    const strip = ["wait 1", "start", "Identical", "type <b>wrong", "wait 2", "end", "Different"];
    assert.deepEqual(await reader.texts("#steps :is(code, b, .badge)"), strip);
    assert.equal(await reader.text("#steps [aria-current] b"), "end");
    await reader.page.waitForFunction(
        () => [...document.querySelectorAll("#steps img")].filter((img) => img.naturalWidth)[1],
    );

    await reader.click("#steps .step-card >> nth=0");
    await reader.page.waitForSelector("#steps .step-card:nth-child(2)[aria-current]");
    assert.equal(await reader.text("#name"), "t/start");
    assert.deepEqual(await reader.texts("#steps :is(code, b, .badge)"), strip);
    assert.deepEqual(await reader.texts("#samples td.actual"), ["0", "0", "0", "255"]);
    assert.deepEqual(await reader.texts("#tick-label"), []);
});

pageTest("a wait that never ends shows its pictures and the threads", async (reader) => {
    writeSuite({
        capture: "glxgears -geometry 64x64",
        steps: ["shot start", "wait stable", "key Escape", "shot end"],
        timeout: 5,
    });
    run(1, "test");
    // Whether real stacks can be taken depends on the machine.
    const results = JSON.parse(readFileSync("pixinspect-out/results.json"));
    const thread = (id, name) => ({
        ...{ name: "gears", process_id: 7, thread_id: id },
        stack: [{ module: "/lib/libc.so", offset: "0x10", function: name }],
    });
    results.results[0].threads = [thread(7, "<poll>"), thread(8, "wait"), thread(9, "wait")];
    save("pixinspect-out/results.json", JSON.stringify(results));
    await reader.openReview();
    await reader.follow("#test=t");
    assert.deepEqual(await reader.texts("#steps .done .badge"), ["New"]);
    assert.deepEqual(await reader.texts("#steps .failed :is(b, .badge)"), [
        "wait stable",
        "Timed out",
    ]);
    assert.deepEqual(await reader.texts("#steps code.not-reached, #steps .not-reached b"), [
        "key Escape",
        "end",
    ]);
    assert.deepEqual(await reader.texts(".labels"), ["Last picture", "Still changing"]);
    assert.deepEqual(await reader.texts("#approve-this, #tick-label"), []);
    await reader.click("#tabs [value=threads]");
    assert.deepEqual(await reader.texts("#tab-body summary"), [
        "Main thread of gears <poll> (libc.so)",
        "Thread gears and 1 more wait (libc.so)",
    ]);
});
