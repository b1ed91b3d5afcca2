import type { LayoutScan } from "../../model/layout.js";
import type { Folder } from "../../workspace/scan.js";
import { folderSpecs, type RoleNames } from "../spec-folders.js";
import { steeringIn } from "../steering.js";
import { flatSpecs } from "./flat.js";

const NAMES: RoleNames = {
  requirements: ["requirements.md", "spec.md"],
  design: ["design.md", "plan.md"],
  tasks: ["tasks.md"],
};

/** A folder named in `specDirs`: subfolders that hold the usual documents are specs, and so is each other file. */
export function configuredSpecs(top: Folder): LayoutScan {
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
    conventions: {
      placeFor(role, spec) {
        if (typeof spec === "string" || !folders.some(({ path }) => path === spec.path))
          return files.conventions?.placeFor?.(role, spec);
        return spec.documents.find((ref) => ref.role === role)?.path ?? `${spec.path}/${NAMES[role][0]}`;
      },
    },
  };
}

export function configuredSteering(top: Folder): LayoutScan {
  return { specs: [], guides: steeringIn(top) };
}
