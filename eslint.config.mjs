import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/", "**/pixinspect-out/"] },
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-eval": "error" } },
    {
        files: ["**/*.js"],
        languageOptions: { sourceType: "script", globals: globals.browser },
        rules: {
            "no-redeclare": "error",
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
    {
        // These files share one scope, which tsc and the run on the joined script see whole.
        files: ["inspector/**/*.js"],
        rules: {
            "no-undef": "off",
            "no-unused-vars": ["error", { vars: "local" }],
            "prefer-const": "off",
        },
    },
    { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
