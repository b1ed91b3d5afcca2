import { present, unique } from "../../base/collections.js";
import { compareText, listSome } from "../../base/text.js";
import { type DocumentRef, type Excerpt, type Spec, STEERING_ROLES, type Task } from "../../layouts/model.js";
import { matchDocuments } from "../../layouts/names.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { detailsOf } from "../../layouts/spec-requirements.js";
import { taskFiles } from "../../layouts/tasks/resolve.js";
import { baseName, isMarkdown, joinPath } from "../../workspace/paths.js";
import { taskLine } from "../brief/surroundings.js";
import { digestLine, pastWork } from "../digest.js";
import { nextIn } from "../next.js";
import { currentTasks } from "../progress.js";
import { remainder, wholeDocument } from "../reply/fit.js";
import { openTasksFirst } from "../reply/orders.js";
import { dependenciesOfPlans, earlierThan, isNamedBy, rankHistory } from "./history.js";
import { type PartList, Tier } from "./parts.js";

function projectAndState(list: PartList, spec: Spec, withState: boolean): void {
  // A phase has its project's own description. Elsewhere all the steering stands in for that.
  if (spec.listed !== false)
    list.steering("Project", spec.kind === "phase" ? ["product"] : STEERING_ROLES, Tier.required);
  if (spec.kind !== "phase") list.otherSteering();
  if (withState && list.state().length > 0) list.documents("State", list.state(), Tier.required, false);
}

/** Open tasks as written, without their generated prompts, and finished ones as a line each. */
function taskParts(view: ProjectView, list: PartList, spec: Spec, tier: number): void {
  const tasks = currentTasks(view, spec);
  const done = tasks.filter(({ status }) => status === "done");
  const open = tasks.filter(({ status }) => status !== "done");
  const next = nextIn(view, spec);
  const isLoose = spec.listed === false;
  if (tasks.length === 0) list.missing.push("Tasks");
  for (const ref of isLoose ? present([next?.ref]) : unique(open.map((task) => task.ref))) {
    const document = view.read(ref);
    if (!document) continue;
    const finished = done.filter((task) => task.ref === ref).map(({ entry }) => entry);
    const ranges = remainder(wholeDocument(document), [
      ...finished,
      ...(ref.taskFormat?.boilerplate?.(document) ?? []),
    ]);
    // What is left of a finished group is its heading, which says nothing alone.
    const hasOpenTask = (start: number): boolean => {
      const section = document.sectionAt(start);
      const inside = tasks.filter(
        (task) => task.ref === ref && section && task.entry.start >= section.start && task.entry.start <= section.end,
      );
      return inside.length === 0 || inside.some(({ status }) => status !== "done");
    };
    const excerpt = { document, ranges: ranges.filter(({ start, end }) => hasOpenTask(start) || hasOpenTask(end)) };
    list.parts.push({ title: "Open tasks", tier, excerpt, order: () => openTasksFirst(excerpt, tasks) });
  }
  const more = (count: number): string => `And ${count} more (list_tasks spec=${spec.name}).`;
  const lines = (some: readonly Task[]): string[] => some.map((task) => taskLine(task, 100));
  if (isLoose) list.lines("Other open tasks", lines(open.filter((task) => task !== next)), Tier.required, more);
  list.lines("Finished tasks", lines(done), Tier.required, more);
}

export function implementationParts(view: ProjectView, list: PartList, spec: Spec): void {
  taskParts(view, list, spec, Tier.core);
  list.requirements(Tier.optional);
  list.documents("Design", list.own("design", "reference"), Tier.optional);
}

export async function plannerParts(view: ProjectView, list: PartList, spec: Spec): Promise<void> {
  if (spec.listed === false) taskParts(view, list, spec, Tier.core);
  else list.requirements(Tier.core);
  projectAndState(list, spec, true);
  if (spec.listed !== false)
    list.documents(spec.kind === "phase" ? "Research" : "Design", list.own("design"), Tier.required);
  const { chosen, rest } = rankHistory(view, spec, earlierThan(spec, await pastWork(view)), list.topic);
  // History shares a tier with the project and its state, which could otherwise take the whole budget.
  if (chosen.length > 0)
    list.documents(
      "Earlier work that bears on this",
      chosen.map(({ ref }) => ref),
      Tier.required,
    );
  const length = rest.length > 30 ? 60 : 110;
  list.lines(
    "Other earlier work",
    rest.map((each) => digestLine(each, length)),
    Tier.required,
    (count) => `And ${count} more (list_specs archived=true).`,
  );
}

