import { join, relative, resolve } from "node:path";
import { parseServerFlags } from "../../base/server-flags.js";
import { findGitFolders, isWorktreeOf } from "../../git/folders.js";
import { tryRealPath } from "../../workspace/paths.js";
import { braced } from "../variables.js";

/** Other clients run Claude Code's hooks with input of their own, so no field is taken on trust. */
export function fieldOf(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

export function textOf(value: unknown, ...path: string[]): string | undefined {
  const found = fieldOf(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

export function amountOf(value: unknown, ...path: string[]): number | undefined {
  const found = fieldOf(value, ...path);
  return typeof found === "number" && found >= 0 && Number.isFinite(found) ? found : undefined;
}

/** Where to look for the project. */
export interface Place {
  /** Where the agent is. */
  readonly cwd: string;
  readonly roots: readonly string[];
  readonly allowed: readonly string[];
}

/** The same folder in the worktree that the agent has gone to, if it has. */
function followed(folder: string, cwd: string): string {
  const ours = findGitFolders(folder);
  const theirs = findGitFolders(cwd);
  return ours && theirs && isWorktreeOf(folder, cwd) ? join(theirs.top, relative(ours.top, folder)) : folder;
}

/** The flags are the server's, so a relative folder starts where the server does, and not where the agent has gone. */
export function placeOf(args: readonly string[], given: string): Place {
  const flags = parseServerFlags([...args]);
  if (!flags) throw new Error(`${args.join(" ")} is not understood: it takes --root and --allow`);
  const cwd = tryRealPath(given) ?? resolve(given);
  const base = process.env.CLAUDE_PROJECT_DIR ?? cwd;
  const placed = (path: string): string => (path.startsWith("~") ? path : resolve(base, braced(path, base)));
  const named = flags.roots.length === 0 && process.env.SPECBRIEF_ROOT ? [process.env.SPECBRIEF_ROOT] : flags.roots;
  const roots = named.map(placed).map((root) => followed(tryRealPath(root) ?? root, cwd));
  return { cwd, roots, allowed: flags.allowed.map(placed) };
}
