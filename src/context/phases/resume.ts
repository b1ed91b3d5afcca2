import { present } from "../../base/collections.js";
import type { LineRange } from "../../base/ranges.js";
import { clip, listSome } from "../../base/text.js";
import { foldersInside } from "../../layouts/inventory.js";
import type { DocumentRef, Spec } from "../../layouts/model.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { withoutGit } from "../../workspace/git-process.js";
import { writeBrief } from "../brief/brief.js";
import { requestBrief } from "../brief/request.js";
import { describePosition, positionOf } from "../next.js";
import { describeTotals, progressOf } from "../progress.js";
import { Budget } from "../reply/budget.js";
import { fit, wholeDocument } from "../reply/fit.js";
import { type Passage, renderPassages } from "../reply/passage.js";
import type { View } from "../view.js";

/** A session hook passes on at most 10,000 characters, and warnings come on top of these. */
const RESUME_CHARACTERS = 9_000;
const POSITION =
  /current position|blockers|concerns|session continuity|<(?:current_state|next_action|completed_work|remaining_work|decisions_made|blockers|context)>/i;

export interface Resumed {
  readonly spec: Spec | undefined;
  readonly text: string;
  readonly passages: Passage[];
}

function positionIn(document: MarkdownDocument): LineRange[] {
  const sections = document.sections.filter(({ title }) => POSITION.test(title));
  return sections.length > 0 ? sections.map((section) => document.trim(section)) : [...wholeDocument(document).ranges];
}

async function latestChanges(view: View): Promise<string> {
  const { git, inventory, workspace } = view;
  const isDocument = (path: string): boolean => inventory.documentsByPath.has(path);
  try {
    const folders = foldersInside(inventory);
    const [commits, dirty] = git ? await Promise.all([git.changesIn(folders), git.uncommitted(folders)]) : [[], []];
    const lines = present([
      dirty.some(isDocument) && `uncommitted in ${listSome(dirty.filter(isDocument), 3)}`,
      ...commits.slice(0, 2).map(({ hash, subject }) => `${hash.slice(0, 7)} ${clip(subject, 60)}`),
    ]);
    if (lines.length > 0) return `Latest spec changes: ${lines.join("; ")}`;
  } catch (error) {
    view.warn(withoutGit(error));
  }
  const times = inventory.documents
    .map(({ path }) => ({ path, time: workspace.stat(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  // Files that all came at once were copied, not worked on.
  const recent = times.filter(({ time }) => time > (times.at(-1)?.time ?? 0) + 60_000).slice(0, 3);
  return recent.length > 0 ? `Latest spec changes: ${recent.map(({ path }) => path).join(", ")}` : "";
}

/** Where work stands and the next task's brief. `budgetFor` is asked once all warnings are known. */
export async function resume(view: View, only: Spec | undefined, budgetFor: () => Budget): Promise<Resumed> {
  const position = await positionOf(view, only);
  const { spec, task } = position;
  if (spec && task) view.focusOn(spec);
  const request = task && (await requestBrief(view, task, false));
  const changes = task ? await latestChanges(view) : "";
  const loose = (spec ? [spec.home] : view.inventory.homes).flatMap((home) => home.loose ?? []);
  const handoffs = [...(spec?.documents ?? []), ...loose].filter(({ role }) => role === "handoff");
  const notes: DocumentRef[] = [...handoffs, ...(task ? loose.filter(({ role }) => role === "state") : [])];
  const documents = present(notes.map(view.read));

  const budget = new Budget(budgetFor().total, RESUME_CHARACTERS);
  const progress = spec && task ? `${spec.name}: ${describeTotals(progressOf(view, spec))}.` : "";
  const head = budget.charge(present([progress, describePosition(position, 0)]).join(" "));
  const state = documents.flatMap((document) => {
    const ranges = positionIn(document);
    const room = (budget.total * (task ? 0.3 : 0.8)) / documents.length;
    return fit(budget, { document, ranges }, Math.min(room, budget.left), () => ranges).passages;
  });
  const tail = budget.offer(changes, budget.total * 0.5);
  const brief = request && writeBrief(view, request, budget);
  const text = present([head, renderPassages(state), brief?.text, tail]).join("\n\n");
  return { spec, text, passages: [...state, ...(brief?.passages ?? [])] };
}
