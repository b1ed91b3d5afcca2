import { getOrAdd, groupBy, largest, present } from "../../base/collections.js";
import { withoutPadding } from "../../base/text.js";
import type { Dependency, DocumentRef, Spec } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { specNumbered } from "../../layouts/tasks/resolve.js";
import { addTerms, relevanceOf, type Terms, termsOf } from "../../search/relevance.js";
import { baseName } from "../../workspace/paths.js";
import type { PastWork } from "../digest.js";

const [FEWEST, MOST] = [2, 4];
/** What declared ties add, as shares of the best overlap in words. */
const DEPENDS_ON_PLAN = 2;
const DEPENDS_ON_PHASE = 1;
const SAYS_IT_AFFECTS = 0.5;
/** Each pick makes the rest of its phase less wanted, so that one long phase does not take every place. */
const SAME_PHASE = 0.6;

export function dependenciesOfPlans(view: ProjectView, plans: readonly DocumentRef[]): Dependency[] {
  return plans.flatMap((ref) => {
    const document = ref.taskFormat?.plan && view.read(ref);
    return document ? (ref.taskFormat?.plan?.dependencies(document) ?? []) : [];
  });
}

export function isNamedBy(view: ProjectView, from: Spec, { key, spec: number }: Dependency, work: PastWork): boolean {
  const spec = number === undefined ? from : specNumbered(view, from, number);
  return work.spec === spec && (key === "phase" || key === work.digest.planKey);
}

/** Work that came before this spec. Where specs have no numbers, all other finished work did. */
export function earlierThan(spec: Spec, work: readonly PastWork[]): PastWork[] {
  const order = (number: string): number[] => number.split(".").map(Number);
  const precedes = (a: number[], b: number[]): boolean => {
    const at = a.findIndex((part, index) => part !== b[index]);
    return at < 0 ? a.length < b.length : (a[at] ?? 0) < (b[at] ?? -1);
  };
  return work.filter(({ spec: other }) => {
    if (other === spec) return false;
    const isComparable = other.home === spec.home && other.number && spec.number && spec.kind === "phase";
    return (
      !isComparable ||
      precedes(order(other.number), order(spec.number)) ||
      (other.archived && !spec.archived && spec.finished !== true)
    );
  });
}

function termsFor({ spec, digest }: PastWork): Terms {
  const terms = termsOf(
    [digest.headline, ...digest.patterns, ...digest.decisions, ...digest.stack, ...digest.files.map(baseName)].join(
      "\n",
    ),
  );
  return addTerms(terms, [spec.name, ...digest.provides, ...digest.affects, ...digest.tags].join("\n"), 2);
}

/** Earlier work by how much it bears on a spec: declared dependencies first, then shared words. */
export function rankHistory(
  view: ProjectView,
  spec: Spec,
  work: readonly PastWork[],
  topic: Terms,
): { chosen: PastWork[]; rest: PastWork[] } {
  const overlaps = relevanceOf(work.map(termsFor), topic);
  const best = largest(overlaps, (each) => each) || 1;
  const ofPlans = dependenciesOfPlans(view, spec.documents);
  const ofPhase = (spec.charter?.(view.read).dependsOn ?? []).map((number) => ({
    text: number,
    key: "phase",
    spec: number,
  }));
  const pool = work.map((each, at) => {
    const named = present(
      [...ofPlans, ...ofPhase].map((dependency) => isNamedBy(view, spec, dependency, each) && dependency.key),
    );
    const declared = named.some((key) => key !== "phase") ? DEPENDS_ON_PLAN : named.length > 0 ? DEPENDS_ON_PHASE : 0;
    const affects = each.digest.affects.some(
      (text) => withoutPadding(/^(?:phase[- ])?(\d+(?:\.\d+)*)/i.exec(text)?.[1] ?? "") === spec.number,
    );
    return { work: each, score: (overlaps[at] ?? 0) / best + declared + (affects ? SAYS_IT_AFFECTS : 0) };
  });

  const chosen: PastWork[] = [];
  const picks = new Map<Spec, { count: number }>();
  const worth = ({ work: each, score }: (typeof pool)[number]): number =>
    score * SAME_PHASE ** (picks.get(each.spec)?.count ?? 0);
  while (chosen.length < MOST) {
    const [next] = pool.sort((a, b) => worth(b) - worth(a));
    if (!next || worth(next) <= (chosen.length < FEWEST ? 0 : 0.5)) break;
    chosen.push(next.work);
    getOrAdd(picks, next.work.spec, () => ({ count: 0 })).count++;
    pool.shift();
  }
  return {
    chosen,
    rest: [
      ...groupBy(
        pool.sort((a, b) => b.score - a.score),
        ({ work: each }) => each.spec,
      ).values(),
    ]
      .flat()
      .map(({ work: each }) => each),
  };
}
