// The figures that are taken at each size of project, beside the searches that an agent would run instead.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { medians, memoryOf, ms, scratch, startServer, timed } from "./harness.js";
import { query, sourcePath, specFolder, specName, writeRepository } from "./project.js";

export type Column = Record<string, string>;
type Actions = Record<string, (round: number) => unknown>;

export const HAS_RIPGREP: boolean = spawnSync("rg", ["--version"]).status === 0;
export const COMMITS_A_SPEC = 12.5;
const AUTHOR = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgSign=false"];
const UNFINISHED = /^Still indexing: searched ([\d,]+ of [\d,]+)/m;

function rivalsIn(root: string, folders: readonly string[]): Actions {
  const searchWith = (program: string, flags: string) => (round: number) =>
    execFileSync(program, [flags, query(round).replace(" ", "|"), ...folders], { cwd: root, maxBuffer: 1 << 30 });
  return { grep: searchWith("grep", "-rniE"), ...(HAS_RIPGREP && { rg: searchWith("rg", "-ni") }) };
}

function besideRivals({ grep = Number.NaN, rg, ...ours }: Record<string, number>): Column {
  const shares = (time: number): string =>
    [grep, ...(rg === undefined ? [] : [rg])].map((rival) => (time / rival).toFixed(2)).join(", ");
  return {
    "`grep -rni`": ms(grep),
    "`rg -ni`": rg === undefined ? "not on the PATH" : ms(rg),
    ...Object.fromEntries(Object.entries(ours).map(([name, time]) => [name, `${ms(time)} (${shares(time)})`])),
  };
}

const memory = (peak: number, bare: number): string => `${peak.toFixed(0)} MB (${(peak / bare).toFixed(1)})`;

/** `bare` is the memory of Node alone. */
export async function specFigures(specs: number, bare: number): Promise<Column> {
  const root = scratch();
  const home = scratch();
  writeRepository(root, specs, 1);
  let server = await startServer(root, home);
  const search = (round: number): Promise<string> => server.call("search_specs", { query: query(round) });
  const began = performance.now();
  const part = UNFINISHED.exec(await search(0))?.[1];
  const first = performance.now() - began;
  for (let isPartial = part !== undefined; isPartial; ) isPartial = UNFINISHED.test(await search(0));
  const whole = performance.now() - began;
  const warm = await medians(specs > 400 ? 7 : 21, {
    ...rivalsIn(root, [".kiro"]),
    "Warm search": search,
    "`list_tasks`": () => server.call("list_tasks", { limit: 15 }),
    "`get_task`": (round) => server.call("get_task", { task_id: `${specName(3)}#${round + 1}` }),
    "`get-spec-context`": () => server.call("get-spec-context", { specName: specName(3) }),
  });
  const edited = await medians(5, {
    "Search right after an edit": (round) => {
      appendFileSync(join(root, specFolder(3), "design.md"), `\nEdit ${round}.\n`);
      return search(round);
    },
  });
  const peak = memoryOf(server.pid, "VmHWM");
  const { timeouts } = server;
  await server.close();
  server = await startServer(root, home);
  const restarted = await timed(() => search(0));
  await server.close();
  return {
    ...besideRivals({ ...warm, ...edited }),
    "First search, no disk cache": part ? `${ms(first)}, of ${part} documents` : ms(first),
    "Until a search covers every document": ms(whole),
    "First search after a restart": ms(restarted),
    "Calls that timed out": String(timeouts + server.timeouts),
    "Peak memory (× bare node)": memory(peak, bare),
  };
}

export async function sourceFigures(specs: number, bare: number): Promise<Column> {
  const root = scratch();
  writeRepository(root, specs, specs * COMMITS_A_SPEC, { source: true });
  const server = await startServer(root);
  const calls = {
    "`get_task`": (round: number) => server.call("get_task", { task_id: `${specName(3)}#${round + 1}` }),
    "`get_file_context`": (round: number) => server.call("get_file_context", { files: [sourcePath(3, round + 1)] }),
    Search: (round: number) => server.call("search_specs", { query: query(round) }),
    "`check_specs` for drift": () => server.call("check_specs", { check: "drift" }),
  };
  const firsts: Column = {};
  for (const [name, call] of Object.entries(calls)) firsts[`${name}, first call`] = ms(await timed(() => call(0)));
  const warm = await medians(specs > 40 ? 7 : 21, { ...rivalsIn(root, [".kiro", "src"]), ...calls });
  const committed = await medians(5, {
    commit: (round) => {
      appendFileSync(join(root, sourcePath(3, 1)), `// Edit ${round}.\n`);
      execFileSync("git", [...AUTHOR, "commit", "-qam", "Edit"], { cwd: root });
    },
    brief: calls["`get_task`"],
  });
  const peak = memoryOf(server.pid, "VmHWM");
  await server.close();
  return {
    ...besideRivals(warm),
    "`get_task` right after a commit": ms(committed.brief),
    ...firsts,
    "Calls that timed out": String(server.timeouts),
    "Peak memory (× bare node)": memory(peak, bare),
  };
}
