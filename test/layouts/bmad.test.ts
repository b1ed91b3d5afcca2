import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { lines, read, under } from "../support/project.js";

const HOME = "_bmad-output/implementation-artifacts";
const SPRINT = `${HOME}/sprint-status.yaml`;
const sprint = (...rows) => ({ [SPRINT]: lines("development_status:", ...rows.map((row) => `  ${row}`)) });
const story = (status, tasks = "- [ ] Task 1: Dig", notes = "") =>
  `# Story\n\n${status}\n\n## Acceptance Criteria\n\n1. Alder\n2. Birch\n   - in rows\n3. Cedar\n\n## Tasks / Subtasks\n\n${tasks}\n\n## Dev Notes\n\n${notes}\n\n## Definition of Done\n\n- [ ] Watered\n`;
const next = async (files) => (await open(files).call("list_tasks")).next;

describe("the next story", () => {
  test.each([
    [["1-1-a: review", "1-2-b: in-progress"], "1.2"],
    [["1-1-a: ready-for-dev", "1-2-b: review"], "1.2"],
    [["1-1-a: backlog", "1-2a-b: 'drafted' # old"], "1.2a"],
    [["epic-1: backlog", "1-10-a: backlog", "1-9-b: backlog", "1-1-c: blocked"], "1.9"],
  ])("of %j", async (rows, id) => {
    expect(await next({ ...sprint(...rows), [`${HOME}/1-1-a.md`]: story("") })).toBe(id);
  });

  test("is not a finished story's open box", async () => {
    expect(await next({ ...sprint("1-1-a: done"), [`${HOME}/1-1-a.md`]: story("Status: done") })).toBeUndefined();
  });

  test("without a sprint goes by each file's status", async () => {
    const stories = under("docs/stories", {
      "1.1.story.md": story("## Status\n\n✅ Done"),
      "1.2.dig.md": story("## Status: Draft"),
      "story-1.3-sow.md": story("**Status:** Approved"),
    });
    expect(await next(stories)).toBe("1.3#1");
  });
});

describe("finding it", () => {
  test("configured folders are followed inside the project only", async () => {
    const config = (folder) => ({ "_bmad/bmm/config.yaml": `implementation_artifacts: "{project-root}/${folder}"` });
    const files = { "work/sprint-status.yaml": sprint("1-1-a: backlog")[SPRINT] };
    expect(await next({ ...config("work"), ...files })).toBe("1.1");
    expect(await open(config("../work")).text("list_tasks")).toContain("../work, is not in the project");
  });

  test("dated stories are no layout", async () => {
    expect(await open({ "docs/stories/2031-04-09-launch.md": story("") }).text("list_tasks")).toMatch(/^NO_PROJECT/);
  });

  test("version 4 names its steering", async () => {
    const { text } = open({
      ".bmad-core/core-config.yaml": "devLoadAlwaysFiles: [docs/rules.md]",
      "docs/rules.md": "Use tabs.",
    });
    expect(await text("get-steering-context")).toContain("Use tabs.");
  });
});

describe("briefs", () => {
  const brief = (tasks, id, more = {}, notes = "") =>
    open({ ...sprint("1-1-a: in-progress"), [`${HOME}/1-1-a.md`]: story("", tasks, notes), ...more }).text("get_task", {
      task_id: id,
    });

  test.each([
    ["(AC: 1, 3)", "Alder Cedar"],
    ["(AC #2)", "Birch rows"],
    ["(AC2)", "Birch rows"],
    ["(AC: #2-#3)", "Birch rows Cedar"],
    ["(AC: all)", "Alder Birch rows Cedar"],
    ["(AC: 9)", "Alder Birch rows Cedar"],
  ])("a subtask under %s", async (citation, words) => {
    const text = await brief(`- [ ] Dig ${citation}\n  - [ ] Find the spade`, "1.1#1.1");
    expect(text.match(/Alder|Birch|rows|Cedar/g).join(" ")).toBe(words);
  });

  test("a source is quoted by its heading or its ids", async () => {
    const plans = under("_bmad-output/planning-artifacts", {
      "architecture.md": "# A\n\n## Soil and drains\n\nLoam.\n\n## Fences\n\nWire.\n",
      "prd.md": "# P\n\n- FR-6: Paths\n- FR-7: Shade\n",
    });
    const text = await brief("- [ ] Dig", "1.1", plans, "[Source: `architecture.md` → Soil] [Source: prd.md#FR7]");
    expect(text.match(/Loam|Wire|Paths|Shade/g)).toEqual(["Loam", "Shade"]);
  });

  test("lines outside the list can be fetched as the brief points to them", async () => {
    const { text } = open({ ...sprint("1-1-a: done"), [`${HOME}/1-1-a.md`]: story("") });
    expect(await text("get_spec", { name: "sprint", section: "1-1-a.md:7-7" })).toContain("1. Alder");
  });

  test("of two epics with one number, the title decides", async () => {
    const plans = under("_bmad-output/planning-artifacts", {
      "epics.md": "### Story 1.1: Dig beds\n\nClay.\n",
      "epics-later.md": "### Story 1.1: Prune trees\n\nShears.\n",
    });
    const text = await open({ ...sprint("1-1-prune-trees: backlog"), ...plans }).text("get_task", { task_id: "next" });
    expect(text.match(/Clay|Shears/g)).toEqual(["Shears"]);
  });

  test("two statuses that disagree are both told", async () => {
    const { text } = open({ ...sprint("1-1-a: done"), [`${HOME}/1-1-a.md`]: story("Status: review") });
    expect(await text("list_tasks")).toContain("[x] 1.1 a (review in its file)");
    expect(await text("get_task", { task_id: "1.1" })).toMatch(/Warning: .*1-1-a\.md:3: story 1\.1 is "review" here/);
  });
});

