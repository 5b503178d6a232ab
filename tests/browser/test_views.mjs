// What is drawn, read back from the canvases.
import assert from "node:assert/strict";
import { pageTest } from "./harness.mjs";
import { exr, png, save, withPatches } from "./images.mjs";

const GOLDEN = [40, 80, 120];
const ACTUAL = [168, 80, 112];
const [SMALLEST_DELTA, LARGEST_DELTA] = [
    [60, 100, 255, 255],
    [255, 250, 70, 255],
];
const opaque = (rgb) => [...rgb, 255];

function openPatch(reader, colour, options) {
    const base = () => GOLDEN;
    return reader.openPair(
        png(200, 150, withPatches(base, [120, 40, 5, 5, colour])),
        png(200, 150, base),
        options,
    );
}

function assertNear(colour, expected) {
    assert(
        colour.every((value, at) => Math.abs(value - expected[at]) <= 2),
        `${colour} is not ${expected}`,
    );
}

pageTest("side by side opens on the change, and the panes move together", async (reader) => {
    await openPatch(reader, ACTUAL);
    const middles = () => Promise.all([0, 1, 2].map((pane) => reader.colourAt(pane)));
    assert.deepEqual(await reader.texts(".labels span"), ["Golden", "Actual", "Difference"]);
    assert.deepEqual(await middles(), [opaque(GOLDEN), opaque(ACTUAL), LARGEST_DELTA]);

    const { mouse } = reader.page;
    const box = await reader.page.locator("#canvas-0").boundingBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await mouse.move(x - 100, y + 100);
    await mouse.down();
    await mouse.move(x - 4, y + 100);
    await mouse.up();
    await reader.settle();
    assert.deepEqual(await reader.colourAt(1), opaque(GOLDEN));
    assert.deepEqual(await reader.colourAt(1, 96), opaque(ACTUAL));
    assert.deepEqual(await reader.colourAt(2, 96), LARGEST_DELTA);

    await mouse.move(x + 96, y);
    await mouse.wheel(0, -200);
    await reader.page.waitForSelector("#zoom:text('2400%')");
    assert.equal(await reader.probed(), "122,42");
    assert.deepEqual(await reader.colourAt(2, 96 + 48, 48), LARGEST_DELTA);
});

pageTest("wipe, blink, overlay and heat map", async (reader) => {
    await openPatch(reader, ACTUAL);
    await reader.press("2");
    assert.deepEqual(await reader.colourAt(0, -12), opaque(GOLDEN));
    assert.deepEqual(await reader.colourAt(0, 12), opaque(ACTUAL));
    await reader.press(".");
    assert.deepEqual(await reader.colourAt(0, 12), opaque(GOLDEN));

    await reader.press("3");
    for (const label of ["Golden", "Actual", "Golden"])
        await reader.page.waitForFunction(
            (text) => document.querySelector("#labels-0").textContent === text,
            label,
        );
    for (let flips = 0; flips < 2; flips++) {
        await reader.press("f");
        assert.deepEqual(
            await reader.colourAt(0),
            opaque((await reader.text("#labels-0")) === "Actual" ? ACTUAL : GOLDEN),
        );
    }

    await reader.press("4");
    assertNear(await reader.colourAt(0), [217, 208, 82, 255]);
    await reader.click("#mark-changes");
    assertNear(await reader.colourAt(0), [104, 80, 116, 255]);

    await reader.press("5");
    assert.deepEqual(await reader.colourAt(0), LARGEST_DELTA);
});

pageTest("gain changes the heat map and its legend alike", async (reader) => {
    await openPatch(reader, [41, 80, 120]);
    const ticks = () => reader.page.locator("#legend .axis span").allTextContents();
    await reader.press("5");
    assert.deepEqual(await reader.colourAt(0), SMALLEST_DELTA);
    assert.equal((await ticks()).join(), "1,2,4,8,16,32,64,128");
    await reader.type("#gain", "7");
    assert.deepEqual(await reader.colourAt(0), LARGEST_DELTA);
    assert.equal((await ticks()).at(-1), "1");
});

