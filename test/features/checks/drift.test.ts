import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { open } from "../../support/engine.js";
import { commit, git, repository, scratch, under, write } from "../../support/project.js";

const SPEC = "docs/specs/firing.md";
const CODE = "src/heat/relay.ts";
const spec = (more = "") => `# Firing\n\nLives in \`${CODE}\`.\n${more}`;
const START = { [SPEC]: spec(), [CODE]: "one\n", "src/other/a.ts": "" };
const COVERS = { "specbrief.json": '{"covers":{"src/heat/**":"firing"}}' };

const drift = (root, since) => open(root).call("check_specs", { check: "drift", since });
const stale = async (root, since) => (await drift(root, since)).findings.filter(({ rule }) => rule === "stale-spec");

test("names the commits and files, with fewer commits than asked for", async () => {
  const root = repository(START);
  expect(await stale(root)).toEqual([]);
  const hash = commit(root, { [CODE]: "two\n", "src/heat/relay.test.ts": "", "src/heat/yarn.lock": "" });
  expect(await stale(root, "50")).toMatchObject([{ spec: "firing", commits: [hash], files: [CODE] }]);
});

test("the same commit is not later, and the clock does not count", async () => {
  const root = repository(START);
  commit(root, { [CODE]: "two\n", [SPEC]: spec("Two.") }, "Both", "2040-01-01T00:00:00Z");
  expect(await stale(root)).toEqual([]);
  commit(root, { [CODE]: "three\n" }, "Backdated", "2001-01-01T00:00:00Z");
  expect(await stale(root)).toHaveLength(1);
});

test("since takes a number, a ref or all", async () => {
  const root = repository(START);
  commit(root, { [CODE]: "two\n" });
  git(root, ["tag", "v1"]);
  for (let n = 0; n < 5; n++) commit(root, {});
  expect(
    await Promise.all([undefined, "6", "v1", "v1~1", "all"].map(async (since) => (await stale(root, since)).length)),
  ).toEqual([0, 1, 0, 1, 1]);
  expect(await open(root).text("check_specs", { since: "nowhere" })).toMatch(/^INVALID_ARGUMENT/);
});

test("uncommitted work is latest, for the check but not for the warning line", async () => {
  const root = repository(START);
  write(root, { [CODE]: "two\n" });
  expect(await stale(root)).toMatchObject([{ commits: ["uncommitted"] }]);
  expect(await open(root).text("get_spec", { name: "firing" })).not.toContain("stale");
  write(root, { [SPEC]: spec("Two.") });
  expect(await stale(root)).toEqual([]);
});

test("what is served from a stale spec carries one line, which follows HEAD", async () => {
  const root = repository({
    ".kiro/specs/firing/design.md": spec(),
    ".kiro/specs/firing/tasks.md": "- [ ] 1. Go",
    [CODE]: "",
    ...COVERS,
  });
  const { text } = open(root);
  const warnings = async () =>
    (
      await Promise.all([
        text("get_spec", { name: "firing" }),
        text("get-spec-context", { specName: "firing" }),
        text("get_task", { task_id: "firing#1" }),
      ])
    )
      .join()
      .match(/may be stale/g)?.length ?? 0;
  expect(await warnings()).toBe(0);
  commit(root, { [CODE]: "two\n" });
  expect(await warnings()).toBe(3);
  commit(root, { ".kiro/specs/firing/design.md": spec("Two.") });
  expect(await warnings()).toBe(0);
});

