import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ErrorCode, ListToolsResultSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { causeOf, systemCode } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { clip } from "../base/text.js";
import type { Launch } from "../clients/launch.js";

/** npx may have to build the package first. */
const TIMEOUT_MS = { npx: 90_000, direct: 15_000 };

export type Handshake =
  { ok: true; server: string; tools: number; milliseconds: number } | { ok: false; problem: string };

const oneLine = (text: string): string => clip(text.trim().replace(/\s+/g, " "), 300);

function problemOf(error: unknown, command: string, timeout: number, complaint: string): string {
  if (systemCode(error)) return `${command} could not be started: ${causeOf(error)}`;
  if (!(error instanceof McpError)) return `it printed something that is not MCP: ${oneLine(causeOf(error))}`;
  if (error.code === ErrorCode.RequestTimeout) return `it did not answer in ${timeout / 1000} s`;
  if (error.code === ErrorCode.ConnectionClosed) return `it exited: ${oneLine(complaint) || "it gave no reason"}`;
  return `it answered with an error: ${oneLine(error.message)}`;
}

/** Starts a server as a client would, and asks for its tools. */
export async function handshake(
  { command, args, env }: Launch & { readonly env?: Record<string, string> },
  cwd: string,
  timeout: number = [command, ...args].includes("npx") ? TIMEOUT_MS.npx : TIMEOUT_MS.direct,
): Promise<Handshake> {
  const started = Date.now();
  const transport = new StdioClientTransport({
    command,
    args: [...args],
    cwd,
    env: { ...(process.env as Record<string, string>), ...env },
    stderr: "pipe",
  });
  let complaint = "";
  transport.stderr?.on("data", (chunk) => {
    complaint = (complaint + chunk).slice(0, 2_000);
  });
  const client = new Client({ name: "specbrief doctor", version: VERSION });
  const fault = new Promise<never>((_, reject) => {
    // A broken pipe is followed by the exit, which says more.
    client.onerror = (error) => systemCode(error) === "EPIPE" || reject(error);
  });
  const ask = async (): Promise<Handshake> => {
    await client.connect(transport, { timeout });
    // listTools would compile the output schemas, and the bundle has no validator for them.
    const { tools } = await client.request({ method: "tools/list" }, ListToolsResultSchema, { timeout });
    const { name, version } = client.getServerVersion() ?? {};
    return { ok: true, server: `${name} ${version}`, tools: tools.length, milliseconds: Date.now() - started };
  };
  try {
    return await Promise.race([ask(), fault]);
  } catch (error) {
    return { ok: false, problem: problemOf(error, command, timeout, complaint) };
  } finally {
    await client.close();
  }
}
