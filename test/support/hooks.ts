import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BIN } from "./processes.js";

/** Runs a command as Claude Code would, with `input` on stdin. */
export async function fire(input, { args = ["hook"], env = {}, node = [] } = {}) {
  const child = spawn(process.execPath, [...node, BIN, ...args], { env: { ...process.env, ...env } });
  child.stdin.on("error", () => undefined).end(typeof input === "string" ? input : JSON.stringify(input));
  const closed = new Promise((done) => child.on("close", done));
  const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  return { stdout, stderr, status };
}

export const sessionStart = (cwd, source, session_id = "one") => ({
  session_id,
  cwd,
  hook_event_name: "SessionStart",
  source,
});

export const afterTool = (cwd, tool_name, path, { range = {}, ...rest } = {}) => ({
  session_id: "one",
  cwd,
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input: { file_path: join(cwd, path), ...range },
  tool_response: {},
  ...rest,
});
