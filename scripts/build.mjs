// Builds dist/: the one executable, the token filter that it reads, and the licences of what it bundles.
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import vocabulary from "gpt-tokenizer/bpeRanks/o200k_base";
import { tsImport } from "tsx/esm/api";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const executable = join(dist, "specbrief.js");

async function writeTokenFilter() {
  const { addToken, FILTER_FILE, FILTER_WORDS } = await tsImport("../src/base/token-filter.ts", import.meta.url);
  const filter = new Int32Array(FILTER_WORDS);
  for (const token of vocabulary) if (typeof token === "string") addToken(filter, token);
  writeFileSync(join(dist, FILTER_FILE), filter);
}

function sourceHash() {
  const hash = createHash("sha1").update(readFileSync(join(root, "package.json")));
  const files = readdirSync(join(root, "src"), { recursive: true }).filter((path) => path.endsWith(".ts"));
  for (const path of files.sort()) hash.update(readFileSync(join(root, "src", path)));
  return hash.digest("hex").slice(0, 12);
}

function writeLicences(inputs) {
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set([...bundled, "node_modules/gpt-tokenizer"])].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8").trim() : ""}\n`;
  });
  writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), notices.join(`\n${"-".repeat(80)}\n\n`));
}

mkdirSync(dist, { recursive: true });
await writeTokenFilter();
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/index.ts"],
  outfile: executable,
  bundle: true,
  minify: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  // jsonc-parser's main file loads its parts in a way that a bundler cannot follow.
  mainFields: ["module", "main"],
  define: { SOURCE_HASH: JSON.stringify(sourceHash()) },
  banner: {
    js: '#!/usr/bin/env node\nimport{createRequire}from"node:module";const require=createRequire(import.meta.url),__filename=import.meta.filename;',
  },
  legalComments: "none",
  metafile: true,
});
chmodSync(executable, 0o755);
writeLicences(Object.keys(metafile.inputs));
