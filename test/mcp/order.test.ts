import { writeFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { invoke } from "../../src/tools/wrapper/invoke.js";
import { Runtime } from "../../src/tools/wrapper/runtime.js";
import { READS } from "../../src/tools/wrapper/tool.js";
import { Turns } from "../../src/tools/wrapper/turns.js";
import { open } from "../support/engine.js";
import { setLimits } from "../support/limits.js";
import { startRaw } from "../support/processes.js";
import { project, read, repository } from "../support/project.js";
import { KILN, KILN_TASKS } from "../support/samples.js";

test("reads share a turn, and a write has its own, also after a failure", async () => {
  const turns = new Turns();
  const running = new Map();
  for (const name of ["read 1", "read 2", "write 1", "write 2", "read 3", "read 4"])
    turns
      .take(name.startsWith("read"), () => new Promise((_, fail) => running.set(name, fail)))
      .catch(() => running.delete(name));
  const after = async (name) => {
    running.get(name)?.();
    await nextTurn();
    return [...running.keys()].join();
  };
  expect(await after("nothing")).toBe("read 1,read 2");
  expect(await after("read 2")).toBe("read 1");
  expect(await after("read 1")).toBe("write 1");
  expect(await after("write 1")).toBe("write 2");
  expect(await after("write 2")).toBe("read 3,read 4");
});

test("calls sent together take effect in their order", async () => {
  const root = repository(KILN);
  const server = startRaw(root);
  const replies = await Promise.all([
    server.text("get_task", { task_id: "next" }),
    server.text("update_task", { task_id: "2", status: "in_progress" }),
    server.text("update_task", { task_id: "kiln#2", status: "done" }),
    server.request("resources/read", { uri: "specbrief://spec/kiln" }).then(({ result }) => result.contents[0].text),
    server.text("get_task", { task_id: "next" }),
    server.text("get_context_status"),
  ]);
  expect(replies).toEqual(
    [/^.*kiln#2/, /in_progress/, /is now done/, /\[x\] 2\./, /^.*kiln#3/, /design\.md/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  expect(read(root, KILN_TASKS)).toContain("[x] 2.");
});

describe("a cancelled call", () => {
  const call = (name, args) => ({
    jsonrpc: "2.0",
    id: "dropped",
    method: "tools/call",
    params: { name, arguments: args },
  });
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: "dropped" } };
  const calls = [call("update_task", { task_id: "kiln#2", status: "done" }), call("get_spec", { name: "kiln" })];
  const leavesNoTrace = async (root, server) => {
    expect(await server.text("get_context_status")).toMatch(/Sent 0 of.*\n0 files/);
    expect(read(root, KILN_TASKS)).toBe(KILN[KILN_TASKS]);
    expect(server.messages.map(({ id }) => id)).not.toContain("dropped");
  };

  test.each(calls)("that has not begun leaves no trace: $params.name", async (request) => {
    const root = project(KILN);
    const server = startRaw(root);
    server.child.stdin.write(`${JSON.stringify(request)}\n${JSON.stringify(cancel)}\n`);
    await leavesNoTrace(root, server);
  });

  test.each(calls)("that keeps the process busy leaves no trace: $params.name", async (request) => {
    const root = project(KILN);
    const gate = `${root}.go`;
    // The process stands still at the task file until the cancellation is in its pipe.
    const preload = `
      const real = fs.openSync;
      fs.openSync = (path, ...rest) => {
        if (String(path).endsWith("tasks.md")) {
          fs.writeSync(2, "held");
          do Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
          while (!fs.existsSync(${JSON.stringify(gate)}));
        }
        return real(path, ...rest);
      };`;
    const server = startRaw(root, { preload });
    server.send(request);
    await vi.waitFor(() => expect(server.stderr).toContain("held"), 20_000);
    await new Promise((sent) => server.child.stdin.write(`${JSON.stringify(cancel)}\n`, sent));
    writeFileSync(gate, "");
    await leavesNoTrace(root, server);
  });
});

test("a call that runs out of time stops at its next pause", async () => {
  setLimits({ callMilliseconds: 30 });
  const runtime = new Runtime({ roots: [project(KILN)], allowed: [] });
  let work = Promise.resolve();
  const endless = async (call) => {
    const snapshot = await call.project();
    for (;;) await snapshot.yieldIfBusy();
  };
  const tool = {
    name: "endless",
    effects: READS,
    input: z.object({}),
    result: z.object({}),
    run: (_, call) => (work = endless(call)),
  };
  expect((await invoke(runtime, tool, {})).text).toMatch(/^TIMEOUT: .*0.03 s/);
  await expect(work).rejects.toThrow(/took over/);
  runtime.close();
});

describe("tracking is set by the server's own project", () => {
  const off = { ...KILN, "specbrief.json": '{ "tracking": { "enabled": false } }' };

  test.each([
    [KILN, off, true],
    [off, KILN, false],
  ])("whichever is opened first or last", async (own, other, enabled) => {
    const { call } = open({}, { roots: [] });
    process.env.SPECBRIEF_ROOT = project(own);
    const projectPath = project(other);
    for (const args of [{ projectPath }, {}, { projectPath }]) {
      await call("list_specs", args);
      expect((await call("get_context_status")).enabled).toBe(enabled);
    }
  });

  test("or, where it has none, by the first one used", async () => {
    process.env.SPECBRIEF_ROOT = project();
    const { call } = open({}, { roots: [] });
    for (const files of [off, KILN]) await call("list_specs", { projectPath: project(files) });
    expect((await call("get_context_status")).enabled).toBe(false);
  });
});
