import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Raise these to learn whether a new release reads its files differently.
const OWNERS = { "backlog.md": "1.52.0", "@fission-ai/openspec": "1.13.2" };

export default function install({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "specbrief-owners-"));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: OWNERS }));
  try {
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], {
      cwd: folder,
      env: { ...process.env, npm_config_cache: join(folder, "cache") },
      stdio: "pipe",
      shell: process.platform === "win32",
    });
  } catch (error) {
    remove();
    throw error;
  }
  provide("owners", folder);
  return remove;
}
