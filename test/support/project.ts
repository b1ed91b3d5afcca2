import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const top = realpathSync.native(mkdtempSync(join(tmpdir(), "specbrief-test-")));
afterAll(() => rmSync(top, { recursive: true, force: true, maxRetries: 5 }), 120_000);

export const scratch = () => mkdtempSync(join(top, "d"));

export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export const read = (root, path) => readFileSync(join(root, path), "utf8");

export function project(files = {}) {
  const root = join(scratch(), "project");
  mkdirSync(root);
  write(root, files);
  return root;
}

export function git(root, args, date) {
  const env = { ...process.env, ...(date && { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }) };
  const identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd: root, env, stdio: "pipe" })
    .toString()
    .trim();
}

export function commit(root, files, message = "Change", date = undefined) {
  write(root, files);
  git(root, ["add", "-A"]);
  git(root, ["commit", "--allow-empty", "-m", message], date);
  return git(root, ["rev-parse", "HEAD"]);
}

export function repository(files, date = undefined) {
  const root = project();
  git(root, ["init", "-b", "main"]);
  commit(root, files, "Start", date);
  return root;
}

export const lines = (...text) => `${text.join("\n")}\n`;

/** Puts files under a folder. */
export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
