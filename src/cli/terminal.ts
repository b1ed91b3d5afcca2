import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import { SpecbriefError } from "../base/errors.js";

/** Tables, bars and colour are for a terminal. A pipe, or NO_COLOR, gets plain text. */
export const isRich: boolean = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const colours: ReturnType<typeof picocolors.createColors> = picocolors.createColors(isRich);

const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fb\u30fc\uff01-\uff60]/u;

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
  tell(`Warning: ${message}`);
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
      [due, shown] = [Date.now() + 100, `Indexing documents: ${done} of ${total}`.padEnd(shown.length)];
      process.stderr.write(`\r${shown}`);
    },
    clear() {
      if (shown) process.stderr.write(`\r${" ".repeat(shown.length)}\r`);
    },
  };
}

function widthOf(text: string): number {
  let width = 0;
  for (const character of stripVTControlCharacters(text))
    width += WIDE.test(character) ? 2 : /\p{M}/u.test(character) ? 0 : 1;
  return width;
}

function cutToWidth(text: string, most: number): string {
  if (widthOf(text) <= most) return text;
  let kept = "";
  for (const character of text) {
    if (widthOf(kept + character) >= most) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Aligns harmless cells. On a terminal the last column, which must be plain, is cut to the window. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => widthOf(row[column] ?? ""))));
  const used = widths.slice(0, -1).reduce((total, width) => total + width + 2, 0);
  const room = isRich ? Math.max(20, (process.stdout.columns || 100) - used) : Number.POSITIVE_INFINITY;
  const line = (row: readonly string[]): string =>
    row
      .map((cell, column) =>
        column === header.length - 1
          ? cutToWidth(cell, room)
          : cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)),
      )
      .join("  ")
      .trimEnd();
  return [colours.bold(line(header)), ...rows.map(line)].join("\n");
}

export function progressBar(done: number, total: number, width = 12): string {
  // Only finished work fills the bar.
  const filled = done === total ? width : Math.min(width - 1, Math.round((width * done) / total));
  return `${colours.green("█".repeat(filled))}${colours.dim("░".repeat(width - filled))} ${done}/${total}`;
}
