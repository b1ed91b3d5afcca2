// Shows whether memory stays flat over many calls with edits between them, and across many projects.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { memoryOf, printTable, scratch, startServer } from "./harness.js";
import { QUERIES, specFiles, specFolder, specName, TASKS_A_SPEC, writeProject, writeRepository } from "./project.js";

const [CALLS, PROJECTS, SPECS, SAMPLES] = [50_000, 1_000, 10, 5];

async function sample(
  steps: number,
  label: string,
  root: string,
  step: (n: number) => [string, object],
): Promise<void> {
  const server = await startServer(root);
  const [counts, sizes] = [[] as string[], [] as string[]];
  for (let n = 1; n <= steps; n++) {
    await server.call(...step(n));
    if (n % (steps / SAMPLES) !== 0) continue;
    counts.push(String(n));
    sizes.push(`${memoryOf(server.pid, "VmRSS").toFixed(0)} MB`);
  }
  await server.close();
  printTable([label, ...counts], [["Memory", ...sizes]]);
}

const root = scratch();
writeRepository(root, SPECS, 50);
const texts = Array.from({ length: SPECS }, (_, index) => specFiles(index));
await sample(CALLS, "Calls", root, (n) => {
  const spec = Math.floor(n / 7) % SPECS;
  const path = `${specFolder(spec)}/${n % 40 ? "design" : "tasks"}.md`;
  // Each edit brings a word that was never seen before.
  if (n % 10 === 0) writeFileSync(join(root, path), `${texts[spec]?.[path]}\nNote ${n.toString(36)}x${n}.\n`);
  const calls: [string, object][] = [
    ["search_specs", { query: QUERIES[n % QUERIES.length] }],
    ["get_task", { task_id: `${specName(spec)}#${(n % TASKS_A_SPEC) + 1}` }],
    ["list_tasks", { limit: 15 }],
    ["get_spec", { name: specName(spec), section: "2.1" }],
    ["get_task", { task_id: `${specName(spec)}#${(n % 20) + 1}..${(n % 20) + 3}` }],
    ["get_file_context", { files: [`src/area${spec}/part${(n % TASKS_A_SPEC) + 1}.ts`] }],
  ];
  return calls[n % calls.length] as [string, object];
});

await sample(PROJECTS, "Projects", root, () => {
  const projectPath = scratch();
  writeProject(projectPath, 2);
  return ["search_specs", { query: QUERIES[0], projectPath }];
});
