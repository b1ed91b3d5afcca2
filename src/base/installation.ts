import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

function packageAbove(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(join(folder, "package.json")) ? folder : packageAbove(folder);
}

export const PACKAGE_ROOT: string = packageAbove(import.meta.filename);

/** Relative to the package. */
export const BUNDLE = "dist/specbrief.cjs";

export function readPackageFile(path: string): Buffer {
  return readFileSync(join(PACKAGE_ROOT, path));
}

export function readPackageText(path: string): string {
  return readFileSync(join(PACKAGE_ROOT, path), "utf8");
}

export const VERSION: string = JSON.parse(readPackageText("package.json")).version;

declare const SOURCE_HASH: string | undefined;

/** Differs between any two builds from different source, so that neither trusts the other's cache. */
export const BUILD_ID: string = typeof SOURCE_HASH === "string" ? SOURCE_HASH : `unbundled-${process.pid}`;
