import type { Layout } from "../../model/layout.js";
import { joinPath } from "../../workspace/paths.js";
import { SPEC_WORKFLOW_CHECKLIST } from "../formats/checklist/index.js";
import { folderSpecs, placeInFolder, slugOf, THREE_FILES, templatesIn } from "../spec-folders.js";
import { steeringIn } from "../steering.js";

const HOME = ".spec-workflow";

export const specWorkflow: Layout = {
  id: "spec-workflow",
  markers: [HOME],
  detect: (base) => base.folder(HOME) !== undefined,
  scan(base) {
    const inside = (path: string): ReturnType<typeof base.folder> => base.folder(`${HOME}/${path}`);
    const active = folderSpecs(inside("specs"), { names: THREE_FILES, taskFormat: SPEC_WORKFLOW_CHECKLIST });
    const archived = folderSpecs(inside("archive/specs"), {
      names: THREE_FILES,
      taskFormat: SPEC_WORKFLOW_CHECKLIST,
      archived: true,
    });
    return {
      specs: [...active.specs, ...archived.specs],
      loose: [...active.loose, ...archived.loose],
      guides: steeringIn(inside("steering")),
      templates: templatesIn([inside("user-templates"), inside("templates")], (name) => `${name}-template.md`),
      conventions: {
        placeFor: placeInFolder(THREE_FILES, (name) => joinPath(base.path, `${HOME}/specs/${slugOf(name)}`)),
      },
    };
  },
};
