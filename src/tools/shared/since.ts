import { SpecbriefError } from "../../base/errors.js";

/** Refuses what git would take for an option or a range. */
export function checkSince(since: string | undefined): void {
  if (since === undefined || (/^[^-\s][^\s]*$/.test(since) && !since.includes("\0") && !since.includes(".."))) return;
  throw new SpecbriefError("INVALID_ARGUMENT", 'since must be a number of commits, one git ref, or "all".');
}
