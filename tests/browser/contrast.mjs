// Measures the contrast of text as WCAG 2 defines it.
import assert from "node:assert/strict";

// Runs in the page. Gives each piece of text that is shown, with its colour's ratio to what lies
// behind it. Disabled controls are exempt.
function measureText(theme) {
    document.documentElement.style.colorScheme = theme;
    const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const luminanceAfter = (colour, opacity = 1) => {
        Object.assign(paint, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data]
            .map((level) => level / 255)
            .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const hasText = (element) =>
        element.matches("select, input:not([type=range], [type=checkbox])") ||
        [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isShown = (element) => element.checkVisibility() && !element.closest(":disabled");
    const shown = [...document.body.querySelectorAll("*")].filter(hasText).filter(isShown);
    const measured = shown.map((element) => {
        const styles = [];
        for (let each = element; each; each = each.parentElement)
            styles.unshift(getComputedStyle(each));
        const behind = styles.map((style) => luminanceAfter(style.backgroundColor)).at(-1);
        const hint = element.matches(":placeholder-shown") ? "::placeholder" : null;
        const own = getComputedStyle(element, hint);
        const opacity = [...styles, ...(hint ? [own] : [])].reduce(
            (all, each) => all * each.opacity,
            1,
        );
        const text = luminanceAfter(element instanceof SVGElement ? own.fill : own.color, opacity);
        const ratio = (Math.max(text, behind) + 0.05) / (Math.min(text, behind) + 0.05);
        return { ratio, text: element.outerHTML.slice(0, 100) };
    });
    document.documentElement.style.colorScheme = "";
    return measured;
}

export async function assertContrast(reader) {
    for (const theme of ["light", "dark"]) {
        const measured = await reader.page.evaluate(measureText, theme);
        assert(measured.length > 10);
        const faint = measured.filter(({ ratio }) => ratio < 4.5);
        assert.deepEqual(faint, [], `${theme}: ${JSON.stringify(faint, null, 1)}`);
    }
}
