// Load this late: measuring text takes Unicode data that is slow to start.

import truncate from "cli-truncate";
import widthOf from "string-width";
import { colours, isRich } from "./terminal.js";

/** Aligns harmless cells. On a terminal the last column is cut to the window. */
export function table(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  window: number = isRich ? process.stdout.columns || 100 : Number.POSITIVE_INFINITY,
): string {
  const widths = header
    .slice(0, -1)
    .map((_, column) => Math.max(...[header, ...rows].map((row) => widthOf(row[column] ?? ""))));
  const room = Math.max(
    20,
    widths.reduce((left, width) => left - width - 2, window),
  );
  const line = (row: readonly string[]): string =>
    row
      .map((cell, column) => {
        const width = widths[column];
        return width === undefined ? truncate(cell, room) : cell + " ".repeat(width - widthOf(cell));
      })
      .join("  ")
      .trimEnd();
  return [colours.bold(line(header)), ...rows.map(line)].join("\n");
}
