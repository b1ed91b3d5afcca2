import { entriesOf } from "../workspace/listing.js";
import { baseName, joinPath } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";

const MAX_FILES = 200_000;
const DEPENDENCIES = /(^|\/)(node_modules|vendor|third_party|dist|__pycache__|venv|Pods)\//;
const BUILD_OUTPUT = /^(build|out|target|coverage|obj)$/;

const CODE_EXTENSIONS = new Set(
  `ts tsx mts cts js jsx mjs cjs vue svelte astro py rb php go rs java kt kts scala swift m mm c h cc cpp hpp cs fs
   dart ex exs erl hs ml clj lua pl r jl zig nim sh bash zsh ps1 sql prisma graphql proto tf css scss less html twig
   erb gd sol`.split(/\s+/),
);

export function extensionOf(path: string): string {
  return /\.([A-Za-z]\w*)$/.exec(baseName(path))?.[1]?.toLowerCase() ?? "";
}

export function isCode(path: string): boolean {
  return CODE_EXTENSIONS.has(extensionOf(path)) && !DEPENDENCIES.test(path) && !/\.min\.\w+$/.test(path);
}

export function isTest(path: string): boolean {
  return (
    /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|spec|e2e|testdata|fixtures)\//i.test(path) ||
    /(^|\/)(test_[^/]*|conftest\.py)$|[._-](test|spec)s?\.\w+$/i.test(path) ||
    /[a-z.]Tests?(\/|\.\w+$)/.test(path)
  );
}

export function isLockFile(path: string): boolean {
  return /\.lockb?$|[-.]lock\.(json|ya?ml)$|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved)$/.test(path);
}

/** The project's files, where there is no git to ask. */
export function walkFiles(workspace: Workspace): { files: string[]; incomplete: boolean } {
  const files: string[] = [];
  const pending = [""];
  let incomplete = false;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    if (files.length > MAX_FILES) return { files, incomplete: true };
    try {
      for (const entry of entriesOf(workspace.absolute(folder))) {
        const path = joinPath(folder, entry.name);
        const skipped = entry.name.startsWith(".") || DEPENDENCIES.test(`${entry.name}/`) || BUILD_OUTPUT.test(path);
        if (entry.isFile()) files.push(path);
        else if (entry.isDirectory() && !skipped) pending.push(path);
      }
    } catch {
      incomplete = true;
    }
  }
  return { files: files.sort(), incomplete };
}
