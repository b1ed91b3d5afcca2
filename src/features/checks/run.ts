import { present } from "../../base/collections.js";
import { asFailure, causeOf } from "../../base/errors.js";
import { clip, likelyMeant, listSome } from "../../base/text.js";
import { type Governance, projectGovernance } from "../../code/governance.js";
import { sourceOf } from "../../code/source.js";
import type { SourceTree } from "../../code/source-tree.js";
import { CONFIG_FILE } from "../../config/config.js";
import type { CommitChanges } from "../../git/output.js";
import { active } from "../../layouts/inventory.js";
import { type Scope, type Spec, specOf } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { uncoveredCode, uncoveredRequirements } from "./coverage.js";
import { commitsSince, pathInGit, staleSpecs } from "./drift.js";
import { type Check, type Finding, isOn, type Observation, RULES, toFindings } from "./finding.js";
import { brokenCitations, documentFindings, duplicateIds, unreadContent } from "./lint.js";
import { FormerPaths, missingPaths, plannedPaths } from "./missing-paths.js";
import { documentSizes, specSize, steeringSize } from "./sizes.js";
import { subsystemFindings } from "./subsystem.js";

/** How far back a folder's changes count towards its being busy. */
const ACTIVITY_COMMITS = "200";

export interface CheckReport {
  readonly findings: Finding[];
  /** What could not be checked, or only in part, and why. */
  readonly skipped: string[];
}

class CheckRun {
  readonly observations: Observation[][] = [];
  readonly skipped: string[] = [];
  private readonly scopes: readonly Scope[];
  private code?: Promise<{ tree: SourceTree; governance: Governance }>;

  constructor(
    private readonly project: ProjectSnapshot,
    private readonly only: Scope | undefined,
    private readonly since: string,
  ) {
    this.scopes = only ? [only] : active(project.inventory.scopes);
  }

  async drift(): Promise<void> {
    const { project } = this;
    const specs = active(present(this.scopes.map(specOf)));
    if (this.only?.archived) this.skipped.push("drift: an archived spec is not compared with the code.");
    const { tree, governance } = await this.source();
    if (!project.git)
      this.skipped.push("drift: this is not a git repository, so stale specs and renames cannot be found.");
    if (project.git && isOn(project.inventory.config, "stale-spec")) {
      const realPathOf = ({ path }: Spec): string => pathInGit(project, path);
      const ignored = await project.git
        .ignored(specs.map(realPathOf).filter((path) => !path.startsWith("..")))
        .catch((error) => {
          this.skipped.push(`ignored specs: ${causeOf(error)}.`);
          return new Set<string>();
        });
      if (ignored.size > 0)
        this.skipped.push(`stale-spec: git ignores ${listSome([...ignored], 3)}, so it cannot tell what came later.`);
      const tracked = specs.filter((spec) => !ignored.has(realPathOf(spec)));
      this.observations.push(
        await staleSpecs(project, governance, await this.history("stale-spec", this.since), tracked),
      );
    }
    if (await project.git?.isShallow().catch(() => false)) {
      this.skipped.push(
        "drift: this is a shallow clone, so older commits were not seen. `git fetch --unshallow` gets them.",
      );
    }
    if (!isOn(project.inventory.config, "missing-path")) return;
    const former = new FormerPaths(await this.history("renames", "all"));
    const planned = plannedPaths(project);
    await this.each(specs, (spec) => missingPaths(project, spec, tree, former, planned));
  }

  async coverage(): Promise<void> {
    const { project } = this;
    await this.each(this.scopes, (spec) => uncoveredRequirements(project, spec));
    if (this.only || !isOn(project.inventory.config, "uncovered-code")) return;
    const { tree, governance } = await this.source();
    if (tree.code.length === 0)
      this.skipped.push("coverage: the project has no source files to compare with its specs.");
    else
      this.observations.push(
        await uncoveredCode(project, tree, governance, await this.history("recent changes", ACTIVITY_COMMITS)),
      );
  }

  async lint(): Promise<void> {
    const { project, only } = this;
    const refs = only?.documents ?? project.inventory.documents.filter((ref) => !ref.archived);
    await this.each(this.scopes, (spec) =>
      [brokenCitations, duplicateIds, subsystemFindings, specSize].flatMap((rule) => rule(project, spec)),
    );
    await this.each(refs, (ref) => documentFindings(project, ref, project.inventory.owners.get(ref)));
    await this.each(refs, (ref) => unreadContent(project, ref));
    this.observations.push(documentSizes(project, refs), only ? [] : steeringSize(project));
  }

  private async each<T>(items: readonly T[], check: (item: T) => Observation[]): Promise<void> {
    for (const item of items) {
      await this.project.yieldIfBusy();
      this.observations.push(check(item));
    }
  }

  private source(): Promise<{ tree: SourceTree; governance: Governance }> {
    this.code ??= sourceOf(this.project)
      .tree()
      .then(async (tree) => {
        return { tree, governance: await projectGovernance(this.project, tree) };
      });
    return this.code;
  }

  private async history(purpose: string, since: string): Promise<CommitChanges[]> {
    try {
      return this.project.git ? await commitsSince(this.project.git, since) : [];
    } catch (error) {
      if (asFailure(error).code === "INVALID_ARGUMENT") throw error;
      this.skipped.push(`${purpose}: ${causeOf(error)}.`);
      return [];
    }
  }
}

export async function runChecks(
  project: ProjectSnapshot,
  checks: readonly Check[],
  only: Scope | undefined,
  since: string,
): Promise<CheckReport> {
  for (const name of Object.keys(project.inventory.config.rules).filter((rule) => !Object.hasOwn(RULES, rule))) {
    const meant = likelyMeant(name, Object.keys(RULES));
    project.warn(`${CONFIG_FILE}: "${clip(name, 40)}" is not a rule.${meant ? ` Did you mean "${meant}"?` : ""}`);
  }
  const run = new CheckRun(project, only, since);
  for (const check of checks) await run[check]();
  return { findings: toFindings(project.inventory.config, run.observations.flat()), skipped: run.skipped };
}
