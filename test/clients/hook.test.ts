import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { afterTool, fire, sessionStart } from "../support/hooks.js";
import { git, project, repository, under, write } from "../support/project.js";
import { KILN } from "../support/samples.js";

describe("at the start of a session", () => {
  test("it resumes the worktree that the agent is in, also under a relative --root", async () => {
    const root = repository(
      under("web", { ".kiro/specs/shed/tasks.md": "- [ ] 1. Hang the door\n- [ ] 2. Fit the lock\n" }),
    );
    const side = join(root, "../side");
    git(root, ["worktree", "add", "-b", "side", side]);
    write(side, { "web/.kiro/specs/shed/tasks.md": "- [x] 1. Hang the door\n- [ ] 2. Fit the lock\n", "src/a.ts": "" });
    const env = { CLAUDE_PROJECT_DIR: root };
    expect((await fire(sessionStart(root, "startup"), { env })).stdout).toContain("shed#1");
    for (const args of [["hook"], ["hook", "--root", "web"], ["--root", "web", "hook"]])
      expect((await fire(sessionStart(join(side, "src"), "compact"), { env, args })).stdout).toContain("shed#2");
  });

  test("it gives an index where there are no tasks, and notices a project's first spec", async () => {
    const root = project({ "notes.txt": "" });
    expect((await fire(sessionStart(root, "startup"))).stdout).toBe("");
    write(root, { "docs/specs/boiler.md": "# Boiler\n\nIt heats the house.\n" });
    expect((await fire(sessionStart(root, "startup"))).stdout).toMatch(/boiler.*It heats the house/);
  });

  test("it speaks though nothing can be saved", async () => {
    write(process.env.HOME, { cache: "", state: "" });
    expect(await fire(sessionStart(project(KILN), "clear"))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("kiln#2"),
    });
  });
});

test("whatever the input, it is silent and exits with 0", async () => {
  const root = project({ ...KILN, "a.bin": "\0" });
  const inputs = [
    ...["", "{ no", "null", "[]"],
    { ...sessionStart(root, "startup"), hook_event_name: "Stop" },
    sessionStart(join(root, "gone"), "startup"),
    { ...afterTool(root, "Read", ""), tool_input: { file_path: 7 } },
    ...["gone.ts", "a.bin", ".kiro"].map((path) => afterTool(root, "Read", path)),
  ];
  for (const input of inputs) expect(await fire(input)).toMatchObject({ status: 0, stdout: "" });
  expect(await fire(sessionStart(root, "startup"), { args: ["hook", "--wrong"] })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
