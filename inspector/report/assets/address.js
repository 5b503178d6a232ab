// Writes the filters, or the test, view and pixel, into the address, so that a link can be shared.

import { camera } from "./camera.js";
import { filterValues } from "./filters.js";
import { formatNumber } from "./format.js";
import { renderOnChange, state } from "./state.js";
/** @import { Scene, Summary } from "./types.js" */

/** @param {Record<string, string | false>} values */
function fragmentOf(values) {
    const pairs = Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : []));
    return `#${String(new URLSearchParams(pairs)).replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/**
 * Returns a result's address. For null, it returns that of the overview with its present filters.
 * @param {Summary | null} result
 */
export function addressOf(result) {
    return fragmentOf(result ? { test: result.name, view: state.view } : filterValues());
}

/** @param {Scene} scene */
function addressOfScene(scene) {
    const hasPlace = scene.width > 0 && (state.locked || state.region > 0);
    return fragmentOf({
        test: scene.summary.name,
        view: state.view,
        against: Boolean(scene.planes.other) && scene.reference !== scene.planes.other && "golden",
        pixel: hasPlace && `${state.pinned.x},${state.pinned.y}`,
        zoom: hasPlace && (camera.subject === "all" ? "fit" : formatNumber(camera.zoom, 3)),
        channel: state.channel.length === 1 && state.channel,
        exposure: state.exposure !== 0 && String(state.exposure),
        gain: state.gain !== 0 && String(state.gain),
    });
}

let addressTimer = 0;

export function cancelAddressWrite() {
    clearTimeout(addressTimer);
}

/** Browsers refuse a page that rewrites its address on every frame, so this waits for a pause. */
function writeAddressSoon() {
    cancelAddressWrite();
    const { hash } = location;
    addressTimer = setTimeout(() => {
        // The reader may have gone to a new address whose hashchange event is still to come.
        if (location.hash !== hash || (state.opened && !state.scene)) return;
        history.replaceState(null, "", state.scene ? addressOfScene(state.scene) : addressOf(null));
    }, 120);
}

/** Call it after the reader has changed a filter. */
export function rememberFilters() {
    writeAddressSoon();
}

export function setUpAddress() {
    renderOnChange(
        () => [
            state.view,
            state.pinned,
            state.locked,
            state.channel,
            state.exposure,
            state.gain,
            camera.zoom,
        ],
        writeAddressSoon,
    );
}
