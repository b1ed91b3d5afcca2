import type { Layout } from "../model/layout.js";
import { backlog } from "./adapters/backlog/index.js";
import { flat } from "./adapters/flat.js";
import { gsd } from "./adapters/gsd/index.js";
import { kiro } from "./adapters/kiro.js";
import { openSpec } from "./adapters/openspec/index.js";
import { specKit } from "./adapters/spec-kit/index.js";
import { specWorkflow } from "./adapters/spec-workflow.js";

/** Where two layouts claim a document or a name, the earlier one has it. */
export const LAYOUTS: readonly Layout[] = [specWorkflow, kiro, specKit, gsd, openSpec, backlog, flat];

/** The layout that takes any markdown file, and so yields to configured folders too. */
export const FALLBACK_LAYOUT: Layout = flat;

export const MARKERS: readonly string[] = [...new Set(LAYOUTS.flatMap((layout) => layout.markers))];
