import { asFailure, causeOf } from "../base/errors.js";
import { clip, likelyMeant, listSome } from "../base/text.js";
import type { Spec } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { CONFIG_FILE } from "../workspace/config.js";
import type { CommitChanges } from "../workspace/git-output.js";
import { uncoveredCode, uncoveredRequirements } from "./coverage.js";
import { commitsSince, pathInGit, staleSpecs } from "./drift.js";
import { type Check, type Finding, isOn, type Observation, RULES, toFindings } from "./finding.js";
import { type Governance, projectGovernance } from "./governance.js";
import { brokenCitations, documentFindings, duplicateIds } from "./lint.js";
import { FormerPaths, missingPaths, plannedPaths } from "./missing-paths.js";
import { documentSizes, specSize, steeringSize } from "./sizes.js";
import { projectFiles, SourceTree } from "./source-tree.js";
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
  private readonly specs: readonly Spec[];
  private code?: Promise<{ tree: SourceTree; governance: Governance }>;

  constructor(
    private readonly view: ProjectView,
    private readonly only: Spec | undefined,
    private readonly since: string,
  ) {
    this.specs = only ? [only] : view.inventory.specs.filter((spec) => !spec.archived);
  }

  async drift(): Promise<void> {
    const { view } = this;
    const specs = this.specs.filter((spec) => !spec.archived && spec.listed !== false);
    if (this.only?.archived) this.skipped.push("drift: an archived spec is not compared with the code.");
    const { tree, governance } = await this.source();
    if (!view.git)
      this.skipped.push("drift: this is not a git repository, so stale specs and renames cannot be found.");
    if (view.git && isOn(view.inventory.config, "stale-spec")) {
      const realPathOf = ({ path }: Spec): string => pathInGit(view, path);
      const ignored = await view.git
        .ignored(specs.map(realPathOf).filter((path) => !path.startsWith("..")))
        .catch((error) => {
          this.skipped.push(`ignored specs: ${causeOf(error)}.`);
          return new Set<string>();
        });
      if (ignored.size > 0)
        this.skipped.push(`stale-spec: git ignores ${listSome([...ignored], 3)}, so it cannot tell what came later.`);
      const tracked = specs.filter((spec) => !ignored.has(realPathOf(spec)));
      this.observations.push(await staleSpecs(view, governance, await this.history("stale-spec", this.since), tracked));
    }
    if (await view.git?.isShallow().catch(() => false)) {
      this.skipped.push(
        "drift: this is a shallow clone, so older commits were not seen. `git fetch --unshallow` gets them.",
      );
    }
    if (!isOn(view.inventory.config, "missing-path")) return;
    const [former, planned] = [new FormerPaths(await this.history("renames", "all")), plannedPaths(view)];
    await this.each(specs, (spec) => missingPaths(view, spec, tree, former, planned));
  }

  async coverage(): Promise<void> {
    const { view } = this;
    await this.each(this.specs, (spec) => uncoveredRequirements(view, spec));
    if (this.only || !isOn(view.inventory.config, "uncovered-code")) return;
    const { tree, governance } = await this.source();
    if (tree.code.length === 0)
      this.skipped.push("coverage: the project has no source files to compare with its specs.");
    else
      this.observations.push(
        await uncoveredCode(view, tree, governance, await this.history("recent changes", ACTIVITY_COMMITS)),
      );
  }

  async lint(): Promise<void> {
    const { view, only } = this;
    const refs = only?.documents ?? view.inventory.documents.filter((ref) => !ref.archived);
    await this.each(this.specs, (spec) =>
      [brokenCitations, duplicateIds, subsystemFindings, specSize].flatMap((rule) => rule(view, spec)),
    );
    await this.each(refs, (ref) => documentFindings(view, ref, view.inventory.owners.get(ref)));
    this.observations.push(documentSizes(view, refs), only ? [] : steeringSize(view));
  }

  private async each<T>(items: readonly T[], check: (item: T) => Observation[]): Promise<void> {
    for (const item of items) {
      await this.view.breathe();
      this.observations.push(check(item));
    }
  }

  private source(): Promise<{ tree: SourceTree; governance: Governance }> {
    this.code ??= projectFiles(this.view).then(async (files) => {
      const tree = new SourceTree(files);
      return { tree, governance: await projectGovernance(this.view, tree) };
    });
    return this.code;
  }

  private async history(purpose: string, since: string): Promise<CommitChanges[]> {
    try {
      return this.view.git ? await commitsSince(this.view.git, since) : [];
    } catch (error) {
      if (asFailure(error).code === "INVALID_ARGUMENT") throw error;
      this.skipped.push(`${purpose}: ${causeOf(error)}.`);
      return [];
    }
  }
}

export async function runChecks(
  view: ProjectView,
  checks: readonly Check[],
  only: Spec | undefined,
  since: string,
): Promise<CheckReport> {
  for (const name of Object.keys(view.inventory.config.rules).filter((rule) => !Object.hasOwn(RULES, rule))) {
    const meant = likelyMeant(name, Object.keys(RULES));
    view.warn(`${CONFIG_FILE}: "${clip(name, 40)}" is not a rule.${meant ? ` Did you mean "${meant}"?` : ""}`);
  }
  const run = new CheckRun(view, only, since);
  for (const check of checks) await run[check]();
  return { findings: toFindings(view.inventory.config, run.observations.flat()), skipped: run.skipped };
}
