// Prints each preset's rules for a JavaScript file and for a TypeScript file, as ESLint works them out.
import { createRequire } from "node:module";
import antfu from "@antfu/eslint-config";
import js from "@eslint/js";
import { createConfigForNuxt } from "@nuxt/eslint-config";
import nx from "@nx/eslint-plugin";
import stylistic from "@stylistic/eslint-plugin";
import sveltejs from "@sveltejs/eslint-config";
import { tanstackConfig } from "@tanstack/eslint-config";
import angular from "angular-eslint";
import { ESLint } from "eslint";
import perfectionist from "eslint-plugin-perfectionist";
import neostandard from "neostandard";
import tseslint from "typescript-eslint";

const require = createRequire(import.meta.url);
const legacy = (config) => ({
  rules: Object.assign({}, ...[config.extends ?? []].flat().map((path) => legacy(require(path)).rules), config.rules),
});
const airbnb = legacy(require("eslint-config-airbnb-base"));
const presets = {
  "angular-eslint/ts-recommended": angular.configs.tsRecommended,
  "eslint/recommended": js.configs.recommended,
  airbnb,
  "airbnb-base": airbnb,
  antfu: await antfu({ typescript: true, vue: false, isInEditor: false }),
  "electron-toolkit/recommended": require("@electron-toolkit/eslint-config-ts").configs.recommended,
  expo: require("eslint-config-expo/flat"),
  google: legacy(require("eslint-config-google")),
  "jsx-a11y/recommended": require("eslint-plugin-jsx-a11y").flatConfigs.recommended,
  "jsx-a11y/strict": require("eslint-plugin-jsx-a11y").flatConfigs.strict,
  neostandard: neostandard({ ts: true }),
  next: require("eslint-config-next"),
  "next/core-web-vitals": require("eslint-config-next/core-web-vitals"),
  "next/recommended": require("@next/eslint-plugin-next").configs.recommended,
  "next/typescript": require("eslint-config-next/typescript"),
  nuxt: await createConfigForNuxt({ features: { typescript: true } }),
  "nx/typescript": nx.configs["flat/typescript"],
  "perfectionist/recommended-alphabetical": perfectionist.configs["recommended-alphabetical"],
  "perfectionist/recommended-natural": perfectionist.configs["recommended-natural"],
  prettier: require("eslint-config-prettier"),
  "prettier/recommended": require("eslint-plugin-prettier/recommended"),
  "react-app": { rules: require("eslint-config-react-app/index.js").rules },
  "react/recommended": require("eslint-plugin-react").configs.flat.recommended,
  "react-hooks/recommended": require("eslint-plugin-react-hooks").configs.flat.recommended,
  "react-hooks/recommended-latest": require("eslint-plugin-react-hooks").configs.flat["recommended-latest"],
  standard: legacy(require("eslint-config-standard")),
  "stylistic/recommended": stylistic.configs.recommended,
  sveltejs,
  "tanstack/tanstack-config": tanstackConfig,
  "unicorn/recommended": require("eslint-plugin-unicorn").configs["flat/recommended"],
  "sonarjs/recommended": require("eslint-plugin-sonarjs").configs.recommended,
};
for (const name of ["eslintRecommended", "recommended", "strict", "stylistic"]) {
  for (const variant of [name, `${name}TypeChecked`].filter((each) => each in tseslint.configs)) {
    presets[`typescript-eslint/${variant.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`] =
      tseslint.configs[variant];
  }
}

// A probe rule in each entry shows whether ESLint applies that entry to the file.
async function rulesFor(preset, file) {
  const entries = [preset].flat(Infinity).filter((entry) => entry.rules);
  const probes = entries.map(({ files, ignores }, index) => ({
    ...(files && { files }),
    ...(ignores && { ignores }),
    settings: { [index]: true },
  }));
  const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: [{ files: ["**/*.ts"] }, ...probes] });
  const { settings = {} } = await eslint.calculateConfigForFile(file);
  return Object.assign({}, ...entries.filter((_, index) => settings[index]).map((entry) => entry.rules));
}

const result = {};
for (const [name, preset] of Object.entries(presets)) {
  result[name] = { js: await rulesFor(preset, "src/a.js"), ts: await rulesFor(preset, "src/a.ts") };
}
console.log(JSON.stringify(result));
