import type { DocumentRef } from "../../model/documents.js";
import type { Layout } from "../../model/layout.js";
import { baseName, joinPath } from "../../workspace/paths.js";
import { DEFAULT_CONVENTIONS } from "../default-conventions.js";
import {
  folderSpecs,
  holdsRoleFile,
  numberedSlug,
  placeInFolder,
  type RoleNames,
  templatesIn,
} from "../spec-folders.js";
import { guide } from "../steering.js";

const NAMES: RoleNames = {
  requirements: ["spec.md", "requirements.md"],
  design: ["plan.md", "design.md"],
  tasks: ["tasks.md"],
};
const TEMPLATE_NAMES: Record<string, string> = { requirements: "spec", design: "plan" };
const NOT_STEERING = /backup|\.bak\b|[-_.]old\b|update_checklist/i;

export const specKit: Layout = {
  id: "Spec Kit",
  markers: [".specify", "specs"],
  detect: (base) =>
    base.folder(".specify") !== undefined ||
    (base.folder("specs")?.subfolders() ?? []).some((folder) => holdsRoleFile(folder, NAMES)),
  scan(base) {
    const { specs, loose } = folderSpecs(base.folder("specs"), {
      names: NAMES,
      isSpec: ({ name }) => /^\d{3}-/.test(name),
    });
    const memory = (base.folder(".specify/memory")?.markdown() ?? []).map((path): DocumentRef => {
      const name = baseName(path).toLowerCase();
      return {
        path,
        role: name === "constitution.md" ? "constitution" : NOT_STEERING.test(name) ? "other" : "steering",
      };
    });
    const templates = [".specify/templates/overrides", ".specify/templates"].map((path) => base.folder(path));
    return {
      specs,
      loose: [...loose, ...memory.filter(({ role }) => role === "other")],
      guides: memory.filter(({ role }) => role !== "other").map((ref) => guide(ref)),
      templates: templatesIn(templates, (name) => `${TEMPLATE_NAMES[name] ?? name}-template.md`),
      conventions: {
        placeFor: placeInFolder(NAMES, (name) => joinPath(base.path, `specs/${numberedSlug(name, specs, 3)}`)),
        branchOf: (spec) => baseName(spec.path),
        numberIn: (branch) => /(?:^|\/)(\d{3})(?:-|$)/.exec(branch)?.[1] ?? DEFAULT_CONVENTIONS.numberIn(branch),
      },
    };
  },
};
