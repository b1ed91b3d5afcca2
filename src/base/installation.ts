import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The running file: the bundle, or this module when run from source. */
export const ENTRY_FILE: string = fileURLToPath(import.meta.url);

function packageAbove(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(join(folder, "package.json")) ? folder : packageAbove(folder);
}

export const PACKAGE_ROOT: string = packageAbove(ENTRY_FILE);

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;

declare const SOURCE_HASH: string | undefined;

/** Differs between any two builds from different source, so that neither trusts the other's cache. */
export const BUILD_ID: string = typeof SOURCE_HASH === "string" ? SOURCE_HASH : `unbundled-${process.pid}`;
