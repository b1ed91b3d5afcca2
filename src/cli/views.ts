// How results look on a terminal.

import type * as z from "zod";
import { present } from "../base/collections.js";
import { compact } from "../base/text.js";
import { taskCount } from "../context/progress.js";
import type { listSpecs } from "../tools/list-specs.js";
import type { listTasks } from "../tools/list-tasks.js";
import { colours, harmless, progressBar, table } from "./terminal.js";

const STATUS_CELLS = { done: colours.green("done"), in_progress: colours.yellow("in progress"), pending: "pending" };

export function specsTable({ specs, cursor, hidden }: z.output<typeof listSpecs.result>): string | undefined {
  if (specs.length === 0) return undefined;
  const rows = specs.map(({ name, kind, archived, tasks, tokens, summary, reason }) => {
    const total = taskCount(tasks);
    return [
      colours.cyan(harmless(name)),
      archived ? colours.dim("archived") : kind,
      total > 0 ? progressBar(tasks.done, total) : "",
      compact(tokens),
      harmless(reason ?? summary),
    ];
  });
  const header = ["Spec", "Kind", "Tasks", "Tokens", specs[0]?.reason ? "Why" : "Summary"];
  return present([
    table(header, rows),
    hidden > 0 && colours.dim(`${hidden} more with --archived`),
    cursor && colours.dim(`More with --cursor ${cursor}`),
  ]).join("\n");
}

export function tasksTable({ tasks, totals, position, cursor }: z.output<typeof listTasks.result>): string | undefined {
  if (tasks.length === 0 || tasks[0]?.description !== undefined) return undefined;
  const rows = tasks.map(({ id, status, updated_at, title, flags }) => [
    colours.cyan(harmless(id)),
    STATUS_CELLS[status],
    colours.dim(updated_at.slice(0, 10)),
    harmless(flags ? `(${flags.join(", ")}) ${title}` : title),
  ]);
  return present([
    table(["Task", "Status", "Updated", "Title"], rows),
    cursor && colours.dim(`More with --cursor ${cursor}`),
    `\n${progressBar(totals.done, taskCount(totals), 30)} done`,
    harmless(position),
  ]).join("\n");
}

/** Picks out citations, headings and severities in a reply. */
export function highlighted(text: string): string {
  const severities = { error: colours.red, warning: colours.yellow, note: colours.blue };
  return harmless(text)
    .replace(/^\S[^\n:]*\.md:\d+-\d+/gim, (citation) => colours.cyan(citation))
    .replace(/^#{1,6} .*/gm, (heading) => colours.bold(heading))
    .replace(/^(error|warning|note) [a-z]+(?:-[a-z]+)+/gm, (lead, severity: keyof typeof severities) =>
      severities[severity](lead),
    );
}
