// Runs tests in the browser that $PIXINSPECT_BROWSER names. A test fails on any console message,
// uncaught error or failed request, and on a request for anything but the report's own files.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browsers.mjs";
import { save } from "./images.mjs";

export const BUILD = resolve(process.env.PIXINSPECT_BUILD ?? "build");
const TOOL = join(BUILD, "pixinspect");

export const BROWSER = process.env.PIXINSPECT_BROWSER ?? "chromium";

// Runs in each page. Firefox reports no request for a file on disk, nor its failure, so this watches
// the elements that make them. A page asks for stamp.js by the clock, even during a rerun, so that
// file is left out here and among the complaints.
function watchSources() {
    window.sources = [];
    new MutationObserver((changes) => {
        const added = changes.flatMap((change) => [...change.addedNodes]);
        for (const node of added.filter((each) => each instanceof Element))
            for (const element of [node, ...node.querySelectorAll("[src]")]) {
                if (!element.src || element.src.includes("/stamp.js?")) continue;
                window.sources.push(element.src);
                element.addEventListener("error", () =>
                    console.error(`Failed to load ${element.src}`),
                );
            }
    }).observe(document, { childList: true, subtree: true });
}

// One page serves every test, since a new tab would start a new process.
let browser, page;

export async function openBrowser() {
    ({ browser, page } = await launchBrowser(BROWSER));
    page.setDefaultTimeout(60_000);
    await page.addInitScript(watchSources);
}

export function closeBrowser() {
    return browser.close();
}

export function run(status, ...words) {
    const done = spawnSync(TOOL, words.map(String), { encoding: "utf8", maxBuffer: 1 << 28 });
    assert.equal(
        done.status,
        status,
        `${words.join(" ")}\n${done.stdout.slice(-2000)}${done.stderr}`,
    );
    return done.stdout;
}

export const runJson = (status, command, ...words) =>
    JSON.parse(run(status, command, "--json", ...words));

class Reader extends EventEmitter {
    complaints = [];
    expected = [];
    requests = [];
    servers = [];

    constructor() {
        super();
        this.page = page;
        this.handlers = {
            console: (message) =>
                message.location().url.includes("/stamp.js?") || this.complain(message.text()),
            pageerror: (error) => this.complain(`${error.message}\n${error.stack}`),
            dialog: (dialog) => {
                this.complain(`a script ran: ${dialog.message()}`);
                return dialog.dismiss();
            },
            request: (request) => this.requests.push(request.url()),
            response: (response) => {
                if (response.status() >= 400)
                    this.complain(`status ${response.status()} for ${response.url()}`);
            },
        };
        for (const [event, listener] of Object.entries(this.handlers)) page.on(event, listener);
    }

    complain(text) {
        this.complaints.push(text);
        this.emit("complaint");
    }

    // The scripts and images that the open page has asked for.
    sources() {
        return this.page.evaluate(() => [...new Set(window.sources)]);
    }

    leavePage() {
        return this.page.goto(pathToFileURL(save("blank.html", "<!doctype html>")).href);
    }

    async close() {
        for (const [event, listener] of Object.entries(this.handlers))
            this.page.off(event, listener);
        await this.leavePage();
        for (const { server } of this.servers) server.kill();
        await Promise.all(this.servers.map((each) => each.exit));
    }

    // Waits until nothing is loading and the last change has been drawn.
    async settle() {
        await this.page.evaluate(async () => {
            const frame = () => new Promise(requestAnimationFrame);
            do await frame();
            while (!document.querySelector("main:not([hidden], [aria-busy])"));
            await frame();
        });
    }

    async open(place, fragment = "") {
        const address =
            (/^(http|file):/.test(place) ? place : pathToFileURL(place).href) + fragment;
        // If only the fragment changed, the page would not be loaded afresh.
        if (address.split("#")[0] === this.page.url().split("#")[0]) await this.leavePage();
        await this.page.goto(address);
        await this.settle();
    }

    // Goes to another address of the open page. Over BiDi, goto() would wait for a new document.
    async follow(address) {
        await this.page.evaluate(
            (href) =>
                new Promise((resolve) => {
                    addEventListener("hashchange", () => resolve(), { once: true });
                    location.href = href;
                }),
            address,
        );
        await this.settle();
    }

