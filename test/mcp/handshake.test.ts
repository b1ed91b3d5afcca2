import { expect, test } from "vitest";
import { handshake } from "../../src/mcp/handshake.js";
import { TOOLS } from "../../src/tools/registry.js";
import { BIN, cli } from "../support/processes.js";
import { project, scratch } from "../support/project.js";
import { KILN } from "../support/samples.js";

const node = (script) => ({ command: process.execPath, args: ["-e", script], env: { REASON: "no licence" } });
const refusal = { jsonrpc: "2.0", id: 0, error: { code: -32603, message: "busy" } };

test.each([
  ["is not there", { command: "no-such-program", args: [] }, /no-such-program could not be started|it exited/],
  ["exits", node("console.error(process.env.REASON); process.exit(3)"), /^it exited: no licence$/],
  ["prints a banner", node("console.log('Welcome'); process.stdin.resume()"), /not MCP: .*Welcome/],
  ["refuses", node(`process.stdin.on("data", () => console.log('${JSON.stringify(refusal)}'))`), /an error: .*busy/],
])("a command that %s", async (_, launch, problem) => {
  expect(await handshake(launch, scratch())).toEqual({ ok: false, problem: expect.stringMatching(problem) });
});

test("a command that says nothing", async () => {
  expect((await handshake(node("process.stdin.resume()"), scratch(), 100)).problem).toBe("it did not answer in 0.1 s");
});

test("the bundle connects to a server that has output schemas", () => {
  const specbrief = { command: process.execPath, args: [BIN, "--structured"] };
  const root = project({ ...KILN, ".mcp.json": JSON.stringify({ mcpServers: { specbrief } }) });
  expect(JSON.parse(cli(root, "doctor", "--json").stdout).clients[0]).toMatchObject({
    state: "connected",
    detail: expect.stringContaining(`${TOOLS.length} tools`),
  });
});
