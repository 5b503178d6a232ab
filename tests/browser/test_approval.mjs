// Hostile text, the command to copy, and the Approve button.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter } from "node:path";
import { BUILD, pageTest, run, runJson } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "x</script><script>alert(2)",
    "<!--<script>",
    `it's "quoted" $(touch pwned) \`touch pwned\` \\`,
    "--all",
    "*",
    "a  b+c#d&e=f%41?",
    "é 日本\u2028😀",
    "__proto__",
];
const golden = png(16, 16, texture(1));
const changed = (side) => png(16, 16, withPatches(texture(1), [2, 2, side, side, [255, 0, 255]]));
const stillFailing = (...words) =>
    runJson(1, ...words)
        .results.filter((each) => !each.passed)
        .map((each) => each.name);

function writeHostileTrees() {
    for (const name of [...HOSTILE, "unticked"]) {
        save(`actual/${name}.png`, changed(name === "unticked" ? 1 : 3));
        save(`golden/${name}.png`, golden);
    }
    run(1, "diff", "actual", "golden", "-o", "the results");
}

pageTest("hostile names stay text in the list, the inspector and the address", async (reader) => {
    writeHostileTrees();
    await reader.open("the results/report.html");
    const names = await reader.page.locator(".row a").allTextContents();
    assert.deepEqual(names, [...[...HOSTILE].sort(), "unticked"]);
    const links = await reader.page
        .locator(".row a")
        .evaluateAll((all) => all.map((link) => link.href));
    for (const [index, link] of links.entries()) {
        await reader.follow(link);
        assert.equal(await reader.text("#name"), names[index]);
        assert.equal(await reader.probed().then((place) => /^[2-4],[2-4]$/.test(place)), true);
    }
    run(1, "diff", `actual/${HOSTILE[1]}.png`, `golden/${HOSTILE[2]}.png`, "--report", "pair.html");
    await reader.open("pair.html");
    assert.equal(await reader.text("#name"), `actual/${HOSTILE[1]}.png`);
});

pageTest("the copied command approves exactly what was ticked", async (reader) => {
    writeHostileTrees();
    await reader.open("the results/report.html");
    await reader.click("#tick-all");
    await reader.press("End", "x", "y");
    await reader.page.waitForSelector("#notice:text('Copied')");
    const command = await reader.pasted();
    execFileSync("sh", ["-c", command], {
        env: { ...process.env, PATH: BUILD + delimiter + process.env.PATH },
    });
    assert(!existsSync("pwned"));
    assert.deepEqual(stillFailing("diff", "actual", "golden"), ["unticked"]);
});

function writeSuite() {
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots/*.png}");
    save(
        "shots/blank.png",
        png(16, 16, () => [0, 0, 0]),
    );
    for (const name of ["one", "two"]) {
        save(`shots/${name}.png`, changed(3));
        save(`goldens/t/${name}.png`, golden);
    }
    run(1, "test");
}

pageTest("the Approve button writes the golden, and reports a refusal", async (reader) => {
    writeSuite();
    await reader.open("pixinspect-out/report.html", "#test=t/one");
    assert.deepEqual(await reader.texts("#approve-this"), []);

    await reader.openReview();
    await reader.press("Enter");
    await reader.click("#approve-this");
    await reader.page.waitForSelector("#statuses :text('Approved')");
    run(0, "diff", "shots/one.png", "goldens/t/one.png");
    run(1, "diff", "shots/two.png", "goldens/t/two.png");

    await reader.open(reader.servers[0].address);
    assert.deepEqual(await reader.texts(".status"), ["Approved", "Structure", "New"]);
    await reader.click("#tick-all");
    await reader.click("#approve-ticked");
    await reader.page.waitForSelector("#refusals :text('t/blank')");
    assert.deepEqual(readdirSync("goldens/t").sort(), ["one.png", "two.png"]);
    assert.deepEqual(stillFailing("test"), ["t/blank"]);
    await reader.expectComplaint(/409/);
});

pageTest("a result whose files are escaped is shown, linked and approved", async (reader) => {
    const test = { name: "t", matrix: { ratio: ["16:9", "16%3A9"] } };
    save(
        "pixinspect.yml",
        JSON.stringify({ tests: [{ ...test, run: ["cp", "{ratio}.png", "{out}/a.png"] }] }),
    );
    const reds = { "16:9": 10, "16%3A9": 20 };
    for (const [ratio, red] of Object.entries(reds)) {
        save(`${ratio}.png`, png(16, 16, withPatches(texture(1), [2, 2, 1, 1, [red, 0, 0]])));
        save(`goldens/t/ratio=${ratio}/a.png`, golden);
    }
    run(1, "test");
    await reader.openReview();
    for (const place of ["pixinspect-out/report.html", reader.servers[0].address]) {
        await reader.open(place, "#groups=off");
        assert.match((await reader.texts(".callout")).join(), /1 golden cannot be checked out/);
        const links = await reader.page.evaluate(() =>
            Object.fromEntries(
                [...document.querySelectorAll(".row a")].map((link) => [link.text, link.href]),
            ),
        );
        for (const [ratio, red] of Object.entries(reds)) {
            await reader.follow(links[`t/ratio=${ratio}/a`]);
            assert.equal((await reader.texts("#samples td.actual"))[0], String(red));
        }
    }
    await reader.press("Escape");
    await reader.click("#tick-all");
    await reader.click("#approve-ticked");
    await reader.page.waitForSelector(".status :text('Approved')");
    assert.deepEqual(readdirSync("goldens/t"), ["ratio=16%3A9"]);
    run(0, "test");
});

pageTest("an image that changed after it was looked at is not approved", async (reader) => {
    writeSuite();
    await reader.openReview();
    await reader.press("Enter");
    save("shots/one.png", changed(9));
    run(1, "test");
    await reader.click("#approve-this");
    await reader.page.waitForSelector("#refusals :text('Reload')");
    run(0, "diff", save("before.png", golden), "goldens/t/one.png");
    await reader.expectComplaint(/409/);
});

pageTest("after a rerun, the earlier failures are marked and can be approved", async (reader) => {
    writeSuite();
    save("shots/one.png", golden);
    run(0, "test", "t/one");
    await reader.openReview();
    assert.match(await reader.text("#verdict"), /Passed1 result, none failed; 2 earlier failures/);
    assert.deepEqual(await reader.texts(".status"), [
        "Earlier runStructure",
        "Earlier runNew",
        "Identical",
    ]);
    await reader.press("Enter");
    await reader.click("#approve-this");
    await reader.page.waitForSelector("#statuses :text('Approved')");
    run(0, "diff", "shots/two.png", "goldens/t/two.png");
});

pageTest("an expected failure is pinned by its command or its button", async (reader) => {
    writeSuite();
    save(
        "pixinspect.yml",
        "tests:\n  - {name: t, images: [shots/one.png, shots/two.png], expect-fail: bug}",
    );
    run(0, "test");
    await reader.open("pixinspect-out/report.html", "#test=t/one");
    run(0, ...(await reader.text("#pin-command")).split(" ").slice(1));
    await reader.openReview();
    await reader.open(reader.servers[0].address, "#test=t/two");
    await reader.click("#pin-this");
    await reader.page.waitForSelector("#statuses :text('Approved')");
    run(0, "test");
    save("shots/two.png", changed(4));
    assert.deepEqual(stillFailing("test"), ["t/two"]);
});
