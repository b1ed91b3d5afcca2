import { basename, resolve } from "node:path";
import which from "which";
import * as z from "zod";
import { parseServerFlags } from "../base/server-flags.js";
import { expandHome } from "../project/roots.js";
import { tryStat } from "../workspace/stamp.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Client, SERVER } from "./clients.js";
import type { ConfigFile } from "./config-file.js";
import { JsonFile } from "./json-file.js";
import { installedAbove, isNode, type Launch, usesRequire, wordsIn } from "./launch.js";

/** What a client's file says of our server. `args` are those before the server's own `flags`. */
export interface Registration extends Launch {
  readonly flags: readonly string[];
  readonly env: Record<string, string>;
  readonly cwd: string;
  readonly isDisabled: boolean;
}

const words = z.array(z.coerce.string());
const variables = z.record(z.string(), z.unknown()).catch({});
const entrySchema = z.object({
  command: z.union([z.string().transform((word) => [word]), words]),
  args: words.catch([]),
  env: variables,
  environment: variables,
  cwd: z.string().catch("."),
  enabled: z.boolean().catch(true),
  disabled: z.boolean().catch(false),
});

export const serversPath = (workspace: Workspace, { files }: Client): string =>
  files.find((path) => workspace.stat(path)) ?? files[0];

export async function serversFile(workspace: Workspace, client: Client): Promise<ConfigFile> {
  const path = serversPath(workspace, client);
  if (!path.endsWith(".toml")) return new JsonFile(workspace, path);
  return new (await import("./toml-file.js")).TomlFile(workspace, path);
}

/** `null` where there is an entry, but not one that starts a command. */
export function registrationIn(file: ConfigFile, { key }: Client): Registration | null | undefined {
  const found = file.get([key, SERVER]);
  if (found === undefined) return undefined;
  const entry = entrySchema.safeParse(found).data;
  const [command, ...args] = entry ? [...entry.command, ...entry.args] : [];
  if (!entry || !command) return null;
  const start = [...args, ""].findIndex((_, index) => parseServerFlags(args.slice(index)));
  const set = Object.entries({ ...entry.env, ...entry.environment }).filter(([, value]) => value !== null);
  return {
    command,
    args: args.slice(0, start),
    flags: args.slice(start),
    env: Object.fromEntries(set.map(([name, value]) => [name, String(value)])),
    cwd: entry.cwd,
    isDisabled: entry.disabled || !entry.enabled,
  };
}

/** As the client would start it. `cwd` becomes absolute. */
export function expanded(registration: Registration, { expand }: Client, root: string): Registration {
  const filled = (text: string): string => expand?.(text, root) ?? text;
  return {
    ...registration,
    command: filled(registration.command),
    args: registration.args.map(filled),
    flags: registration.flags.map(filled),
    env: Object.fromEntries(Object.entries(registration.env).map(([name, value]) => [name, filled(value)])),
    cwd: resolve(root, filled(registration.cwd)),
  };
}

export const isScript = (word: string): boolean => /^[^-].*\.[cm]?[jt]s$/.test(word);

/** The program or script of a command that is not there. Nothing is run to find out. */
export function missingProgram(launch: Launch, cwd: string): string | undefined {
  const [command = "", ...args] = wordsIn(launch);
  const isThere = (path: string): boolean => tryStat(resolve(cwd, path)) !== undefined;
  if (!(basename(command) === command ? which.sync(command, { nothrow: true }) : isThere(command))) return command;
  if (usesRequire(launch)) return installedAbove(cwd) ? undefined : "node_modules/specbrief";
  return isNode(command) ? args.find((word) => isScript(word) && !isThere(word)) : undefined;
}

export function missingRoot({ flags, cwd }: Registration): string | undefined {
  return parseServerFlags([...flags])?.roots.find(
    (path) => !path.includes("$") && !tryStat(resolve(cwd, expandHome(path))),
  );
}
