import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { open } from "../support/engine.js";
import { setLimits } from "../support/limits.js";
import { connect, startRaw } from "../support/processes.js";
import { project } from "../support/project.js";
import { KILN } from "../support/samples.js";

test("every tool says that it reaches nothing beyond this machine", async () => {
  const { tools } = (await startRaw(project()).request("tools/list")).result;
  expect(new Set(tools.map(({ annotations }) => annotations.openWorldHint))).toEqual(new Set([false]));
});

test("a bad request gets the protocol's code and a plain message", async () => {
  const server = startRaw(project(KILN));
  const completing = (ref) => ({ ref, argument: { name: "spec", value: "" } });
  for (const [method, params, code, message] of [
    ["tools/call", { name: "get_tasks" }, -32602, /^NOT_FOUND: No tool .*get_task/],
    ["tools/call", { name: 7 }, -32602, /^INVALID_ARGUMENT: params.name: [^{\n]+$/],
    ["tools/call", { name: "list_specs", arguments: [] }, -32602, /^INVALID_ARGUMENT: params.arguments: [^{\n]+$/],
    ["resources/read", {}, -32602, /^INVALID_ARGUMENT: params.uri/],
    ["resources/read", { uri: "specbrief://spec/absent" }, -32002, /^NOT_FOUND/],
    ["resources/read", { uri: "specbrief://steering/absent" }, -32002, /^NOT_FOUND: .*tech/],
    ["resources/read", { uri: "specbrief://template/absent" }, -32002, /design/],
    ["resources/read", { uri: "specbrief://spec/%" }, -32002, /^NOT_FOUND/],
    ["resources/subscribe", { uri: "specbrief://template/absent" }, -32002, /^NOT_FOUND/],
    ["resources/list", { cursor: "bent" }, -32602, /^INVALID_ARGUMENT/],
    ["prompts/get", { name: "absent" }, -32602, /^NOT_FOUND: No prompt/],
    ["completion/complete", completing({ type: "ref/prompt", name: "absent" }), -32602, /^NOT_FOUND: No prompt/],
    ["completion/complete", completing({ type: "ref/resource", uri: "other://{spec}" }), -32602, /^NOT_FOUND/],
  ]) {
    const { error } = await server.request(method, params);
    expect([params, error]).toEqual([params, { code, message: expect.stringMatching(message) }]);
  }
});

test("a client shows an error's prefix once", async () => {
  const { client } = await connect(project(KILN));
  await expect(client.getPrompt({ name: "absent" })).rejects.toThrow(/^MCP error -32602: NOT_FOUND/);
});

test("null stands for what is left out", async () => {
  const server = startRaw(project(KILN));
  const call = await server.request("tools/call", { name: "list_specs", arguments: null, _meta: null });
  expect(call.result.content[0].text).toContain("kiln");
  expect((await server.request("prompts/get", { name: "resume", arguments: null })).result.messages).toHaveLength(1);
  expect((await server.request("resources/list", null)).result.resources).not.toEqual([]);
});

describe("input", () => {
  const answersTo = async (input) => {
    const server = startRaw(project(KILN));
    server.child.stdin.write(input);
    expect(await server.close()).toBe(0);
    return server.messages.filter(({ id }) => id !== 1).map(({ id, error }) => [id, error?.code]);
  };
  const ping = '{"jsonrpc":"2.0","id":"last","method":"ping"}';
  const pong = ["last", undefined];

  test("that is not JSON-RPC is answered by its id, unless nobody waits", async () => {
    const input = [
      '{"id":"old","method":"ping"}',
      '{"jsonrpc":"2.0","id":8,"method":3}',
      '[{"jsonrpc":"2.0","id":9,"method":"ping"}]',
      '{"jsonrpc":"2.0","id":10,"result":4}',
      '{"method":"notifications/initialized"}',
      `${ping}\n`,
    ];
    expect(await answersTo(input.join("\n"))).toEqual([["old", -32600], [8, -32600], [9, -32600], pong]);
  });

  test("may have blank lines, CRLF, a byte order mark and no last line end", async () => {
    expect(await answersTo(`\n \r\n\uFEFF${ping}\r\n\n${ping}`)).toEqual([pong, pong]);
  });

  test("over the limit is refused by its id, wherever that stands, and the server goes on", async () => {
    setLimits({ messageBytes: 100_000 });
    const params = { name: "search_specs", arguments: { query: "x".repeat(300_000), id: 5 } };
    const input = [
      { jsonrpc: "2.0", id: "first", method: "tools/call", params },
      { method: "tools/call", params, jsonrpc: "2.0", id: 7 },
      { method: "tools/call", params },
    ].map((message) => JSON.stringify(message));
    expect(await answersTo([...input, ping].join("\n"))).toEqual([
      ["first", -32600],
      [7, -32600],
      [null, -32600],
      pong,
    ]);
  });
});

describe("the client's roots", () => {
  const start = () => {
    const server = startRaw(project(), { capabilities: { roots: {} } });
    const asked = () => server.messages.filter(({ method }) => method === "roots/list");
    const answer = async (attempt, roots) => {
      await vi.waitFor(() => expect(asked().length).toBeGreaterThan(attempt), 20_000);
      server.send({ id: asked()[attempt].id, result: { roots } });
    };
    return { server, asked, answer, kiln: { uri: pathToFileURL(project(KILN)).href } };
  };

  test("are used although some are bad", async () => {
    const { server, answer, kiln } = start();
    const reply = server.text("list_specs");
    await answer(0, [{ uri: "untitled:notes" }, null, { uri: "file:///a%2Fb" }, kiln]);
    expect(await reply).toContain("kiln");
  });

  test("count when they come late", async () => {
    setLimits({ rootsMilliseconds: 50 });
    const { server, answer, kiln } = start();
    expect(await server.text("list_specs")).toMatch(/^NO_PROJECT/);
    await answer(0, [kiln]);
    expect(await server.text("list_specs")).toContain("kiln");
  });

  test("are asked for again after a failure", async () => {
    const { server, asked, answer, kiln } = start();
    const first = server.text("list_specs");
    await answer(0, "none");
    expect(await first).toMatch(/^NO_PROJECT/);
    const second = server.text("list_specs");
    await answer(1, [kiln]);
    expect([await second, await server.text("list_specs"), asked().length]).toEqual([
      expect.stringContaining("kiln"),
      expect.stringContaining("kiln"),
      2,
    ]);
  });

  test("are not waited for without end", async () => {
    setLimits({ rootsMilliseconds: 20 });
    const { server, asked } = start();
    for (let call = 0; call < 5; call++) await server.text("list_specs");
    expect(asked()).toHaveLength(3);
  });
});

test("a bug of ours says so and logs its stack, and a failure of the system does not", async () => {
  const { engine, text } = open(KILN);
  const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  vi.spyOn(engine, "open")
    .mockRejectedValueOnce(Object.assign(new Error("denied"), { code: "EACCES" }))
    .mockRejectedValueOnce(Object.assign(new TypeError("no path"), { code: "ERR_INVALID_ARG_TYPE" }));
  const replies = [await text("list_specs"), await text("list_specs")];
  const lines = logged.mock.calls.flat();
  logged.mockRestore();
  expect(replies).toEqual([
    expect.stringMatching(/^IO_ERROR: permission denied/),
    expect.stringMatching(/^INTERNAL: This is a bug in specbrief.*no path/),
  ]);
  expect(lines).toEqual([expect.stringMatching(/TypeError: no path\n\s+at /)]);
});
