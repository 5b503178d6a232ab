// For bench/bench_report.py: times a suite's page and a large pair's, as "action<TAB>ms" lines.
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browsers.mjs";

const [suitePage, pairPage] = process.argv.slice(2);
const { browser, page } = await launchBrowser("chromium");
await page.setViewportSize({ width: 1366, height: 768 });

const print = (action, time) => console.log(`${action}\t${time.toFixed(1)}`);
const quantile = (times, share) => times.sort((a, b) => a - b)[Math.floor(share * times.length)];

// The page's clock, once what it was asked for has been drawn.
function whenDrawn() {
    return page.evaluate(async () => {
        while (!document.querySelector("main:not([hidden], [aria-busy])"))
            await new Promise(requestAnimationFrame);
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        return performance.now();
    });
}

async function median(measure) {
    const times = [];
    while (times.length < 7) times.push(await measure());
    return quantile(times, 0.5);
}

async function open(path, fragment = "") {
    await page.goto("about:blank");
    await page.goto(pathToFileURL(path).href + fragment);
    return whenDrawn();
}

async function press(key) {
    const start = await page.evaluate(() => performance.now());
    await page.keyboard.press(key);
    return (await whenDrawn()) - start;
}

function scrollFrames() {
    return page.evaluate(async () => {
        const times = [];
        for (let last = await new Promise(requestAnimationFrame); times.length < 300;) {
            document.getElementById("list").scrollTop += 120;
            const now = await new Promise(requestAnimationFrame);
            times.push(now - last);
            last = now;
        }
        return times;
    });
}

print("open the overview", await median(() => open(suitePage)));
await open(suitePage, "#groups=off");
const frames = await scrollFrames();
print("a frame while scrolling, median", quantile(frames, 0.5));
print("a frame while scrolling, 95th percentile", quantile(frames, 0.95));
await press("Enter");
print("step to the next 640×480 failure", await median(() => press("j")));
print("open a 4K pair", await median(() => open(pairPage)));
await browser.close();
