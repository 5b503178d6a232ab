// Reviewing many failures: their kinds, renames, animations, ticks, and what the goldens say.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { assertContrast } from "./contrast.mjs";
import { BUILD, pageTest, run, runJson } from "./harness.mjs";
import { noise, png, save, texture, withPatches } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const picture = (pixel) => png(32, 24, pixel);
const ramp = (x, y) => [40 + 4 * x, 40 + 6 * y, 90];
const golden = picture(ramp);
const dithered = picture((x, y) => ramp(x, y).map((each) => each + noise(x, y, 1, 3) - 1));
const spotted = (side) => picture(withPatches(ramp, [4, 4, side, side, [255, 0, 255]]));

const MIXED = {
    "noise-a": [dithered, golden],
    "noise-b": [dithered, golden],
    spot: [spotted(6), golden],
    flipped: [picture((x, y) => ramp(x, 23 - y)), golden],
    "name now": [picture(texture(1)), null],
    "name before": [null, picture(texture(1))],
    gone: [null, picture(texture(2))],
    same: [golden, golden],
};

function writeSuite(pairs) {
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots}");
    for (const [name, [actual, expected]] of Object.entries(pairs)) {
        if (actual) save(`shots/${name}.png`, actual);
        if (expected) save(`goldens/t/${name}.png`, expected);
    }
    run(1, "test");
}

const names = (reader) => reader.texts(".row.result a");
const stillFailing = () =>
    runJson(1, "test", "-o", "again")
        .results.filter((each) => !each.passed)
        .map((each) => each.name);
const inShell = (command) =>
    execFileSync("sh", ["-c", command], {
        env: { ...process.env, PATH: BUILD + delimiter + process.env.PATH },
    });

// The page looks for news when the reader comes back to it, so no test waits for its clock.
async function comeBack(reader, selector) {
    await reader.page.evaluate(() => dispatchEvent(new Event("focus")));
    await reader.page.waitForSelector(selector);
    await reader.settle();
}

const leftToReview = (count) => `.chip[value=left] b:text-is('${count}')`;

pageTest("the counts lead, and each kind has a command that approves just it", async (reader) => {
    writeSuite(MIXED);
    await reader.open(PAGE);
    assert.match(await reader.text("#verdict"), /6 of 7 results failed/);
    assert.equal(
        (await reader.texts("#counts .chip")).join(),
        "7All,6Failed,2Structure,2Noise,1Missing,1Renamed,1Identical",
    );
    assert.deepEqual((await names(reader)).slice(0, 4), [
        "t/flipped",
        "t/spot",
        "t/noise-a",
        "t/noise-b",
    ]);
    await reader.click("#causes .chip[value=flipped-vertically]");
    assert.deepEqual(await names(reader), ["t/flipped"]);
    await reader.click(".chip[value=noise]");
    assert.deepEqual(await reader.texts(".tile a"), ["t/noise-a", "t/noise-b"]);
    const command = await reader.text("#advice code");
    assert.match(command, /^pixinspect approve --run \w+ --only noise$/);
    // A kind would take more than a narrower filter lists.
    await reader.type("#search", "-a");
    assert.match(await reader.text("#advice code"), /--run \w+ t\/noise-a$/);
    inShell(command);
    assert.deepEqual(stillFailing().sort(), [
        "t/flipped",
        "t/gone",
        "t/name before",
        "t/name now",
        "t/spot",
    ]);
});

pageTest("the cases that --fail-fast left out do not count as failed", async (reader) => {
    const cases = { a: golden, b: dithered, c: golden, d: golden };
    for (const [name, actual] of Object.entries(cases)) {
        save(`${name}/image.png`, actual);
        save(`goldens/${name}/image.png`, golden);
    }
    const tests = Object.keys(cases).map((name) => ({ name, images: name }));
    save("pixinspect.yml", JSON.stringify({ tests }));
    run(1, "test", "--fail-fast", "-j1");
    await reader.open(PAGE);
    assert.match(await reader.text("#verdict"), /1 of 2 results failed; 2 not run$/);
    assert.equal(
        (await reader.texts("#counts .chip, #progress .chip")).join(),
        "4All,1Failed,1Noise,2Not run,1Identical,1Not ticked",
    );
    await reader.click(".chip[value=failed]");
    assert.deepEqual(await names(reader), ["b/image"]);
});

pageTest(
    "review approves a kind or a rename in one click, and deletes a golden",
    async (reader) => {
        writeSuite(MIXED);
        await reader.openReview();
        await reader.click(".chip[value=noise]");
        await reader.click("#advice button");
        await reader.page.waitForSelector(leftToReview(4));

        await reader.click(".chip[value=renamed]");
        assert.deepEqual(await reader.texts(".what > *"), [
            "t/name now",
            "Renamed from t/name before, with the same pixels",
        ]);
        await reader.click("#advice button");
        await reader.page.waitForSelector(leftToReview(3));

        await reader.open(reader.servers[0].address, "#test=t/gone");
        assert.match(await reader.text("#tab-body"), /What to do.*approve .*--remove t\/gone/);
        await reader.click("#tab-body .delete-goldens");
        await reader.click("#removal .close");
        assert(existsSync("goldens/t/gone.png"));
        await reader.click("#tab-body .delete-goldens");
        assert.deepEqual(await reader.texts("#removal li"), ["t/gone"]);
        await reader.click("#removal-action button");
        await reader.page.waitForSelector("#statuses :text('Golden deleted')");
        assert.deepEqual(await reader.texts("#tab-body .delete-goldens"), []);
        assert.deepEqual(stillFailing(), ["t/flipped", "t/spot"]);
    },
);

