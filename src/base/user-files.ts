import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "./errors.js";

function xdgFolder(variable: string, usual: string): string | undefined {
  const base = process.env[variable];
  // A relative folder would lie in the project, and the XDG standard says to ignore it.
  if (base && isAbsolute(base)) return join(base, "specbrief");
  return ["darwin", "win32"].includes(process.platform) ? undefined : join(homedir(), usual, "specbrief");
}

export function cacheFolder(): string {
  return xdgFolder("XDG_CACHE_HOME", ".cache") ?? envPaths("specbrief", { suffix: "" }).cache;
}

export function stateFolder(): string {
  if (process.env.SPECBRIEF_STATE_DIR) return resolve(process.env.SPECBRIEF_STATE_DIR);
  return join(xdgFolder("XDG_STATE_HOME", ".local/state") ?? envPaths("specbrief", { suffix: "" }).data, "sessions");
}

/** Writes atomically, for the owner's eyes alone. */
export function writePrivately(path: string, data: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, data, { mode: 0o600, fsync: typeof data === "string" });
}

/** In one write, so that the lines of several processes do not mix. */
export function appendPrivately(path: string, text: string): { isNew: boolean } {
  const isNew = !existsSync(path);
  if (isNew) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, text, { mode: 0o600 });
  return { isNew };
}

export function readPrivately(path: string): Buffer {
  return readFileSync(path);
}

export interface StoredFile {
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  readonly modifiedMs: number;
}

/** The files of a folder whose names match, newest first. */
export function storedFiles(folder: string, pattern: RegExp): StoredFile[] {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
  return names
    .filter((name) => pattern.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ name, path, bytes: stats.size, modifiedMs: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.modifiedMs - a.modifiedMs);
}

export function removeFiles(files: readonly { readonly path: string }[]): void {
  for (const { path } of files) rmSync(path, { force: true });
}
