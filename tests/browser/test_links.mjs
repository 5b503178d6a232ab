// What an address keeps, and the browser's history.
import assert from "node:assert/strict";
import { pageTest, run } from "./harness.mjs";
import { png, save, texture, withPatches } from "./images.mjs";

const PAGE = "out/report.html";

function writeTrees() {
    const faults = [
        [150, 90, 3, 3, [255, 0, 255]],
        [10, 20, 1, 1, [255, 0, 255]],
    ];
    for (const name of ["apple", "apricot", "berry"]) {
        save(`actual/${name}.png`, png(200, 200, withPatches(texture(1), ...faults)));
        save(`golden/${name}.png`, png(200, 200, texture(1)));
    }
    save("actual/new.png", png(8, 8, texture(2)));
    run(1, "diff", "actual", "golden", "-o", "out");
}

// The settings, and every pixel of the panes.
async function appearance(reader) {
    const controls = ".tools :is([aria-pressed=true], output), #zoom, #lock, #region-place";
    const pictures = await reader.page.evaluate(() =>
        [...document.querySelectorAll(".pane:not([hidden]) canvas")].map((each) =>
            each.toDataURL(),
        ),
    );
    return [await reader.texts(controls), await reader.probed(), pictures];
}

async function copiedLink(reader) {
    await reader.click("#copy-link");
    await reader.page.waitForSelector("#notice:not(:empty)");
    return reader.pasted();
}

pageTest("a pasted link shows what it would in a new tab", async (reader) => {
    writeTrees();
    await reader.open(PAGE, "#test=berry");
    const fresh = await appearance(reader);
    await reader.press("k", "4", "c", "c", "c", "[", "{", "b", "o", "n", "l");
    await reader.type("#tolerance", "255");
    await reader.follow("#test=berry");
    assert.deepEqual(await appearance(reader), fresh);
});

pageTest("the settings go along to the next result", async (reader) => {
    writeTrees();
    await reader.open(PAGE, "#test=apple");
    await reader.press("5", "c", "c", "]", "j");
    assert.equal(await reader.text("#name"), "apricot");
    assert.deepEqual(await reader.texts(".tools [aria-pressed=true], #exposure-value"), [
        ...["Heat map", "R", ""],
        "+1 EV",
    ]);
});

for (const [what, keys, fragment] of [
    ["a region and its unlocked pixel", ["n"], /&region=2&pixel=150,91&lock=off&zoom=region$/],
    ["a locked pixel off the middle", ["ArrowLeft", "2", "c", "c", "]", "+"], /&centre=/],
    ["the whole image", ["0", "f", "}"], /&zoom=fit$/],
]) {
    pageTest(`a copied link brings back ${what}`, async (reader) => {
        writeTrees();
        await reader.open(PAGE, "#test=apple");
        await reader.press(...keys);
        const shown = await appearance(reader);
        const link = await copiedLink(reader);
        assert.match(link, /^file:.*\/out\/report.html#test=apple&/);
        assert.match(link, fragment);
        await reader.open(link);
        assert.deepEqual(await appearance(reader), shown);
    });
}

pageTest("a link copied from review does not let its bearer approve", async (reader) => {
    writeTrees();
    await reader.openReview("--from", "out", "--goldens", "golden");
    await reader.follow("#test=apple");
    assert.equal(await copiedLink(reader), "report.html#test=apple&view=side");
});

pageTest("filters survive a reload on a result, and Back undoes each", async (reader) => {
    writeTrees();
    await reader.open(PAGE, "#groups=off");
    const names = () => reader.texts(".row.result a");
    const goBack = async () => {
        await reader.page.evaluate(
            () =>
                new Promise((resolve) => {
                    addEventListener("hashchange", () => resolve(), { once: true });
                    history.back();
                }),
        );
        await reader.settle();
    };
    await reader.click(".chip[value=new]");
    assert.deepEqual(await names(), ["new"]);
    await reader.click(".chip[value=new]");
    await reader.click("#search");
    await reader.press("a", "p", "Enter", "Enter");
    assert.equal(await reader.text("#name"), "apple");
    const address = await reader.page.evaluate(() => location.href);

    for (const listed of [["apple", "apricot"], ["apple", "apricot", "berry", "new"], ["new"]]) {
        await goBack();
        assert.deepEqual(await names(), listed);
    }

    await reader.open(address);
    assert.equal(await reader.text("#place"), "1 of 2");
    await reader.click("#back");
    assert.deepEqual(await names(), ["apple", "apricot"]);
});