pageTest("one changed pixel still shows when the image is shrunk", async (reader) => {
    const base = () => GOLDEN;
    await reader.openPair(
        png(3001, 40, withPatches(base, [1501, 21, 1, 1, ACTUAL])),
        png(3001, 40, base),
    );
    await reader.press("5", "0", "o");
    await reader.goTo(0, 0);
    await reader.press("0");
    assert(parseInt(await reader.text("#zoom")) < 50);
    const around = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => reader.colourAt(0, x, y)));
    assert((await Promise.all(around)).map(String).includes(String(LARGEST_DELTA)));
});

pageTest("an image that is wider than any canvas is drawn to its end", async (reader) => {
    const base = () => GOLDEN;
    await reader.openPair(
        png(65540, 3, withPatches(base, [65537, 0, 3, 3, ACTUAL])),
        png(65540, 3, base),
    );
    await reader.goTo(65538, 1);
    assert.deepEqual(await reader.colourAt(1), opaque(ACTUAL));
});

pageTest("channels and backgrounds", async (reader) => {
    const base = () => [200, 100, 50, 255];
    await reader.openPair(
        png(99, 99, withPatches(base, [20, 20, 5, 5, [200, 100, 50, 51]])),
        png(99, 99, base),
    );
    const expected = {
        r: [200, 200, 200],
        g: [100, 100, 100],
        b: [50, 50, 50],
        a: [51, 51, 51],
        rgb: [200, 100, 50],
    };
    for (const [channel, colour] of Object.entries(expected)) {
        await reader.click(`#channels [value=${channel}]`);
        assert.deepEqual(await reader.colourAt(1), opaque(colour), channel);
        const showsChange = String(await reader.colourAt(2)) === String(LARGEST_DELTA);
        assert.equal(showsChange, channel === "a" || channel === "rgb", channel);
    }
    await reader.click("#channels [value=rgba]");
    assert.notDeepEqual(await reader.colourAt(1, -4), await reader.colourAt(1, 4));
    await reader.press("b");
    assertNear(await reader.colourAt(1), [40, 20, 10, 255]);
    await reader.press("b");
    assertNear(await reader.colourAt(1), [244, 224, 214, 255]);
});

pageTest("a difference under alpha 0 is shown without alpha", async (reader) => {
    const base = () => [...GOLDEN, 0];
    await reader.openPair(
        png(99, 99, withPatches(base, [20, 20, 5, 5, [...ACTUAL, 0]])),
        png(99, 99, base),
    );
    assert.deepEqual(await reader.colourAt(1), opaque(ACTUAL));
    assert.match(await reader.text("#tab-body"), /ignore-hidden/);
});

pageTest("exposure brings out HDR values, and NaN is marked", async (reader) => {
    const base = () => [4, 2, 1, 1];
    await reader.openPair(
        exr(64, 64, withPatches(base, [20, 20, 5, 5, [NaN, 2, 1, 1]])),
        exr(64, 64, base),
    );
    assert.deepEqual(await reader.colourAt(0), [255, 255, 255, 255]);
    assert.deepEqual(await reader.colourAt(1), [255, 0, 255, 255]);
    await reader.press("[", "[");
    assertNear(await reader.colourAt(0), [255, 188, 137, 255]);
    assert.match(await reader.text("#passing"), /No tolerance passes the 25 pixels/);
});

pageTest(
    "one NaN pixel still shows when the image is shrunk, and in its swatch",
    async (reader) => {
        const base = () => [0, 0, 0, 1];
        const faults = [
            [1501, 9, 1, 1, [0, NaN, 0, 1]],
            [500, 6, 1, 1, [0, 0, 0, Infinity]],
        ];
        await reader.openPair(exr(3001, 20, withPatches(base, ...faults)), exr(3001, 20, base));
        await reader.goTo(1501, 9);
        const swatches = await reader.page
            .locator("#samples .swatch")
            .evaluateAll((all) => all.map((each) => each.style.backgroundColor));
        assert.deepEqual(swatches, ["rgb(0, 0, 0)", "rgb(255, 0, 255)"]);
        await reader.goTo(3000, 0);
        await reader.press("0", "o");
        const zoom = parseInt(await reader.text("#zoom")) / 100;
        assert(zoom < 0.5);
        // Where the pane is magenta, in thousands of the image's pixels from its middle.
        const marks = (pane) =>
            reader.page.evaluate(
                ([id, scale]) => {
                    const canvas = document.getElementById(id);
                    const { data } = canvas
                        .getContext("2d")
                        .getImageData(0, 0, canvas.width, canvas.height);
                    const places = new Set();
                    for (let at = 0; at < data.length; at += 4)
                        if (String(data.subarray(at, at + 4)) === "255,0,255,255")
                            places.add(
                                Math.round(
                                    Math.abs(((at / 4) % canvas.width) - canvas.width / 2) / scale,
                                ),
                            );
                    return [...places].sort();
                },
                [`canvas-${pane}`, 1000 * zoom],
            );
        assert.deepEqual([await marks(0), await marks(1)], [[], [0, 1]]);
    },
);

