import * as z from "zod";
import { parseServerFlags } from "../base/server-flags.js";
import { TOOLS } from "../tools/registry.js";
import type { Workspace } from "../workspace/workspace.js";
import { JsonFile } from "./json-file.js";
import { type Launch, shellLine } from "./launch.js";

const SERVER = "specbrief";
const HOOK_ARGUMENTS = "phase resume --new-period";
const CLAUDE_SETTINGS = ".claude/settings.json";

export const WORKSPACE_FOLDER = "$".concat("{workspaceFolder}");

export interface Client {
  readonly title: string;
  readonly file: string;
  readonly key: string;
  /** It may start the server anywhere, so it is told the project. */
  readonly passesRoot: boolean;
  readonly instructions: string;
}

export const CLIENTS = {
  claude: { title: "Claude Code", file: ".mcp.json", key: "mcpServers", passesRoot: false, instructions: "CLAUDE.md" },
  cursor: { title: "Cursor", file: ".cursor/mcp.json", key: "mcpServers", passesRoot: true, instructions: "AGENTS.md" },
  vscode: { title: "VS Code", file: ".vscode/mcp.json", key: "servers", passesRoot: true, instructions: "AGENTS.md" },
} as const satisfies Record<string, Client>;

const registrationSchema = z.object({
  command: z.string(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).optional(),
});
export type Registration = z.infer<typeof registrationSchema>;

/** `null` where there is an entry, but not one that starts a command. */
export function registrationIn(file: JsonFile, { key }: Client): Registration | null | undefined {
  const entry = file.get([key, SERVER]);
  return entry === undefined ? undefined : (registrationSchema.safeParse(entry).data ?? null);
}

/** The server's own flags at the end of a launch command's arguments. */
export function serverFlagsIn(args: readonly string[]): string[] {
  const start = args.findIndex((_, index) => parseServerFlags(args.slice(index)));
  return start < 0 ? [] : args.slice(start);
}

const hookGroups = z.array(
  z.object({ hooks: z.array(z.object({ command: z.string().optional() })).default([]) }).catch({ hooks: [] }),
);

/** Where our hooks are, last first, so that removing one does not move the others. */
function ownHooks(settings: JsonFile): { group: number; index: number; alone: boolean }[] {
  return hookGroups
    .parse(settings.list(["hooks", "SessionStart"]))
    .flatMap(({ hooks }, group) =>
      hooks.flatMap(({ command }, index) =>
        command?.includes(HOOK_ARGUMENTS) ? [{ group, index, alone: hooks.length === 1 }] : [],
      ),
    )
    .reverse();
}

/** The lists of Claude Code's settings, and what we put in each. */
const CLAUDE_LISTS = [
  { path: ["enabledMcpjsonServers"], items: [SERVER] },
  {
    path: ["permissions", "allow"],
    items: TOOLS.filter(({ effects }) => effects.changes === "nothing").map(({ name }) => `mcp__${SERVER}__${name}`),
  },
];

function addClaudeSettings(settings: JsonFile, launch: Launch): void {
  for (const { path, items } of CLAUDE_LISTS)
    for (const item of items) if (!settings.list(path).includes(item)) settings.append(path, item);
  const disabled = settings.list(["disabledMcpjsonServers"]).indexOf(SERVER);
  if (disabled >= 0) settings.remove(["disabledMcpjsonServers", disabled]);
  const command = `${shellLine(launch)} ${HOOK_ARGUMENTS}`;
  const [own] = ownHooks(settings);
  if (own) settings.set(["hooks", "SessionStart", own.group, "hooks", own.index, "command"], command);
  else settings.append(["hooks", "SessionStart"], { matcher: "clear|compact", hooks: [{ type: "command", command }] });
}

/** What in Claude Code's settings keeps a registered server from working. */
export function claudeProblem(workspace: Workspace, { command, args }: Registration): string | undefined {
  const settings = new JsonFile(workspace, CLAUDE_SETTINGS);
  if (settings.list(["disabledMcpjsonServers"]).includes(SERVER)) return `${CLAUDE_SETTINGS} disables it`;
  const [hook] = ownHooks(settings);
  const line = hook && settings.get(["hooks", "SessionStart", hook.group, "hooks", hook.index, "command"]);
  const expected = shellLine({ command, args: args.slice(0, args.length - serverFlagsIn(args).length) });
  return typeof line === "string" && !line.startsWith(expected)
    ? `the hook in ${CLAUDE_SETTINGS} starts another command`
    : undefined;
}

function removeClaudeSettings(settings: JsonFile): void {
  for (const { path, items } of CLAUDE_LISTS) {
    for (const [index, item] of [...settings.list(path).entries()].reverse())
      if (items.some((own) => own === item)) settings.remove([...path, index]);
  }
  for (const { group, index, alone } of ownHooks(settings))
    settings.remove(["hooks", "SessionStart", group, ...(alone ? [] : ["hooks", index])]);
}

/** The client's files as they should be, not yet saved. Without `launch`, our entries are taken out. */
export function planSetup(workspace: Workspace, client: Client, launch: Launch | undefined): JsonFile[] {
  const servers = new JsonFile(workspace, client.file);
  const settings = client === CLIENTS.claude ? new JsonFile(workspace, CLAUDE_SETTINGS) : undefined;
  const entry = [client.key, SERVER];
  if (launch) {
    // Flags and variables that the user added to an earlier registration stay.
    const earlier = registrationIn(servers, client);
    const flags = serverFlagsIn(earlier?.args ?? []);
    const root = client.passesRoot && !parseServerFlags(flags)?.roots.length ? ["--root", WORKSPACE_FOLDER] : [];
    const wanted = { type: "stdio", command: launch.command, args: [...launch.args, ...root, ...flags] };
    if (earlier) for (const [key, value] of Object.entries(wanted)) servers.set([...entry, key], value);
    else servers.set(entry, wanted);
    if (settings) addClaudeSettings(settings, launch);
  } else {
    servers.remove(entry);
    if (settings) removeClaudeSettings(settings);
  }
  return settings ? [servers, settings] : [servers];
}
