// Formats numbers and words for display.

/** @import { Measure, Size } from "./types.js" */

const groupedDigits = new Intl.NumberFormat("en-US");

/** @param {Measure | undefined} value */
export function numberOf(value) {
    if (typeof value === "string") return { nan: NaN, inf: Infinity, "-inf": -Infinity }[value];
    return value ?? 0;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/** @param {number} count */
export function formatCount(count) {
    return groupedDigits.format(count);
}

/** @param {number} count @param {string} noun */
export function countOf(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Formats like C's "%.*g", so that a sample reads the same here and on the command line. C rounds
 * a tie to the even digit and JavaScript does not, which matters because half floats often tie.
 * @param {number} value
 * @param {number} digits
 */
export function formatNumber(value, digits = 6) {
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    if (Number.isInteger(value) && Math.abs(value) < 10 ** digits) return String(value);
    const tie = new RegExp(`^(-?\\d\\.\\d{${digits - 2}}[02468])50*(e.*)$`);
    const [, kept, power] = tie.exec(value.toExponential(60)) ?? [];
    const rounded = kept ? Number(kept + power) : Number(value.toPrecision(digits));
    const [mantissa, exponent] = rounded.toExponential().split("e");
    if (Number(exponent) >= -4 && Number(exponent) < digits) return String(rounded);
    return `${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/** @param {number} value @param {number} digits */
export function formatSigned(value, digits) {
    return (value > 0 ? "+" : "") + formatNumber(value, digits);
}

/**
 * Gives a percentage with enough decimals that it never rounds to 0% or 100%.
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
    if (part === 0 || part === whole) return part ? "100%" : "0%";
    const percent = (100 * part) / whole;
    const decimals = 1 - Math.floor(Math.log10(Math.min(percent, 100 - percent)));
    return `${percent.toFixed(Math.max(decimals, 0))}%`;
}

/** @param {Size} size */
export function formatSize(size) {
    return `${size.width}×${size.height}`;
}

/** @param {string} text */
export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Quotes a word for a POSIX shell, if it needs that.
 * @param {string} word
 */
export function shellQuote(word) {
    return /^[\w+.,/:@%-][\w+.,/:@%=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Measure | null | undefined} value */
export function formatMeasure(value) {
    return value === null || value === undefined ? "" : formatNumber(numberOf(value));
}
