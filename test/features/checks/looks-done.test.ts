import { expect, test } from "vitest";
import { open } from "../../support/engine.js";
import { commit, git, lines, repository, write } from "../../support/project.js";

const TASKS = "specs/001-ferry/tasks.md";

/** The tasks are written after some code, and the work comes after them. */
function after(tasks, files, message = "Work") {
  const root = repository({ "src/hull.ts": "float();\n" });
  commit(root, { "specs/001-ferry/spec.md": "# Ferry\n", [TASKS]: lines(...tasks) }, "Plan");
  commit(root, files, message);
  return root;
}

async function lookingDone(root, args = {}) {
  const { findings } = await open(root).call("check_specs", { check: "drift", ...args });
  return findings.filter(({ rule }) => rule === "looks-done").map(({ message }) => /#(\w+)/.exec(message)[1]);
}

const RAMP = { "src/ramp.ts": "lower();\n" };

test.each([
  ["its new file exists", ["- [ ] T001 Create `src/ramp.ts`"], RAMP, "Work", ["T001"]],
  ["its file came after it, whatever its words", ["- [ ] T001 Rampe in `src/ramp.ts` bauen"], RAMP, "Work", ["T001"]],
  ["only one of its files exists", ["- [ ] T001 Create `src/ramp.ts` and `src/gate.ts`"], RAMP, "Work", []],
  ["its file is older than it", ["- [ ] T001 Create a bilge pump in `src/hull.ts`"], RAMP, "Work", []],
  [
    "an earlier task brought its file",
    ["- [x] T001 Add `src/ramp.ts`", "- [ ] T002 Oil `src/ramp.ts`"],
    RAMP,
    "Work",
    [],
  ],
  ["it is in progress", ["- [-] T001 Create `src/ramp.ts`"], RAMP, "Work", []],
  ["a commit names it", ["- [ ] T001 Paint `src/hull.ts`"], { "src/hull.ts": "red();\n" }, "Paint (T001)", ["T001"]],
  ["a commit names it and changes other code", ["- [ ] T001 Paint `src/hull.ts`"], RAMP, "Prepare for T001", []],
  ["a commit names it and changes no code", ["- [ ] T001 Paint"], { "README.md": "Soon\n" }, "Reword T001", []],
  ["a commit only begins it", ["- [ ] T001 Paint"], RAMP, "WIP: T001", []],
  ["a commit says that it is left", ["- [ ] T001 Paint"], RAMP, "Add a ramp\n\nStill to do: T001", []],
])("where %s", async (_, tasks, files, message, expected) => {
  expect(await lookingDone(after(tasks, files, message))).toEqual(expected);
});

test("a gate reports it only for the range that did the work", async () => {
  const root = after(["- [ ] T001 Create `src/ramp.ts`"], RAMP);
  expect(await lookingDone(root, { since: "1" })).toEqual(["T001"]);
  commit(root, { "src/bell.ts": "ring();\n" });
  expect(await lookingDone(root, { since: "1" })).toEqual([]);
});

test("it is a note, and takes the place of a stale spec", async () => {
  const root = repository({
    "specs/001-ferry/spec.md": "---\ncovers: src/**\n---\n# Ferry\n",
    [TASKS]: "- [ ] T001 Paint the hull\n",
    "src/hull.ts": "float();\n",
  });
  commit(root, { "src/hull.ts": "red();\n" }, "Paint (T001)");
  const { findings } = await open(root).call("check_specs", { check: "drift" });
  expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([["looks-done", "note"]]);
});

test("a file that git ignores is no sign", async () => {
  const root = after(["- [ ] T001 Tune `out/ramp.js`", "- [ ] T002 Tune `src/ramp.ts`"], {
    ...RAMP,
    ".gitignore": "out\n",
  });
  write(root, { "out/ramp.js": "lower();\n" });
  expect(await lookingDone(root)).toEqual(["T002"]);
});

test("a server sees that a task now names another file", async () => {
  const root = after(["- [ ] T001 Create `src/ramp.ts`"], RAMP);
  const server = open(root);
  const rules = async () => (await server.call("check_specs", { check: "drift" })).findings.map(({ rule }) => rule);
  expect(await rules()).toContain("looks-done");
  write(root, { [TASKS]: "- [ ] T001 Create `src/gate.ts`\n" });
  expect(await rules()).not.toContain("looks-done");
});

test("a revert cancels a commit, until it is itself reverted", async () => {
  const root = after(["- [ ] T001 Paint `src/hull.ts`"], { "src/hull.ts": "red();\n" }, "Paint (T001)");
  git(root, ["revert", "--no-edit", "HEAD"]);
  expect(await lookingDone(root)).toEqual([]);
  git(root, ["revert", "--no-edit", "HEAD"]);
  expect(await lookingDone(root)).toEqual(["T001"]);
  commit(root, { "src/hull.ts": "float();\n" }, 'Revert "Paint (T001)" (#7)');
  expect(await lookingDone(root)).toEqual([]);
});
