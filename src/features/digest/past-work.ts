import { present, unique } from "../../base/collections.js";
import { clip, compareText, sortNaturally } from "../../base/text.js";
import { DIGEST, type Digest } from "../../model/digest.js";
import { type DocumentRef, withRole } from "../../model/documents.js";
import type { Spec } from "../../model/spec.js";
import { isSettled } from "../../model/task.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { specSummary } from "../../project/summaries.js";
import { prepareTasks } from "../../tasks/next.js";

/** One piece of finished work: a plan's summary, or a finished spec where the layout keeps no summaries. */
export interface PastWork {
  readonly spec: Spec;
  readonly ref: DocumentRef;
  readonly digest: Digest;
}

export function isFinished(project: ProjectSnapshot, spec: Spec): boolean {
  const tasks = project.tasks(spec);
  const isDone = tasks.length > 0 && tasks.every((task) => isSettled(task) || task.entry.optional);
  return spec.archived === true || (spec.finished ?? isDone);
}

export async function pastWork(project: ProjectSnapshot): Promise<PastWork[]> {
  const { specs } = project.inventory;
  const summaries = (spec: Spec): DocumentRef[] => spec.documents.filter(({ role }) => role === "summary");
  await project.prepare(specs.flatMap(summaries), DIGEST);
  await prepareTasks(
    project,
    specs.filter((spec) => spec.finished === undefined),
  );
  const inOrder = sortNaturally(specs, (spec) => `${spec.number ?? "z"} ${spec.name}`);
  return inOrder.flatMap((spec) => {
    const own = summaries(spec);
    const standIn = withRole(spec.documents, "design")[0] ?? spec.documents[0];
    const refs = own.length > 0 ? own : standIn && isFinished(project, spec) ? [standIn] : [];
    return refs.flatMap((ref) => {
      const digest = project.extract(ref, DIGEST);
      return digest
        ? [{ spec, ref, digest: own.length > 0 ? digest : { ...digest, headline: specSummary(project, spec) } }]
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
  return `- ${present([spec.name, ref.records?.number]).join(" #")}: ${clip(digest.provides.join("; ") || digest.headline, length)}`;
}
