import * as z from "zod";
import { present, sum } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { compact, count } from "../base/text.js";
import { projectGovernance } from "../checks/governance.js";
import { projectFiles, SourceTree } from "../checks/source-tree.js";
import { taskCount, totalsOf } from "../context/progress.js";
import { Pager } from "../context/reply/cursor.js";
import type { View } from "../context/view.js";
import { FACTS, kindOf, specSummary } from "../layouts/facts.js";
import { SPEC_KINDS, type Spec } from "../layouts/model.js";
import { archived, cursor, projectPath, totals } from "./schemas.js";
import { defineTool } from "./tool.js";

const USUAL_LIMIT = 50;
const USUAL_GOVERNORS = 5;

const specRow = z.object({
  name: z.string(),
  path: z.string(),
  summary: z.string(),
  kind: z.enum(SPEC_KINDS),
  layout: z.string(),
  archived: z.boolean(),
  tasks: totals,
  tokens: z.number(),
  /** Why it governs `file`. */
  reason: z.string().optional(),
});

export type SpecRow = z.infer<typeof specRow>;

export function rowOf(view: View, spec: Spec, reason?: string): SpecRow {
  return {
    name: spec.name,
    path: spec.path,
    summary: specSummary(view, spec),
    kind: kindOf(view, spec),
    layout: spec.home.layout,
    archived: spec.archived ?? false,
    tasks: totalsOf(view.tasks(spec)),
    tokens: sum(spec.documents, (ref) => view.facet(ref, FACTS)?.tokens ?? 0),
    reason,
  };
}

function lineOf({ name, summary, kind, archived: isArchived, tasks, tokens, reason }: SpecRow): string {
  const total = taskCount(tasks);
  const facts = present([
    kind,
    isArchived && "archived",
    total > 0 && `${tasks.done}/${total} done`,
    tokens > 0 ? `${compact(tokens)} tokens` : "no documents",
  ]);
  return `- ${name} (${facts.join(", ")})${summary && `: ${summary}`}${reason ? `\n  Why: ${reason}` : ""}`;
}

async function governing(view: View, file: string, withArchived: boolean): Promise<{ spec: Spec; reason: string }[]> {
  const own = view.inventory.documentsByPath.get(file);
  const owner = own && view.inventory.owners.get(own);
  if (owner && owner.listed !== false) return [{ spec: owner, reason: "the file is one of its documents" }];
  const files = await projectFiles(view);
  // A folder is governed as a new file in it would be.
  const path = view.workspace.stat(file)?.isDirectory() ? `${file}/_` : file;
  return (await projectGovernance(view, new SourceTree([...files, path]), withArchived)).withContracts(path);
}

export const listSpecs = defineTool({
  name: "list_specs",
  description: "The specs, a line each. With file: the specs that govern that source file; check before editing it.",
  input: z.object({
    file: z.string().optional(),
    archived,
    limit: z.number().int().min(1).max(500).optional(),
    cursor,
    projectPath,
  }),
  result: z.object({
    specs: z.array(specRow),
    total: z.number(),
    cursor: z.string().optional(),
    file: z.string().optional(),
    /** Archived specs that `archived` would add. */
    hidden: z.number(),
    /** Tasks that belong to no spec. */
    looseTasks: z.number(),
  }),
  async run(args, call) {
    const view = await call.project();
    const file = args.file === undefined ? undefined : view.workspace.confinedPath(args.file);
    const all = view.inventory.specs.filter((spec) => spec.listed !== false);
    const found: { spec: Spec; reason?: string }[] =
      file === undefined
        ? all.filter((spec) => args.archived || !spec.archived).map((spec) => ({ spec }))
        : await governing(view, file, args.archived ?? false);
    const pager = new Pager(found, ({ spec }) => spec.name, args.cursor);
    const page = pager.page(args.limit ?? (file === undefined ? USUAL_LIMIT : USUAL_GOVERNORS));
    await view.prepare(
      page.flatMap(({ spec }) => spec.documents),
      FACTS,
    );
    const rows = page.map(({ spec, reason }) => rowOf(view, spec, reason));
    const shown = Math.max(1, call.budget(undefined, LIMITS.usualReplyTokens).takeLines(rows.map(lineOf), 80).length);
    const loose = view.inventory.specs
      .filter((spec) => spec.listed === false)
      .flatMap(({ documents }) => documents.filter((ref) => !ref.archived));
    const hidden = file === undefined ? all.length - found.length : 0;
    return {
      specs: rows.slice(0, shown),
      total: found.length,
      cursor: pager.cursorAfter(shown),
      file,
      hidden,
      looseTasks: loose.length,
    };
  },
  render({ specs, total, cursor: next, file, hidden, looseTasks }) {
    const overview = present([
      `${count(total, "spec")}.`,
      hidden > 0 && `${hidden} more archived (archived=true).`,
      looseTasks > 0 && `${count(looseTasks, "task")} outside any spec (list_tasks).`,
    ]).join(" ");
    const head =
      file === undefined
        ? overview
        : total === 0
          ? `No spec governs ${file}.`
          : `Specs that govern ${file}, best first:`;
    return present([head, ...specs.map(lineOf), next && `More: cursor=${next}`]).join("\n");
  },
});
