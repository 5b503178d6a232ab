// Stepping through the frames of an animation, and playing them.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { pageTest, run } from "./harness.mjs";
import { png, save, withPatches } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const FAULT = [255, 0, 0];
const colourOf = (frame) => [10 * frame, 80, 120];
const opaque = (rgb) => [...rgb, 255];
const upTo = (count) => [...Array(count).keys()];

// Each frame has a colour of its own. The fault is always at 20,10, and grows with the number.
function writeAnimation(count, badFrames) {
    for (const frame of upTo(count)) {
        const base = () => colourOf(frame);
        const faults = badFrames.includes(frame) ? [[20, 10, 2 + frame, 5, FAULT]] : [];
        save(`shots/frame${frame}.png`, png(200, 150, withPatches(base, ...faults)));
        save(`goldens/ball/frame${frame}.png`, png(200, 150, base));
    }
    const test = { name: "ball", run: ["sh", "-c", 'cp shots/* "$0"; echo drawn', "{out}"] };
    save("pixinspect.yml", JSON.stringify({ tests: [test] }));
    run(1, "test");
}

async function waitForFrame(reader, frame) {
    await reader.page.waitForFunction(
        (text) => document.getElementById("frame-number").textContent === text,
        String(frame),
    );
    assert.equal(await reader.text("#name"), `ball/frame${frame}`);
}

async function pressFor(reader, key, frame) {
    await reader.press(key);
    await waitForFrame(reader, frame);
}

pageTest("keys and the timeline step through good and bad frames", async (reader) => {
    writeAnimation(22, [2, 3, 5]);
    await reader.open(PAGE, "#test=ball/frame2&pixel=21,11&zoom=20");
    const sides = () => Promise.all([0, 1].map((pane) => reader.colourAt(pane)));
    assert.equal(await reader.text("#marked-frames"), "3 of 22 bad, from 2");
    const bars = await reader.page
        .locator("#bars i")
        .evaluateAll((all) =>
            all.map((bar) => `${bar.className} ${bar.style.getPropertyValue("--count")}`),
        );
    assert.deepEqual(bars, [
        ...["pictured 2", "marked bad 2", "pictured 1", "marked bad 1"],
        ...["pictured 15", "unpictured 1"],
    ]);

    await pressFor(reader, ">", 3);
    assert.deepEqual(await sides(), [opaque(colourOf(3)), opaque(FAULT)]);
    await reader.click("#next-frame");
    await waitForFrame(reader, 4);
    assert.deepEqual(await sides(), [opaque(colourOf(4)), opaque(colourOf(4))]);
    assert.deepEqual(await reader.texts(".labels"), [
        "Actual (matches the golden)",
        "Actual",
        "This frame passed",
    ]);
    assert.deepEqual(await reader.texts("#tick-label"), []);
    await pressFor(reader, "N", 5);
    await pressFor(reader, "N", 2);
    await pressFor(reader, "P", 5);
    await pressFor(reader, "<", 4);

    const { width } = await reader.page.locator("#timeline").boundingBox();
    await reader.page.click("#timeline", { position: { x: width - 3, y: 10 } });
    await waitForFrame(reader, 21);
    assert.deepEqual(await reader.texts("#labels-1"), ["Actual: not kept"]);
    await pressFor(reader, ">", 0);
    assert.deepEqual([await reader.text("#zoom"), await reader.probed()], ["2000%", "21,11"]);
    await reader.page.waitForURL(/test=ball\/frame0&.*pixel=21,11&zoom=20$/);

    // Only the bad frames have a log.
    await pressFor(reader, "N", 2);
    await reader.press("i");
    await pressFor(reader, "<", 1);
    await pressFor(reader, ">", 2);
    assert.equal(await reader.text("#tab-body"), "drawn\n");
});

pageTest("playing shows every frame in turn, and nothing moves or goes blank", async (reader) => {
    writeAnimation(6, [2, 3]);
    await reader.open(PAGE, "#test=ball/frame2");
    await reader.press("o");
    await reader.page.selectOption("#frame-rate", "30");
    // After each drawing of the page, this notes what a reader would see.
    await reader.page.evaluate(() => {
        const byId = (id) => document.getElementById(id);
        const copy = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
        const redIn = (canvas) => {
            copy.clearRect(0, 0, 1, 1);
            copy.drawImage(canvas, -(canvas.width >> 1), -(canvas.height >> 1) - 60);
            return copy.getImageData(0, 0, 1, 1).data[0];
        };
        const boxes = ["canvas-0", "canvas-2", "timeline", "samples"];
        window.seen = { frames: [], layouts: new Set() };
        new MutationObserver(() => {
            const frame = [
                byId("frame-number").textContent,
                ...[0, 1].map((pane) => redIn(byId(`canvas-${pane}`))),
            ].join();
            if (frame !== window.seen.frames.at(-1)) window.seen.frames.push(frame);
            window.seen.layouts.add(
                JSON.stringify([
                    byId("zoom").textContent,
                    byId("inspector").ariaBusy,
                    boxes.map((id) => byId(id).getBoundingClientRect()),
                ]),
            );
        }).observe(byId("zoom"), { childList: true });
        byId("panes").focus();
    });
    await reader.press(" ");
    assert.deepEqual(await reader.texts("#play, #tick-label"), ["Pause"]);
    await reader.page.waitForFunction(() => window.seen.frames.length > 8);
    await reader.press("x", " ");
    assert.deepEqual(await reader.texts("#play, #approval"), ["Play"]);
    const [frames, layouts] = await reader.page.evaluate(() => [
        window.seen.frames,
        [...window.seen.layouts],
    ]);
    const inTurn = upTo(frames.length).map((turn) => (parseInt(frames[0]) + turn) % 6);
    assert.deepEqual(
        frames,
        inTurn.map((frame) => `${frame},${10 * frame},${10 * frame}`),
    );
    assert.equal(layouts.length, 1, layouts.join("\n"));

    // The address rests while frames play, so leaving must stop them.
    await reader.press(" ", "Escape", "/", "b", "a");
    await reader.page.waitForURL(/#search=ba$/);
});

pageTest("playing stops at a frame that cannot be loaded, and says why", async (reader) => {
    writeAnimation(4, [0]);
    await reader.open(PAGE, "#test=ball/frame0");
    const { stamp } = JSON.parse(await reader.text("#index"));
    rmSync(`pixinspect-out/pixinspect-report/${stamp}/2.js`);
    await reader.click("#play");
    await reader.expectComplaint(/Failed to load/);
    await waitForFrame(reader, 2);
    assert.equal(await reader.text("#play"), "Play");
    assert.match(await reader.text("#tab-body"), /Cannot load/);
    assert.deepEqual(await reader.texts("#labels-1"), ["Actual: no picture"]);
});
