import { Client as NextClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as NextTransport } from "@modelcontextprotocol/client/stdio";
import {
  ResourceListChangedNotificationSchema,
  ResourceUpdatedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test, vi } from "vitest";
import { TOOLS } from "../../src/tools/registry.js";
import { tokens } from "../support/engine.js";
import { BIN, cli, connect } from "../support/processes.js";
import { project, write } from "../support/project.js";
import { KILN, KILN_TASKS } from "../support/samples.js";

const ARGUMENTS = {
  task_id: "kiln#2",
  status: "done",
  query: "relay",
  name: "kiln",
  specName: "kiln",
  phase: "resume",
  template: "design",
};

test("lists 16 flat tools within 1,800 tokens, and says when to call them", async () => {
  const { client } = await connect(project());
  const listed = await client.listTools();
  expect(listed.tools).toHaveLength(16);
  expect(tokens(JSON.stringify(listed))).toBeLessThanOrEqual(1_800);
  expect(JSON.stringify(listed)).not.toMatch(/anyOf|oneOf|\$ref|"null"|outputSchema/);
  expect(client.getInstructions()).toMatch(/^.{100,2000}$/s);
});

test.each([[[]], [["--structured"]]])("every tool answers with flags %j", async (flags) => {
  const { client } = await connect(project(KILN), { flags });
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    const result = await client.callTool({
      name,
      arguments: {
        ...Object.fromEntries((inputSchema.required ?? []).map((key) => [key, ARGUMENTS[key]])),
        ...{ get_file_context: { files: ["src/a.ts"] }, update_task: { status: "done" } }[name],
      },
    });
    expect([name, result.isError, result.content.length, "structuredContent" in result]).toEqual([
      name,
      undefined,
      1,
      flags.length > 0,
    ]);
  }
});

test("the 2.x client connects", async () => {
  const client = new NextClient({ name: "test", version: "1" });
  await client.connect(
    new NextTransport({ command: process.execPath, args: [BIN, "--structured"], cwd: project(KILN), env: process.env }),
  );
  expect((await client.listTools()).tools).toHaveLength(TOOLS.length);
  expect((await client.callTool({ name: "get_task", arguments: { task_id: "next" } })).structuredContent.id).toBe(
    "kiln#2",
  );
  await client.close();
});

test.each([
  ["get_spec", { name: "kiln", maxToken: 5 }, /^INVALID_ARGUMENT: .*did you mean maxTokens/],
  ["get_spec", { name: "kiln", outline: "maybe" }, /^INVALID_ARGUMENT: outline must be true or false/],
  ["list_tasks", { limit: 501 }, /^INVALID_ARGUMENT: limit must be at most 500/],
])("%s with %j is a coded error", async (name, args, expected) => {
  expect(await (await connect(project(KILN))).client.callTool({ name, arguments: args })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(expected) }],
  });
});

test("--read-only and --tools narrow what is served", async () => {
  const { client, text } = await connect(project(KILN), { flags: ["--read-only", "--tools", "get_task,update_task"] });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["get_task"]);
  expect(await text("update_task", ARGUMENTS)).toMatch(/^UNSUPPORTED/);
  expect(cli(project(), "--tools", "get_tsk")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("get_task"),
  });
});

describe("resources", () => {
  test("are paged, read and completed", async () => {
    const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`docs/specs/room/${n}.md`, `Room ${n}.`]));
    const { client } = await connect(project({ ...KILN, ...many }));
    const first = await client.listResources();
    const all = [...first.resources, ...(await client.listResources({ cursor: first.nextCursor })).resources];
    expect([first.resources.length, new Set(all.map(({ uri }) => uri)).size]).toEqual([100, 121 + 2 + 8]);
    const textOf = async (name) =>
      (await client.readResource({ uri: all.find((each) => each.name === name).uri })).contents[0].text;
    expect(await Promise.all(["spec: room/7", "steering: tech", "template: tasks"].map(textOf))).toEqual(
      ["Room 7.", "small board", "# Tasks"].map((text) => expect.stringContaining(text)),
    );
    const { completion } = await client.complete({
      ref: { type: "ref/resource", uri: "specbrief://spec/{name}" },
      argument: { name: "name", value: "Ki" },
    });
    expect(completion.values).toEqual(["kiln"]);
    await expect(client.readResource({ uri: "specbrief://spec/absent" })).rejects.toThrow(/NOT_FOUND/);
  });

  test("a subscriber hears of a change to its resource and no other", async () => {
    const root = project(KILN);
    const { client } = await connect(root);
    const [updated, listChanges] = [new Set(), []];
    client.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => void updated.add(params.uri));
    client.setNotificationHandler(ResourceListChangedNotificationSchema, (note) => void listChanges.push(note));
    await client.listResources();
    for (const uri of ["specbrief://spec/kiln", "specbrief://steering/tech"]) await client.subscribeResource({ uri });
    write(root, { [KILN_TASKS]: "- [x] 1. All", ".kiro/specs/new/design.md": "" });
    await vi.waitFor(
      () => expect([[...updated], listChanges.length > 0]).toEqual([["specbrief://spec/kiln"], true]),
      20_000,
    );
  });
});

test("prompts carry the brief, the position and the next document's context", async () => {
  const { client } = await connect(project({ ...KILN, ".kiro/specs/door/requirements.md": "It shuts." }));
  const prompt = async (name, args) => (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  expect((await client.listPrompts()).prompts).toHaveLength(3);
  expect(await prompt("next-task")).toContain("soak for ten minutes");
  expect(await prompt("resume")).toContain("1 done, 2 pending");
  expect(await prompt("write-next-document", { spec: "door" })).toMatch(
    /Write it to .kiro\/specs\/door\/design.md.*It shuts/s,
  );
});
