import { globMatcher, globProblem } from "../base/glob.js";
import { INCLUSION, type Inclusion } from "../layouts/facts.js";
import type { DocumentRef, Role, Spec } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { baseName, isWithin, withoutExtension } from "../workspace/paths.js";

const TITLES: Partial<Record<Role, string>> = {
  product: "Product Context",
  tech: "Technology Context",
  structure: "Structure Context",
};

export interface Steering {
  readonly ref: DocumentRef;
  readonly inclusion: Inclusion;
  readonly applies: boolean;
}

export function steeringTitle({ role, path }: DocumentRef): string {
  return TITLES[role] ?? withoutExtension(baseName(path));
}

/** The steering documents, each with whether it applies to these files. Given a spec, only those of its package. */
export function steeringFor(view: ProjectView, files: readonly string[], spec?: Spec): Steering[] {
  const { steering, homes } = view.inventory;
  return steering.flatMap((ref) => {
    const base = homes.find((home) => home.steering?.includes(ref))?.base ?? "";
    const inclusion = spec && !isWithin(base, spec.path) ? undefined : view.facet(ref, INCLUSION);
    if (!inclusion) return [];
    const paths = files.flatMap((path) => (base && isWithin(base, path) ? [path, path.slice(base.length + 1)] : path));
    for (const problem of inclusion.patterns.flatMap((pattern) => globProblem(pattern) ?? []))
      view.warn(`${ref.path}: a pattern ${problem} and is ignored.`);
    const matches =
      inclusion.mode === "fileMatch" &&
      paths.length > 0 &&
      inclusion.patterns.some((pattern) => paths.some(globMatcher(pattern)));
    const isElsewhere = !spec && files.length > 0 && !files.some((path) => isWithin(base, path));
    return [{ ref, inclusion, applies: !isElsewhere && (inclusion.mode === "always" || matches) }];
  });
}

/** Says when a document that was not included would apply. */
export function describeCondition({ ref, inclusion: { mode, patterns, description } }: Steering): string {
  const condition =
    mode === "fileMatch"
      ? `for ${patterns.slice(0, 6).join(", ").slice(0, 200) || "no pattern"}`
      : description || (mode === "always" ? "for another package" : "on request");
  return `- ${ref.path}: ${condition}`;
}

/** A template that nobody has filled in. */
export function isPlaceholder(document: MarkdownDocument): boolean {
  const lines = document.plainLines.filter((line, index) => line.trim() !== "" && document.isProse(index + 1));
  const unfilled = lines.filter((line) => /\[[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\]/.test(line.slice(0, 300)));
  return unfilled.length >= 2 && unfilled.length >= lines.length * 0.4;
}
