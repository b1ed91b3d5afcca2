import { groupBy, present } from "../../base/collections.js";
import { clip, listSome } from "../../base/text.js";
import { estimateTokens } from "../../base/tokens.js";
import type { Budget } from "../../reply/budget.js";
import { MARKS } from "../../reply/task-lines.js";
import type { TaskRow } from "./task-rows.js";

const TITLE_TOKENS = 18;
const HEAD_TOKENS = 180;

const day = (time: string): string => time.slice(0, 10);

function shortTitle(title: string): string {
  const tokens = estimateTokens(title);
  return tokens <= TITLE_TOKENS ? title : clip(title, Math.floor((title.length * TITLE_TOKENS) / tokens));
}

/** `usual` holds the times that its file's heading states. */
function renderRow(row: TaskRow, usual: TaskRow | undefined, showsLine: boolean): string {
  const notes = present([
    ...(row.flags ?? []).filter((flag) => !row.title.toLowerCase().endsWith(`(${flag})`)),
    row.reason && clip(row.reason, 60),
    day(row.created_at) !== day(usual?.created_at ?? "") && `created ${day(row.created_at)}`,
    day(row.updated_at) !== day(usual?.updated_at ?? row.created_at) && `updated ${day(row.updated_at)}`,
  ]);
  const title = row.description === undefined ? shortTitle(row.title) : row.title;
  const details = present([
    row.description !== row.title && row.description && clip(row.description, 1_500),
    row.notes && `Notes: ${clip(row.notes, 600)}`,
    !!row.planning_references?.length && `References: ${listSome(row.planning_references, 12)}`,
    !!row.branches?.length && `Branches: ${listSome(row.branches, 5)}`,
    !!row.commits?.length &&
      `Commits: ${listSome(
        row.commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${clip(subject, 50)}`),
        5,
        "; ",
      )}`,
  ]);
  const line = `${MARKS[row.status]} ${row.id} ${title}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${showsLine ? ` :${row.line}` : ""}`;
  return [line, ...details.flatMap((text) => text.split("\n")).map((text) => `    ${text.trim()}`)].join("\n");
}

/** Tasks that are a file each stand under their folder. */
const placeOf = ({ file, line, id }: TaskRow): string =>
  line === 1 && !id.includes("#") ? file.slice(0, file.lastIndexOf("/") + 1) : file;

export function renderRows(rows: readonly TaskRow[]): string[] {
  return [...groupBy(rows, placeOf)].flatMap(([place, own]) => {
    const [commonest = []] = [...groupBy(own, (row) => day(row.created_at) + day(row.updated_at)).values()].sort(
      (a, b) => b.length - a.length,
    );
    const [usual] = commonest as [TaskRow];
    const times = `created ${day(usual.created_at)}${day(usual.updated_at) === day(usual.created_at) ? "" : `, updated ${day(usual.updated_at)}`}`;
    return [`${place} (${times})`, ...own.map((row) => renderRow(row, usual, !place.endsWith("/")))];
  });
}

/** How many of these rows the budget has room for. At least one is always shown. */
export function rowsThatFit(rows: readonly TaskRow[], budget: Budget): number {
  const lines = rows.map(
    (row, at) =>
      `${row.file === rows[at - 1]?.file ? "" : `${row.file} ${row.created_at}\n`}${renderRow(row, rows[at - 1], true)}`,
  );
  return Math.max(1, budget.takeLines(lines, HEAD_TOKENS).length);
}
