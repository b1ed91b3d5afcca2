import { join } from "node:path";
import { causeOf } from "../base/errors.js";
import { shortHash } from "../base/text.js";
import {
  readPrivately,
  removeFiles,
  type StoredFile,
  stateFolder,
  storedFiles,
  writePrivately,
} from "../base/user-files.js";
import { LEDGER_VERSION, type StoredLedger, storedLedgerSchema } from "./format.js";

const USUAL_KEPT = 100;
/** The folder is the user's to choose, so only files named as ledgers are ever read or pruned. */
const LEDGER_FILE = /^\d{8}-\d{6}-[0-9a-f]{6}\.json$/;
const ANY_JSON = /\.json$/;

function mostKept(): number {
  const stated = Number(process.env.SPECBRIEF_MAX_SESSIONS);
  return Number.isInteger(stated) && stated > 0 ? stated : USUAL_KEPT;
}

export function saveLedger(ledger: StoredLedger): void {
  writePrivately(join(stateFolder(), `${ledger.id}.json`), JSON.stringify(ledger));
  removeFiles(storedFiles(stateFolder(), LEDGER_FILE).slice(mostKept()));
}

function readLedger(file: StoredFile): StoredLedger {
  const data: unknown = JSON.parse(readPrivately(file.path).toString());
  const parsed = storedLedgerSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const version = typeof data === "object" && data !== null && "version" in data ? Number(data.version) : 0;
  throw new Error(version > LEDGER_VERSION ? `its format ${version} needs a newer specbrief` : "it is not a ledger");
}

/** The saved ledgers, newest first. Each that cannot be read costs a warning. */
export function loadLedgers(warn: (message: string) => void): StoredLedger[] {
  try {
    return storedFiles(stateFolder(), ANY_JSON).flatMap((file) => {
      try {
        return readLedger(file);
      } catch (error) {
        warn(`${file.path} is skipped: ${error instanceof SyntaxError ? "it is damaged" : causeOf(error)}.`);
        return [];
      }
    });
  } catch (error) {
    warn(`The ledgers in ${stateFolder()} cannot be listed: ${causeOf(error)}.`);
    return [];
  }
}

/** Removes these ledgers, or all. Gives how many went. */
export function removeLedgers(ids?: readonly string[]): number {
  const files = storedFiles(stateFolder(), ANY_JSON).filter((file) => {
    try {
      const { id } = readLedger(file);
      return ids?.includes(id) ?? true;
    } catch {
      return ids === undefined && LEDGER_FILE.test(file.name);
    }
  });
  removeFiles(files);
  return files.length;
}

/** A file that is written anew each time a client's window on this project is cleared or compacted. */
export function periodMarker(project: string): string {
  return join(stateFolder(), "periods", shortHash(project));
}

export function markNewPeriod(project: string): void {
  writePrivately(periodMarker(project), new Date().toISOString());
  removeFiles(storedFiles(join(stateFolder(), "periods"), /^[0-9a-f]{12}$/).slice(USUAL_KEPT));
}
