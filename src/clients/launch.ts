import { basename, dirname, join, resolve, sep } from "node:path";
import which from "which";
import { SpecbriefError } from "../base/errors.js";
import { BUNDLE, PACKAGE_ROOT } from "../base/installation.js";
import { tryRealPath } from "../workspace/paths.js";
import { Workspace } from "../workspace/workspace.js";

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
}

export const EXECUTABLE: string = join(PACKAGE_ROOT, BUNDLE);

/** What npx was asked to run. It records that beside the package that it unpacked. */
function npxSpec(packageRoot: string): string | undefined {
  const folder = /^(.*[\\/]_npx[\\/][^\\/]+)[\\/]node_modules[\\/]/.exec(packageRoot)?.[1];
  if (folder === undefined) return undefined;
  const manifest: { dependencies?: Record<string, string> } = JSON.parse(
    new Workspace(folder).read("package.json").text,
  );
  const spec = manifest.dependencies?.specbrief;
  if (spec === undefined) throw temporaryInstall();
  if (spec.startsWith("file:")) return `file:${resolve(folder, spec.slice("file:".length))}`;
  return /[:/]/.test(spec) ? spec : `specbrief@${spec}`;
}

function temporaryInstall(): SpecbriefError {
  return new SpecbriefError(
    "UNSUPPORTED",
    "This copy of specbrief is in a temporary folder. Install it, or run it with npx, and set up from there.",
  );
}

/** Editors often start without the shell's PATH, so node is named in full: by a link that outlasts upgrades, if any. */
function nodeCommand(): string {
  const links = (which.sync(basename(process.execPath), { all: true, nothrow: true }) ?? [])
    .filter((path) => !/multishell|node_modules|[\\/]te?mp[\\/]/i.test(dirname(path)))
    .map((path) => resolve(path));
  return links.find((path) => tryRealPath(path) === tryRealPath(process.execPath)) ?? process.execPath;
}

/** A command that starts this very installation. */
export function ownLaunch(packageRoot = PACKAGE_ROOT, platform = process.platform): Launch {
  const spec = npxSpec(packageRoot);
  // On Windows npx is a batch file, which clients cannot start without a shell.
  if (spec)
    return platform === "win32"
      ? { command: "cmd", args: ["/c", "npx", "-y", spec] }
      : { command: "npx", args: ["-y", spec] };
  if (packageRoot.split(sep).some((name) => /^(?:dlx|dlx-\d+|bunx-.*)$/.test(name))) throw temporaryInstall();
  return { command: nodeCommand(), args: [join(packageRoot, BUNDLE)] };
}

/** For a hook, which runs in a POSIX shell: on Windows too, in Git Bash. */
export function shellLine({ command, args }: Launch, platform = process.platform): string {
  const words = command === "cmd" ? args.slice(1) : [command, ...args];
  return words
    .map((word) => (platform === "win32" ? word.replaceAll("\\", "/") : word))
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
