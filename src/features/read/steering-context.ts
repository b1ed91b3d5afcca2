import { type AppliedGuide, guidesFor, isPlaceholder } from "../../project/guides.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { QuotedPart } from "../../reply/assemble.js";
import type { Budget } from "../../reply/budget.js";
import { remainder, wholeDocument } from "../../reply/fit.js";
import { describeCondition, steeringTitle } from "../../reply/guide-lines.js";
import { type Bundle, bundle } from "./bundle.js";

export interface SteeringContext {
  readonly guides: readonly AppliedGuide[];
  readonly parts: readonly QuotedPart[];
  /** The paths of templates that nobody has filled in. */
  readonly unfilled: readonly string[];
}

export function gatherSteering(project: ProjectSnapshot, files: readonly string[]): SteeringContext {
  const guides = guidesFor(
    project,
    files.map((path) => project.workspace.projectPath(path.slice(0, 1_000))),
  );
  const unfilled: string[] = [];
  const parts = guides.flatMap(({ ref, applies }): QuotedPart[] => {
    const document = applies ? project.read(ref) : undefined;
    if (document?.derive(isPlaceholder)) unfilled.push(ref.path);
    if (!document || document.derive(isPlaceholder)) return [];
    // The front matter only says when the document applies.
    const ranges = remainder(
      wholeDocument(document),
      document.blocks.filter(({ kind }) => kind === "front matter"),
    );
    return [{ title: steeringTitle(ref), excerpt: { document, ranges } }];
  });
  return { guides, parts, unfilled };
}

export function renderSteering({ guides, parts, unfilled }: SteeringContext, budget: Budget): Bundle {
  const head = budget.charge("## Steering Documents Context (Pre-loaded)");
  const conditional = guides.filter(({ applies }) => !applies).map(describeCondition);
  const lead = "Conditional, not included (pass files, or get_spec name=PATH):";
  const listed = budget.takeLines(
    [
      ...unfilled.map((path) => `${path} is still an unfilled template.`),
      ...(conditional.length > 0 ? [lead, ...conditional] : []),
    ],
    parts.length > 0 ? budget.total * 0.7 : 30,
  );
  const unlisted = conditional.filter((line) => !listed.includes(line)).length;
  const rest = unlisted > 0 && budget.charge(`${unlisted} more conditional documents (raise maxTokens).`);
  return bundle(budget, head, parts, () => [
    guides.length === 0 && "This project has no steering documents.",
    ...listed,
    rest,
  ]);
}
