import { createHash } from "node:crypto";
import { join } from "node:path";
import { DefaultSerializer, deserialize } from "node:v8";
import { BUILD_ID } from "../base/installation.js";
import { shortHash } from "../base/text.js";
import {
  cacheFolder,
  readPrivately,
  removeFiles,
  type StoredFile,
  storedFiles,
  writePrivately,
} from "../base/user-files.js";

const MAX_BYTES = 1024 * 1024 * 1024;
const MAX_FILES = 40;
const CHECKSUM_BYTES = 20;
const CACHE_FILE = /^[0-9a-f]{12}\.catalogue/;

const pathFor = (root: string): string => join(cacheFolder(), `${shortHash(root)}.catalogue`);

/** The build and the project are part of the sum, so another version's file simply counts as damaged. */
const checksum = (root: string, body: Buffer): Buffer =>
  createHash("sha1").update(`${BUILD_ID} ${root}`).update(body).digest();

/** Undefined where there is no sound cache. The files are the only truth, so that is never worth a word. */
export function readCache(root: string): unknown {
  try {
    const bytes = readPrivately(pathFor(root));
    const body = bytes.subarray(CHECKSUM_BYTES);
    return checksum(root, body).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? deserialize(body) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives whether it was saved. A cache that cannot be written only makes the next start slower. */
export function writeCache(root: string, value: unknown): boolean {
  try {
    // Room for the checksum is left at the start, which spares a second copy of a large catalogue.
    const serializer = new DefaultSerializer();
    serializer.writeRawBytes(Buffer.alloc(CHECKSUM_BYTES));
    serializer.writeHeader();
    serializer.writeValue(value);
    const bytes = serializer.releaseBuffer();
    if (bytes.length > MAX_BYTES / 2) return false;
    checksum(root, bytes.subarray(CHECKSUM_BYTES)).copy(bytes);
    writePrivately(pathFor(root), bytes);
    let total = 0;
    removeFiles(
      cacheFiles().filter((file, index) => {
        total += file.bytes;
        return total > MAX_BYTES || index >= MAX_FILES;
      }),
    );
    return true;
  } catch {
    return false;
  }
}

/** Newest first. */
export function cacheFiles(): StoredFile[] {
  return storedFiles(cacheFolder(), CACHE_FILE);
}

export function removeCache(root: string): void {
  removeFiles(cacheFiles().filter(({ path }) => path === pathFor(root)));
}
