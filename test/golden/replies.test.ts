import { expect, test } from "vitest";
import { today } from "../../src/layouts/dates.js";
import { TOOLS } from "../../src/tools/registry.js";
import { open } from "../support/engine.js";
import { commit, git, repository } from "../support/project.js";
import { callsFor } from "./calls.js";

const LAYOUTS = [
  "spec-workflow",
  "kiro",
  "spec-kit",
  "gsd",
  "openspec",
  "flat",
  "guides",
  "backlog",
  "superpowers",
  "conductor",
  "agent-os",
  "bmad",
  "task-master",
];
/** What depends on the clock, the machine or the state of the caches. */
const VARYING = new Set(["time", "uptimeSeconds", "project", "cache"]);

function transcript(tool, args, { ok, text, result }, root) {
  // A field that only repeats the reply's text is shown by its length.
  const shorten = (key, value) =>
    VARYING.has(key) && (key !== "time" || typeof value === "number")
      ? "…"
      : typeof value === "string" && value.length > 60 && text.includes(value)
        ? `${value.slice(0, 24)}…${value.length}`
        : value;
  return `=== ${tool} ${JSON.stringify(args)}\n${text}\n${ok ? `--- ${JSON.stringify(result, shorten)}\n` : ""}`
    .replaceAll(root, "ROOT")
    .replace(new RegExp(`(?<=[/_])${today().replaceAll("-", "-?")}`, "g"), "TODAY")
    .replace(/\d{8}-\d{6}-[0-9a-f]{6}/g, "ID")
    .replace(/^\d\d:\d\d:\d\d |up \d+ s|^Cache: .*/gm, "…");
}

// To accept a change of replies, run `npx vitest run test/golden -u` and read the diff.
test.each(LAYOUTS)("the replies on a %s project are as recorded", async (layout) => {
  const { default: sample } = await import(`./projects/${layout}.ts`);
  const root = repository({ ...sample.files, [sample.source]: "export {};\n" }, "2031-03-01T09:00:00Z");
  if (sample.branch) git(root, ["switch", "-c", sample.branch]);
  commit(root, { [sample.source]: "export const ready = true;\n" }, "Begin task 2.1", "2031-03-02T09:00:00Z");

  const survey = open(root);
  const { tasks, next } = await survey.call("list_tasks", { archived: true });
  const names = (await survey.call("list_specs", { archived: true })).specs.map(({ name }) => name);
  const current = names.filter((name) => next?.startsWith(`${name}#`) || sample.source.includes(`/${name}/`));
  const calls = callsFor(sample, [...new Set([...(sample.names ?? current), ...names])], tasks);
  expect(new Set(calls.map(([tool]) => tool))).toEqual(new Set(TOOLS.map(({ name }) => name)));

  const { attempt } = open(root);
  const replies = [];
  for (const [tool, args] of calls) replies.push(transcript(tool, args, await attempt(tool, args), root));
  await expect(replies.join("\n")).toMatchFileSnapshot(`./replies/${layout}.txt`);
});
