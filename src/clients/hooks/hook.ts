import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { estimateTokens } from "../../base/tokens.js";
import { DIRECT_READ, HOOK } from "../../tracking/counting.js";
import type { Served } from "../../tracking/ledger.js";
import { isMarkdown } from "../../workspace/paths.js";
import { Workspace } from "../../workspace/workspace.js";
import type { Speech } from "./file-speech.js";
import { amountOf, fieldOf, textOf } from "./input.js";
import { type Outlook, subjectOf } from "./outlook.js";
import { PATIENCE_MS, serveVisit, stopAfter, type Visit } from "./visit.js";

/** What Read gives where it is not told. */
const USUAL_LINES = 2_000;

function enter(visit: Visit, { root, window }: Outlook, tool: string, served: readonly Served[], tokens: number): void {
  if (window !== undefined) visit.record({ call: { tool, project: root, served, tokens, window } });
}

function spoken(visit: Visit, outlook: Outlook, { text, served }: Speech): string {
  enter(visit, outlook, HOOK, served, estimateTokens(text));
  return text;
}

async function onSessionStart(visit: Visit): Promise<string | undefined> {
  if (["clear", "compact"].includes(textOf(visit.input, "source") ?? "")) visit.record({ startsPeriod: true });
  const outlook = await visit.outlook();
  const speech = outlook && (await (await visit.consultant()).opening());
  return speech && spoken(visit, outlook, speech);
}

/** The lines that a Read gave: as its response says, else as they were asked for. */
function linesRead(input: unknown, workspace: Workspace, path: string): Served | undefined {
  // An image has no lines, and a file that the agent holds unchanged is not given again.
  if ((textOf(input, "tool_response", "type") ?? "text") !== "text") return undefined;
  const given = fieldOf(input, "tool_response", "file");
  const start = Math.floor(amountOf(given, "startLine") ?? amountOf(input, "tool_input", "offset") ?? 1) || 1;
  const most = amountOf(given, "numLines") ?? amountOf(input, "tool_input", "limit") ?? USUAL_LINES;
  const { text, hash } = workspace.read(path);
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .slice(start - 1, start - 1 + most);
  if (lines.length === 0) return undefined;
  return { path, hash, start, end: start + lines.length - 1, tokens: estimateTokens(lines.join("\n")) };
}

/** A file is looked into once a period, or again when what could be said of it has changed. */
async function newSpeechOn(visit: Visit, outlook: Outlook, path: string): Promise<Speech | undefined> {
  const { journal } = visit;
  const about = subjectOf(outlook, path);
  if (!journal || about === undefined) return undefined;
  const { claims, passages } = journal.held();
  if (claims.some((claim) => claim.about === about)) return undefined;
  stopAfter(PATIENCE_MS.context);
  const speech = await (await visit.consultant()).speechOn(path, passages);
  // Hooks run side by side, so each claims its passages first. One that cannot would repeat itself, and stays silent.
  const id = randomUUID();
  journal.add({ folder: outlook.root, claim: { id, about, passages: speech?.served ?? [] } });
  return journal.held().claims.some((claim) => claim.id === id) ? speech : undefined;
}

async function afterTool(visit: Visit): Promise<string | undefined> {
  const { input } = visit;
  const tool = textOf(input, "tool_name") ?? "";
  const file = textOf(input, "tool_input", "file_path");
  const outlook = file && ["Read", "Edit", "MultiEdit", "Write"].includes(tool) && (await visit.outlook());
  if (!file || !outlook) return undefined;
  const workspace = new Workspace(outlook.root, outlook.allowed);
  const path = workspace.projectPath(resolve(visit.place.cwd, file));
  if (!workspace.permits(workspace.absolute(path))) return undefined;
  const read = tool === "Read" ? linesRead(input, workspace, path) : undefined;
  if (read) enter(visit, outlook, DIRECT_READ, [read], read.tokens);
  const speech = isMarkdown(path) || path.startsWith("..") ? undefined : await newSpeechOn(visit, outlook, path);
  const additionalContext = speech && spoken(visit, outlook, speech);
  return (
    additionalContext && JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } })
  );
}

export function runHook(args: readonly string[]): Promise<void> {
  return serveVisit(args, async (visit) => {
    const event = textOf(visit.input, "hook_event_name");
    return event === "SessionStart" ? onSessionStart(visit) : event === "PostToolUse" ? afterTool(visit) : undefined;
  });
}
