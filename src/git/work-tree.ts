import { join } from "node:path";
import { escapeControls } from "../base/controls.js";
import { foldersAbove, toProjectPath } from "../workspace/paths.js";
import { findGitFolders } from "./folders.js";
import type { Git } from "./repository.js";

/** The outermost folders that hold nothing tracked and are not ignored, empty ones included. */
export async function untrackedFolders(git: Git): Promise<string[]> {
  const listed = await git.run(["ls-files", "-z", "--others", "--directory", "--exclude-standard"]);
  return listed
    .split("\0")
    .map(escapeControls)
    .flatMap((path) => (path.endsWith("/") ? path.replace(/^\.\/$|\/$/, "") : []));
}

/** The files outside a project's own that decide what git tracks or would track there, as absolute paths. */
export function trackingFiles(root: string): string[] {
  const folders = findGitFolders(root);
  if (!folders) return [];
  const { top, own, common } = folders;
  const above = ["", ...foldersAbove(toProjectPath(top, root))].map((folder) => join(top, folder, ".gitignore"));
  return [join(own, "index"), join(common, "info", "exclude"), ...above];
}
