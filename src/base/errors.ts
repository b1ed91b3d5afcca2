import { getOrAdd } from "./collections.js";
import { clip } from "./text.js";

export const ERROR_CODES = {
  INVALID_ARGUMENT: "An argument is missing, unknown or of the wrong kind, or a cursor no longer holds.",
  NOT_FOUND: "No spec, section or task has that name. The message lists the nearest names.",
  AMBIGUOUS: "Several specs, sections or tasks fit. The message lists them.",
  NO_PROJECT: "No layout was found. The message says where it looked.",
  OUTSIDE_ROOT: "The path leaves the project, or the folders given with `--root` and `--allow`.",
  TOO_LARGE: "A limit was passed. The message names it.",
  TIMEOUT: "The call took over 10 seconds. Indexing goes on, so a retry gets further.",
  CONFLICT: "Something else kept changing the file during an update. The message says what was written.",
  UNSUPPORTED: "The layout has no way to do this. The message says what it does instead.",
  IO_ERROR: "A file or git could not be read or written. The message gives the cause.",
  INTERNAL: "A bug in specbrief. The stack is on standard error, which clients keep as the server's log.",
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** A failure whose message names the cause and the remedy. */
export class SpecbriefError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The same for a person at a terminal, where the remedy differs. */
    readonly inTerminal: string = message,
  ) {
    super(message);
  }
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "it does not exist",
  ENOTDIR: "a part of its path is not a folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "no space left",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file size limit was reached",
  EMFILE: "too many open files",
  ELOOP: "its links form a loop",
};

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function causeOf(error: unknown): string {
  const code = systemCode(error) ?? "";
  if (code in SYSTEM_CAUSES) return `${SYSTEM_CAUSES[code]} (${code})`;
  return error instanceof Error ? error.message : String(error);
}

const bugs = new WeakMap<object, SpecbriefError>();

/** What is neither our own failure nor the system's is a bug. Its stack is logged, once however often it is caught. */
export function asFailure(error: unknown): SpecbriefError {
  if (error instanceof SpecbriefError) return error;
  // Node's own codes, such as ERR_INVALID_ARG_TYPE, say that it was called wrongly.
  if (/^(?:E[A-Z\d]+|UNKNOWN)$/.test(systemCode(error) ?? ""))
    return new SpecbriefError("IO_ERROR", `${causeOf(error)}. Try again; \`specbrief doctor\` checks the project.`);
  const bug = error instanceof Error ? error : new Error(String(error));
  return getOrAdd(bugs, bug, () => {
    process.stderr.write(`specbrief: ${bug.stack}\n`);
    const message = (where: string): string =>
      `This is a bug in specbrief, not in your project: ${clip(bug.message, 300)}. Please report it with the stack ${where}.`;
    return new SpecbriefError("INTERNAL", message("from the server's log"), message("above"));
  });
}
