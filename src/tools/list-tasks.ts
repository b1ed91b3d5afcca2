import * as z from "zod";
import { groupBy, present } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { clip, listSome } from "../base/text.js";
import { estimateTokens } from "../base/tokens.js";
import { branchesOf } from "../context/branches.js";
import { MARKS } from "../context/brief/surroundings.js";
import { describePosition, type Position, positionOf, prepareTasks } from "../context/next.js";
import { describeTotals, taskCount, totalsOf } from "../context/progress.js";
import { Pager } from "../context/reply/cursor.js";
import { existingBranches, historiesOf, type TaskHistory } from "../context/task-history.js";
import type { Spec, Task } from "../layouts/model.js";
import { detailsOf } from "../layouts/spec-requirements.js";
import { archived, cursor, projectPath, status, taskDetails, taskSummary, totals } from "./schemas.js";
import { fullDetailsOf, summaryOf } from "./task-rows.js";
import { defineTool } from "./tool.js";

const USUAL_LIMIT = 50;
const TITLE_TOKENS = 18;
const HEAD_TOKENS = 180;

const taskRow = taskSummary.extend(taskDetails.partial().shape);
type TaskRow = z.infer<typeof taskRow>;

const day = (time: string): string => time.slice(0, 10);

function shortTitle(title: string): string {
  const tokens = estimateTokens(title);
  return tokens <= TITLE_TOKENS ? title : clip(title, Math.floor((title.length * TITLE_TOKENS) / tokens));
}

/** `usual` holds the times that its file's heading states. */
function renderRow(row: TaskRow, usual: TaskRow | undefined, showsLine: boolean): string {
  const notes = present([
    ...(row.flags ?? []).filter((flag) => !row.title.toLowerCase().endsWith(`(${flag})`)),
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

function renderRows(rows: readonly TaskRow[]): string[] {
  return [...groupBy(rows, placeOf)].flatMap(([place, own]) => {
    const [commonest = []] = [...groupBy(own, (row) => day(row.created_at) + day(row.updated_at)).values()].sort(
      (a, b) => b.length - a.length,
    );
    const [usual] = commonest as [TaskRow];
    const times = `created ${day(usual.created_at)}${day(usual.updated_at) === day(usual.created_at) ? "" : `, updated ${day(usual.updated_at)}`}`;
    return [`${place} (${times})`, ...own.map((row) => renderRow(row, usual, !place.endsWith("/")))];
  });
}

/** Specs with open work first, the current one leading. */
function openWorkFirst(specs: readonly Spec[], { spec, task, others }: Position): Spec[] {
  const open = new Set(task && spec ? [spec, ...others] : []);
  return [...open, ...specs.filter((each) => !open.has(each))];
}

export const listTasks = defineTool({
  name: "list_tasks",
  description: "Task totals, the next task, and a line per task.",
  input: z.object({
    spec: z.string().optional(),
    status: status.optional(),
    branch: z.string().optional(),
    archived,
    limit: z.number().int().min(1).max(500).optional(),
    cursor,
    full_details: z.boolean().optional(),
    projectPath,
  }),
  result: z.object({
    tasks: z.array(taskRow),
    /** Of the tasks that match the filters. */
    total: z.number(),
    /** Before the `status` filter. */
    totals,
    next: z.string().optional(),
    /** What is next and why. */
    position: z.string(),
    cursor: z.string().optional(),
    /** Set where `archived` would add tasks. */
    hasArchived: z.boolean(),
  }),
  async run(args, call) {
    const view = await call.project(args.spec);
    const only = args.spec === undefined ? undefined : view.spec(args.spec);
    const specs = only ? [only] : view.inventory.specs.filter((spec) => args.archived || !spec.archived);
    if (!only && args.archived) await prepareTasks(view, specs);
    const position = await positionOf(view, only);
    const branches = args.branch === undefined ? [] : await existingBranches(view);
    const asked = branches.filter((name) => name === args.branch);
    const isInScope = (task: Task): boolean =>
      (args.archived || !task.ref.archived || task.spec.archived === true) &&
      (args.branch === undefined || branchesOf(view.inventory, task, asked).includes(args.branch));
    const inScope = (order: readonly Spec[]): Task[] => order.flatMap((spec) => view.tasks(spec).filter(isInScope));
    const withStatus = (tasks: Task[]): Task[] =>
      args.status ? tasks.filter((task) => task.status === args.status) : tasks;

    const limit = args.limit ?? USUAL_LIMIT;
    const scope = inScope(openWorkFirst(specs, position));
    const matching = withStatus(scope);
    const pager = new Pager(matching, ({ id }) => id, args.cursor);
    // A list that fits one page keeps the order of the files. Cursors only ever count in the other order.
    const isOnePage = args.cursor === undefined && matching.length <= limit;
    const full = args.full_details ?? false;
    const page = pager.page(limit);
    const histories = await historiesOf(view, page, full);
    const rows = new Map(
      page.map((task): [Task, TaskRow] => {
        const history = histories.get(task) as TaskHistory;
        return [task, { ...summaryOf(task, history), ...(full && fullDetailsOf(detailsOf(view, task), history)) }];
      }),
    );
    const lines = [...rows.values()].map(
      (row, at, all) =>
        `${row.file === all[at - 1]?.file ? "" : `${row.file} ${row.created_at}\n`}${renderRow(row, all[at - 1], true)}`,
    );
    const shown = Math.max(
      1,
      call.budget(undefined, LIMITS.usualReplyTokens * 0.9).takeLines(lines, HEAD_TOKENS).length,
    );
    call.limit = LIMITS.usualReplyTokens;
    const ordered = isOnePage && shown >= page.length ? withStatus(inScope(specs)) : page.slice(0, shown);
    return {
      tasks: ordered.flatMap((task) => rows.get(task) ?? []),
      total: matching.length,
      totals: totalsOf(scope),
      next: position.task?.id,
      position: describePosition(position, 0),
      cursor: pager.cursorAfter(shown),
      hasArchived: !args.archived && !only && view.inventory.documents.some((ref) => ref.archived && ref.taskFormat),
    };
  },
  render({ tasks, total, totals: counts, position, cursor: next, hasArchived }) {
    const isFiltered = total !== taskCount(counts);
    const head = `${describeTotals(counts)}${isFiltered ? ` (${total} match)` : ""}${hasArchived ? "; more with archived=true" : ""}.`;
    return present([head, position, ...renderRows(tasks), next && `More: cursor=${next}`]).join("\n");
  },
});
