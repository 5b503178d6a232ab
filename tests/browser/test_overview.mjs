import assert from "node:assert/strict";
import { linkSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { pageTest, run } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const PAGE = "out/report.html";
const golden = png(32, 24, texture(1));
const patched = (side) => png(32, 24, withPatches(texture(1), [2, 2, side, side, [255, 0, 255]]));
const roundedPixel = texture(1)(2, 2).map((sample) => sample ^ 1);
const rounded = png(32, 24, withPatches(texture(1), [2, 2, 1, 1, roundedPixel]));
const names = (reader) => reader.texts(".row.result a");

function writeTrees(pairs) {
    for (const [name, [actual, expected]] of Object.entries(pairs)) {
        if (actual) save(`actual/${name}.png`, actual);
        if (expected) save(`golden/${name}.png`, expected);
    }
    run(1, "diff", "actual", "golden", "-o", "out");
}

const MIXED = {
    "a-same": [golden, golden],
    "b-slight": [rounded, golden],
    "c-gross": [patched(9), golden],
    "d-new": [png(32, 24, texture(2)), null],
    "e-missing": [null, golden],
    "f-resized": [png(16, 24, texture(1)), golden],
};

pageTest("failures come first and worst first, with counts, filters and orders", async (reader) => {
    writeTrees(MIXED);
    renameSync("out", "moved elsewhere #1");
    await reader.open("moved elsewhere #1/report.html");
    assert.deepEqual(await names(reader), [
        "f-resized",
        "c-gross",
        "b-slight",
        "d-new",
        "e-missing",
        "a-same",
    ]);
    assert.equal(
        (await reader.texts("#counts .chip")).join(),
        "6All,5Failed,1Wrong size,1Structure,1Noise,1New,1Missing,1Identical",
    );
    const widths = await reader.page
        .locator("img")
        .evaluateAll((images) =>
            Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))),
        );
    assert.deepEqual(widths, Array(5).fill(432));

    await reader.page.selectOption("#sort", "name");
    assert.deepEqual(await names(reader), [
        "b-slight",
        "c-gross",
        "d-new",
        "e-missing",
        "f-resized",
        "a-same",
    ]);
    await reader.click(".chip[value=structure]");
    assert.deepEqual(await names(reader), ["c-gross"]);
    await reader.type("#search", "GRO");
    await reader.page.waitForURL(/search=GRO/);
    await reader.open(reader.page.url());
    assert.deepEqual(await names(reader), ["c-gross"]);
    await reader.type("#search", "same");
    assert.deepEqual(await reader.texts("#nothing"), ["No result matches."]);
});

pageTest("statuses have the order and the words that the tool gives them", async (reader) => {
    writeTrees(MIXED);
    await reader.open(PAGE);
    const { statuses } = JSON.parse(await reader.text("#index"));
    const passing = ["expected-failure", "skipped", "rendered", "tolerated", "identical"];
    // Sorted by name alone, these would come in the opposite order.
    const results = statuses.map(({ name }, rank) => ({
        name: `${99 - rank}`,
        status: name,
        passed: passing.includes(name),
        failures: passing.includes(name) ? [] : [name],
    }));
    const written = JSON.parse(readFileSync("out/results.json"));
    save("out/results.json", JSON.stringify({ ...written, results: results.toReversed() }));
    await reader.page.setViewportSize({ width: 1280, height: 1600 });
    await reader.openReview("--from", "out", "--goldens", "golden");
    const labels = statuses.map(({ label }) => label);
    assert.deepEqual([labels[0], labels.at(-1)], ["Error", "Identical"]);
    assert.deepEqual(await reader.texts(".row .badge"), labels);
    assert.deepEqual(
        (await reader.texts("#counts .chip")).slice(2),
        labels.map((label) => `1${label}`),
    );
    assert.deepEqual(
        await reader.texts(".what .dim"),
        statuses.filter(({ name }) => !passing.includes(name)).map(({ meaning }) => meaning),
    );
});

pageTest("a pass that rests on an alternative golden says so", async (reader) => {
    save("shots/a.png", patched(3));
    save("goldens/t/a.png", golden);
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots}");
    run(1, "test");
    run(0, "approve", "--add", "t/a");
    run(0, "test", "-o", "out");
    await reader.open(PAGE);
    assert.equal(await reader.text(".what .dim"), "Matches the alternative a~1.png");
});

pageTest("the keyboard alone reaches every result, and each shows what it has", async (reader) => {
    writeTrees(MIXED);
    await reader.open(PAGE);
    await reader.press("j", "Enter");
    const seen = [];
    for (let step = 0; step < 5; step++) {
        seen.push([await reader.text("#name"), ...(await reader.texts(".labels span"))].join());
        await reader.press("j");
    }
    const all = "Golden,Actual,Difference";
    assert.deepEqual(seen, [
        `c-gross,${all}`,
        `b-slight,${all}`,
        "d-new,Actual",
        "e-missing,Golden",
        "a-same",
    ]);
    await reader.press("k", "k");
    await reader.goTo(3, 4);
    assert.deepEqual(await reader.texts("#samples td"), [...texture(2)(3, 4), 255].map(String));
    await reader.press("Escape");
    assert.deepEqual(await reader.texts("[aria-selected=true] a"), ["d-new"]);
    await reader.page.evaluate(() => history.back());
    await reader.page.waitForSelector("#name:text-is('d-new')");
});