pageTest("Approved follows the goldens, whoever changes them", async (reader) => {
    writeSuite(MIXED);
    await reader.openReview();
    await reader.click(".chip[value=left]");
    // After a click on a count, the keys go to the list.
    await reader.press("Enter");
    assert.equal(await reader.text("#name"), "t/flipped");
    await reader.press("Escape", "j", "x");
    assert.equal(await reader.text("#ticked-count"), "1 image ticked");
    run(0, "approve", "t/spot");
    await comeBack(reader, leftToReview(5));
    assert(!(await names(reader)).includes("t/spot"));
    assert.deepEqual(await reader.texts("#approval"), []);
    await reader.click(".chip[value=left]");
    assert.equal((await reader.texts(".status"))[1], "Approved");
    save("goldens/t/spot.png", golden);
    await comeBack(reader, leftToReview(6));
    assert.equal((await reader.texts(".status"))[1], "Structure");
});

pageTest("an animation is one row that names its first bad frame", async (reader) => {
    const frames = [...Array(13).keys()].map((at) => [
        `ball/frame${at}`,
        [at >= 9 && at < 12 ? spotted(at) : golden, golden],
    ]);
    writeSuite(Object.fromEntries(frames));
    await reader.open(PAGE);
    assert.match(
        (await reader.texts(".row")).join(),
        /^t\/ball\/frame#First bad frame: 9.*3 of 13 framesbadStructure$/,
    );
    await reader.press("Enter");
    assert.equal(await reader.text("#name"), "t/ball/frame9");
    await reader.press("Escape");
    await reader.page.setViewportSize({ width: 1280, height: 1400 });
    await reader.press("ArrowRight");
    assert.deepEqual(
        await names(reader),
        frames.map(([name]) => `t/${name}`),
    );
    await reader.press("x");
    assert.equal(await reader.text("#ticked-count"), "3 images ticked");
});

const MANY = Object.fromEntries(
    [...Array(30).keys()].map((at) => [`case ${at}/a`, [spotted(6), golden]]),
);

function tickedInSight(reader) {
    return reader.page.evaluate(() => {
        const list = document.getElementById("list").getBoundingClientRect();
        return [...document.querySelectorAll(".row:has(:checked) a")]
            .filter((link) => {
                const { top, bottom } = link.getBoundingClientRect();
                return top >= list.top && bottom <= list.bottom;
            })
            .map((link) => link.text);
    });
}

pageTest("x ticks a row in sight after a page, a scroll or a click", async (reader) => {
    writeSuite(MANY);
    await reader.open(PAGE, "#groups=off");
    await reader.press("PageDown", "x");
    const paged = await tickedInSight(reader);
    assert.equal(paged.length, 1);
    assert.notEqual(paged[0], "t/case 0/a");
    await reader.page.evaluate(() => (document.getElementById("list").scrollTop = 68 * 20));
    await reader.press("x");
    assert.deepEqual(await tickedInSight(reader), ["t/case 20/a"]);
    await reader.click("#row-23 input");
    await reader.press("j", "x");
    assert.deepEqual(await tickedInSight(reader), ["t/case 20/a", "t/case 23/a", "t/case 24/a"]);
});

pageTest("ticks are pointed out when hidden, and last as long as their run", async (reader) => {
    writeSuite(MIXED);
    await reader.open(PAGE);
    await reader.press("x", "j", "x");
    await reader.type("#search", "spot");
    assert.deepEqual(await reader.texts("#hidden-ticks .badge"), ["1 hidden by the filter"]);
    await reader.click(".show-ticked");
    assert.deepEqual(await names(reader), ["t/flipped", "t/spot"]);
    await reader.open(PAGE);
    assert.deepEqual(await tickedInSight(reader), ["t/flipped", "t/spot"]);
    await reader.leavePage();
    run(1, "test");
    await reader.open(PAGE);
    assert.deepEqual(await reader.texts("#approval"), []);
});

for (const isServed of [false, true])
    pageTest(`a ${isServed ? "served" : "stored"} page shows no later run`, async (reader) => {
        writeSuite(MANY);
        await (isServed ? reader.openReview() : reader.open(PAGE));
        assert.deepEqual(await reader.texts("#outdated"), []);
        // Every result now has the number that another had.
        writeSuite({ added: [spotted(9), golden] });
        await comeBack(reader, "#outdated:has-text('The run has changed')");
        await reader.page.uncheck("#grouping");
        await reader.press("End");
        await reader.page.waitForSelector("#row-29 :text('Not available')");
        await reader.press("Enter");
        assert.deepEqual(await reader.texts(".labels span"), []);
        await reader.expectComplaint(/Failed to load|status 409|MIME type/);
        await reader.click("#reload");
        await reader.page.waitForSelector(".labels span");
        assert.deepEqual(await reader.texts("#outdated"), []);
    });

