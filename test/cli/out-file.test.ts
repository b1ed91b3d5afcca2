import { statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, isPosix } from "../support/processes.js";
import { project, read } from "../support/project.js";
import { KILN, KILN_TASKS, TASKS } from "../support/samples.js";

describe.each([[["report"]], [["sessions", "export"]]])("%j --out", (command) => {
  test.each([KILN_TASKS, `${KILN_TASKS}/`, ...(isPosix ? ["link.json"] : [])])("leaves %s alone", (out) => {
    const root = project(KILN);
    if (isPosix) symlinkSync(KILN_TASKS, join(root, "link.json"));
    expect(cli(root, ...command, "--out", out)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^INVALID_ARGUMENT: .*is left alone/),
    });
    expect(read(root, KILN_TASKS)).toBe(TASKS);
  });

  test("replaces its own earlier file or an empty one, and no other", () => {
    const board = '{"master":{"tasks":[]}}';
    const root = project({ ...KILN, "tasks.json": board, empty: "" });
    expect(cli(root, ...command, "--out", "tasks.json")).toMatchObject({ status: 2 });
    expect(read(root, "tasks.json")).toBe(board);
    expect([1, 2].map(() => cli(root, ...command, "--out", "empty").status)).toEqual([0, 0]);
  });

  test("says why it could not write", () => {
    expect(cli(project(KILN), ...command, "--out", ".kiro")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^IO_ERROR: .kiro could not be written/),
    });
  });
});

test("exported ledgers are for their owner alone", () => {
  const root = project(KILN);
  cli(root, "sessions", "export", "--out", "out/ledgers.json");
  expect(JSON.parse(read(root, "out/ledgers.json"))).toBeInstanceOf(Array);
  if (isPosix) expect(statSync(join(root, "out/ledgers.json")).mode & 0o777).toBe(0o600);
});
