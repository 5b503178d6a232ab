// Regions, the tolerance slider and the address.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BUILD, pageTest, run, runJson } from "./harness.mjs";
import { exr, noise, png, save, withPatches } from "./images.mjs";

const grey = () => [100, 100, 100];
const THREE_REGIONS = [
    png(
        200,
        200,
        withPatches(
            grey,
            [10, 10, 2, 2, [110, 100, 100]],
            [150, 90, 3, 3, [200, 100, 100]],
            [40, 170, 1, 1, [100, 60, 100]],
        ),
    ),
    png(200, 200, grey),
];

pageTest("it opens on the worst region, and keys step through the rest", async (reader) => {
    await reader.openPair(...THREE_REGIONS);
    const visited = [await reader.probed()];
    for (const key of ["n", "n", "n", "p"]) {
        await reader.press(key);
        visited.push(await reader.probed());
    }
    assert.deepEqual(visited, ["150,90", "40,170", "10,10", "150,90", "10,10"]);
    assert.equal(await reader.text("#region-place"), "3 of 3");
    assert.deepEqual(await reader.colourAt(1, 5, 5), [110, 100, 100, 255]);

    await reader.press("?");
    assert.match((await reader.texts("dialog")).join(), /Next and previous region/);
    await reader.press("n", "Escape");
    assert.deepEqual(await reader.texts("dialog"), []);
    assert.equal(await reader.probed(), "10,10");
});

pageTest("the page of a pair needs no other file", async (reader) => {
    await reader.openPair(...THREE_REGIONS);
    rmSync("actual");
    rmSync("golden");
    await reader.open("pair.html");
    assert.deepEqual(await reader.texts("#samples td.actual"), ["200", "100", "100", "255"]);
    assert.deepEqual(await reader.sources(), []);
});

pageTest("the address brings back the view and the pixel", async (reader) => {
    await reader.openPair(...THREE_REGIONS);
    await reader.press("2", "c", "c");
    await reader.goTo(41, 171);
    await reader.page.waitForURL(/pixel=41,171/);
    await reader.open(reader.page.url());
    assert.equal(await reader.probed(), "41,171");
    assert.deepEqual(await reader.texts(".tools [aria-pressed=true]"), ["Wipe", "R", ""]);

    await reader.open(
        "pair.html",
        "#view=constructor&pixel=9999,-1&zoom=x&channel=__proto__&gain=NaN&test=%",
    );
    assert.equal(await reader.probed(), "150,90");
});

const wobble = (scale, full) => (x, y) => [
    full / 2 + scale * noise(x, y, 1, 12),
    full / 2,
    full / 2,
    y < 4 ? 0 : full,
];
const RECOUNTS = {
    "8-bit": [png(40, 30, wobble(1, 254)), png(40, 30, wobble(0, 254)), []],
    "16-bit": [
        png(40, 30, wobble(128.5 * 2, 65534), { depth: 16 }),
        png(40, 30, wobble(0, 65534), { depth: 16 }),
        [],
    ],
    float: [exr(40, 30, wobble(1 / 255, 1)), exr(40, 30, wobble(0, 1)), []],
    "float against 8-bit": [
        exr(40, 30, (x, y) => wobble(1, 254)(x, y).map((value) => value * Math.fround(1 / 255))),
        png(40, 30, wobble(0, 254)),
        [],
    ],
    "partly ignored": [
        png(40, 30, wobble(1, 254)),
        png(40, 30, wobble(0, 254)),
        ["--ignore=5,5,10,10", "--mask=mask.png", "--ignore-hidden"],
    ],
};

for (const [kind, [actual, golden, options]] of Object.entries(RECOUNTS)) {
    pageTest(`the slider recounts ${kind} images as diff does`, async (reader) => {
        save(
            "mask.png",
            png(40, 30, (x) => (x > 30 ? [255, 0, 0] : [0, 0, 0])),
        );
        await reader.openPair(actual, golden, options);
        for (const tolerance of ["0", "0.5", "3", "7"]) {
            await reader.type("#tolerance", tolerance);
            const { failing_pixels } = runJson(
                1,
                "diff",
                "actual",
                "golden",
                "--tolerance",
                tolerance,
                ...options,
            );
            assert.equal(await reader.text("#recount b"), failing_pixels.toLocaleString("en-US"));
        }
        run(
            0,
            "diff",
            "actual",
            "golden",
            ...options,
            ...(await reader.text("#passing-flags")).split(" "),
        );
    });
}

