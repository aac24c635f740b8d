// scripts/lint-page runs this from the project's root, so that it reaches the tests too.
import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...[...typescript.configs.strictTypeChecked, ...typescript.configs.stylisticTypeChecked].map(
    (config) => ({ ...config, files: ["**/*.ts", "**/*.tsx"] }),
  ),
  {
    files: ["**/*.ts", "**/*.tsx"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        {
          allowForKnownSafeCalls: [
            { from: "package", package: "node:test", name: ["describe", "it"] },
          ],
        },
      ],
      // Names in a profile are other people's text.
      "no-restricted-syntax": [
        "error",
        ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|dangerouslySetInnerHTML)$/]",
      ],
    },
  },
];
