// What the code says of a brief's tasks: which of their paths exist, where their names are, and whether they look done.

import { groupBy, inTurns, present, unique } from "../../base/collections.js";
import { clip, listSome } from "../../base/text.js";
import type { Declaration } from "../../code/declarations.js";
import { type DoneSigns, doneSigns } from "../../code/done-signs.js";
import { sourceOf } from "../../code/source.js";
import { isTest } from "../../code/source-files.js";
import { type PlacedPath, pathsOfTask } from "../../code/task-paths.js";
import { symbolsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { isSettled, type Task, type TaskDetails } from "../../model/task.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { Budget } from "../../reply/budget.js";
import { describeSigns } from "../../reply/code-lines.js";
import type { ReplySection } from "../../reply/sections.js";
import { ownWords } from "../../tasks/citations.js";
import type { TaskHistory } from "../../tasks/history.js";
import { nameOfCommit } from "../checks/range.js";
import { type Absence, absencesIn } from "./absent-paths.js";

const TITLE = "## Code";
const MAX_SOUGHT = 30;
const NAMES_A_TASK = 4;
const PATHS_A_LINE = 6;
/** Of what is left once the tasks and their criteria are quoted. */
const SHARE = 0.2;

interface BriefedTask {
  readonly task: Task;
  readonly document: MarkdownDocument;
  readonly details: TaskDetails;
  readonly history: TaskHistory;
}

export interface CodeFacts {
  readonly paths: readonly PlacedPath[];
  readonly absences: ReadonlyMap<string, Absence>;
  readonly names: ReadonlyMap<string, Declaration>;
  readonly done: ReadonlyMap<Task, DoneSigns>;
}

/** A plain lower-case word is as often a value or an option as a name, and a path's parts are no names. */
function namesIn({ document, details }: BriefedTask): string[] {
  const words = ownWords(document, details).split(/\s+/);
  return symbolsIn(words.filter((word) => !details.files.some((path) => word.includes(path))).join(" ")).filter(
    (name) => /[A-Z_]/.test(name),
  );
}

/** The one in the task's own files, else the only one outside the tests. */
function meant(declarations: readonly Declaration[], near: readonly string[]): Declaration | undefined {
  const real = declarations.filter(({ path }) => !isTest(path));
  return real.find(({ path }) => near.includes(path)) ?? (real.length === 1 ? real[0] : undefined);
}

/** Undefined where the project has no source. */
export async function gatherCode(
  project: ProjectSnapshot,
  tasks: readonly BriefedTask[],
): Promise<CodeFacts | undefined> {
  const source = sourceOf(project);
  if (!(await source.hasCode())) return undefined;
  const placed = await Promise.all(
    tasks.map(async ({ task, history }) => ({ task, history, paths: await pathsOfTask(project, task) })),
  );
  const paths = new Map(placed.flatMap((each) => each.paths).map((each) => [each.path, each]));
  const near = [...paths.keys()];
  const sought = inTurns(tasks.map(namesIn)).slice(0, MAX_SOUGHT);
  const [done, absences, declared] = await Promise.all([
    doneSigns(project, placed),
    absencesIn(project, placed),
    source.declarations(sought, { near }),
  ]);
  const names = sought.flatMap((name) => {
    const declaration = meant(declared.get(name) ?? [], near);
    return declaration ? [[name, declaration] as const] : [];
  });
  return { paths: [...paths.values()], absences, names: new Map(names.slice(0, NAMES_A_TASK + tasks.length)), done };
}

function pathLines({ paths, absences }: CodeFacts, isOver: boolean): string[] {
  const described = paths.map(({ path, kind, absentFolder, namesake }) => {
    const absence = absences.get(path);
    const but = namesake ? ` (but ${namesake} exists)` : "";
    if (!absence) return { state: "Exists", name: `${path}${kind === "folder" ? "/" : ""}` };
    if (absence.kind === "moved") return { state: "Moved", name: `${absence.path} (now ${absence.renamedTo})` };
    if (absence.kind === "gone")
      return { state: "Gone", name: `${absence.path} (in ${nameOfCommit(absence.commit)})${but}` };
    const state = isOver || absence.kind === "unexplained" ? "Not there" : "New";
    return { state: `${state}${absentFolder ? `, with no folder ${absentFolder}/` : ""}`, name: `${path}${but}` };
  });
  return [...groupBy(described, ({ state }) => state)].map(
    ([state, own]) => `${state}: ${listSome(unique(own.map(({ name }) => name)), PATHS_A_LINE)}`,
  );
}

export function codeSection(code: CodeFacts | undefined, tasks: readonly BriefedTask[], budget: Budget): ReplySection {
  if (!code) return {};
  const done = [...code.done].map(
    ([task, signs]) => `${tasks.length > 1 ? task.localId : "It"} looks done, so check first: ${describeSigns(signs)}.`,
  );
  const paths = pathLines(
    code,
    tasks.every(({ task }) => isSettled(task)),
  );
  const names = [...code.names].map(([name, { path, line, text }]) => `${path}:${line} ${clip(text, 120) || name}`);
  const section = budget.attempt((): ReplySection | undefined => {
    budget.charge(TITLE);
    const lead = budget.takeLines(done, budget.left * 0.4);
    const kept = budget.left * (1 - SHARE);
    const once = present([...paths, ...names].map((line) => budget.offer(line, kept)));
    return lead.length + once.length > 0 ? { title: TITLE, lead, once } : undefined;
  });
  return section ?? {};
}
