import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as z from "zod";
import { causeOf } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { LIMITS } from "../base/limits.js";
import type { ServerFlags } from "../base/server-flags.js";
import { clip, nearest } from "../base/text.js";
import { GUIDANCE, TOOLS } from "../tools/registry.js";
import { type Tool, writesProject } from "../tools/wrapper/tool.js";
import { servePrompts } from "./prompts.js";
import { serveResources } from "./resources.js";
import { log, Session } from "./session.js";
import { serveTools } from "./tools.js";
import { Stdio } from "./transport.js";

const SIGNAL_GRACE_MS = 1_000;

function offeredTools({ tools, readOnly }: ServerFlags): Tool[] {
  const names = TOOLS.map(({ name }) => name);
  for (const name of tools?.filter((each) => !names.includes(each)) ?? []) {
    log(`--tools: no tool is called "${name}". Nearest: ${nearest(name, names, 3).join(", ")}.`);
    process.exit(2);
  }
  return TOOLS.filter((tool) => (tools?.includes(tool.name) ?? true) && !(readOnly && writesProject(tool)));
}

function instructionsFor(offered: readonly Tool[]): string {
  const lead =
    "specbrief serves this project's specs, steering and tasks, cited by line and always current. Call it instead of reading those files whole.";
  return [lead, ...GUIDANCE.filter(({ tool }) => offered.includes(tool)).map(({ line }) => `- ${line}`)].join("\n");
}

/** A client ends a server by closing its input. What is pending is answered, and the ledger saved, first. */
function exitWhenDone(session: Session, transport: Stdio): void {
  const exit = (): never => {
    session.close();
    process.exit(0);
  };
  const finish = (graceMs: number): void => {
    setTimeout(exit, graceMs);
    void transport.drained().then(exit);
  };
  transport.onend = () => finish(LIMITS.callMilliseconds + 1_000);
  session.server.onclose = () => finish(SIGNAL_GRACE_MS);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => finish(SIGNAL_GRACE_MS));
  process.stdout.on("error", exit);
  process.stderr.on("error", () => undefined);
  // A fault in one request, or in the watcher, must not take the server from the agent.
  process.on("uncaughtException", (error) => log(`unexpected error: ${error.stack ?? causeOf(error)}`));
}

export async function serve(flags: ServerFlags): Promise<void> {
  // Compiling a parser for each of the protocol's schemas costs more than it ever saves.
  z.config({ jitless: true });
  const offered = offeredTools(flags);
  const capabilities = { tools: {}, prompts: {}, completions: {}, resources: { subscribe: true, listChanged: true } };
  const server = new Server(
    { name: "specbrief", version: VERSION },
    { capabilities, instructions: instructionsFor(offered) },
  );
  server.onerror = (error) => log(clip(causeOf(error).replace(/\s+/g, " "), 200));
  const session = new Session(server, flags);
  const transport = new Stdio();
  serveTools(session, offered, flags.structured);
  serveResources(session);
  servePrompts(session);
  exitWhenDone(session, transport);
  if (process.stdin.isTTY)
    log("waiting for an MCP client on standard input. For the commands, run `specbrief --help`.");
  await server.connect(transport);
}
