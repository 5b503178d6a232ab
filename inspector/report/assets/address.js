// Writes all that decides the picture into the address, so that a link shows the same in any tab.
// What is at its default is left out. links.js reads an address back.

import { camera } from "./camera.js";
import { copyText } from "./clipboard.js";
import { byId } from "./dom.js";
import { filterValues } from "./filters.js";
import { formatNumber } from "./format.js";
import { review } from "./report.js";
import { openingOf, regionsOf } from "./scene.js";
import { DEFAULT_DISPLAY, probedPixel, renderAlways, state } from "./state.js";
/** @import { Scene, Summary } from "./types.js" */

/** @param {Record<string, string | false>} values */
export function fragmentOf(values) {
    const pairs = Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : []));
    return `#${String(new URLSearchParams(pairs)).replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/** The reader's choices that go along from one result to the next. */
function displayValues() {
    /** @param {"exposure" | "gain" | "wipe" | "mix"} name */
    const slider = (name) => state[name] !== DEFAULT_DISPLAY[name] && formatNumber(state[name]);
    const isHeld = state.view === "blink" && !state.blinkRuns;
    return {
        view: state.view,
        channel: state.channel.length === 1 && state.channel,
        exposure: slider("exposure"),
        gain: slider("gain"),
        background: state.background !== DEFAULT_DISPLAY.background && state.background,
        wipe: slider("wipe"),
        mix: slider("mix"),
        blink: isHeld && (state.blinkShowsActual ? "actual" : "golden"),
        marks: !state.marksChanges && "off",
        outlines: !state.outlinesRegions && "off",
    };
}

/**
 * Says where the probe and the panes are, unless they are still where the result opened.
 * @param {Scene} scene
 * @returns {Record<string, string | false>}
 */
function placeValues(scene) {
    const { pinned, subject } = openingOf(scene);
    const { x, y } = probedPixel();
    const hasMoved = x !== pinned.x || y !== pinned.y || camera.subject !== subject;
    if (!scene.width || !(hasMoved || state.locked || state.region > 0)) return {};
    const framesRegion = camera.subject === regionsOf(scene)[state.region];
    const framing = camera.subject === "all" ? "fit" : framesRegion && "region";
    const isOnPixel = camera.x === x + 0.5 && camera.y === y + 0.5;
    return {
        region: state.region > 0 && String(state.region + 1),
        pixel: `${x},${y}`,
        lock: !state.locked && "off",
        zoom: framing || formatNumber(camera.zoom),
        centre:
            !framing && !isOnPixel && `${formatNumber(camera.x, 7)},${formatNumber(camera.y, 7)}`,
    };
}

/** @param {Scene} scene */
function sceneValues(scene) {
    const { channel, tolerance } = openingOf(scene);
    return {
        test: scene.summary.name,
        ...displayValues(),
        channel: state.channel !== channel && state.channel,
        against: Boolean(scene.planes.other) && scene.reference !== scene.planes.other && "golden",
        tolerance: state.tolerance !== tolerance && String(state.tolerance),
        ...placeValues(scene),
    };
}

/**
 * Returns a result's address, or for null the overview's. Both hold the present filters, which
 * decide the next result and what the overview lists after a reload.
 * @param {Summary | null} result
 */
export function addressOf(result) {
    return fragmentOf({
        ...(result && { test: result.name, ...displayValues() }),
        ...filterValues(),
    });
}

let addressTimer = 0;
/** Whether the present entry of the history was made by typing that is still going on. */
let isTyping = false;

/** Call it on leaving an entry of the history, so that nothing meant for it reaches the next. */
export function leaveAddress() {
    clearTimeout(addressTimer);
    isTyping = false;
}

export function writeAddress() {
    if (state.opened && !state.scene) return;
    const address = fragmentOf({ ...(state.scene && sceneValues(state.scene)), ...filterValues() });
    if (address !== location.hash) history.replaceState(null, "", address);
}

/** Browsers refuse a page that rewrites its address on every frame, so this waits for a pause. */
function writeAddressSoon() {
    clearTimeout(addressTimer);
    const { hash } = location;
    addressTimer = setTimeout(() => {
        // The reader may have gone to a new address whose hashchange event is still to come.
        if (location.hash === hash && !state.playing) writeAddress();
    }, 120);
}

/**
 * Call it after the reader has changed a filter. Each change is one step for Back, and so is all
 * that is typed in one visit to the search box.
 */
export function rememberFilters() {
    const wasTyping = isTyping;
    isTyping = document.activeElement === byId("search");
    const isNewStep = !(wasTyping && isTyping) && addressOf(null) !== (location.hash || "#");
    if (isNewStep) history.pushState(null, "", addressOf(null));
    writeAddressSoon();
}

/**
 * The address of `review` holds the token that lets its bearer approve, and works on one machine
 * only. So its links start at the page in the results folder.
 */
export function copyLink() {
    const fragment = state.scene ? fragmentOf(sceneValues(state.scene)) : addressOf(state.opened);
    if (!review) return copyText(new URL(fragment, location.href).href, "Copied the link");
    return copyText(
        `report.html${fragment}`,
        "Copied a link into report.html. This server's address is left out, because it can approve.",
    );
}

export function setUpAddress() {
    renderAlways(writeAddressSoon);
    byId("copy-link").addEventListener("click", copyLink);
    byId("search").addEventListener("blur", () => (isTyping = false));
}
