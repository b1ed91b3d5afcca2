import { basename } from "node:path";
import { requirementCoverage } from "../../checks/coverage.js";
import { USUAL_SINCE } from "../../checks/drift.js";
import { CHECKS } from "../../checks/finding.js";
import { type CheckReport, runChecks } from "../../checks/run.js";
import { describePosition, positionOf } from "../../context/next.js";
import { progressOf } from "../../context/progress.js";
import type { View } from "../../context/view.js";
import { FACTS } from "../../layouts/facts.js";
import { rowOf, type SpecRow } from "../../tools/list-specs.js";
import { isOfProject, type StoredLedger } from "../../tracking/format.js";
import { loadLedgers } from "../../tracking/store.js";

const HEAVIEST = 10;

export interface ReportData extends CheckReport {
  readonly project: string;
  readonly madeAt: string;
  readonly position: string;
  readonly specs: SpecRow[];
  readonly coverage: { spec: string; criteria: number; uncited: string[] }[];
  readonly heaviest: { path: string; tokens: number }[];
  /** This project's. */
  readonly ledgers: StoredLedger[];
  readonly warnings: readonly string[];
}

/** `warnings` is the list that the view's warnings go to. */
export async function gatherReport(view: View, warnings: string[]): Promise<ReportData> {
  const { inventory, workspace } = view;
  await view.prepare(inventory.documents, FACTS);
  const coverage = inventory.specs.flatMap((spec) => {
    const found = spec.archived ? undefined : requirementCoverage(view, spec);
    return found?.criteria.length
      ? [{ spec: spec.name, criteria: found.criteria.length, uncited: found.uncited.map(({ id }) => id) }]
      : [];
  });
  const weighed = inventory.documents
    .filter((ref) => !ref.archived)
    .map((ref) => ({ path: ref.path, tokens: view.facet(ref, FACTS)?.tokens ?? 0 }));
  const data = {
    ...(await runChecks(view, CHECKS, undefined, USUAL_SINCE)),
    project: basename(workspace.root),
    madeAt: new Date().toISOString(),
    position: describePosition(await positionOf(view)),
    specs: inventory.specs.map((spec) => ({
      ...rowOf(view, spec),
      tasks: progressOf(view, spec),
      ...(spec.listed === false && { summary: "Tasks outside any spec" }),
    })),
    coverage,
    heaviest: weighed.sort((a, b) => b.tokens - a.tokens).slice(0, HEAVIEST),
    ledgers: loadLedgers((message) => warnings.push(message)).filter((ledger) => isOfProject(ledger, workspace.root)),
  };
  return { ...data, warnings: [...warnings, ...view.problems] };
}
