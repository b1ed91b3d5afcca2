import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { commit, git, lines, repository, scratch, write } from "../support/project.js";

const LOOM = "specs/001-loom/tasks.md";
const DYE = "specs/002-dye/tasks.md";
const TASKS = lines("- [ ] T001 Mix it in `src/vat.js`", "- [ ] T002 Soak", "- [ ] T003 Rinse", "- [ ] T004 Dry");
const BOTH = { [LOOM]: lines("- [ ] T001 Warp", "- [ ] T002 Weave"), [DYE]: TASKS };

/** For each task, the subjects of its commits, but for the one that brought it. */
async function linked(server) {
  const { tasks, warnings } = await server.call("list_tasks", { full_details: true });
  expect(warnings).toBeUndefined();
  const subjects = ({ commits }) => commits.map(({ subject }) => subject).filter((subject) => subject !== "Start");
  return Object.fromEntries(
    tasks.map((task) => [task.id, subjects(task).sort().join(" | ")]).filter(([, some]) => some),
  );
}

describe("a commit that names an id", () => {
  test("is not linked where it is older than the task file, unless it gives the full id", async () => {
    const root = repository({ "a.txt": "" });
    commit(root, {}, "Finish T001 of the old screen");
    commit(root, {}, "Prepare 002-dye#T003");
    commit(root, { [DYE]: TASKS }, "Start");
    commit(root, {}, "Do T002");
    git(root, ["mv", "specs/002-dye", "specs/003-tint"]);
    commit(root, {}, "Move");
    expect(await linked(open(root))).toEqual({ "003-tint#T002": "Do T002" });
    git(root, ["reset", "--hard", "HEAD~"]);
    expect(await linked(open(root))).toEqual({ "002-dye#T002": "Do T002", "002-dye#T003": "Prepare 002-dye#T003" });
  });

  test("is not linked where it is older than a spec that git does not track", async () => {
    const root = repository({ ".gitignore": "specs\n" });
    commit(root, {}, "Old T001", "2001-01-01T00:00:00Z");
    write(root, { [DYE]: TASKS });
    commit(root, {}, "New T002", "2090-01-01T00:00:00Z");
    expect(await linked(open(root))).toEqual({ "002-dye#T002": "New T002" });
  });

  test("goes by a board task's own date, which outlasts a new file name", async () => {
    const root = repository({ "a.txt": "" });
    commit(root, {}, "Old task-7", "2001-01-01T00:00:00Z");
    commit(root, {}, "New task-7", "2003-01-01T00:00:00Z");
    const task = lines("---", "id: task-7", "status: To Do", "created_date: '2002-01-01'", "---");
    commit(root, { "backlog/tasks/task-7 - Card.md": task }, "Start");
    expect(await linked(open(root))).toEqual({ "task-7": "New task-7" });
  });

  test("goes to the spec whose branch it was made on, stacked, merged or deleted", async () => {
    const root = repository(BOTH);
    const server = open(root);
    commit(root, {}, "On the trunk, T002");
    git(root, ["checkout", "-b", "001-loom"]);
    commit(root, {}, "First T001");
    git(root, ["checkout", "-b", "002-dye"]);
    commit(root, {}, "Second T001");
    const expected = { "001-loom#T001": "First T001", "002-dye#T001": "Second T001" };
    expect(await linked(server)).toEqual(expected);
    git(root, ["checkout", "main"]);
    git(root, ["merge", "--no-ff", "--no-edit", "001-loom"]);
    git(root, ["merge", "--no-ff", "-m", "Merge pull request #4 from mill/002-dye", "002-dye"]);
    git(root, ["branch", "-d", "001-loom", "002-dye"]);
    expect(await linked(server)).toEqual(expected);
  });

  test("goes to the task whose file it changed, unless it names another spec", async () => {
    const root = repository(BOTH);
    commit(root, { "src/vat.js": "1" }, "Mix (T001)");
    commit(root, { "src/other.js": "1" }, "Unclear (T001)");
    commit(root, { "src/vat.js": "2" }, "001-loom: T001");
    expect(await linked(open(root))).toEqual({ "001-loom#T001": "001-loom: T001", "002-dye#T001": "Mix (T001)" });
  });

  test.each([
    [TASKS, "Do T001-T003", "T001 T002 T003"],
    [TASKS, "Do T002..4", "T002 T003 T004"],
    [TASKS, "Do T001 – T003.", "T001 T002 T003"],
    [TASKS, "T001 - 3 tests added", "T001"],
    [TASKS, "Move T001 to 3rd place", "T001"],
    ["- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n- [ ] 4. D\n", "Finish tasks 1-3", "1 2 3"],
    ["- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n", "Fix pages 1-3 and #1-3", ""],
    ["- [ ] 1.8 A\n- [ ] 1.9 B\n- [ ] 1.10 C\n- [ ] 1.11 D\n", "Tasks 1.8 through 1.10", "1.8 1.9 1.10"],
  ])("may do so by a range: %#", async (tasks, message, expected) => {
    const root = repository({ [DYE]: tasks });
    commit(root, {}, message);
    expect(
      Object.keys(await linked(open(root)))
        .join(" ")
        .replaceAll("002-dye#", ""),
    ).toBe(expected);
  });
});

