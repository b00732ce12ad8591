// Fail if a script or stylesheet uses a name that one of the oldest supported browsers lacks.
// Usage: node check-browser-support.mjs DATA_JSON FILE...
// DATA_JSON is that of @mdn/browser-compat-data. Names are matched without types, so a name is
// reported only if no feature of that name is supported.

import { readFileSync } from "node:fs";

const OLDEST_VERSIONS = { chrome: 108, firefox: 115, safari: 16, safari_ios: 16 };
// Every use of these has a prefixed fallback, or only improves a page that works without it.
const OPTIONAL_NAMES = new Set([
  "content-visibility",
  "forced-color-adjust",
  "resize",
  "scrollbar-width",
  "share",
  "text-size-adjust",
  "user-select",
]);

const [dataPath, ...paths] = process.argv.slice(2);
const { api, css, javascript } = JSON.parse(readFileSync(dataPath, "utf8"));

function isSupported({ support }) {
  return Object.entries(OLDEST_VERSIONS).every(([browser, oldestVersion]) =>
    [support[browser]].flat().some((statement) => {
      const { version_added, prefix, alternative_name, flags } = statement;
      const version = Number.parseFloat(String(version_added).replace("≤", ""));
      return version <= oldestVersion && !(prefix || alternative_name || flags);
    }),
  );
}

/** Return the names in `trees`, at any depth, that only unsupported features have. */
function findUnsupportedNames(...trees) {
  const [supported, unsupported] = [new Set(), new Set()];
  function visitFeatures(tree) {
    for (const [key, feature] of Object.entries(tree)) {
      if (key === "__compat") continue;
      const names = feature.__compat && isSupported(feature.__compat) ? supported : unsupported;
      if (feature.__compat?.status?.standard_track) names.add(key.replace(/_static$/, ""));
      visitFeatures(feature);
    }
  }
  trees.forEach(visitFeatures);
  return new Set([...unsupported].filter((name) => !supported.has(name)));
}

const RULES_BY_EXTENSION = {
  js: [[/(?:\.|new )(\w+)\(/g, findUnsupportedNames(javascript.builtins, api)]],
  css: [
    [/[{;]\s*([a-z][\w-]*):\s/g, findUnsupportedNames(css.properties)],
    [/[\s(]([a-z][\w-]*)(?=\()/g, findUnsupportedNames(css.types)],
    [/:([a-z][\w-]*)/g, findUnsupportedNames(css.selectors)],
    [/(?:@|@media[^{]*\()([a-z][\w-]*)/g, findUnsupportedNames(css["at-rules"])],
  ],
};

for (const path of paths) {
  const source = readFileSync(path, "utf8");
  for (const [pattern, unsupportedNames] of RULES_BY_EXTENSION[path.split(".").at(-1)]) {
    for (const { 1: name, index } of source.matchAll(pattern)) {
      if (!unsupportedNames.has(name) || OPTIONAL_NAMES.has(name)) continue;
      const lineNumber = source.slice(0, index + 1).split("\n").length;
      console.error(`${path}:${lineNumber}: "${name}" is not in every supported browser`);
      process.exitCode = 1;
    }
  }
}