pageTest("no rule is offered when a channel that is not shown differs too", async (reader) => {
    const image = (red, depth) => exr(8, 8, () => [red, 0, 0, 1, depth], "RGBAZ");
    const tolerance = ["--tolerance", 2];
    const colourOnly = await reader.openPair(image(1, 0), image(0, 0), tolerance);
    assert(!("other_channels_differ" in colourOnly));
    assert.equal(await reader.text("#passing-flags"), "--tolerance 2 --max-pixels 64");

    const both = await reader.openPair(image(1, 1 / 255), image(0, 0), tolerance);
    assert.deepEqual([both.other_channels_differ, both.mismatch], [true, undefined]);
    const note = "These files differ in more than the channels shown here.";
    assert.deepEqual(await reader.texts("#passing"), [note]);

    save("pixinspect.yml", "tests:\n  - {name: t, images: shots, tolerance: 2}");
    save("shots/a.exr", image(1, 1 / 255));
    save("goldens/t/a.exr", image(0, 0));
    run(1, "test", "-o", "out");
    await reader.open("out/report.html", "#test=t/a");
    assert.deepEqual(await reader.texts("#passing"), [note]);
});

pageTest("the histogram counts each delta, and the slider moves the tolerance", async (reader) => {
    await reader.openPair(...THREE_REGIONS);
    const titles = await reader.page
        .locator("#histogram span")
        .evaluateAll((bars) => bars.map((bar) => bar.title));
    assert.deepEqual(
        titles.filter((title) => !title.startsWith("0 ")),
        [
            "4 pixels with a delta over 8, up to 10",
            "1 pixel with a delta over 32, up to 40",
            "9 pixels with a delta over 96, up to 112",
        ],
    );
    await reader.type("#tolerance-slider", "8");
    assert.equal(await reader.text("#passing-flags"), "--tolerance 8 --max-pixels 14");
    await reader.press("ArrowRight");
    assert.equal(await reader.text("#passing-flags"), "--tolerance 10 --max-pixels 10");
});

pageTest("a tolerance that cannot be used gets a message", async (reader) => {
    await reader.openPair(...THREE_REGIONS);
    for (const typed of ["", "-1"]) {
        await reader.type("#tolerance", "10");
        await reader.type("#tolerance", typed);
        assert.equal(await reader.text("#recount"), "Type a number, 0 or more");
        assert.equal(await reader.text("#passing"), "");
    }
    await reader.press("Escape");
    assert.match(await reader.text("#notice"), /It stays at 10\./);
    assert.equal(await reader.page.inputValue("#tolerance"), "10");
    assert.equal(await reader.text("#passing-flags"), "--tolerance 10 --max-pixels 10");
});

pageTest("the offered override pastes as it is, and passes that image alone", async (reader) => {
    const names = ["a", "a/b", `it's "[a]": #1`];
    for (const name of names) {
        save(`shots/${name}.png`, THREE_REGIONS[0]);
        save(`goldens/t/${name}.png`, THREE_REGIONS[1]);
    }
    let suite = "tests:\n- {name: t, images: shots, mode: flip, max-flip: 0, hard-limit: 50}\n";
    save("pixinspect.yml", suite);
    run(1, "test", "--variant", "gpu", "-o", "first");
    for (const name of [names[0], names[2]]) {
        await reader.open("first/report.html", `#test=${encodeURIComponent(`t/${name}`)}`);
        suite += `${await reader.text("#passing-rule")}\n`;
    }
    save("pixinspect.yml", suite);
    const failing = (...words) =>
        runJson(1, "test", ...words)
            .results.filter((each) => !each.passed)
            .map((each) => each.name);
    assert.deepEqual(failing("--variant", "gpu"), ["t/a/b"]);
    assert.equal(failing().length, 3);
});

pageTest("auto mode says what it chose, and the offered override replaces it", async (reader) => {
    save("shots/a.png", THREE_REGIONS[0]);
    save("goldens/t/a.png", THREE_REGIONS[1]);
    const suite = "tests:\n- {name: t, images: shots, mode: auto}\n";
    save("pixinspect.yml", suite);
    run(1, "test");
    await reader.open("pixinspect-out/report.html", "#test=t/a");
    assert.match(await reader.text("#tab-body"), /auto: exact, since the golden names no renderer/);
    assert.match(await reader.text("#passing"), /That ends auto mode/);
    save("pixinspect.yml", `${suite}${await reader.text("#passing-rule")}\n`);
    run(0, "test");
});

pageTest("a unit test is offered the options that pass its image", async (reader) => {
    const files = [save("a.png", THREE_REGIONS[0]), save("goldens/a.png", THREE_REGIONS[1])];
    const assertWith = (...members) =>
        spawnSync(join(BUILD, "tests/asserting"), [...members, ...files]).status;
    assert.equal(assertWith(), 1);
    await reader.openReview("--from", "pixinspect-failures");
    await reader.press("Enter");
    await reader.type("#tolerance", "10");
    const offered = await reader.text("#passing-rule");
    assert.equal(offered, ".tolerance = 10, .max_pixels = 10");
    assert.equal(assertWith(...offered.replace(/[. ]/g, "").split(",")), 0);
});
