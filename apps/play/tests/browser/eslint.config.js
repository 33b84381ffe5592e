import js from "@eslint/js";
import globals from "globals";

const miniquad = { canvas: "readonly", importObject: "readonly", into_sapp_keycode: "readonly", clipboard: "readonly", wasm_memory: "writable", wasm_exports: "writable" };

export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...miniquad } } },
  { files: ["**/tests/**", "**/*.mjs"], languageOptions: { globals: globals.node } },
];
