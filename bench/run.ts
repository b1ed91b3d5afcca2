// The project's benchmark. docs/figures.md gives its method and results. Scales can be given: `npm run bench -- 1 10`.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { TemplateCache } from "../src/project/templates.js";
import { Tracker } from "../src/tracking/tracker.js";
import { medians, memoryOf, percentile, printTable, type Server, scratch, startServer, timed } from "./harness.js";
import { hookFigures } from "./hook.js";
import { QUERIES, specFolder, specName, USUAL_SPECS, writeRepository } from "./project.js";

const ms = (time: number): string => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;
const query = (round: number): string => QUERIES[round % QUERIES.length] ?? "";

function repository(specs: number, commits: number): string {
  const root = scratch();
  writeRepository(root, specs, commits);
  return root;
}

/** Microseconds to record a call of six passages, with the adding up that follows every few hundred. */
function recordingCost(project: string): number {
  const tracker = new Tracker(true, console.error);
  const calls = Array.from({ length: 50_000 }, (_, n) => {
    const served = [1, 2, 3, 4, 5, 6].map((k) => ({
      path: `${specFolder(n % 40)}/design.md`,
      hash: "a",
      start: k * 20,
      end: k * 20 + 9,
      tokens: 200,
    }));
    return { tool: "get_task", project, served, tokens: 1_200 };
  });
  const start = performance.now();
  for (const call of calls) tracker.record(call);
  return ((performance.now() - start) * 1000) / calls.length;
}

async function bareMemory(): Promise<number> {
  const child = spawn(process.execPath, ["-e", "console.log(); process.stdin.resume()"]);
  await once(child.stdout, "data");
  const megabytes = memoryOf(child.pid, "VmHWM");
  child.stdin.end();
  return megabytes;
}

/** Resume, then ten tasks each with its brief, two searches, a section and two updates. */
async function hitRate(server: Server): Promise<number> {
  await server.call("get_phase_context", { phase: "resume" });
  for (let task = 2; task < 12; task++) {
    const task_id = `${specName(0)}#${task}`;
    await server.call("get_task", { task_id });
    await server.call("update_task", { task_id, status: "in_progress" });
    for (const round of [task, task + 3]) await server.call("search_specs", { query: query(round) });
    await server.call("get_spec", { name: specName(0), section: `Part${task}Handler` });
    await server.call("update_task", { task_id, status: "done" });
  }
  const [, hits = 0, misses = 0] = (/(\d+) hits, (\d+) misses/.exec(await server.call("get_context_status")) ?? []).map(
    Number,
  );
  return (100 * hits) / (hits + misses);
}

async function singleFigures(): Promise<string[][]> {
  const templates = await timed(() => new TemplateCache());
  const root = repository(USUAL_SPECS, 1);
  let server = await startServer(root);
  const toolTokens = encode(JSON.stringify((await server.request("tools/list")).result)).length;
  const first = await timed(() => server.call("get-spec-context", { specName: specName(39) }));
  const load = (round: number): Promise<string> => server.call("get-spec-context", { specName: specName(round) });
  const loads = await medians(21, { cold: load, warm: load });
  const listTokens = encode(await server.call("list_tasks", { limit: 15 })).length;
  await server.close();

  const home = scratch();
  await (await startServer(root, home)).close();
  const start = await medians(11, {
    bare: () => spawnSync(process.execPath, ["-e", "0"]),
    ours: async () => {
      server = await startServer(root, home);
      await server.request("tools/list");
    },
    close: () => server.close(),
  });
  server = await startServer(root);
  const hits = await hitRate(server);
  await server.close();

  server = await startServer(repository(USUAL_SPECS, 1_000));
  const lists: number[] = [];
  for (let n = 0; n < 100; n++)
    lists.push(
      await timed(() =>
        server.call("list_tasks", n % 2 ? { spec: specName(n % USUAL_SPECS) } : { limit: n % 4 ? 50 : 500 }),
      ),
    );
  await server.close();
  return [
    ["Recording a call in the ledger", `${recordingCost(root).toFixed(1)} µs`, "under 20 µs"],
    [
      "Start-up to the first `tools/list`",
      `${ms(start.ours)}, ${(start.ours / start.bare).toFixed(1)} × bare node`,
      "3.2 ×",
    ],
    ...(await hookFigures(repository(USUAL_SPECS, 1))),
    ["Loading the templates", ms(templates), "under 10 ms"],
    ["A process's first call, which loads the engine and a spec", ms(first), ""],
    ["Loading a spec, cold", ms(loads.cold), "under 50 ms"],
    ["Loading a spec, warm", ms(loads.warm), "under 5 ms"],
    [
      "`list_tasks` p95 (slowest), 1,000 tasks and 1,000 commits",
      `${ms(percentile(lists, 0.95))} (${ms(Math.max(...lists))})`,
      "under 200 ms",
    ],
    ["Cache hits over a run of 61 calls", `${hits.toFixed(0)}%`, ""],
    ["Tokens of `tools/list`", String(toolTokens), "2,400"],
    ["Tokens to list 15 tasks", String(listTokens), "600"],
  ];
}

async function scaleFigures(scale: number, bare: number): Promise<Record<string, string>> {
  const [root, home] = [repository(USUAL_SPECS * scale, 1), scratch()];
  let server = await startServer(root, home);
  const search = (round: number): Promise<string> => server.call("search_specs", { query: query(round) });
  const cold = await timed(() => search(0));
  const { grep, ...warm } = await medians(scale > 10 ? 7 : 21, {
    grep: (round) =>
      execFileSync("grep", ["-rniE", query(round).replace(" ", "|"), ".kiro"], { cwd: root, maxBuffer: 1 << 30 }),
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
  await server.close();
  server = await startServer(root, home);
  const restarted = await timed(() => search(0));
  await server.close();
  return {
    "`grep -rni`": ms(grep),
    ...Object.fromEntries(
      Object.entries({ ...warm, ...edited }).map(([name, time]) => [
        `${name} (× grep)`,
        `${ms(time)} (${(time / grep).toFixed(2)})`,
      ]),
    ),
    "First search, no disk cache": ms(cold),
    "First search after a restart (× the above)": `${ms(restarted)} (${(restarted / cold).toFixed(2)})`,
    "Peak memory (× bare node)": `${peak.toFixed(0)} MB (${(peak / bare).toFixed(1)})`,
  };
}

const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10, 100];
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
printTable(["Measure", "Figure", "Aim"], await singleFigures());
const [bare, columns] = [await bareMemory(), [] as Record<string, string>[]];
for (const scale of scales) columns.push(await scaleFigures(scale, bare));
printTable(
  ["", ...scales.map((scale) => `${scale * USUAL_SPECS} specs`)],
  Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? "")]),
);
