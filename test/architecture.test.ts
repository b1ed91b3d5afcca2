import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../src/base/installation.js";

const LAYERS = [
  "index.ts",
  "mcp",
  "cli",
  "tools",
  "context",
  "checks",
  "search",
  "tracking",
  "layouts",
  "markdown",
  "workspace",
  "base",
];

const sources = readdirSync(join(PACKAGE_ROOT, "src"), { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => {
    const text = readFileSync(join(PACKAGE_ROOT, "src", path), "utf8");
    const imports = [...text.matchAll(/(?:from |import\()"([^"]+)"/g)].map((match) => match[1]);
    return { path: path.replaceAll("\\", "/"), text, imports };
  });

const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);
const foldersThat = (holds) => [...new Set(sources.filter(holds).map(({ path }) => path.split("/")[0]))].sort();

test("imports point down the layers", () => {
  expect(foldersThat(() => true)).toEqual(LAYERS.toSorted());
  const upward = sources.flatMap(({ path, imports }) =>
    imports
      .filter((target) => target.startsWith(".") && layerOf(posix.join(posix.dirname(path), target)) < layerOf(path))
      .map((target) => `${path} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test("only mcp/ imports the SDK", () => {
  expect(foldersThat(({ imports }) => imports.some((name) => name.startsWith("@modelcontextprotocol")))).toEqual([
    "mcp",
  ]);
});

test("only layouts/ knows a layout's folders", () => {
  expect(
    foldersThat(({ text }) => /["'/](\.kiro|\.spec-workflow|\.specify|\.planning|openspec|backlog)["'/]/.test(text)),
  ).toEqual(["layouts"]);
});

test("parsers, layouts, search, checks and tools do not touch the disk themselves", () => {
  const touching = foldersThat(({ imports }) => imports.some((name) => /^node:(fs|child_process)/.test(name)));
  expect(touching).toEqual(["base", "cli", "context", "tracking", "workspace"]);
});

test("docs/reference.md is what the definitions generate", () => {
  const generated = execFileSync(process.execPath, ["--import", "tsx", "scripts/reference.ts", "--print"], {
    cwd: PACKAGE_ROOT,
  }).toString();
  expect(readFileSync(join(PACKAGE_ROOT, "docs/reference.md"), "utf8"), "run `npm run docs`").toBe(generated);
});