pageTest("images of different sizes are shown whole", async (reader) => {
    await reader.openPair(
        png(20, 40, () => ACTUAL),
        png(40, 40, () => GOLDEN),
    );
    assert.deepEqual(await reader.texts(".labels span"), [
        "Golden 40×40",
        "Actual 20×40",
        "Difference",
    ]);
    assert.deepEqual(await reader.colourAt(0, 60), opaque(GOLDEN));
    assert.deepEqual(await reader.colourAt(1, -60), opaque(ACTUAL));
    assert.equal((await reader.colourAt(1, 60))[3], 0);
    assert.match(await reader.text("#passing"), /No tolerance passes/);
});

for (const [metric, limit, unchanged] of [
    ["flip", "--max-flip=0", "0.000"],
    ["ssim", "--min-ssim=1", "1.000"],
]) {
    pageTest(`the ${metric} map is the one that was measured`, async (reader) => {
        const { metrics } = await openPatch(reader, [255, 255, 0], ["--mode", metric, limit]);
        await reader.click(`#views [value=${metric}]`);
        const valueHere = async () =>
            new RegExp(`${metric} (\\S+)`, "i").exec(await reader.text("#probe-verdict"))[1];
        await reader.goTo(122, 42);
        if (metric === "flip") assert(Math.abs((await valueHere()) - metrics.flip.max) < 0.001);
        else assert((await valueHere()) < 0.5);
        assert((await reader.colourAt(0))[0] > 100);
        await reader.goTo(20, 100);
        assert.equal(await valueHere(), unchanged);
        assert.deepEqual(await reader.colourAt(0), [0, 0, 0, 255]);
    });
}

// BiDi cannot change the system's theme, but a page in a frame takes the frame's for it.
for (const [system, other] of [
    ["light", "dark"],
    ["dark", "light"],
]) {
    pageTest(`the page follows a ${system} system, and a key makes it ${other}`, async (reader) => {
        await openPatch(reader, ACTUAL);
        const style = `color-scheme: ${system}; width: 1100px; height: 640px`;
        await reader.open(
            save(
                "frame.html",
                `<!doctype html><main><iframe src="pair.html" style="${style}"></iframe>`,
            ),
        );
        const body = reader.page.frameLocator("iframe").locator("body");
        const theme = () =>
            body.evaluate((element) => {
                const lightness = parseInt(getComputedStyle(element).backgroundColor.slice(4));
                return lightness > 200 ? "light" : lightness < 50 ? "dark" : "grey";
            });
        const before = await theme();
        await body.locator("#samples").waitFor();
        await body.locator("#panes").press("t");
        await body.evaluate(() => localStorage.clear());
        assert.deepEqual([before, await theme()], [system, other]);
    });
}

pageTest("nothing overflows a small laptop's screen", async (reader) => {
    await reader.page.setViewportSize({ width: 1024, height: 640 });
    await openPatch(reader, ACTUAL);
    for (const view of ["1", "2", "4"]) {
        await reader.press(view);
        const extent = await reader.page.evaluate(() => [
            document.documentElement.scrollWidth,
            document.documentElement.scrollHeight,
        ]);
        assert.deepEqual(extent, [1024, 640]);
    }
    // The sidebar has a scrollbar here, which leaves less room for the magnifiers.
    const left = async (selector) => (await reader.page.locator(selector).boundingBox()).x;
    assert((await left("#magnifier-reference")) > (await left("#samples")) - 1);
});
