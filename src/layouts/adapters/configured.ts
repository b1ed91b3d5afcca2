import type { Folder } from "../../workspace/scan.js";
import type { Contents } from "../model.js";
import { flatSpecs } from "./flat.js";
import { folderSpecs, type RoleNames, steeringIn } from "./spec-folders.js";

const NAMES: RoleNames = {
  requirements: ["requirements.md", "spec.md"],
  design: ["design.md", "plan.md"],
  tasks: ["tasks.md"],
};

/** A folder named in `specDirs`: subfolders that hold the usual documents are specs, and so is each other file. */
export function configuredSpecs(top: Folder): Contents {
  const folders = folderSpecs(top, { names: NAMES }).specs.filter(({ documents }) =>
    documents.some(({ role }) => role in NAMES),
  );
  const taken = new Set(folders.flatMap(({ documents }) => documents.map(({ path }) => path)));
  const files = flatSpecs(
    top,
    top.allMarkdown().filter((path) => !taken.has(path)),
  );
  return {
    specs: [...folders, ...files.specs],
    loose: files.loose,
    place(role, spec) {
      if (typeof spec === "string" || !folders.some(({ path }) => path === spec.path))
        return files.place?.(role, spec) ?? "";
      return spec.documents.find((ref) => ref.role === role)?.path ?? `${spec.path}/${NAMES[role][0]}`;
    },
  };
}

export function configuredSteering(top: Folder): Contents {
  return { specs: [], steering: steeringIn(top) };
}
