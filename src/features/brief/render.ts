import { present } from "../../base/collections.js";
import { clip, listSome } from "../../base/text.js";
import type { Task, TaskDetails } from "../../model/task.js";
import { type Passage, renderPassages } from "../../reply/passage.js";
import { withState } from "../../reply/work-lines.js";
import type { TaskHistory } from "../../tasks/history.js";
import { baseName, folderOf } from "../../workspace/paths.js";
import type { Brief } from "./select.js";
import type { Surroundings } from "./surroundings.js";

export const DESIGN_TITLE = "## Design";

/** `a/x.md, y.md` for files of one folder. */
function shortPaths(paths: readonly string[]): string[] {
  return paths.map((path, index) =>
    index > 0 && folderOf(path) === folderOf(paths[index - 1] ?? "") ? baseName(path) : path,
  );
}

export function dependencyLines({ blockedBy, unknownDependencies }: Surroundings): string[] {
  return present([
    blockedBy.length > 0 &&
      `Waits for unfinished: ${listSome(
        blockedBy.map((task) => `${withState(task)} ${clip(task.entry.title, 50)}`),
        4,
        "; ",
      )}`,
    unknownDependencies.length > 0 &&
      `Dependencies unresolved: ${listSome(
        unknownDependencies.map((text) => clip(text, 30)),
        6,
      )}`,
  ]);
}

/** What a task states as data, which the brief does not quote. */
export function fieldLines({ ref }: Task, { fields }: TaskDetails, withPath: boolean): string[] {
  if (!fields) return [];
  const { files, references } = fields;
  return present([
    withPath && `In ${ref.path}`,
    files.length > 0 && `Files: ${listSome(files, 8)}`,
    references.length > 0 && `References: ${listSome(references, 4)}`,
  ]);
}

export function steeringLine(paths: readonly string[]): string {
  return paths.length > 0 ? `Steering: ${listSome(shortPaths(paths), 6)}` : "";
}

export function closingLines({ parallel, after }: Surroundings, { branches, commits }: TaskHistory): string[] {
  return present([
    parallel.length > 0 &&
      `In parallel with: ${listSome(
        parallel.map(({ localId }) => localId),
        8,
      )}`,
    branches.length > 0 && `Branches: ${listSome(branches, 3)}`,
    commits.length > 0 &&
      `Commits: ${listSome(
        commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${clip(subject, 50)}`),
        3,
        "; ",
      )}`,
    after && `Then: ${after.id} ${clip(after.entry.title, 60)}`,
  ]);
}

export function renderBrief({ head, own, listed, criteria, unresolvedLine, waits, design, closing }: Brief): string {
  const titled = (title: string, passages: readonly Passage[]): string =>
    passages.length > 0 ? `${title}\n${renderPassages(passages)}` : "";
  const paragraphs = [
    [...head, renderPassages(own), ...listed],
    [present(criteria.map(({ title, passages }) => titled(title, passages))).join("\n\n"), unresolvedLine],
    waits,
    [titled(DESIGN_TITLE, design)],
    closing,
  ];
  return present(paragraphs.map((lines) => present(lines).join("\n"))).join("\n\n");
}
