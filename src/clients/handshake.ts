import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { causeOf } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { clip } from "../base/text.js";
import type { Launch } from "./launch.js";

/** npx may have to build the package first. */
const TIMEOUT_MS = { npx: 90_000, direct: 15_000 };

export type Handshake =
  { ok: true; server: string; tools: number; milliseconds: number } | { ok: false; problem: string };

interface Reply {
  readonly id?: number;
  readonly error?: { readonly message?: string };
  readonly result?: { readonly serverInfo?: { name?: string; version?: string }; readonly tools?: unknown[] };
}

/** Starts a server as a client would, and asks for its tools in plain JSON-RPC. */
export function handshake(
  { command, args }: Launch,
  cwd: string,
  env: Record<string, string> = {},
): Promise<Handshake> {
  const started = Date.now();
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, windowsHide: true });
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const limit = [command, ...args].includes("npx") ? TIMEOUT_MS.npx : TIMEOUT_MS.direct;
  let complaint = "";
  let server = "";
  let timer: NodeJS.Timeout;
  return new Promise<Handshake>((resolve) => {
    const fail = (problem: string): void => resolve({ ok: false, problem });
    timer = setTimeout(() => fail(`it did not answer in ${limit / 1000} s`), limit);
    child.on("error", (error) => fail(`${command} could not be started: ${causeOf(error)}`));
    child.on("close", (status) =>
      fail(`it exited with status ${status}: ${clip(complaint.trim().replace(/\s+/g, " "), 300)}`),
    );
    child.stdin.on("error", () => undefined);
    child.stderr.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(0, 2_000);
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      let reply: Reply;
      try {
        reply = JSON.parse(line) ?? {};
      } catch {
        return fail(`it printed something that is not JSON-RPC: ${clip(line, 100)}`);
      }
      if (reply.error) fail(`it answered with an error: ${reply.error.message}`);
      else if (reply.id === 1) {
        server = `${reply.result?.serverInfo?.name} ${reply.result?.serverInfo?.version}`;
        send({ method: "notifications/initialized" });
        send({ id: 2, method: "tools/list" });
      } else if (reply.id === 2)
        resolve({ ok: true, server, tools: reply.result?.tools?.length ?? 0, milliseconds: Date.now() - started });
    });
    send({
      id: 1,
      method: "initialize",
      params: {
        protocolVersion: "2025-11-25",
        capabilities: {},
        clientInfo: { name: "specbrief doctor", version: VERSION },
      },
    });
  }).finally(() => {
    clearTimeout(timer);
    child.stdin.end();
    child.kill();
    child.stdout.destroy();
    child.stderr.destroy();
  });
}
