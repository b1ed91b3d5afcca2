import type { DocumentRef, Role } from "../model/documents.js";
import type { AppliedGuide } from "../project/guides.js";
import { baseName, withoutExtension } from "../workspace/paths.js";

const TITLES: Partial<Record<Role, string>> = {
  product: "Product Context",
  tech: "Technology Context",
  structure: "Structure Context",
};

export function steeringTitle({ role, path }: DocumentRef): string {
  return TITLES[role] ?? withoutExtension(baseName(path));
}

/** Says when a document that was not included would apply. */
export function describeCondition({ ref, inclusion: { mode, patterns, description } }: AppliedGuide): string {
  const condition =
    mode === "fileMatch"
      ? `for ${patterns.slice(0, 6).join(", ").slice(0, 200) || "no pattern"}`
      : description || (mode === "always" ? "for another package" : "on request");
  return `- ${ref.path}: ${condition}`;
}
