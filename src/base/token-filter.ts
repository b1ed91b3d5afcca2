// A Bloom filter of the o200k vocabulary. The build fills it, and the token estimate reads it.

export const FILTER_FILE = "o200k.bloom";
export const FILTER_WORDS = 1 << 17;
export const EMPTY_HASH = 0x811c9dc5 | 0;

export function extendHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

const slotOf = (hash: number): number => Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 15;

function maskOf(hash: number): number {
  const bits = Math.imul(hash ^ (hash >>> 13), 0x297a2d39);
  return (1 << (bits >>> 27)) | (1 << (bits >>> 22)) | (1 << (bits >>> 17)) | (1 << (bits >>> 12));
}

export function addToken(filter: Int32Array, token: string): void {
  let hash = EMPTY_HASH;
  for (let index = 0; index < token.length; index++) hash = extendHash(hash, token.charCodeAt(index));
  filter[slotOf(hash)] = (filter[slotOf(hash)] ?? 0) | maskOf(hash);
}

export function hasToken(filter: Int32Array, hash: number): boolean {
  const mask = maskOf(hash);
  return ((filter[slotOf(hash)] ?? 0) & mask) === mask;
}
