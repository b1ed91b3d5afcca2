// How results look on a terminal.

import type * as z from "zod";
import { present } from "../base/collections.js";
import { compact } from "../base/text.js";
import { type CheckResult, findingBlocks } from "../features/checks/render.js";
import { taskCount } from "../tasks/progress.js";
import { checkSpecs } from "../tools/check-specs.js";
import { listSpecs } from "../tools/list-specs.js";
import { listTasks } from "../tools/list-tasks.js";
import type { Tool } from "../tools/wrapper/tool.js";
import { colours, progressBar, stripControl } from "./terminal.js";

const STATUS_CELLS = { done: colours.green("done"), in_progress: colours.yellow("in progress"), pending: "pending" };

async function table(header: readonly string[], rows: readonly (readonly string[])[]): Promise<string> {
  return (await import("./columns.js")).table(header, rows);
}

async function specsTable({ specs, cursor, hidden }: z.output<typeof listSpecs.result>): Promise<string | undefined> {
  if (specs.length === 0) return undefined;
  const rows = specs.map(({ name, kind, archived, tasks, tokens, summary, reason }) => {
    const total = taskCount(tasks);
    return [
      colours.cyan(stripControl(name)),
      archived ? colours.dim("archived") : kind,
      total > 0 ? progressBar(tasks.done, total) : "",
      compact(tokens),
      stripControl(reason ?? summary),
    ];
  });
  const header = ["Spec", "Kind", "Tasks", "Tokens", specs[0]?.reason ? "Why" : "Summary"];
  return present([
    await table(header, rows),
    hidden > 0 && colours.dim(`${hidden} more with --archived`),
    cursor && colours.dim(`More with --cursor ${cursor}`),
  ]).join("\n");
}

async function tasksTable({
  tasks,
  totals,
  position,
  cursor,
}: z.output<typeof listTasks.result>): Promise<string | undefined> {
  if (tasks.length === 0 || tasks[0]?.description !== undefined) return undefined;
  const rows = tasks.map(({ id, status, updated_at, title, flags }) => [
    colours.cyan(stripControl(id)),
    STATUS_CELLS[status],
    colours.dim(updated_at.slice(0, 10)),
    stripControl(flags ? `(${flags.join(", ")}) ${title}` : title),
  ]);
  return present([
    await table(["Task", "Status", "Updated", "Title"], rows),
    cursor && colours.dim(`More with --cursor ${cursor}`),
    `\n${progressBar(totals.done, taskCount(totals), 30)} done`,
    stripControl(position),
  ]).join("\n");
}

function colouredFindings(result: CheckResult): string {
  const paint = { error: colours.red, warning: colours.yellow, note: colours.blue };
  return findingBlocks(result, true)
    .map(({ severity, lead, text }) => (severity ? paint[severity](lead) : lead) + stripControl(text))
    .join("\n\n");
}

type TerminalForm = (result: Record<string, unknown>) => Promise<string | undefined> | string;

/** The tools whose results have a form of their own on a terminal. */
export const TERMINAL_FORMS: ReadonlyMap<Tool, TerminalForm> = new Map<Tool, TerminalForm>([
  [listSpecs, (result) => specsTable(listSpecs.result.parse(result))],
  [listTasks, (result) => tasksTable(listTasks.result.parse(result))],
  [checkSpecs, (result) => colouredFindings(checkSpecs.result.parse(result))],
]);

/** Picks out the citations and markdown headings in a reply. */
export function highlighted(text: string): string {
  return stripControl(text)
    .replace(/^\S[^\n:]*\.md:\d+-\d+/gim, (citation) => colours.cyan(citation))
    .replace(/^#{1,6} .*/gm, (heading) => colours.bold(heading));
}
