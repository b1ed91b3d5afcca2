import { present, unique } from "../base/collections.js";
import { clip, compareText, sortNaturally } from "../base/text.js";
import { specSummary } from "../layouts/facts.js";
import { DIGEST, type Digest } from "../layouts/history.js";
import type { DocumentRef, Spec } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { prepareTasks } from "./next.js";

/** One piece of finished work: a plan's summary, or a finished spec where the layout keeps no summaries. */
export interface PastWork {
  readonly spec: Spec;
  readonly ref: DocumentRef;
  readonly digest: Digest;
}

export function isFinished(view: ProjectView, spec: Spec): boolean {
  const tasks = view.tasks(spec);
  return (
    spec.listed !== false &&
    (spec.archived === true ||
      (spec.finished ?? (tasks.length > 0 && tasks.every(({ status, entry }) => status === "done" || entry.optional))))
  );
}

export async function pastWork(view: ProjectView): Promise<PastWork[]> {
  const { specs } = view.inventory;
  const summaries = (spec: Spec): DocumentRef[] => spec.documents.filter(({ role }) => role === "summary");
  await view.prepare(specs.flatMap(summaries), DIGEST);
  await prepareTasks(
    view,
    specs.filter((spec) => spec.finished === undefined),
  );
  const inOrder = sortNaturally(specs, (spec) => `${spec.number ?? "z"} ${spec.name}`);
  return inOrder.flatMap((spec) => {
    const own = summaries(spec);
    const standIn = spec.documents.find(({ role }) => role === "design") ?? spec.documents[0];
    const refs = own.length > 0 ? own : standIn && isFinished(view, spec) ? [standIn] : [];
    return refs.flatMap((ref) => {
      const digest = view.facet(ref, DIGEST);
      return digest
        ? [{ spec, ref, digest: own.length > 0 ? digest : { ...digest, headline: specSummary(view, spec) } }]
        : [];
    });
  });
}

export const DIGEST_LISTS = ["provides", "affects", "patterns", "decisions", "stack"] as const;

export type PhaseDigest = { name: string; summary: string; sources: string[] } & Record<
  (typeof DIGEST_LISTS)[number],
  string[]
>;

/** What one phase's summaries say, together. */
export function mergeDigests(spec: Spec, work: readonly PastWork[]): PhaseDigest {
  const merged = (key: (typeof DIGEST_LISTS)[number]): string[] => unique(work.flatMap(({ digest }) => digest[key]));
  return {
    name: spec.name,
    summary: work[0]?.digest.headline ?? "",
    sources: work.map(({ ref }) => ref.path).sort(compareText),
    provides: merged("provides"),
    affects: merged("affects"),
    patterns: merged("patterns"),
    decisions: merged("decisions"),
    stack: merged("stack"),
  };
}

export function digestLine({ spec, ref, digest }: PastWork, length: number): string {
  const plan = ref.role === "summary" ? /-(\d+)$/.exec(digest.planKey)?.[1] : undefined;
  return `- ${present([spec.name, plan]).join(" #")}: ${clip(digest.provides.join("; ") || digest.headline, length)}`;
}
