import { globMatcher, globProblem } from "../base/glob.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { Guide, Inclusion } from "../model/guide.js";
import type { Scope } from "../model/spec.js";
import { isWithin } from "../workspace/paths.js";
import type { ProjectSnapshot } from "./snapshot.js";

export interface AppliedGuide extends Pick<Guide, "ref" | "kind"> {
  readonly inclusion: Inclusion;
  readonly applies: boolean;
}

/** The guides, each with whether it applies to these files. Given a spec, only those of its package. */
export function guidesFor(project: ProjectSnapshot, files: readonly string[], spec?: Scope): AppliedGuide[] {
  return project.inventory.guides.flatMap(({ ref, kind, layout: { base }, inclusion: extractor }) => {
    const inclusion = spec && !isWithin(base, spec.path) ? undefined : project.extract(ref, extractor);
    if (!inclusion) return [];
    const paths = files.flatMap((path) => (base && isWithin(base, path) ? [path, path.slice(base.length + 1)] : path));
    for (const problem of inclusion.patterns.flatMap((pattern) => globProblem(pattern) ?? []))
      project.warn(`${ref.path}: a pattern ${problem} and is ignored.`);
    if (inclusion.problem) project.warn(`${ref.path}: ${inclusion.problem}`);
    const matches =
      inclusion.mode === "fileMatch" &&
      paths.length > 0 &&
      inclusion.patterns.some((pattern) => paths.some(globMatcher(pattern)));
    const isElsewhere = !spec && files.length > 0 && !files.some((path) => isWithin(base, path));
    return [{ ref, kind, inclusion, applies: !isElsewhere && (inclusion.mode === "always" || matches) }];
  });
}

/** A template that nobody has filled in. */
export function isPlaceholder(document: MarkdownDocument): boolean {
  const lines = document.plainLines.filter((line, index) => line.trim() !== "" && document.isProse(index + 1));
  const unfilled = lines.filter((line) => /\[[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\]/.test(line.slice(0, 300)));
  return unfilled.length >= 2 && unfilled.length >= lines.length * 0.4;
}
