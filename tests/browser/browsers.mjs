// Finds and starts the system's own Chromium or Firefox. Playwright drives Firefox through
// WebDriver BiDi, which a stock build speaks.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

const FIREFOX_OFFLINE = {
    // Without names it reaches no server but `review`, which has an address.
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": false,
    "dom.push.connection.enabled": false,
};

const BROWSERS = {
    chromium: {
        type: chromium,
        programs: ["chromium", "chromium-browser", "google-chrome"],
        options: {
            // Chromium refuses to start its sandbox as root.
            chromiumSandbox: process.getuid() !== 0,
            // Scrollbars take up room on a user's screen.
            ignoreDefaultArgs: ["--hide-scrollbars"],
            args: [
                ...["gpu", "quic", "background-networking", "component-update", "sync"].map(
                    (name) => `--disable-${name}`,
                ),
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ],
        },
    },
    firefox: {
        type: firefox,
        programs: ["firefox-esr", "firefox"],
        options: {
            channel: "moz-firefox",
            firefoxUserPrefs: {
                ...FIREFOX_OFFLINE,
                // Playwright would let a page on disk read more than a user's Firefox does.
                "security.fileuri.strict_origin_policy": true,
                // These only save time.
                "places.history.enabled": false,
                "browser.newtab.preload": false,
                "dom.ipc.processPrelaunch.enabled": false,
                "dom.ipc.keepProcessesAlive.file": 1,
            },
        },
    },
};

// The variable CHROMIUM or FIREFOX may name the program, by its path or as a command.
function findProgram(name) {
    const variable = name.toUpperCase();
    const programs = process.env[variable] ? [process.env[variable]] : BROWSERS[name].programs;
    const folders = process.env.PATH.split(delimiter);
    const found = programs
        .flatMap((each) => (each.includes("/") ? each : folders.map((at) => join(at, each))))
        .find(existsSync);
    assert(found, `cannot find ${programs.join(" or ")}: install it, or set ${variable}`);
    return found;
}

// Gives a page in a browser of its own.
export async function launchBrowser(name) {
    assert(Object.hasOwn(BROWSERS, name), `the browser is chromium or firefox, not '${name}'`);
    const { type, options } = BROWSERS[name];
    const executablePath = findProgram(name);
    const browser = await type.launch({ executablePath, ...options });
    // Playwright's default would force the light theme on every frame.
    return { browser, page: await browser.newPage({ colorScheme: null }) };
}