describe("dates", () => {
  const history = (files = {}, saved = (text) => text) => {
    const root = repository({ ...files, [DYE]: saved(TASKS) }, "2001-01-01T00:00:00Z");
    commit(root, { [DYE]: saved(TASKS.replace("[ ] T002", "[x] T002")) }, "Tick", "2002-01-01T00:00:00Z");
    return root;
  };
  const years = async (root) => {
    const { tasks, warnings = [] } = await open(root).call("list_tasks");
    return [
      ...tasks.slice(0, 2).map((task) => `${task.created_at.slice(0, 4)} ${task.updated_at.slice(0, 4)}`),
      ...warnings,
    ];
  };
  const exact = ["2001 2001", "2001 2002"];
  const coarse = [
    "2001 2002",
    "2001 2002",
    expect.stringMatching(/tasks.md have the dates and commits of their whole file/),
  ];

  test.each(["*.md -diff", "*.md binary"])("hold with the attribute %s", async (rule) => {
    expect(await years(history({ ".gitattributes": rule }))).toEqual(exact);
  });

  test.each([
    ["GIT_LITERAL_PATHSPECS", "1"],
    ["GIT_DIFF_OPTS", "--unified=3"],
  ])("hold with %s", async (name, value) => {
    const root = history();
    process.env[name] = value;
    expect(await years(root)).toEqual(exact);
  });

  test("are the file's, with a warning, in a clone without old contents", async () => {
    const origin = history();
    git(origin, ["config", "uploadpack.allowFilter", "true"]);
    const root = join(scratch(), "clone");
    git(origin, ["clone", "--filter=blob:none", pathToFileURL(origin).href, root]);
    expect(await years(root)).toEqual(coarse);
  });

  test("are the file's, with a warning, for UTF-16", async () => {
    expect(await years(history({}, (text) => Buffer.from(`\uFEFF${text}`, "utf16le")))).toEqual(coarse);
  });

  test("are not those of the tasks that a rewrite replaced", async () => {
    const root = history();
    write(root, { [DYE]: lines("- [ ] T001 Card", "- [ ] T002 Spin") });
    const now = new Date().getUTCFullYear();
    expect(await years(root)).toEqual([`${now} ${now}`, `${now} ${now}`]);
  });
});

test.each([
  ["one file in each of many folders", (n) => `specs/${100 + n}-[dye]/tasks.md`, (n) => `- [ ] T001 Dye ${n}\n`],
  [
    "many files in one folder",
    (n) => `backlog/tasks/task-${n + 1} - Dye.md`,
    (n) => `---\nid: task-${n + 1}\ntitle: Dye\nstatus: To Do\n---\nVat ${n}\n`,
  ],
])("each task has its own commits, with %s", async (_, path, text) => {
  const root = repository({ "a.txt": "" });
  commit(root, Object.fromEntries(Array.from({ length: 20 }, (_, n) => [path(n), text(n)])), "Start");
  commit(root, { [path(7)]: text(7).replace("Dye", "Tint") }, "Reword");
  const { tasks } = await open(root).call("list_tasks", { full_details: true, limit: 20 });
  expect(tasks.map(({ commits }) => commits.map(({ subject }) => subject).sort())).toEqual(
    tasks.map(({ title }) => (title.startsWith("Tint") ? ["Reword", "Start"] : ["Start"])),
  );
  expect(tasks).toHaveLength(20);
});
