// The executable loads the larger parts of the build through V8's code cache, which spares compiling them at each start.

import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { PACKAGE_ROOT, readPackageFile } from "./installation.js";
import { shortHash } from "./text.js";
import { cacheFolder, readPrivately, removeFiles, type StoredFile, storedFiles, writePrivately } from "./user-files.js";

const CHECKSUM_BYTES = 20;
const KEPT_FILES = 16;
/** A server saves early: by its exit, V8 has dropped the code that only start-up used. */
const SAVE_AFTER_MS = 1_000;

/** V8 checks its own version, but neither the source nor the cache's bytes, and would crash on a wrong one. */
const checksum = (source: Buffer, code: Buffer): Buffer => createHash("sha1").update(source).update(code).digest();

/** Newest first. */
export const codeFiles = (): StoredFile[] => storedFiles(join(cacheFolder(), "code"), /^[0-9a-f]{12}$/);

function readCode(path: string, source: Buffer): Buffer | undefined {
  try {
    const bytes = readPrivately(path);
    const code = bytes.subarray(CHECKSUM_BYTES);
    return checksum(source, code).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** A cache holds the functions that have run by then. */
async function saveSoon(path: string, source: Buffer, script: Script): Promise<void> {
  const { withUsualFlags } = await import("./v8-flags.js");
  const save = (): void => {
    process.off("exit", save);
    try {
      const code = withUsualFlags(() => script.createCachedData());
      writePrivately(path, Buffer.concat([checksum(source, code), code]));
      removeFiles(codeFiles().slice(KEPT_FILES));
    } catch {
      // The next start is only slower.
    }
  };
  process.on("exit", save);
  setTimeout(save, SAVE_AFTER_MS).unref();
}

/** The exports of a part, given by its path in the package. The build wraps each in a function. */
export function loadPart(part: string): unknown {
  const filename = join(PACKAGE_ROOT, part);
  const source = readPackageFile(part);
  const path = join(cacheFolder(), "code", shortHash(filename, process.version, process.arch));
  const cachedData = readCode(path, source);
  const script = new Script(source.toString(), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) void saveSoon(path, source, script);
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(filename), filename, dirname(filename));
  return module.exports;
}
