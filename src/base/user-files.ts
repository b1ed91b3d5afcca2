import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "./errors.js";

function xdgFolder(variable: string): string | undefined {
  const base = process.env[variable];
  return base && isAbsolute(base) ? join(base, "specbrief") : undefined;
}

export function cacheFolder(): string {
  return xdgFolder("XDG_CACHE_HOME") ?? envPaths("specbrief", { suffix: "" }).cache;
}

export function stateFolder(): string {
  if (process.env.SPECBRIEF_STATE_DIR) return resolve(process.env.SPECBRIEF_STATE_DIR);
  const paths = envPaths("specbrief", { suffix: "" });
  return join(xdgFolder("XDG_STATE_HOME") ?? (process.platform === "linux" ? paths.log : paths.data), "sessions");
}

/** Writes atomically, for the owner's eyes alone. */
export function writePrivately(path: string, data: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, data, { mode: 0o600, fsync: typeof data === "string" });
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

export function removeFiles(files: readonly StoredFile[]): void {
  for (const { path } of files) rmSync(path, { force: true });
}
