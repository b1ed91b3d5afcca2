import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, cli, isPosix } from "../support/processes.js";
import { project, read, scratch } from "../support/project.js";
import { KILN } from "../support/samples.js";

const addProgram = (folder, name, script) =>
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

// Windows and WSL open a browser through PowerShell, which is not looked for on the PATH.
describe.runIf(isPosix && !/microsoft/i.test(release()))("report --open", () => {
  function report(script) {
    const root = project(KILN);
    const programs = scratch();
    if (script) for (const name of ["open", "xdg-open"]) addProgram(programs, name, script);
    const args = [BIN, "report", "--open", "--out", "a $b.html"];
    const env = { ...process.env, PATH: programs };
    return { root, ...spawnSync(process.execPath, args, { cwd: root, env, encoding: "utf8" }) };
  }

  test("hands the file to the system's opener", () => {
    const { root, status, stderr } = report('printf %s "$1" > opened');
    expect([status, stderr, read(root, "opened")]).toEqual([0, "", join(root, "a $b.html")]);
  });

  test.each([
    ["finds no browser", "exit 3", "No browser was found"],
    ["is missing", undefined, "could not be started"],
  ])("warns when the opener %s", (_, script, warning) => {
    expect(report(script)).toMatchObject({ status: 0, stderr: expect.stringContaining(warning) });
  });
});

describe("doctor", () => {
  const registered = (command) =>
    project({ ...KILN, ".mcp.json": JSON.stringify({ mcpServers: { specbrief: { command, args: [BIN] } } }) });
  const client = (root) => JSON.parse(cli(root, "doctor", "--json").stdout).clients[0];

  test("looks for a command on the PATH", () => {
    expect(client(registered("node")).state).toBe("connected");
    expect(client(registered("no-such-program")).detail).toContain("no-such-program does not exist");
  });

  test("does not run a name that the project has a program for", () => {
    const root = registered("node");
    addProgram(root, isPosix ? "node" : "node.cmd", "");
    expect(client(root).state).toBe("not tried");
  });
});
