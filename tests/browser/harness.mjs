// One browser for every test. A test fails on any console message, uncaught error, or request for
// anything but the report's own files.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { save } from "./images.mjs";

export const BUILD = resolve(process.env.PIXINSPECT_BUILD ?? "build");
const TOOL = join(BUILD, "pixinspect");

export function launchBrowser() {
    const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
        ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    );
    const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
    assert(executablePath, "no chromium on PATH: install it, or set CHROMIUM");
    const args = ["gpu", "quic", "background-networking", "component-update", "sync"].map(
        (name) => `--disable-${name}`,
    );
    return chromium.launch({ executablePath, args });
}

// A new tab would start a new process for each test.
let browser, page;

export async function closeBrowser() {
    await browser?.close();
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

class Reader {
    complaints = [];
    requests = [];
    servers = [];

    constructor() {
        this.page = page;
        page.on("console", (message) => this.complaints.push(message.text()));
        page.on("pageerror", (error) => this.complaints.push(error.stack));
        page.on(
            "dialog",
            (dialog) =>
                this.complaints.push(`a script ran: ${dialog.message()}`) && dialog.dismiss(),
        );
        page.on("request", (request) => this.requests.push(request.url()));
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
        // With no response, only the fragment changed.
        if (!(await this.page.goto(address))) await this.page.reload();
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

    text(selector) {
        return this.page.textContent(selector);
    }

    texts(selector) {
        return this.page.locator(`${selector} >> visible=true`).allTextContents();
    }

    probed() {
        return this.page.inputValue("#go-to");
    }

    async goTo(x, y) {
        await this.page.fill("#go-to", `${x},${y}`);
        await this.press("Enter");
    }

    // The colour on a pane, this many CSS pixels from its middle.
    colourAt(pane, across = 0, down = 0) {
        return this.page.locator(`#canvas-${pane}`).evaluate(
            (canvas, [x, y]) => {
                const copy = new OffscreenCanvas(1, 1).getContext("2d");
                copy.drawImage(canvas, -(canvas.width >> 1) - x, -(canvas.height >> 1) - y);
                return [...copy.getImageData(0, 0, 1, 1).data];
            },
            [across, down],
        );
    }

    // Takes out the complaints that a test provokes on purpose.
    expectComplaint(pattern) {
        assert(
            this.complaints.some((complaint) => pattern.test(complaint)),
            `no complaint like ${pattern}`,
        );
        this.complaints = this.complaints.filter((complaint) => !pattern.test(complaint));
    }
}

// Each test runs in an empty directory, so that it can use plain relative names.
export function pageTest(name, body) {
    test(name, { timeout: 300_000 }, async () => {
        browser ??= await launchBrowser();
        page ??= await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
        page.setDefaultTimeout(60_000);
        await page.setViewportSize({ width: 1280, height: 720 });
        await page.emulateMedia({ colorScheme: "light" });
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
            assert.deepEqual(
                reader.requests.filter((url) => !own.some((start) => url.startsWith(start))),
                [],
            );
            assert.deepEqual(reader.complaints, []);
        } finally {
            for (const event of ["console", "pageerror", "dialog", "request"])
                page.removeAllListeners(event);
            await page.goto(pathToFileURL(save("blank.html", "")).href);
            for (const { server } of reader.servers) server.kill();
            await Promise.all(reader.servers.map((each) => each.exit));
            process.chdir(tmpdir());
            rmSync(folder, { recursive: true });
        }
    });
}
