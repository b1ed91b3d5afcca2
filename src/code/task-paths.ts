// Where the paths that a task names stand in the project now.

import { present } from "../base/collections.js";
import { hasFileExtension } from "../markdown/code-names.js";
import type { Task } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { baseName, folderOf, foldersAbove, isWithin, joinPath } from "../workspace/paths.js";
import { sourceOf } from "./source.js";
import { isCode } from "./source-files.js";
import { writtenPathsOf } from "./written-paths.js";

/** A route, a pattern, a placeholder, a package, or a place outside the project. */
const NO_PROJECT_PATH = /^(?:[/~$]|@[^/]|[A-Za-z]:)|[*{}<>]|YYYY|XXX|NNN|(?:^|\/)\.\.+(?:\/|$)/;

export interface PlacedPath {
  readonly written: string;
  /** Where it is, or would be. */
  readonly path: string;
  readonly kind: "file" | "folder" | "absent";
  /** Of an absent one: the outermost folder above it that is not there either. */
  readonly absentFolder?: string | undefined;
  /** Of one whose folder is absent: the only file of that name. */
  readonly namesake?: string | undefined;
}

/**
 * Undefined for what is no path of this project, or fits several. `isSurelyPath` takes in a name such as `Dockerfile`,
 * which in prose could be any word. The list of files is asked for only as a last resort.
 */
export async function placePath(
  project: ProjectSnapshot,
  base: string,
  written: string,
  isSurelyPath = false,
): Promise<PlacedPath | undefined> {
  if (NO_PROJECT_PATH.test(written)) return undefined;
  const { workspace } = project;
  const bare = written.replace(/^\.\/|\/$/g, "");
  const existing = (path: string): PlacedPath | undefined => {
    const stats = workspace.stat(path);
    return stats && { written, path, kind: stats.isDirectory() ? "folder" : "file" };
  };
  const path = isWithin(base, bare) ? bare : joinPath(base, bare);
  const found = existing(path) ?? existing(bare);
  if (found || !(isSurelyPath || hasFileExtension(bare) || written.endsWith("/"))) return found;
  const hasFolder = bare.includes("/");
  if (hasFolder && workspace.stat(folderOf(path))) return { written, path, kind: "absent" };

  const tree = await sourceOf(project).tree();
  const places = tree.resolve(written);
  if (places.length > 0) return places.length === 1 ? existing(places[0] as string) : undefined;
  // Such as `response.json`.
  if (!hasFolder)
    return isSurelyPath || isCode(bare) || written.endsWith("/") ? { written, path, kind: "absent" } : undefined;
  const [parent, ...others] = tree.resolve(`${folderOf(bare)}/`);
  if (parent) return { written, path: others.length > 0 ? path : joinPath(parent, baseName(bare)), kind: "absent" };
  const namesakes = hasFileExtension(bare) ? tree.resolve(baseName(bare)) : [];
  return {
    written,
    path,
    kind: "absent",
    absentFolder: foldersAbove(path).findLast((folder) => !workspace.stat(folder)),
    namesake:
      namesakes.length === 1 && !/^(?:index|main|mod|__init__)\./.test(baseName(bare)) ? namesakes[0] : undefined,
  };
}

/** The paths that a task names itself, without the documents of the specs. */
export async function pathsOfTask(project: ProjectSnapshot, task: Task): Promise<PlacedPath[]> {
  const { own } = writtenPathsOf(project, task);
  const placed = present(await Promise.all(own.map((path) => placePath(project, task.list.layout.base, path))));
  // A file is often named once by its path, and then by its name alone.
  const isRepeat = (each: PlacedPath, at: number): boolean =>
    placed.some((other, index) =>
      other.path === each.path ? index < at : other.path.endsWith(`/${each.path}`) && each.kind === "absent",
    );
  return placed.filter((each, at) => !isRepeat(each, at) && !isAmongSpecs(project, each.path));
}

export function isAmongSpecs({ inventory }: ProjectSnapshot, path: string): boolean {
  return (
    inventory.documentsByPath.has(path) || inventory.folders.some((folder) => folder !== "" && isWithin(folder, path))
  );
}
