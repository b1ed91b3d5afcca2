// Gives the built product odd lists and ranges of ids, notes and hook input.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { EXECUTABLE, scratch, startServer } from "./harness.js";
import { seededRandom, specFolder, specName, writeProject } from "./project.js";

const ID_PIECES = [specName(0), "#", "1", "2", "25", "1.1", "..", "-", "–", ",", " ", "next", "~2", "T0", "1e99", "\n"];
const NOTE_PIECES = [
  "\n",
  "\r",
  "- [ ] 9. a",
  "_Requirements: 1.1_",
  "```",
  "<!--",
  "# ",
  "|",
  "\ud83d",
  "温",
  "\0",
  "_",
];
const STATUSES = ["done", "pending", "blocked", "skipped", undefined];
const HOOK_SHARE = 0.02;
/** Notes pile up, and each update reads them all. */
const ROUNDS_A_FILE = 100;

const random = seededRandom(2);
const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
const joined = (pieces: readonly string[]): string =>
  Array.from({ length: 1 + random() * 7 }, () => pick(pieces).repeat(pick([1, 1, 1, 1, 1, 200]))).join("");

function hookInput(root: string): string {
  const odd = (usual: unknown): unknown =>
    random() < 0.8 ? usual : pick([null, -1, [], {}, "", "../..", "\0", 1e300]);
  const input = JSON.stringify({
    hook_event_name: odd(pick(["SessionStart", "PostToolUse"])),
    session_id: odd("one"),
    cwd: odd(root),
    source: odd("compact"),
    tool_name: odd(pick(["Read", "Edit"])),
    tool_input: odd({ file_path: odd(join(root, specFolder(0), "design.md")), offset: odd(2), limit: odd(5) }),
  });
  return random() < 0.9 ? input : input.slice(0, random() * input.length);
}

/** A call may be refused, but with a cause. A note adds and removes no task, and a hook always exits 0. */
export async function faultsOfCalls(rounds: number): Promise<string[]> {
  const root = scratch();
  writeProject(root, 2);
  const server = await startServer(root);
  const faults: string[] = [];
  const attempt = async (name: string, args: object): Promise<void> => {
    const text = (await server.request("tools/call", { name, arguments: args })).result?.content?.[0]?.text;
    if (text === undefined || /^(?:INTERNAL|TIMEOUT)/.test(text))
      faults.push(`${name} ${JSON.stringify(args).slice(0, 200)}: ${text}`);
  };
  const total = async (): Promise<string | undefined> => /^\d+/.exec(await server.call("list_tasks"))?.[0];
  const before = await total();
  const countAgain = async (): Promise<void> => {
    const after = await total();
    if (before === undefined || after !== before) faults.push(`notes turned ${before} tasks into ${after}`);
    writeProject(root, 2);
  };
  for (let round = 1; round <= rounds; round++) {
    if (round % ROUNDS_A_FILE === 0) await countAgain();
    await attempt("get_task", { task_id: pick(["", `${specName(0)}#`]) + joined(ID_PIECES) });
    const id = `${specName(1)}#${pick(["1", "2..4", "5,7"])}`;
    await attempt("update_task", { task_id: id, status: pick(STATUSES), note: joined(NOTE_PIECES) });
    if (random() >= HOOK_SHARE) continue;
    const input = hookInput(root);
    const { status } = spawnSync(process.execPath, [EXECUTABLE, "hook"], { cwd: root, input });
    if (status !== 0) faults.push(`hook ${input}: exit ${status}`);
  }
  await countAgain();
  await server.close();
  return faults;
}