pageTest(
    "changes between revisions are no failures, and have nothing to approve",
    async (reader) => {
        const git = (words) => inShell(`git -c user.name=t -c user.email=t@example.com ${words}`);
        writeSuite({ ...MIXED, fresh: [picture(texture(3)), null] });
        ["init -q -b main", "add goldens pixinspect.yml", "commit -qm goldens"].forEach(git);
        run(0, "approve", "--all");
        run(0, "approve", "--remove", "t/gone");
        run(0, "changes", "-o", "out");
        await reader.open("out/report.html");
        assert.match(await reader.text("#verdict"), /^Changes7 goldens differ/);
        assert.equal(
            (await reader.texts("#counts .chip, #progress .chip")).join(),
            "7All,4Changed,2Structure,2Noise,1Added,1Removed,1Renamed",
        );
        await reader.press("a", "x");
        assert.deepEqual(await reader.texts(".tick input, #tick-all, #approval"), []);
        await reader.press("Enter");
        assert.doesNotMatch(await reader.text("#tab-body"), /approve|fail/i);
    },
);

pageTest("results that were stored without a triage are listed as different", async (reader) => {
    writeSuite({ one: [spotted(6), golden], two: [dithered, golden] });
    const stored = JSON.parse(readFileSync("pixinspect-out/results.json"));
    for (const result of stored.results) result.triage = result.structure = undefined;
    save("pixinspect-out/results.json", JSON.stringify(stored));
    await reader.openReview();
    await reader.click(".chip[value=different]");
    assert.deepEqual(await reader.texts(".status"), ["Different", "Different"]);
    assert.deepEqual(await reader.texts("#advice button"), ["Approve 2 images"]);
});

pageTest("a result that is held to a reference names it, and is not approved", async (reader) => {
    save("sw/a.png", golden);
    save("sw/b.png", golden);
    save("gl/a.png", spotted(6));
    const test = {
        name: "t",
        run: ["cp", "-r", "{backend}/.", "{out}"],
        matrix: { backend: ["sw", "gl"] },
        reference: { backend: "sw" },
        golden: "optional",
    };
    save("pixinspect.yml", JSON.stringify({ tests: [test] }));
    run(1, "test");
    await reader.openReview();
    assert.match((await reader.texts(".what .dim"))[0], /Held to t\/backend=sw\/a$/);
    for (const kind of ["structure", "missing"]) {
        await reader.click(`.chip[value=${kind}]`);
        assert.deepEqual(await reader.texts("#advice, #tick-all, .tick input"), []);
    }
    await reader.press("Enter");
    assert.doesNotMatch(await reader.text("#tab-body"), /delet/i);
    await reader.click(".result-link");
    assert.equal(await reader.text("#name"), "t/backend=sw/b");
});

pageTest("the failures of unit tests are approved, and their rerun is noticed", async (reader) => {
    const assertion = (name) =>
        spawnSync(`${BUILD}/tests/asserting`, [save("drawn.png", spotted(6)), name]).status;
    for (const name of ["g/a.png", "g/b.png"]) assert.equal(assertion(save(name, golden)), 1);
    await reader.openReview();
    assert.match(await reader.text("#verdict"), /2 image assertions failed/);
    await reader.click("#grouping");
    await reader.press("x");
    await reader.click("#approve-ticked");
    await reader.page.waitForSelector(leftToReview(1));
    assert.deepEqual(await reader.texts(".status"), ["Approved", "Structure"]);
    assert.equal(assertion("g/a.png"), 0);
    await comeBack(reader, "#outdated:has-text('The run has changed')");
    await reader.click("#reload");
    await reader.page.waitForSelector("#verdict:has-text('1 image assertion failed')");
});

pageTest("in a narrow window and either theme, names and all text can be read", async (reader) => {
    const long = "lottie/a-long-name-that-ends-in/backend=gl";
    writeSuite({ ...MIXED, [long]: [spotted(9), golden] });
    run(0, "approve", "t/noise-a");
    await reader.page.setViewportSize({ width: 683, height: 1000 });
    await reader.openReview();
    await reader.click("#grouping");
    const cut = await reader.page.evaluate(() =>
        [...document.querySelectorAll(".row a, body")]
            .filter((each) => each.scrollWidth > each.clientWidth)
            .map((each) => each.textContent),
    );
    assert.deepEqual(cut, []);
    assert((await names(reader)).includes(`t/${long}`));
    await reader.press("x");
    for (const filter of ["", "noise", "renamed", "missing"]) {
        await reader.click(`#counts .chip[value="${filter}"]`);
        await reader.press("j");
        await assertContrast(reader);
    }
});
