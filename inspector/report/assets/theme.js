// The theme is light or dark. It follows the system until the reader chooses.

const THEME_KEY = "pixinspect-theme";

/**
 * Storage throws in the sandboxed frames that CI servers show artifacts in.
 * @param {() => void} use
 */
function withStorage(use) {
    try {
        use();
    } catch {
        // The choice then lasts only as long as the page.
    }
}

export function restoreTheme() {
    withStorage(() => {
        document.documentElement.style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
    });
}

export function toggleTheme() {
    const style = document.documentElement.style;
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : systemIsDark;
    style.colorScheme = isDark ? "light" : "dark";
    withStorage(() => localStorage.setItem(THEME_KEY, style.colorScheme));
}
