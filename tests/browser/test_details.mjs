// Everything about a test besides its pixels.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BUILD, pageTest, run, runJson } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const MARKUP = "</script><img src=x onerror=alert(1)><!--";
const writeSuite = (test) =>
    save("pixinspect.yml", JSON.stringify({ tests: [{ name: "t", ...test }] }));

pageTest("a crash shows its reason, command and log as text", async (reader) => {
    save("crash.sh", `echo '${MARKUP}'; printf 'bad \\377 and \\0 bytes'; kill -KILL $$`);
    writeSuite({ run: "sh crash.sh" });
    run(1, "test");
    await reader.open(PAGE, "#test=t");
    assert.match(await reader.text("#tab-body"), /SIGKILL.*sh crash.sh/);
    assert.equal(await reader.text("#tab-body pre"), `${MARKUP}\nbad \ufffd and   bytes`);
});

pageTest("an unstable test shows the pixels that changed between runs", async (reader) => {
    const grey = () => [90, 90, 90];
    save("first.png", png(64, 64, grey));
    save("second.png", png(64, 64, withPatches(grey, [50, 7, 1, 1, [1, 2, 3]])));
    save("goldens/t/a.png", png(64, 64, withPatches(grey, [9, 30, 1, 1, [4, 5, 6]])));
    writeSuite({ run: ["sh", "-c", 'cp first.png "$0"; cp second.png first.png', "{out}/a.png"] });
    run(1, "test", "--repeat", 2);
    await reader.open(PAGE, "#test=t/a");
    const shown = async () => [
        await reader.text("#labels-0"),
        await reader.probed(),
        (await reader.texts("#samples td.reference")).join(),
    ];
    assert.deepEqual(await shown(), ["Run 2", "50,7", "1,2,3,255"]);
    await reader.click("#references [value=golden]");
    assert.deepEqual(await shown(), ["Golden", "9,30", "4,5,6,255"]);
});

pageTest("a GL program's pixel history, timings and renderer", async (reader) => {
    writeSuite({
        capture: "glxgears -geometry 64x64",
        frames: [1],
        budget: { "mean-gpu-ms": 1e-6 },
    });
    save(
        "goldens/t/frame-000001.png",
        png(64, 64, () => [0, 0, 0]),
    );
    const [{ explanation, renderer, worst }] = runJson(1, "test", "--explain").results;
    await reader.open(PAGE, "#test=t/frame-000001");
    assert.match(await reader.text("#tab-body"), /mean-gpu-ms.*Over.*p95/);
    await reader.click("#tabs [value=history]");
    assert.deepEqual(
        await reader.texts("#tab-body summary > code"),
        [...explanation.writes, ...explanation.rejected].map((entry) => entry.call),
    );
    assert.equal(
        (await reader.texts("#tab-body .colour")).at(-1).split(" ", 3).join(),
        worst.actual.slice(0, 3).join(),
    );
    await reader.click("#tabs [value=summary]");
    assert((await reader.text("#tab-body")).includes(renderer));
});

pageTest("the history names rejected draws and suspects", async (reader) => {
    const scenes = { hidden: /Stopped by.*depth.*written by #1 glDrawArrays in wall.*Not tried/s };
    scenes["legacy-white"] = /Suspect in #2 glRectf in no-mipmaps.*level 1 is missing/;
    const tests = Object.keys(scenes).map((name) => {
        // This makes the worst pixel of the hidden scene the one that it is made for.
        const golden = withPatches(() => [0, 200, 0], [20, 10, 1, 1, [255, 0, 0]]);
        save(`goldens/${name}/frame-000000.png`, png(64, 48, golden));
        return { name, capture: [`${BUILD}/tests/clients/culprits`, name], frames: [0] };
    });
    save("pixinspect.yml", JSON.stringify({ tests }));
    run(1, "test", "--explain");
    for (const [name, expected] of Object.entries(scenes)) {
        await reader.open(PAGE, `#test=${name}/frame-000000`);
        await reader.click("#tabs [value=history]");
        assert.match(await reader.text("#tab-body"), expected);
    }
});

// An API message with every key that a stored one has.
const message = (kind, text, more) => ({
    ...{ kind, type: kind, text, frame: 0, group: "", count: 1, fails: true },
    ...more,
});

pageTest("API messages and memory findings stay text", async (reader) => {
    save("shots/a.png", png(8, 8, texture(1)));
    writeSuite({ images: "shots/*.png" });
    run(1, "test");
    const results = JSON.parse(readFileSync("pixinspect-out/results.json"));
    Object.assign(results.results[0], {
        failures: ["new", "api-error", "memory-error"],
        messages: [message("error", MARKUP, { frame: 3, group: MARKUP, count: 1200 })],
        memory: [{ tool: "lsan", kind: "leak", summary: MARKUP, text: `${MARKUP}\n  at main` }],
    });
    save("pixinspect-out/results.json", JSON.stringify(results));
    await reader.openReview();
    assert.deepEqual(await reader.texts(".what .dim"), [MARKUP]);
    await reader.press("Enter");
    assert.deepEqual(await reader.texts("#tab-body td"), ["error", MARKUP, MARKUP, "3", "1,200"]);
    await reader.press("i");
    assert.equal(await reader.text("#tab-body pre"), `${MARKUP}\n  at main`);
});

pageTest("an allowed message neither heads a failure nor groups it", async (reader) => {
    for (const name of ["flipped", "faulty"]) {
        save(
            `shots/${name}.png`,
            png(32, 32, (x, y) => texture(1)(x, 31 - y)),
        );
        save(`goldens/t/${name}.png`, png(32, 32, texture(1)));
    }
    writeSuite({ images: "shots/*.png" });
    const results = runJson(1, "test");
    const [faulty, flipped] = results.results;
    const allowed = message("error", "harmless", { allowed: true, fails: false });
    flipped.messages = [allowed];
    faulty.messages = [allowed, message("performance", "the real one")];
    Object.assign(faulty, { status: "api-error", failures: ["api-error", "different"] });
    save("pixinspect-out/results.json", JSON.stringify(results));
    await reader.openReview();
    const said = await reader.texts(".what .dim");
    assert.deepEqual(
        said.map((text) => text.toLowerCase()),
        ["the real one", flipped.causes[0].text.toLowerCase()],
    );
});

pageTest("a driver-mode finding leads to its place", async (reader) => {
    const ramp = (x, y) => [x, y, 90];
    const actual = png(128, 128, withPatches(ramp, [100, 20, 6, 6, [255, 0, 255]]));
    await reader.openPair(actual, png(128, 128, ramp), ["--mode", "driver"]);
    await reader.goTo(5, 120);
    await reader.click("#tab-body .callout .link >> nth=0");
    assert.deepEqual(await reader.texts("#samples td.actual"), ["255", "0", "255", "255"]);
});
