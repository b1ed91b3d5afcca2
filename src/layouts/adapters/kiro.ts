import { joinPath } from "../../workspace/paths.js";
import type { Layout } from "../model.js";
import { folderSpecs, placeInFolder, slugOf, steeringIn, THREE_FILES } from "./spec-folders.js";

const SPECS = ".kiro/specs";
const STEERING = ".kiro/steering";

export const kiro: Layout = {
  id: "Kiro",
  markers: [SPECS, STEERING],
  detect: (base) => (base.folder(SPECS) ?? base.folder(STEERING)) !== undefined,
  scan: (base) => ({
    ...folderSpecs(base.folder(SPECS), { names: THREE_FILES }),
    steering: steeringIn(base.folder(STEERING)),
    place: placeInFolder(THREE_FILES, (name) => joinPath(base.path, `${SPECS}/${slugOf(name)}`)),
  }),
};
