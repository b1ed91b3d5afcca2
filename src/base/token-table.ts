// The o200k vocabulary as a hash table of 16-bit fingerprints. The build fills it, and the token estimate reads it.
// About one text in 30,000 is wrongly taken for a token.

export const TABLE_FILE = "o200k.table";
export const TABLE_SLOTS = 1 << 19;
export const EMPTY_HASH = 0x811c9dc5 | 0;

export function extendHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** Never 0, which marks a free slot. */
const fingerprintOf = (hash: number): number => Math.imul(hash ^ (hash >>> 13), 0x297a2d39) >>> 16 || 1;

/** The slot that holds this hash, or else the free one where it would go. */
function slotOf(table: Uint16Array, hash: number): number {
  const fingerprint = fingerprintOf(hash);
  let slot = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 13;
  while (table[slot] !== 0 && table[slot] !== fingerprint) slot = (slot + 1) & (table.length - 1);
  return slot;
}

export function addToken(table: Uint16Array, token: string): void {
  let hash = EMPTY_HASH;
  for (let index = 0; index < token.length; index++) hash = extendHash(hash, token.charCodeAt(index));
  table[slotOf(table, hash)] = fingerprintOf(hash);
}

export function hasToken(table: Uint16Array, hash: number): boolean {
  return table[slotOf(table, hash)] !== 0;
}