describe("writing", () => {
  const FIRST = `${HOME}/1-1-a.md`;
  test.each(["Status: @ (agreed)", "## Status\n\n**@**", "**Status:** @", "## Status: @"])(
    "both places change, with %j",
    async (form) => {
      const saved = (word) => story(form.replace("@", word)).replaceAll("\n", "\r\n");
      const { root, call } = open({ ...sprint('1-1-a: "review" # soon'), [FIRST]: saved("Ready for Review") });
      await call("update_task", { task_id: "1.1", status: "in_progress" });
      expect(read(root, FIRST)).toBe(saved("Ready for Review"));
      await call("update_task", { task_id: "1.1", status: "done" });
      expect([read(root, SPRINT), read(root, FIRST)]).toEqual([sprint('1-1-a: "done" # soon')[SPRINT], saved("done")]);
    },
  );

  test("starting stories lifts their epic and the date, and reopening gives the word that fits", async () => {
    const rows = sprint("epic-1: backlog", "1-1-a: ready-for-dev", "1-2-b: backlog")[SPRINT];
    const { root, call } = open({
      [SPRINT]: `last_updated: 01-02-2001 03:04\n${rows}`,
      [FIRST]: story("Status: ready-for-dev"),
    });
    await call("update_task", { task_id: "sprint#1", status: "in_progress" });
    expect(read(root, SPRINT).match(/in-progress/g)).toHaveLength(3);
    expect(read(root, SPRINT)).toMatch(/^last_updated: \d\d-\d\d-(?!2001)\d{4} \d\d:\d\d\n/);
    await call("update_task", { task_id: "1.1,1.2", status: "pending" });
    expect(read(root, SPRINT)).toContain("1-1-a: ready-for-dev\n  1-2-b: backlog\n");
  });

  test("a box is ticked and noted alone", async () => {
    const { root, call } = open({ ...sprint("1-1-a: ready-for-dev"), [FIRST]: story("Status: ready-for-dev") });
    await call("update_task", { task_id: "1.1#1", status: "done", note: "Stony" });
    expect(read(root, FIRST)).toBe(story("Status: ready-for-dev", "- [x] Task 1: Dig\n  - Note: Stony"));
  });

  test.each([
    ["a hold", sprint("1-1-a: backlog"), story(""), "blocked", /^UNSUPPORTED.*Dev Agent Record/],
    [
      "damaged YAML",
      sprint("1-1-a: backlog", "1-2-b: [done"),
      story(""),
      "done",
      /^IO_ERROR.*yaml:\d+ is not valid YAML/,
    ],
    [
      "a conflict in the story",
      sprint("1-1-a: backlog"),
      story("<<<<<<< a\nStatus: done\n=======\n>>>>>>> b"),
      "done",
      /^CONFLICT/,
    ],
  ])("%s writes neither file", async (_, files, own, status, message) => {
    const { root, text } = open({ ...files, [FIRST]: own });
    expect(await text("update_task", { task_id: "1.1", status })).toMatch(message);
    expect([read(root, SPRINT), read(root, FIRST)]).toEqual([files[SPRINT], own]);
  });
});
