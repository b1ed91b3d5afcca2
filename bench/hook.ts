import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXECUTABLE, medians } from "./harness.js";
import { specName } from "./project.js";

const GOVERNED = "src/governed/handler.ts";
const LOOSE = "src/loose/other.ts";

/** The hook after a Read, with warm caches. The one that speaks is in a new session each time. */
export async function hookFigures(root: string): Promise<string[][]> {
  for (const path of [GOVERNED, LOOSE]) {
    mkdirSync(join(root, path, ".."), { recursive: true });
    writeFileSync(join(root, path), "export const limit = compute(retries, delay);\n".repeat(200));
  }
  writeFileSync(join(root, "specbrief.json"), JSON.stringify({ covers: { "src/governed/**": specName(0) } }));
  const read = (path: string, session_id: string): void => {
    const call = { tool_name: "Read", tool_input: { file_path: join(root, path) } };
    const input = JSON.stringify({ session_id, cwd: root, hook_event_name: "PostToolUse", ...call });
    const spoke = execFileSync(process.execPath, [EXECUTABLE, "hook"], { input }).length > 0;
    if (spoke !== (path === GOVERNED)) throw new Error(`The hook ${spoke ? "spoke" : "was silent"} on ${path}.`);
  };
  for (const session of ["first", "second"]) read(GOVERNED, session);
  const { bare, silent, speaking } = await medians(11, {
    bare: () => execFileSync(process.execPath, ["-e", "0"]),
    silent: () => read(LOOSE, "first"),
    speaking: (round) => read(GOVERNED, `session ${round}`),
  });
  const figure = (time: number): string => `${Math.round(time)} ms, ${(time / bare).toFixed(1)} × bare node`;
  return [
    ["A hook with nothing to say", figure(silent)],
    ["A hook that speaks", figure(speaking)],
  ];
}
