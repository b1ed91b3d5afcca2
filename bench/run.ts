// The project's benchmark. docs/figures.md gives its method and results. Scales can be given: `npm run bench -- 1 10`.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpus, loadavg } from "node:os";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { inFigures } from "../src/base/limits.js";
import { TemplateCache } from "../src/project/templates.js";
import { Tracker } from "../src/tracking/tracker.js";
import { medians, memoryOf, ms, percentile, printTable, type Server, scratch, startServer, timed } from "./harness.js";
import { hookFigures } from "./hook.js";
import { query, specFolder, specName, TASKS_A_SPEC, USUAL_SPECS, writeRepository } from "./project.js";
import { COMMITS_A_SPEC, type Column, HAS_RIPGREP, sourceFigures, specFigures } from "./scales.js";

const MOST_SPECS_WITH_SOURCE = 400;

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

/** The median of three servers that have no cache. Each spec has 25 source files, and half its tasks are open. */
async function coldDrift(specs: number): Promise<number> {
  const root = scratch();
  writeRepository(root, specs, specs * COMMITS_A_SPEC, { source: true });
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    const server = await startServer(root);
    times.push(await timed(() => server.call("check_specs", { check: "drift" })));
    await server.close();
  }
  return percentile(times, 0.5);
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
  server = await startServer(root, home);
  await server.request("tools/list");
  await server.close();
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
    ["Recording a call in the ledger", `${recordingCost(root).toFixed(1)} µs`],
    ["Start-up to the first `tools/list`", `${ms(start.ours)}, ${(start.ours / start.bare).toFixed(1)} × bare node`],
    ...(await hookFigures(repository(USUAL_SPECS, 1))),
    ["Loading the templates", ms(templates)],
    ["A process's first call, which loads the engine and a spec", ms(first)],
    ["Loading a spec, cold", ms(loads.cold)],
    ["Loading a spec, warm", ms(loads.warm)],
    [
      "`list_tasks` p95 (slowest), 1,000 tasks and 1,000 commits",
      `${ms(percentile(lists, 0.95))} (${ms(Math.max(...lists))})`,
    ],
    ["A first check of drift: 100 specs, 2,500 source files, 1,250 commits", ms(await coldDrift(100))],
    ["Cache hits over a run of 61 calls", `${hits.toFixed(0)}%`],
    ["Tokens of `tools/list`", String(toolTokens)],
    ["Tokens to list 15 tasks", String(listTokens)],
  ];
}

async function printColumns(
  sizes: readonly number[],
  heading: (specs: number) => string,
  figures: (specs: number, bare: number) => Promise<Column>,
): Promise<void> {
  if (sizes.length === 0) return;
  const bare = await bareMemory();
  const columns: Column[] = [];
  for (const specs of sizes) columns.push(await figures(specs, bare));
  printTable(
    ["", ...sizes.map(heading)],
    Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? "")]),
  );
}

const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10, 100];
const sizes = scales.map((scale) => scale * USUAL_SPECS);
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
console.log(`Load average: ${loadavg()[0]?.toFixed(1)}\n`);
printTable(["Measure", "Figure"], await singleFigures());
console.log(
  HAS_RIPGREP
    ? "In brackets: the time as a share of grep's, and of ripgrep's.\n"
    : "In brackets: the time as a share of grep's. ripgrep is left out, as `rg` is not on the PATH.\n",
);
await printColumns(sizes, (specs) => `${inFigures(specs)} specs`, specFigures);
await printColumns(
  sizes.filter((specs) => specs <= MOST_SPECS_WITH_SOURCE),
  (specs) =>
    `${specs} specs, ${inFigures(specs * TASKS_A_SPEC)} source files, ${inFigures(specs * COMMITS_A_SPEC)} commits`,
  sourceFigures,
);
