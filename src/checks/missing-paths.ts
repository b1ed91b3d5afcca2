import { listSome } from "../base/text.js";
import type { Spec } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { detailsOf } from "../layouts/spec-requirements.js";
import { hasFileExtension } from "../markdown/mentions.js";
import type { CommitChanges } from "../workspace/git-output.js";
import { baseName, foldersAbove, isMarkdown, joinPath, withoutExtension } from "../workspace/paths.js";
import { isCode } from "../workspace/source-files.js";
import type { Observation } from "./finding.js";
import { MENTIONS } from "./mentions.js";
import { SourceTree } from "./source-tree.js";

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
export function plannedPaths(view: ProjectView): SourceTree {
  const specs = view.inventory.specs.filter((spec) => !spec.archived);
  const open = specs.flatMap((spec) => view.tasks(spec).filter(({ status }) => status !== "done"));
  return new SourceTree(
    open.flatMap((task) => detailsOf(view, task)?.files ?? []).map((path) => (path.endsWith("/") ? `${path}.` : path)),
  );
}

export function missingPaths(
  view: ProjectView,
  spec: Spec,
  tree: SourceTree,
  former: FormerPaths,
  planned: SourceTree,
): Observation[] {
  const tasks = view.tasks(spec);
  const isBuilt =
    tasks.length > 0 ? tasks.every(({ status }) => status === "done") : (spec.finished ?? spec.kind === "subsystem");
  const exists = (path: string): boolean =>
    // A path that history held in full is not a shortened one that some other file ends with.
    (tree.resolve(path).length > 0 && !(path.includes("/") && former.held(joinPath(spec.home.base, path)))) ||
    planned.resolve(path).length > 0 ||
    view.workspace.stat(joinPath(spec.home.base, path)) !== undefined;
  const reported = new Set<string>();

  return spec.documents.flatMap((ref) => {
    // Reports and summaries are records of their day.
    if (ref.role === "other" || ref.role === "summary") return [];
    const [gone, unknown] = [[] as { text: string; line: number }[], [] as { text: string; line: number }[]];
    const { paths = [], covers = [] } = view.facet(ref, MENTIONS) ?? {};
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
        isCode(text) && foldersAbove(joinPath(spec.home.base, text)).some((folder) => tree.hasFolder(folder));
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