    // Compares two images, opens their page, and gives the tool's result.
    async openPair(actual, golden, options = [], status = 1) {
        const result = runJson(
            status,
            "diff",
            save("actual", actual),
            save("golden", golden),
            "--report",
            "pair.html",
            ...options,
        );
        await this.open("pair.html");
        return result;
    }

    // Starts `pixinspect review`, and opens the address that it prints.
    async openReview(...words) {
        const server = spawn(TOOL, ["review", ...words], { stdio: ["ignore", "pipe", "inherit"] });
        const entry = { server, exit: once(server, "exit") };
        this.servers.push(entry);
        let printed = "";
        for await (const piece of server.stdout.iterator({ destroyOnReturn: false }))
            if ((entry.address = /^http:\S+(?=\n)/m.exec((printed += piece))?.[0])) break;
        await this.open(entry.address);
    }

    async press(...keys) {
        for (const key of keys) {
            await this.page.keyboard.press(key);
            await this.settle();
        }
    }

    async click(selector) {
        await this.page.click(selector);
        await this.settle();
    }

    async type(selector, text) {
        await this.page.fill(selector, text);
        await this.settle();
    }

    // What the clipboard holds. Pasting needs no permission, as reading it from a script would.
    async pasted() {
        const field = await this.page.evaluateHandle(() =>
            document.body.appendChild(document.createElement("textarea")),
        );
        await field.press("Control+v");
        await this.page.waitForFunction((element) => element.value, field);
        return field.inputValue();
    }

    // These take plain CSS. Playwright's own selectors would cost Firefox several round trips each.
    text(selector) {
        return this.page.evaluate((css) => document.querySelector(css).textContent, selector);
    }

    texts(selector) {
        return this.page.evaluate((css) => {
            const isShown = (element) => {
                const { width, height } = element.getBoundingClientRect();
                return (
                    width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true })
                );
            };
            return [...document.querySelectorAll(css)]
                .filter(isShown)
                .map((each) => each.textContent);
        }, selector);
    }

    probed() {
        return this.page.evaluate(() => document.getElementById("go-to").value);
    }

    async goTo(x, y) {
        await this.page.fill("#go-to", `${x},${y}`);
        await this.press("Enter");
    }

    // The colour on a pane, this many CSS pixels from its middle.
    colourAt(pane, across = 0, down = 0) {
        return this.page.evaluate(
            ([id, x, y]) => {
                const canvas = document.getElementById(id);
                const copy = new OffscreenCanvas(1, 1).getContext("2d");
                copy.drawImage(canvas, -(canvas.width >> 1) - x, -(canvas.height >> 1) - y);
                return [...copy.getImageData(0, 0, 1, 1).data];
            },
            [`canvas-${pane}`, across, down],
        );
    }

    // Waits for a complaint that the test provokes on purpose, and excuses all that are like it.
    async expectComplaint(pattern) {
        this.expected.push(pattern);
        while (!this.complaints.some((complaint) => pattern.test(complaint)))
            await once(this, "complaint", { signal: AbortSignal.timeout(60_000) });
    }
}

// Each test runs in an empty directory, so that it can use plain relative names.
export function pageTest(name, body) {
    test(name, { timeout: 300_000 }, async () => {
        await page.setViewportSize({ width: 1280, height: 720 });
        await page.mouse.move(0, 0);
        const folder = realpathSync(mkdtempSync(join(tmpdir(), "pixinspect-")));
        process.chdir(folder);
        const reader = new Reader();
        try {
            await body(reader);
            const own = [
                pathToFileURL(folder).href,
                "data:",
                ...reader.servers.map((each) => each.address),
            ];
            const requests = [...reader.requests, ...(await reader.sources())];
            assert.deepEqual(
                requests.filter((url) => !own.some((start) => url.startsWith(start))),
                [],
            );
            assert.deepEqual(
                reader.complaints.filter(
                    (text) => !reader.expected.some((like) => like.test(text)),
                ),
                [],
            );
        } finally {
            await reader.close();
            process.chdir(tmpdir());
            rmSync(folder, { recursive: true });
        }
    });
}
