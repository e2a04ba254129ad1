import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(js.configs.recommended, ...typescript.configs.strict, {
  files: ["**/*.js", "**/*.mjs"],
  // Node's globals, and the browser's in the functions that the tests send to the page.
  languageOptions: { globals: { ...globals.node, ...globals.browser } },
});
