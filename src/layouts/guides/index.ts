// Rule files and decision records. They are no layout: any folder may have them, and they never make it a package.

import type { Guide } from "../../model/guide.js";
import type { Folder } from "../../workspace/scan.js";
import { decisionsAt, homeOfDecision } from "./decision-folders.js";
import { homeOfRule, rulesAt } from "./rules.js";

const FOREIGN =
  /(?:^|\/)(?:node_modules|vendor|third_party|[\w-]*fixtures?_*|testdata|templates?|assets|\.[^/]+)(?:\/|$)/i;

/** Guides among dependencies, fixtures and templates, or in a tool's own folder, are some other project's. */
export const mayHoldGuides = (folder: string): boolean => !FOREIGN.test(folder);

export function guidesAt(home: Folder): Guide[] {
  return [...rulesAt(home), ...decisionsAt(home)];
}

/** The folder in which `guidesAt` would find the file at this path. */
export function homeOfGuide(path: string): string | undefined {
  return homeOfRule(path) ?? homeOfDecision(path);
}
