// What the inspector calls a result and its two sides.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { pageTest, run } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const flat = (red) => () => [red, 80, 120];
const plain = png(32, 24, flat(40));
const spotted = png(32, 24, withPatches(flat(40), [4, 4, 6, 6, [255, 0, 255]]));
const other = png(32, 24, texture(1));

async function wordsFor(reader, name) {
    await reader.follow(`#test=${name}`);
    return reader.texts("#statuses .badge, .labels span");
}

pageTest("the heading has the triage, or the old name of a rename", async (reader) => {
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots}");
    save("shots/spot.png", spotted);
    save("goldens/t/spot.png", plain);
    save("shots/now.png", other);
    save("goldens/t/once.png", other);
    run(1, "test");
    await reader.open(PAGE);
    assert.deepEqual(await wordsFor(reader, "t/spot"), [
        "Structure",
        "Golden",
        "Actual",
        "Difference",
    ]);
    assert.deepEqual(await wordsFor(reader, "t/now"), ["Renamed", "Actual"]);
    assert.match(await reader.text("#headline"), /^Renamed from t\/once/);
});

pageTest("the sides of a change are before and after, with their revisions", async (reader) => {
    const git = (...words) =>
        execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...words]);
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots}");
    save("goldens/t/spot.png", plain);
    save("goldens/t/once.png", other);
    git("init", "-q", "-b", "main");
    git("add", ".");
    git("commit", "-qm", "goldens");
    save("goldens/t/spot.png", spotted);
    renameSync("goldens/t/once.png", "goldens/t/now.png");
    run(0, "changes", "-o", "out");
    await reader.open("out/report.html");
    const { before, after } = JSON.parse(await reader.text("#index"));
    assert.deepEqual(await wordsFor(reader, "t/spot"), [
        ...["Changed", "Structure"],
        ...[`Before: ${before}`, `After: ${after}`, "Difference"],
    ]);
    assert.deepEqual(await reader.texts("#samples thead th.number"), ["Before", "After", "Change"]);
    assert.equal(await reader.text("#passing"), "");
    assert.deepEqual(await wordsFor(reader, "t/now"), [
        "Renamed",
        ...[`Before: t/once in ${before}`, `After: t/now in ${after}`, "Difference"],
    ]);
});

pageTest("a result that is held to a reference names it in the golden's place", async (reader) => {
    save("sw.png", plain);
    save("gl.png", spotted);
    const test = {
        name: "t",
        run: ["cp", "{backend}.png", "{out}/a.png"],
        matrix: { backend: ["sw", "gl"] },
        reference: { backend: "sw" },
    };
    save("pixinspect.yml", JSON.stringify({ tests: [test] }));
    run(1, "test");
    await reader.open(PAGE);
    assert.deepEqual(await wordsFor(reader, "t/backend=gl/a"), [
        "Structure",
        ...["Reference: t/backend=sw/a", "Actual", "Difference"],
    ]);
    assert.deepEqual(await reader.colourAt(0), [40, 80, 120, 255]);
});
