import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BUNDLE, PACKAGE_ROOT } from "../../src/base/installation.js";
import { project } from "./project.js";

export const BIN = join(PACKAGE_ROOT, BUNDLE);
export const isPosix = process.platform !== "win32";

export const cli = (cwd, ...args) => spawnSync(process.execPath, [BIN, ...args], { cwd, encoding: "utf8" });

/** The built server behind the SDK's own client. */
export async function connect(
  cwd,
  {
    flags = [],
    env = {},
    launch = { command: process.execPath, args: [BIN] },
    client = new Client({ name: "test", version: "1" }),
  } = {},
) {
  await client.connect(
    new StdioClientTransport({
      command: launch.command,
      args: [...launch.args, ...flags],
      cwd,
      env: { ...process.env, ...env },
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  return {
    client,
    text: async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text,
  };
}

/** The built server on bare pipes. `preload` is code that runs first in its process, with `fs` at hand, to stage a fault. */
export function startRaw(cwd, { env = {}, preload = "", shell = "", capabilities = {} } = {}) {
  const hook = join(project({ "hook.cjs": `const fs = require("node:fs");\n${preload}` }), "hook.cjs");
  const command = [process.execPath, "--require", hook, BIN];
  const [program, ...args] = shell ? ["sh", "-c", `${shell}; exec "$@"`, "sh", ...command] : command;
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const [waiting, messages] = [new Map(), []];
  const server = {
    child,
    messages,
    stderr: "",
    exited: new Promise((done) => child.on("close", (status, signal) => done(status ?? signal))),
  };
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => undefined);
  child.stderr.on("data", (chunk) => {
    server.stderr += chunk;
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    messages.push(JSON.parse(line));
    if (!messages.at(-1).method) waiting.get(messages.at(-1).id)?.(messages.at(-1));
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method, params = {}) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      send({ id: waiting.size, method, params });
    });
  request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities,
    clientInfo: { name: "test", version: "1" },
  });
  return Object.assign(server, {
    send,
    request,
    text: async (name, args = {}) => (await request("tools/call", { name, arguments: args })).result.content[0].text,
    close: () => {
      child.stdin.end();
      return server.exited;
    },
  });
}
