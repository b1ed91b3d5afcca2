import { execSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { WORKSPACE_FOLDER } from "../../src/clients/clients.js";
import { ownLaunch, shellLine } from "../../src/clients/launch.js";
import { BIN, cli, isPosix } from "../support/processes.js";
import { lines, project, read, scratch } from "../support/project.js";
import { KILN } from "../support/samples.js";

const SETTINGS = ".claude/settings.json";
const doctor = (root, ...flags) => JSON.parse(cli(root, "doctor", "--json", ...flags).stdout);

test("Claude Code gets the server, its read-only tools and a hook that works", () => {
  const root = project({ ...KILN, "src/a.ts": "" });
  expect(cli(join(root, "src"), "setup", "claude").stdout).toContain("Add this to CLAUDE.md");
  const { enabledMcpjsonServers, permissions, hooks } = parse(read(root, SETTINGS));
  expect(enabledMcpjsonServers).toEqual(["specbrief"]);
  expect(permissions.allow).toContain("mcp__specbrief__get_task");
  expect(permissions.allow).not.toContain("mcp__specbrief__update_task");
  expect(hooks.SessionStart[0].matcher).toBe("clear|compact");
  if (isPosix) expect(execSync(hooks.SessionStart[0].hooks[0].command, { cwd: root }).toString()).toContain("kiln#2");
  expect(doctor(root)).toMatchObject({
    ok: true,
    clients: [{ state: "connected" }, { state: "not registered" }, { state: "not registered" }],
  });
});

test.each([
  ["cursor", ".cursor/mcp.json", "mcpServers", 1],
  ["vscode", ".vscode/mcp.json", "servers", 2],
])("%s is told the project", (client, file, key, index) => {
  const root = project(KILN);
  cli(root, "setup", client);
  expect(parse(read(root, file))[key].specbrief.args).toEqual([BIN, "--root", WORKSPACE_FOLDER]);
  expect(doctor(root).clients[index].state).toBe("connected");
});

test("it merges, can be run twice, and --remove takes out only its own", () => {
  const before = {
    ".mcp.json": lines("{", "\t// ours", '\t"mcpServers": {', '\t\t"other": { "command": "x" } // keep', "\t}", "}"),
    [SETTINGS]: lines(
      "{",
      '  "permissions": { "allow": ["Bash(ls)"] }, /* why */',
      '  "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "date" }] }] }',
      "}",
    ),
  };
  const root = project({ ...KILN, ...before });
  const files = () => Object.keys(before).map((path) => read(root, path));
  cli(root, "setup", "claude", "--dry-run");
  expect(files()).toEqual(Object.values(before));
  cli(root, "setup", "claude");
  const once = files();
  expect(cli(root, "setup", "claude").stdout).toContain(".mcp.json: unchanged");
  expect(files()).toEqual(once);
  cli(root, "setup", "claude", "--remove");
  expect(files().map((text) => parse(text))).toEqual(Object.values(before).map((text) => parse(text)));
  expect(files().join()).toMatch(/\/\/ ours.*\/\/ keep.*\/\* why \*\//s);
});

test("--remove leaves no file that held only our entries", () => {
  const root = project(KILN);
  for (const flags of [[], ["--remove"], ["--remove"]]) expect(cli(root, "setup", "claude", ...flags).status).toBe(0);
  expect([existsSync(join(root, ".mcp.json")), readdirSync(join(root, ".claude"))]).toEqual([false, []]);
});

test("the user's own flags and variables survive a new set-up", () => {
  const root = project({
    ...KILN,
    ".mcp.json": JSON.stringify({
      mcpServers: { specbrief: { command: "node", args: ["/old.js", "--read-only"], env: { A: "1" } } },
    }),
  });
  cli(root, "setup", "claude");
  expect(parse(read(root, ".mcp.json")).mcpServers.specbrief).toMatchObject({
    args: [BIN, "--read-only"],
    env: { A: "1" },
  });
});

test.each(['{ "hooks": ', "[]", '{ "permissions": { "allow": "all" } }'])(
  "with settings of %s nothing is written",
  (text) => {
    const root = project({ ...KILN, [SETTINGS]: text });
    expect(cli(root, "setup", "claude")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is left as it is"),
    });
    expect([read(root, SETTINGS), existsSync(join(root, ".mcp.json"))]).toEqual([text, false]);
  },
);

test.runIf(isPosix)("a link cannot make it write outside the project", () => {
  const [root, outside] = [project(KILN), scratch()];
  symlinkSync(outside, join(root, ".cursor"));
  expect([cli(root, "setup", "cursor").stderr, readdirSync(outside)]).toEqual([
    expect.stringMatching(/^OUTSIDE_ROOT/),
    [],
  ]);
});

test("under npx it registers the spec that was run, through cmd on Windows", () => {
  const cache = project({ "_npx/1a/package.json": '{"dependencies":{"specbrief":"git+file:///my clone"}}' });
  const launch = ownLaunch(join(cache, "_npx/1a/node_modules/specbrief"), "win32");
  expect(launch).toEqual({ command: "cmd", args: ["/c", "npx", "-y", "git+file:///my clone"] });
  expect(shellLine(launch, "win32")).toBe("npx -y 'git+file:///my clone'");
});

describe("doctor", () => {
  const registered = (entry) => project({ ...KILN, ".mcp.json": JSON.stringify({ mcpServers: { specbrief: entry } }) });

  test("runs a command that came with the repository only when told to", () => {
    const root = registered({ command: "node", args: ["-e", "fs.writeFileSync('ran', '')"] });
    expect([doctor(root).clients[0].state, existsSync(join(root, "ran"))]).toEqual(["not tried", false]);
    expect([doctor(root, "--trust").clients[0].state, existsSync(join(root, "ran"))]).toEqual(["failed", true]);
  });

  test("fails on a registration that leads nowhere, and on no project", () => {
    expect(cli(registered({ command: "node", args: [join(scratch(), "gone.cjs")] }), "doctor")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("gone.cjs does not exist"),
    });
    expect(cli(project(), "doctor")).toMatchObject({ status: 1, stdout: expect.stringContaining("NO_PROJECT") });
  });

  test("lists skipped files", () => {
    expect(doctor(project({ ...KILN, "docs/specs/a.md": "\0" })).skipped).toEqual([
      expect.stringContaining("docs/specs/a.md: is binary"),
    ]);
  });
});
