import type { Layout } from "../model/layout.js";
import { agentOs } from "./adapters/agent-os/index.js";
import { backlog } from "./adapters/backlog/index.js";
import { bmad } from "./adapters/bmad/index.js";
import { conductor } from "./adapters/conductor/index.js";
import { flat } from "./adapters/flat.js";
import { gsd } from "./adapters/gsd/index.js";
import { kiro } from "./adapters/kiro.js";
import { openSpec } from "./adapters/openspec/index.js";
import { specKit } from "./adapters/spec-kit/index.js";
import { specWorkflow } from "./adapters/spec-workflow.js";
import { superpowers } from "./adapters/superpowers/index.js";
import { taskMaster } from "./adapters/task-master/index.js";

/** Where two layouts claim a document or a name, the earlier one has it. */
export const LAYOUTS: readonly Layout[] = [
  specWorkflow,
  kiro,
  specKit,
  gsd,
  openSpec,
  backlog,
  bmad,
  taskMaster,
  conductor,
  agentOs,
  superpowers,
  flat,
];

/** The layout that takes any markdown file, and so yields to configured folders too. */
export const FALLBACK_LAYOUT: Layout = flat;

/** An agent writes its plans at the top however the project keeps its specs, so they hide no package. */
export const GUEST_LAYOUT: Layout = superpowers;

export const MARKERS: readonly string[] = [...new Set(LAYOUTS.flatMap((layout) => layout.markers))];
