import { expect, test } from "vitest";
import { open } from "../support/engine.js";

test.each([
  ["—", []],
  ["none (too small)", []],
  ["_no spec yet_", []],
  ["see the release notes", ["release"]],
])("a routing row that says %s", async (cell, names) => {
  const { call } = open({
    "CLAUDE.md": `| Files | Spec |\n| --- | --- |\n| \`src/fridge/*\` | ${cell} |\n`,
    "docs/specs/release.md": "# Release\n\nBuild `src/fridge/a.ts` last.\n",
    "src/fridge/a.ts": "export {};\n",
  });
  expect((await call("list_specs", { file: "src/fridge/a.ts" })).specs.map(({ name }) => name)).toEqual(names);
});
