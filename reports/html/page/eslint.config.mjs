import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(js.configs.recommended, typescript.configs.strict, {
  rules: {
    // tsc checks the page's names, and the tests use both Node's and the browser's.
    "no-undef": "off",
    // Names and source text come from profiles, which are not trusted.
    "no-restricted-syntax": [
      "error",
      {
        selector: ":matches(Identifier, JSXIdentifier)[name=/[iI]nnerHTML$|outerHTML/]",
        message: "Show text as text.",
      },
    ],
  },
});
