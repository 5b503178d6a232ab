// Keeps a value for as long as the tab is open, so that it survives a reload. Storage throws in the
// sandboxed frames that CI servers show artifacts in, and the value then goes with the page.

/** @param {string} name */
const keyOf = (name) => `pixinspect-${name} ${location.pathname}`;

/** @param {string} name @param {unknown} value */
export function keepForTab(name, value) {
    try {
        sessionStorage.setItem(keyOf(name), JSON.stringify(value));
    } catch {
        // There is nothing else to keep it in.
    }
}

/** @param {string} name @returns {any} The value, or null. */
export function keptForTab(name) {
    try {
        return JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null");
    } catch {
        return null;
    }
}
