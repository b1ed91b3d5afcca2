import { listSome } from "../../base/text.js";
import { MENTIONS } from "../../code/mentions.js";
import { isCode } from "../../code/source-files.js";
import { SourceTree } from "../../code/source-tree.js";
import type { CommitChanges } from "../../git/output.js";
import { active } from "../../layouts/inventory.js";
import { hasFileExtension } from "../../markdown/code-names.js";
import type { Spec } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { detailsOf } from "../../tasks/citations.js";
import { baseName, foldersAbove, isMarkdown, joinPath, withoutExtension } from "../../workspace/paths.js";
import type { Observation } from "./finding.js";

/** The paths that history once held, each with its latest name if it was renamed. */
export class FormerPaths {
  private readonly successors = new Map<string, string | undefined>();
  private readonly tree: SourceTree;

  /** `commits` run from newest to oldest. */
  constructor(commits: readonly CommitChanges[]) {
    for (const { path, deleted, renamedFrom } of commits.flatMap(({ changes }) => changes)) {
      const former = renamedFrom ?? path;
      if (this.successors.has(former)) continue;
      if (renamedFrom) this.successors.set(former, this.successors.get(path) ?? path);
      else if (deleted || commits[0]?.changes.some((change) => change.path === path))
        this.successors.set(former, undefined);
    }
    this.tree = new SourceTree([...this.successors.keys()]);
  }

  held(path: string): boolean {
    return this.successors.has(path);
  }

  find(cited: string): { renamedTo: string | undefined } | undefined {
    const [path] = this.tree.resolve(cited);
    if (path === undefined) return undefined;
    if (this.successors.has(path)) return { renamedTo: this.successors.get(path) };
    // A folder went where its files went.
    for (const [former, successor] of this.successors) {
      const inner = former.startsWith(`${path}/`) ? former.slice(path.length) : undefined;
      if (inner && successor?.endsWith(inner)) return { renamedTo: `${successor.slice(0, -inner.length)}/` };
    }
    return { renamedTo: undefined };
  }
}

/** What open tasks anywhere in the project name, and so may be about to create. */
export function plannedPaths(project: ProjectSnapshot): SourceTree {
  const specs = active(project.inventory.scopes);
  const open = specs.flatMap((spec) => project.tasks(spec).filter(({ status }) => status !== "done"));
  return new SourceTree(
    open
      .flatMap((task) => detailsOf(project, task)?.files ?? [])
      .map((path) => (path.endsWith("/") ? `${path}.` : path)),
  );
}

export function missingPaths(
  project: ProjectSnapshot,
  spec: Spec,
  tree: SourceTree,
  former: FormerPaths,
  planned: SourceTree,
): Observation[] {
  const tasks = project.tasks(spec);
  const isBuilt =
    tasks.length > 0 ? tasks.every(({ status }) => status === "done") : (spec.finished ?? spec.kind === "subsystem");
  const exists = (path: string): boolean =>
    // A path that history held in full is not a shortened one that some other file ends with.
    (tree.resolve(path).length > 0 && !(path.includes("/") && former.held(joinPath(spec.layout.base, path)))) ||
    planned.resolve(path).length > 0 ||
    project.workspace.stat(joinPath(spec.layout.base, path)) !== undefined;
  const reported = new Set<string>();

  return spec.documents.flatMap((ref) => {
    // Reports and summaries are records of their day.
    if (ref.role === "other" || ref.role === "summary") return [];
    const [gone, unknown] = [[] as { text: string; line: number }[], [] as { text: string; line: number }[]];
    const { paths = [], covers = [] } = project.extract(ref, MENTIONS) ?? {};
    const covered = covers.map((pattern) => ({
      text: pattern.replace(/[^/]*[*{].*/, ""),
      line: 1,
      isSample: true,
      isFormer: false,
    }));
    for (const { text, line, isSample, isFormer } of [...paths, ...covered]) {
      const isSource = hasFileExtension(text) ? !isMarkdown(text) : text.endsWith("/");
      if (isFormer || !isSource || /[*$~]|\.\.|^\//.test(text) || reported.has(text) || exists(text)) continue;
      const past = text.includes("/") || isCode(text) ? former.find(text) : undefined;
      const renamedTo = past?.renamedTo && tree.resolve(past.renamedTo).length > 0 ? past.renamedTo : undefined;
      const isInKnownFolder =
        isCode(text) && foldersAbove(joinPath(spec.layout.base, text)).some((folder) => tree.hasFolder(folder));
      if (past) gone.push({ text: renamedTo ? `${text} (now ${renamedTo})` : text, line });
      else if (
        isBuilt &&
        !isSample &&
        isInKnownFolder &&
        tree.modules(withoutExtension(text)).length === 0 &&
        baseName(text) !== text
      )
        unknown.push({ text, line });
      reported.add(text);
    }
    const finding = (paths: typeof gone, lead: string, minor: boolean): Observation[] =>
      paths.slice(0, 1).map(({ line }) => ({
        rule: "missing-path",
        spec: spec.name,
        file: ref.path,
        line,
        message: `${lead}: ${listSome(
          paths.map(({ text }) => text),
          8,
        )}.`,
        fix: "Correct the paths, or remove what describes them.",
        minor,
      }));
    return [
      ...finding(gone, "Cites paths that are gone", false),
      ...finding(unknown, "Cites paths that do not exist", true),
    ];
  });
}