describe("copes with", () => {
  test("merges: a branch's code is unseen by the spec until the spec descends from it", async () => {
    const root = repository(START);
    git(root, ["checkout", "-b", "side"]);
    const hash = commit(root, { [CODE]: "two\n" });
    git(root, ["checkout", "main"]);
    commit(root, { [SPEC]: spec("Unrelated.") });
    git(root, ["merge", "--no-ff", "-m", "Merge", "side"]);
    expect(await stale(root, "1")).toMatchObject([{ commits: [hash] }]);
    commit(root, { [SPEC]: spec("Two.") });
    expect(await stale(root, "all")).toEqual([]);
  });

  test("a merged branch that updated its spec", async () => {
    const root = repository(START);
    git(root, ["checkout", "-b", "side"]);
    commit(root, { [CODE]: "two\n" });
    commit(root, { [SPEC]: spec("Two.") });
    git(root, ["checkout", "main"]);
    git(root, ["merge", "--no-ff", "-m", "Merge", "side"]);
    expect(await stale(root)).toEqual([]);
  });

  test("a detached head and a worktree", async () => {
    const root = repository(START);
    commit(root, { [CODE]: "two\n" });
    const worktree = join(scratch(), "tree");
    git(root, ["worktree", "add", "--detach", worktree]);
    git(root, ["checkout", "--detach", "HEAD~1"]);
    expect([(await stale(root)).length, (await stale(worktree)).length]).toEqual([0, 1]);
  });

  test("a shallow clone", async () => {
    const root = repository(START);
    for (const text of ["two", "three"]) commit(root, { [CODE]: text });
    const clone = join(scratch(), "clone");
    git(root, ["clone", "--depth", "2", pathToFileURL(root).href, clone]);
    expect(await drift(clone, "all")).toMatchObject({
      findings: [{ commits: [expect.any(String)] }],
      skipped: [expect.stringContaining("shallow")],
    });
  });

  test("spaces and other letters in paths, below the top of the repository", async () => {
    const root = repository(
      under("my app", { "docs/specs/café.md": "In `src/my dir/crème.ts`.", "src/my dir/crème.ts": "" }),
    );
    commit(root, { "my app/src/my dir/crème.ts": "two" });
    write(root, { "my app/src/my dir/new.ts": "" });
    expect(await stale(join(root, "my app"))).toMatchObject([
      { spec: "café", files: ["src/my dir/new.ts", "src/my dir/crème.ts"] },
    ]);
  });

  test("no commit yet, and no git at all", async () => {
    const { root, text } = open(START);
    expect(await text("check_specs", { check: "drift" })).toContain("not a git repository");
    git(root, ["init"]);
    expect(await drift(root)).toMatchObject({ findings: [], skipped: [] });
  });
});

test("a missing path comes with its latest name, unless an open task will make it", async () => {
  const root = repository({
    ...START,
    [SPEC]: spec("And `src/heat/fan.ts`, `src/other/a.ts`."),
    ".kiro/specs/fan/tasks.md": "- [ ] 1. Add src/heat/fan.ts",
  });
  for (const move of [
    [CODE, "src/heat/b.ts"],
    ["src/heat/b.ts", "src/heat/switch.ts"],
  ]) {
    git(root, ["mv", ...move]);
    commit(root, {});
  }
  git(root, ["rm", "src/other/a.ts"]);
  const missing = (await drift(root)).findings.filter(({ rule }) => rule === "missing-path");
  expect(missing).toMatchObject([
    { line: 3, severity: "warning", message: `${CODE} is gone, and is now src/heat/switch.ts.` },
    { line: 4, severity: "warning", message: "src/other/a.ts is gone.", commits: ["uncommitted"] },
  ]);
});

test("a spec updated in a merge is up to date, and one that was only moved is not", async () => {
  const root = repository(START);
  git(root, ["checkout", "-b", "side"]);
  commit(root, { "side.txt": "" });
  git(root, ["checkout", "main"]);
  commit(root, { [CODE]: "two\n" });
  git(root, ["merge", "--no-ff", "--no-commit", "side"]);
  commit(root, { [SPEC]: spec("Two.") });
  expect(await stale(root)).toEqual([]);
  commit(root, { [CODE]: "three\n" });
  git(root, ["mv", SPEC, "docs/specs/heat.md"]);
  commit(root, {});
  expect(await stale(root, "all")).toMatchObject([{ spec: "heat", commits: [expect.any(String)] }]);
});

test("a partial clone is checked without fetching", async () => {
  const root = repository({ ...START, "a.txt": "one\n".repeat(20), ".kiro/specs/k/tasks.md": "- [ ] 1. Go" });
  git(root, ["rm", "a.txt"]);
  commit(root, { "b.txt": "one\n".repeat(21), [CODE]: "two\n", ".kiro/specs/k/tasks.md": "- [x] 1. Go" });
  git(root, ["config", "uploadpack.allowFilter", "true"]);
  const clone = join(scratch(), "clone");
  execFileSync("git", ["clone", "-q", "--filter=blob:none", pathToFileURL(root).href, clone]);
  expect(await drift(clone)).toMatchObject({ findings: [{ rule: "stale-spec" }], skipped: [] });
  expect((await open(clone).call("get_task", { task_id: "k#1" })).commits).toHaveLength(2);
});

test("a deleted path is missing wherever it is cited, unless the line says that it went", async () => {
  const paths = ["src/x/a.ts", "src/x/b.ts", "src/x/c.ts"];
  const text =
    "`src/x/a.ts` is there to delete rows.\nFor example `src/x/b.ts`.\n`src/x/c.ts` was removed.\n`src/{name}/d.ts` is a pattern.";
  const root = repository({
    ...START,
    [SPEC]: text,
    "demo/src/x/a.ts": "",
    ...Object.fromEntries(paths.map((path) => [path, path])),
  });
  git(root, ["rm", ...paths]);
  commit(root, {});
  expect(
    (await drift(root)).findings.filter(({ rule }) => rule === "missing-path").map(({ message }) => message),
  ).toEqual(["src/x/a.ts is gone.", "src/x/b.ts is gone."]);
});
