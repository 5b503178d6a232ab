// Contrast, and small windows.
import assert from "node:assert/strict";
import { assertContrast } from "./contrast.mjs";
import { pageTest, run } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const PAGE = "pixinspect-out/report.html";
const LONG = "gradients/radial-focal-point-outside-the-circle-with-spread-reflect/frame1";
const golden = png(200, 150, texture(1));

function writeSuite() {
    const faults = [0, 1, 2, 3, 4, 5].map((at) => [30 * at, 25 * at, 3, 3, [255, 0, 255]]);
    const pairs = {
        [LONG]: [png(200, 150, withPatches(texture(1), ...faults)), golden],
        [LONG.replace(/1$/, "2")]: [golden, golden],
        new: [png(8, 8, texture(2))],
        missing: [undefined, png(8, 8, texture(3))],
        resized: [png(8, 8, texture(4)), golden],
    };
    for (const [name, [actual, expected]] of Object.entries(pairs)) {
        if (actual) save(`shots/${name}.png`, actual);
        if (expected) save(`goldens/t/${name}.png`, expected);
    }
    save("pixinspect.yml", "tests:\n  - {name: t, images: shots}");
    run(1, "test");
}

pageTest("all text has a contrast of 4.5:1 in both themes", async (reader) => {
    writeSuite();
    await reader.open(PAGE);
    // The cursor's row and a ticked row have backgrounds of their own.
    for (const key of ["x", "j", "j", "x", "j", "j", "?"]) {
        await reader.press(key);
        await assertContrast(reader);
    }
    await reader.press("Escape");
    for (const name of ["missing", "new", "resized", LONG]) {
        await reader.follow(`#test=t/${name}`);
        await assertContrast(reader);
    }
    await reader.type("#tolerance", "");
    await assertContrast(reader);
});

pageTest("a long name can be read whole in a window 683 px wide", async (reader) => {
    writeSuite();
    await reader.page.setViewportSize({ width: 683, height: 700 });
    await reader.open(PAGE, `#test=t/${LONG}`);
    const overflowing = await reader.page.evaluate(() =>
        [...document.querySelectorAll("html, #inspector, #inspector > .top, #name, #frames")]
            .filter((each) => each.scrollWidth > each.clientWidth)
            .map((each) => each.id || each.tagName),
    );
    assert.deepEqual(overflowing, []);
    assert((await reader.page.locator("#name").boundingBox()).width > 400);
});

pageTest("the regions are in sight at 1366×640, above the approval bar", async (reader) => {
    writeSuite();
    await reader.page.setViewportSize({ width: 1366, height: 640 });
    await reader.open(PAGE, `#test=t/${LONG}`);
    await reader.press("x");
    const inSight = await reader.page.locator(".region").evaluateAll(
        (rows) =>
            rows.filter((row) => {
                const { left, bottom } = row.getBoundingClientRect();
                return row.contains(document.elementFromPoint(left + 20, bottom - 2));
            }).length,
    );
    assert(inSight >= 4, `${inSight} regions`);
});