/** A path in a plan goes stale when its phase is archived, so a file of the same name in the spec is taken too. */
function includedDocument(view: ProjectView, spec: Spec, path: string): DocumentRef | undefined {
  const exact = view.inventory.documentsByPath.get(joinPath(spec.home.base, path.replace(/^\.\//, "")));
  if (exact || !isMarkdown(path)) return exact;
  const moved = matchDocuments(view.inventory, path.split("/").slice(-2).join("/"));
  return moved.length === 1 ? moved[0] : undefined;
}

export async function executorParts(view: ProjectView, list: PartList, spec: Spec): Promise<void> {
  const plans = taskFiles(spec).filter(({ taskFormat }) => taskFormat?.plan);
  if (plans.length === 0 && spec.kind !== "phase") {
    implementationParts(view, list, spec);
    projectAndState(list, spec, true);
    return;
  }
  const plan =
    nextIn(view, spec)?.ref ?? plans.find(({ taskStatus, passedOver }) => taskStatus !== "done" && !passedOver);
  if (plan) list.documents("Plan", [plan], Tier.core, false);
  else
    list.notes.push(
      plans.length > 0
        ? `Every plan of ${spec.name} is finished: the verifier is next.`
        : `${spec.name} has no plan yet: the planner is next.`,
    );
  projectAndState(list, spec, true);
  const document = plan && view.read(plan);
  if (!plan || !document) return;

  const dependencies = dependenciesOfPlans(view, [plan]);
  const needed =
    dependencies.length > 0
      ? (await pastWork(view)).filter((work) => dependencies.some((each) => isNamedBy(view, spec, each, work)))
      : [];
  list.documents(
    "Summaries that it depends on",
    needed.map(({ ref }) => ref),
    Tier.optional,
  );

  const paths = plan.taskFormat?.plan?.includes(document) ?? [];
  const outside = paths.filter(
    (path) => view.workspace.projectPath(path).startsWith("..") && !includedDocument(view, spec, path),
  );
  for (const path of outside)
    view.warn(`${plan.path}: the include ${baseName(path)} leaves the project and is skipped.`);
  const refs = present(paths.map((path) => includedDocument(view, spec, path)));
  // Of the roadmap and the requirements, only this phase's part is of use.
  const own = (spec.charter?.(view.read).excerpts ?? []).filter((excerpt) =>
    refs.some(({ path }) => baseName(excerpt.document.path).endsWith(baseName(path))),
  );
  list.skip(refs.filter(({ path }) => own.some((excerpt) => baseName(excerpt.document.path).endsWith(baseName(path)))));
  list.excerpts("Documents that it includes", own, Tier.optional, false);
  list.documents("Documents that it includes", refs, Tier.optional);
  const sources = paths.filter((path) => !outside.includes(path) && !includedDocument(view, spec, path));
  if (sources.length > 0)
    list.notes.push(
      `Read as needed: ${listSome(
        sources.map((path) => (view.workspace.stat(joinPath(spec.home.base, path)) ? path : `${path} (not there)`)),
        15,
      )}.`,
    );
}

/** Of tasks that carry their own criteria: those in progress, else those finished last. */
function criteriaInHand(view: ProjectView, spec: Spec): Excerpt[] {
  const tasks = view.tasks(spec).filter(({ ref }) => !ref.archived);
  const started = tasks.filter(({ status }) => status === "in_progress");
  const finished = tasks
    .filter(({ status }) => status === "done")
    .sort((a, b) => compareText(b.entry.updated ?? "", a.entry.updated ?? ""));
  return (started.length > 0 ? started : finished.slice(0, 3)).flatMap((task) => {
    const document = view.read(task.ref);
    return document ? [{ document, ranges: detailsOf(view, task)?.criteria ?? [] }] : [];
  });
}

export function verifierParts(view: ProjectView, list: PartList, spec: Spec): void {
  const plans = taskFiles(spec).filter(({ taskFormat }) => taskFormat?.plan);
  const outside = spec.charter?.(view.read).excerpts ?? [];
  if (outside.length > 0) list.excerpts("Goal and requirements", outside, Tier.core, false);
  else if (spec.listed !== false) list.requirements(Tier.core);
  else list.excerpts("Criteria of the tasks in hand", criteriaInHand(view, spec), Tier.core, false);
  if (spec.kind === "phase") {
    const outcomes = plans.flatMap((ref): Excerpt[] => {
      const document = view.read(ref);
      return document ? [{ document, ranges: ref.taskFormat?.plan?.outcomes(document) ?? [] }] : [];
    });
    list.excerpts("What the plans promise", outcomes, Tier.core, false);
    list.documents("Summaries", list.own("summary"), Tier.required);
  } else {
    const tasks = currentTasks(view, spec);
    list.lines(
      "Tasks",
      tasks.map((task) => taskLine(task, 100)),
      Tier.required,
      (count) => `And ${count} more (list_tasks spec=${spec.name}).`,
    );
  }
  projectAndState(list, spec, false);
}
