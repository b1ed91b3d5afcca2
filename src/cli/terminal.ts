import picocolors from "picocolors";
import { onOneLine } from "../base/controls.js";
import { SpecbriefError } from "../base/errors.js";

/** Tables, bars and colour are for a terminal. A pipe, or NO_COLOR, gets plain text. */
export const isRich: boolean = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const colours: ReturnType<typeof picocolors.createColors> = picocolors.createColors(isRich);

const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A document could otherwise move the cursor, retitle the window or reorder what is shown. */
export function stripControl(text: string): string {
  return text.replace(CONTROL, "\uFFFD");
}

/** For text that is already harmless, and may be coloured. */
export function printStyled(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function print(text: string): void {
  printStyled(stripControl(text));
}

export function printJson(value: unknown): void {
  printStyled(
    JSON.stringify(value, null, 2).replace(
      CONTROL,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
  );
}

export function tell(text: string): void {
  process.stderr.write(`${stripControl(text)}\n`);
}

export function warn(message: string): void {
  tell(`Warning: ${onOneLine(message)}`);
}

/** Exit status 2 is for wrong usage, and 1 for any other failure. */
export function fail(error: SpecbriefError | { code: string; text: string }): void {
  tell(error instanceof SpecbriefError ? `${error.code}: ${error.message}` : error.text);
  process.exitCode = error.code === "INVALID_ARGUMENT" ? 2 : 1;
}

const PROGRESS_AFTER_MS = 400;

/** A line on stderr that counts while indexing takes long, and is wiped afterwards. */
export function progressLine(): { update(done: number, total: number): void; clear(): void } {
  let due = Date.now() + PROGRESS_AFTER_MS;
  let shown = "";
  return {
    update(done, total) {
      if (!process.stderr.isTTY || Date.now() < due) return;
      due = Date.now() + 100;
      shown = `Indexing documents: ${done} of ${total}`.padEnd(shown.length);
      process.stderr.write(`\r${shown}`);
    },
    clear() {
      if (shown) process.stderr.write(`\r${" ".repeat(shown.length)}\r`);
    },
  };
}

export function progressBar(done: number, total: number, width = 12): string {
  // Only finished work fills the bar.
  const filled = done === total ? width : Math.min(width - 1, Math.round((width * done) / total));
  return `${colours.green("█".repeat(filled))}${colours.dim("░".repeat(width - filled))} ${done}/${total}`;
}