pageTest("a new address is not overwritten by a late write of the old one", async (reader) => {
    writeTrees(MIXED);
    await reader.open(PAGE);
    const hash = await reader.page.evaluate(() => {
        // Hold back the page's write, and let it run between the change and its event.
        const realTimeout = setTimeout;
        let write;
        window.setTimeout = (callback) => void (write = callback);
        document.querySelector(".chip[value=new]").click();
        window.setTimeout = realTimeout;
        location.hash = "#test=b-slight";
        write();
        return location.hash;
    });
    assert.equal(hash, "#test=b-slight");
    await reader.page.waitForSelector("#name:text-is('b-slight')");
});

pageTest("each local cause leads to its box, and several are counted together", async (reader) => {
    const withSquare = (x, y, side) =>
        png(
            96,
            64,
            withPatches(() => [240, 240, 240], [x, y, side, side, [200, 0, 0]]),
        );
    writeTrees({
        both: [withSquare(70, 40, 6), withSquare(5, 5, 12)],
        added: [withSquare(70, 40, 6), withSquare(0, 0, 0)],
    });
    await reader.open(PAGE);
    assert.deepEqual((await reader.texts("#causes .chip")).sort(), [
        "1Object added",
        "1Object added + object missing",
    ]);
    await reader.click("#causes .chip[value*=missing]");
    assert.deepEqual(await names(reader), ["both"]);
    await reader.click(".row.result a");
    await reader.click("#tab-body :text('Something is drawn') button");
    assert.equal(await reader.probed(), "70,40");
});

pageTest("results with one cause are one group", async (reader) => {
    const flipped = (seed) => [
        png(32, 24, (x, y) => texture(seed)(x, 23 - y)),
        png(32, 24, texture(seed)),
    ];
    writeTrees({
        one: flipped(1),
        two: flipped(2),
        three: flipped(3),
        other: [patched(3), golden],
    });
    await reader.open(PAGE);
    assert.deepEqual(await reader.texts(".group .figures b"), ["3 results"]);
    assert.deepEqual(await names(reader), ["other"]);
    await reader.press("Enter");
    assert.deepEqual((await names(reader)).sort(), ["one", "other", "three", "two"]);
    await reader.press("j", "Enter");
    assert.match(await reader.text("#tab-body"), /Likely cause.*Explains 100%/);
    await reader.press("Escape");
    await reader.click("#grouping");
    assert.deepEqual(await reader.texts(".group"), []);
});

pageTest("results can be filtered by backend", async (reader) => {
    save("image.png", golden);
    save(
        "pixinspect.yml",
        `tests:\n  - {name: t, matrix: {backend: [gl, sw]}, run: [cp, image.png, "{out}/{backend}.png"]}`,
    );
    run(1, "test", "-o", "out");
    await reader.open(PAGE, "#groups=off");
    assert.equal((await names(reader)).length, 2);
    await reader.page.selectOption("#backend", "backend=sw");
    assert.deepEqual(await names(reader), ["t/backend=sw/sw"]);
});

pageTest("of 10,000 results only those in sight are built or loaded", async (reader) => {
    for (const tree of ["actual", "golden"]) {
        const files = [save(`${tree}.png`, golden), save("changed.png", patched(2))];
        mkdirSync(tree);
        // Numbers that count up one by one would make these the frames of an animation.
        for (let index = 0; index < 10_000; index++)
            linkSync(
                files[Number(tree === "actual" && index % 20 === 0)],
                `${tree}/${String(index * index).padStart(8, "0")}.png`,
            );
    }
    run(1, "diff", "actual", "golden", "-o", "out");
    await reader.open(PAGE);
    assert.match(await reader.text("#verdict"), /500 of 10,000 results failed/);
    const loaded = (await reader.sources()).length;
    assert(loaded > 0 && loaded < 40, `${loaded} files`);
    await reader.press("End");
    assert.equal((await names(reader)).at(-1), "99980001");
    assert((await reader.page.locator(".row").count()) < 60);
});

pageTest(
    "a report without its data says so, and shows no other result's pictures",
    async (reader) => {
        writeTrees(MIXED);
        await reader.open(PAGE, "#test=c-gross");
        rmSync("out/pixinspect-report", { recursive: true });
        await reader.press("j");
        assert.match(
            await reader.text("#tab-body"),
            /Keep the pixinspect-report folder beside report.html/,
        );
        assert.deepEqual(await reader.texts(".labels span"), []);
        await reader.expectComplaint(/Failed to load/);
    },
);
