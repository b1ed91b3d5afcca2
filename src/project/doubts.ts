import type { Doubt } from "../model/documents.js";
import type { ProjectSnapshot } from "./snapshot.js";

export function warnOf(project: ProjectSnapshot, doubts: readonly Doubt[]): void {
  for (const { path, line, message } of doubts)
    project.warn(`${path}${line === undefined ? "" : `:${line}`}: ${message}`);
}
