import type { Layout } from "../../model/layout.js";
import { joinPath } from "../../workspace/paths.js";
import { folderSpecs, placeInFolder, slugOf, THREE_FILES } from "../spec-folders.js";
import { steeringIn } from "../steering.js";

const SPECS = ".kiro/specs";
const STEERING = ".kiro/steering";

export const kiro: Layout = {
  id: "Kiro",
  markers: [SPECS, STEERING],
  detect: (base) => (base.folder(SPECS) ?? base.folder(STEERING)) !== undefined,
  scan: (base) => ({
    ...folderSpecs(base.folder(SPECS), { names: THREE_FILES }),
    guides: steeringIn(base.folder(STEERING)),
    conventions: { placeFor: placeInFolder(THREE_FILES, (name) => joinPath(base.path, `${SPECS}/${slugOf(name)}`)) },
  }),
};
