import assert from "node:assert/strict";
import { pageTest, run } from "./harness.mjs";
import { chunk, exr, noise, png, texture, withPatches } from "./images.mjs";

const rgba = (seed, limit) => (x, y) =>
    [0, 1, 2, 3].map((channel) => noise(x, y, 4 * seed + channel, limit));
// Premultiplying would wreck the colour under so little alpha.
const faint = (seed) => (x, y) => [...texture(seed)(x, y), x % 3];
const tags = [chunk("gAMA", [0, 0, 0x88, 0xb8])];
// 2^-13 and 3 * 2^-13 lie exactly between two nine-digit numbers.
const oddFloats = [
    NaN,
    Infinity,
    -Infinity,
    -0,
    2 ** -13,
    3 * 2 ** -13,
    1e-42,
    3e38,
    65504,
    0.1,
    -1e9,
    123456792,
    1e-5,
];
const floats = (seed) => (x, y) => rgba(seed, oddFloats.length)(x, y).map((at) => oddFloats[at]);

const roughCopy = (pixel) => (x, y) => pixel(x, y).map((value) => value * Math.fround(1 / 255));
const PAIRS = {
    "8-bit": [png(9, 7, texture(1)), png(9, 7, texture(2))],
    "16-bit": [png(9, 7, rgba(1, 65536), { depth: 16 }), png(9, 7, rgba(2, 65536), { depth: 16 })],
    "8-bit against 16-bit": [png(9, 7, texture(1)), png(9, 7, rgba(2, 65536), { depth: 16 })],
    "semi-transparent": [png(9, 7, faint(1)), png(9, 7, faint(2))],
    "colour-tagged": [png(9, 7, texture(1), { chunks: tags }), png(9, 7, texture(2))],
    float: [exr(9, 7, floats(1)), exr(9, 7, floats(2))],
    "float against 8-bit": [exr(9, 7, floats(1)), png(9, 7, texture(2))],
    "float-copied against 8-bit": [exr(9, 7, roughCopy(faint(1))), png(9, 7, faint(2))],
    "taller and partly equal": [
        png(9, 7, withPatches(texture(1), [0, 3, 9, 1, [0, 0, 0]], [7, 1, 1, 1, [1, 2, 3]])),
        png(9, 5, texture(1)),
    ],
    "differently sized": [png(9, 5, texture(1)), png(6, 7, texture(2))],
};

function inspected(x, y) {
    const printed = run(0, "inspect", "actual", "golden", "--at", `${x},${y}`, "--radius", 0);
    const samples = (label) =>
        new RegExp(`^ +${label} +R (\\S+) +G (\\S+) +B (\\S+) +A (\\S+)`, "m")
            .exec(printed)
            ?.slice(1) ?? [..."––––"];
    return {
        golden: samples("golden"),
        actual: samples("actual"),
        difference: samples("difference"),
        delta: /^ +delta +(\S+)/m.exec(printed)?.[1],
        gl: /\((\S+) from GL/.exec(printed)[1],
    };
}

function shown(page) {
    return page.evaluate(() => {
        const texts = (selector) =>
            [...document.querySelectorAll(selector)].map((each) => each.textContent);
        return {
            golden: texts("#samples td.reference"),
            actual: texts("#samples td.actual"),
            difference: texts("#samples td.difference"),
            delta: texts("#probe-verdict .delta")[0],
            gl: texts("#gl-place")[0],
        };
    });
}

for (const [kind, [actual, golden]] of Object.entries(PAIRS)) {
    pageTest(`the probe reads ${kind} images as inspect does`, async (reader) => {
        await reader.openPair(actual, golden);
        for (const [x, y] of [
            [0, 0],
            [8, 6],
            [1, 3],
            [5, 4],
            [7, 1],
            [2, 6],
            [3, 2],
        ]) {
            await reader.goTo(x, y);
            assert.deepEqual(await shown(reader.page), inspected(x, y), `at ${x},${y}`);
        }
    });
}

pageTest(
    "samples are right to the last row of an image that is compressed in many pieces",
    async (reader) => {
        await reader.openPair(png(401, 500, texture(1)), png(401, 500, texture(2)));
        await reader.goTo(400, 499);
        assert.deepEqual(await shown(reader.page), inspected(400, 499));
    },
);

pageTest("the probe follows the cursor, locks on a click, and moves by key", async (reader) => {
    await reader.openPair(
        png(64, 64, withPatches(texture(1), [9, 9, 1, 1, [0, 0, 0]])),
        png(64, 64, texture(1)),
    );
    await reader.goTo(30, 30);
    await reader.press("l");
    const zoom = parseInt(await reader.text("#zoom")) / 100;
    const box = await reader.page.locator("#canvas-1").boundingBox();
    const point = async (action, across, down) => {
        await reader.page.mouse[action](
            box.x + box.width / 2 + across * zoom,
            box.y + box.height / 2 + down * zoom,
        );
        await reader.settle();
        return reader.probed();
    };
    assert.equal(await point("move", 2, -3), "32,27");
    assert.equal(await point("click", -4, 1), "26,31");
    assert.equal(await point("move", 5, 5), "26,31");
    await reader.press("ArrowRight", "ArrowUp", "Shift+ArrowDown", "ArrowLeft", "ArrowLeft");
    assert.equal(await reader.probed(), "25,40");
    await point("click", -5, 10);
    assert.equal(await point("move", 5, 5), "35,35");

    await reader.goTo(64, 0);
    assert.match(await reader.text("#notice"), /from 0,0 to 63,63/);
});

pageTest("at high zoom each pixel has its samples written in it", async (reader) => {
    const grey = () => [50, 60, 70];
    await reader.openPair(
        png(99, 99, withPatches(grey, [9, 9, 1, 1, [201, 60, 7]])),
        png(99, 99, grey),
    );
    await reader.page.evaluate(() => {
        const fillText = CanvasRenderingContext2D.prototype.fillText;
        window.written = [];
        CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
            window.written.push(`${this.canvas.id} ${text.replace(/ +/, " ")}`);
            fillText.call(this, text, ...rest);
        };
    });
    await reader.press("5", "1");
    assert.deepEqual(await reader.page.evaluate("written"), []);
    await reader.press("z");
    const written = await reader.page.evaluate("written");
    for (const text of ["canvas-0 R 50", "canvas-1 R 201", "canvas-2 R +151", "canvas-2 B -63"])
        assert(written.includes(text), text);
    assert(!written.includes("canvas-0 R 201"));
});
