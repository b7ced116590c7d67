import js from "@eslint/js";

// tsc knows the browser's names, so it is the one to find an undefined one.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
