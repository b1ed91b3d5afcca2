import { present } from "../../base/collections.js";
import { SpecbriefError } from "../../base/errors.js";
import { clip, likelyMeant, sortNaturally } from "../../base/text.js";
import { warnIfStale } from "../../checks/drift.js";
import { specSummary } from "../../layouts/facts.js";
import { CORE_ROLES, type CoreRole, type Spec } from "../../layouts/model.js";
import { matchSpecs } from "../../layouts/names.js";
import { type Terms, topicOf } from "../../search/relevance.js";
import { nextIn, positionOf } from "../next.js";
import { assemble, renderGroups } from "../reply/assemble.js";
import type { Budget } from "../reply/budget.js";
import type { Passage } from "../reply/passage.js";
import type { TemplateCache } from "../templates.js";
import type { View } from "../view.js";
import { PartList } from "./parts.js";
import { resume } from "./resume.js";
import { executorParts, implementationParts, plannerParts, verifierParts } from "./roles.js";
import { writingParts } from "./writing.js";

export const PHASE_BUDGETS = {
  requirements: 8_000,
  design: 12_000,
  tasks: 10_000,
  implementation: 15_000,
  planner: 12_000,
  executor: 10_000,
  verifier: 10_000,
  resume: 2_000,
} as const;

export type Phase = keyof typeof PHASE_BUDGETS;

const WORKING_PARTS = {
  implementation: implementationParts,
  planner: plannerParts,
  executor: executorParts,
  verifier: verifierParts,
};

export interface PhaseContext {
  readonly specName: string | undefined;
  /** Where a writing phase's document goes. */
  readonly target?: string;
  readonly text: string;
  readonly included: string[];
  readonly cut: string[];
  readonly missing: string[];
  readonly passages: Passage[];
}

const isWriting = (phase: Phase): phase is CoreRole => CORE_ROLES.some((role) => role === phase);

/** What a spec is about, with most weight on its goal and its next task. */
function topicFor(view: View, spec: Spec): Terms {
  const next = nextIn(view, spec);
  const goals = spec.charter?.(view.read).excerpts ?? [];
  const requirements = present(
    spec.documents
      .filter(({ role }) => role === "requirements")
      .slice(0, 3)
      .map(view.read),
  );
  return topicOf([
    [`${spec.name} ${specSummary(view, spec)}`, 2],
    [next ? (view.read(next.ref)?.text(next.entry) ?? "") : "", 1.5],
    [goals.flatMap(({ document, ranges }) => ranges.map((range) => document.text(range))).join("\n"), 1],
    [
      view
        .tasks(spec)
        .slice(0, 200)
        .map(({ entry }) => entry.title)
        .join("\n"),
      0.5,
    ],
    [requirements.map((document) => document.text()).join("\n"), 0.3],
  ]);
}

/** A writing phase takes a name that merely resembles a spec's for a new spec, rather than guess. */
function writingSubject(view: View, phase: CoreRole, name: string | undefined): Spec | string {
  if (name === undefined) {
    const remedy = "Give the name of a spec (list_specs), or a name for a new one.";
    throw new SpecbriefError("INVALID_ARGUMENT", `specName is required for the phase ${phase}. ${remedy}`);
  }
  if (/(?:^|[/\\])\.\.(?:[/\\]|$)/.test(name)) view.workspace.confinedPath(name);
  const isMeant = (spec: Spec): boolean =>
    !spec.name.endsWith(`-${name}`) || /^[\d.-]+$/.test(spec.name.slice(0, -name.length).split("/").at(-1) ?? "");
  return matchSpecs(view.inventory, name).some(isMeant) ? view.spec(name) : clip(name, 120);
}

/** With no open work, the verifier and the others turn to the latest spec. */
async function currentSpec(view: View, phase: Phase): Promise<{ spec: Spec; note: string }> {
  const { spec, task, why, others } = await positionOf(view);
  const built = view.inventory.specs.filter((each) => each.documents.length > 0);
  const active = built.filter((each) => !each.archived);
  const inOrder = (specs: readonly Spec[]): Spec[] =>
    sortNaturally(specs, (each) => `${each.number ?? ""} ${each.name}`);
  const latest =
    inOrder(built.filter((each) => each.number)).at(-1) ?? inOrder(active.length > 0 ? active : built).at(-1);
  const chosen = task || phase !== "verifier" ? (spec ?? latest) : (latest ?? spec);
  if (!chosen)
    throw new SpecbriefError(
      "NOT_FOUND",
      "The project has no specs yet. Start one with phase=requirements and a specName.",
    );
  const reason = task
    ? why
    : chosen === spec
      ? "it is the next to be planned"
      : "no spec has open work, and it is the last";
  const open =
    others.length > 0
      ? ` Also open: ${others
          .slice(0, 4)
          .map(({ name }) => name)
          .join(", ")}.`
      : "";
  return { spec: view.focusOn(chosen), note: reason ? `Why this spec: ${reason}.${open}` : "" };
}

export async function phaseContext(
  view: View,
  templates: TemplateCache,
  phase: Phase,
  specName: string | undefined,
  budgetFor: () => Budget,
): Promise<PhaseContext> {
  if (phase === "resume") {
    const { spec, text, passages } = await resume(
      view,
      specName === undefined ? undefined : view.spec(specName),
      budgetFor,
    );
    return { specName: spec?.name, text, passages, included: [], cut: [], missing: [] };
  }
  const current = isWriting(phase) || specName !== undefined ? undefined : await currentSpec(view, phase);
  const subject = isWriting(phase)
    ? writingSubject(view, phase, specName)
    : (current?.spec ?? view.spec(specName ?? ""));
  const spec = typeof subject === "string" ? undefined : subject;
  const name = spec?.name ?? String(subject);
  const list = new PartList(view, spec, spec ? topicFor(view, spec) : topicOf([[name, 1]]));
  const similar = spec ? undefined : likelyMeant(name, view.inventory.specsByName.keys());
  list.notes.push(
    ...present([current?.note, !spec && `This is a new spec${similar ? ` (one called ${similar} exists)` : ""}.`]),
  );
  let target: string | undefined;
  if (isWriting(phase)) target = await writingParts(view, templates, list, phase, subject);
  else if (spec) await WORKING_PARTS[phase](view, list, spec);
  if (spec) await warnIfStale(view, spec);

  const budget = budgetFor();
  const titles = [...new Set(list.parts.map(({ title }) => title))];
  const opening = (included: string[], cut: string[], left: string[]): string => {
    const lists = Object.entries({ Included: included, Cut: cut, "Left out": left, Missing: list.missing });
    return `## ${phase}: ${name}. ${lists.flatMap(([label, names]) => (names.length > 0 ? `${label}: ${names.join(", ")}.` : [])).join(" ")}`;
  };
  budget.left -= budget.cost(opening(titles, [], [])) + 8;
  const notes = budget.takeLines(list.notes);
  const { groups, passages, omissions } = assemble(budget, list.parts);
  const [included = [], cut = [], left = []] = (["whole", "cut", "left out"] as const).map((state) =>
    groups.filter((group) => group.state === state).map(({ title }) => title),
  );
  const text = present([[opening(included, cut, left), ...notes].join("\n"), renderGroups(groups), omissions]).join(
    "\n\n",
  );
  return { specName: name, target, text, included, cut: [...cut, ...left], missing: list.missing, passages };
}
