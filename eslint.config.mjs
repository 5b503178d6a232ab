import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/", "**/pixinspect-out/"] },
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-eval": "error" } },
    {
        files: ["**/*.js"],
        languageOptions: { globals: globals.browser },
        rules: {
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Build elements with el(), so that a test's text stays text.",
                })),
                { property: "getImageData", message: "A canvas does not hold the true samples." },
            ],
        },
    },
    { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
