import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BUNDLE, PACKAGE_ROOT } from "../src/base/installation.js";

// Loading extra certificates would double the time of bare node, and so flatter every ratio to it.
delete process.env.NODE_EXTRA_CA_CERTS;

const top = mkdtempSync(join(tmpdir(), "specbrief-bench-"));
process.on("exit", () => rmSync(top, { recursive: true, force: true }));

export const EXECUTABLE: string = join(PACKAGE_ROOT, BUNDLE);

export const scratch = (): string => mkdtempSync(join(top, "d"));

export const homeIn = (home: string): Record<string, string> => ({
  XDG_CACHE_HOME: join(home, "cache"),
  XDG_STATE_HOME: join(home, "state"),
});

Object.assign(process.env, homeIn(scratch()));

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Each action's median time. They take turns, so that noise falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  actions: Record<Name, (round: number) => unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<(round: number) => unknown>(actions).map(([name, action]) => ({
    name,
    action,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++)
    for (const { action, times } of entries) times.push(await timed(() => action(round)));
  return Object.fromEntries(entries.map(({ name, times }) => [name, percentile(times, 0.5)])) as Record<Name, number>;
}

/** In MB. Only Linux tells the peak; elsewhere it is the size now. */
export function memoryOf(pid: number | undefined, field: "VmHWM" | "VmRSS"): number {
  const status = `/proc/${pid}/status`;
  const kilobytes = existsSync(status)
    ? new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(status, "utf8"))?.[1]
    : execFileSync("ps", ["-o", "rss=", "-p", String(pid)]);
  return Number(kilobytes) / 1024;
}

interface Reply {
  readonly id?: number;
  readonly result?: { readonly isError?: boolean; readonly content?: { text: string }[] };
}

export interface Server {
  readonly pid: number | undefined;
  /** How many calls have run out of time. */
  readonly timeouts: number;
  request(method: string, params?: object): Promise<Reply>;
  /** Calls again after a timeout, as the reply says to, and throws on any other failure. */
  call(name: string, args?: object): Promise<string>;
  close(): Promise<unknown>;
}

export async function startServer(cwd: string, home = scratch()): Promise<Server> {
  const child = spawn(process.execPath, [EXECUTABLE], {
    cwd,
    env: { ...process.env, ...homeIn(home) },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const waiting = new Map<number | undefined, (reply: Reply) => void>();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const reply: Reply = JSON.parse(line);
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  let id = 0;
  const request = (method: string, params = {}): Promise<Reply> =>
    new Promise((resolve) => {
      waiting.set(++id, resolve);
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    });
  let timeouts = 0;
  const call = async (name: string, args = {}): Promise<string> => {
    const { result } = await request("tools/call", { name, arguments: args });
    const text = result?.content?.[0]?.text ?? "";
    if (text.startsWith("TIMEOUT")) {
      timeouts++;
      return call(name, args);
    }
    if (!result || result.isError) throw new Error(`${name}: ${text}`);
    return text;
  };
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  return {
    pid: child.pid,
    get timeouts() {
      return timeouts;
    },
    request,
    call,
    close: () => new Promise((resolve) => child.on("close", resolve).stdin.end()),
  };
}

export const ms = (time: number): string => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log(`${[header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}
