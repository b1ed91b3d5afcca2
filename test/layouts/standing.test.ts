import { describe, expect, test } from "vitest";
import { CHECKLIST } from "../../src/layouts/formats/checklist/index.js";
import { MarkdownDocument } from "../../src/markdown/document.js";
import { DOUBTS } from "../../src/model/doubts.js";
import { open } from "../support/engine.js";
import { lines, read } from "../support/project.js";
import { KILN_TASKS } from "../support/samples.js";

function parsed(text) {
  const document = new MarkdownDocument("tasks.md", text);
  const doubts = DOUBTS.compute(document, { path: "tasks.md", role: "tasks", taskFormat: CHECKLIST });
  return { tasks: CHECKLIST.parse(document), doubts: doubts.map(({ line, message }) => `${line} ${message}`) };
}

async function updated(text, task_id, status) {
  const { root, text: reply } = open({ [KILN_TASKS]: text });
  return { reply: await reply("update_task", { task_id, status }), file: read(root, KILN_TASKS) };
}

const table = (head, row) => lines(`| ID | Task | ${head} |`, "| --- | --- | --- |", `| T1 | Fire | ${row} |`);

describe("the status of a task without a box", () => {
  test.each([
    ["### Task 1: Fire ✅\n- [ ] load", "done"],
    ["### Task 1: ✅ fire the kiln", "done"],
    ["### Task 1: Fire ✅ completed", "done"],
    ["### Task 1: Show ✅ beside fired pots\n- [ ] draw it", "pending"],
    ["### Task 1: Show `✅`", "pending"],
    ["### Task 1: Show ✅ beside fired pots", "pending", /taken for text/],
    ["### Task 1: Show ✅ Beside Fired Pots\n- [ ] draw it", "done", /though it has open boxes/],
    ["### Task 1: Fire [DONE]", "done"],
    ["### Task 1: Fire — COMPLETE", "done"],
    ["### Task 1: Fire (in progress)", "in_progress"],
    ["### Task 1: List the firings (completed)", "pending"],
    ["### Task 1: Fire\n**Status:** Complete", "done"],
    ["### Task 1: Fire\n**Size:** S **Status**: ✅", "done"],
    ["### Task 1: Fire\n- Status: 🔄 In progress\n- [ ] load", "in_progress"],
    ["### Task 1: Fire\nStatus: done when it is cold", "pending"],
    ["### Task 1: Fire\n- A sample:\n  - Status: done", "pending"],
    ["### Task 1: Fire\n**Status:** Complete\n- [ ] load", "pending", /words say done/],
    ["### Task 1: Fire\n**Status:** Not started\n- [x] load", "done", /words say pending/],
    ["### Task 1: Fire\n**Status:** Shipped", "pending", /no known word/],
    ["1. Fire\n   - Status: done", "done"],
    ["1. Read pots[x]", "pending"],
    [table("Parallel | Status", "✅ | Not started"), "pending"],
    [table("Parallel | Status", "[x] | In Progress"), "in_progress"],
    [table("Parallel", "✅"), "pending"],
    [table("Done?", "✅"), "done"],
    [table("Progress", "✅ Done"), "done"],
    [table("Reviewed", "✅"), "pending", /under "Reviewed"/],
  ])("%j is %s", (text, status, doubt) => {
    expect(parsed(text)).toMatchObject({ tasks: [{ status }], doubts: doubt ? [expect.stringMatching(doubt)] : [] });
  });

  test.each([
    ["### Task 1: A\n- [ ] a\n- [x] b\n", "done", "### Task 1: A\n- [x] a\n- [x] b\n"],
    ["### Task 1: A\n**Fired**: [ ]\n", "done", "### Task 1: A\n**Fired**: [x]\n"],
    ["### Task 1: Show ✅ here\n", "done", "### Task 1: Show ✅ here ✅\n"],
    ["### Task 1: A [DONE]\n", "pending", "### Task 1: A\n"],
    ["### Task 1: A\n**Status:** ✅ Complete (May)\n", "in_progress", "### Task 1: A\n**Status:** In progress (May)\n"],
    ["### Task 1: A\n**Status:** Blocked\n", "pending", "### Task 1: A\n**Status:** Pending\n"],
    ["### Task 1: A\n- [x] a\n- [ ] b\n- Blocked: clay\n", "pending", "### Task 1: A\n- [x] a\n- [ ] b\n"],
    [table("Parallel | Status", "[ ] | [ ]"), "done", table("Parallel | Status", "[ ] | [x]")],
  ])("%j can be made %s", async (text, status, after) => {
    expect((await updated(text, text.includes("T1") ? "T1" : "1", status)).file).toBe(after);
  });
});

describe("a hold", () => {
  test.each([
    ["Pay (blocked on API keys)", "blocked"],
    ["Pay [BLOCKED by legal]", "blocked"],
    ["Pay\n  - Blocked by: legal review", "blocked"],
    ["Pay\n  - Blocked by legal review", "blocked"],
    ["Pay\n  - Blocked by: none", undefined],
    ["Pay\n  - Blocked by: Phase 1", undefined],
    ["Add pop-ups (blocked by default)", undefined],
    ["List requests blocked by the firewall", undefined],
    ["Count\n  - Colours:\n    - Blocked: red\n    - Skipped: grey", undefined],
  ])("of %j is %s", (text, hold) => {
    expect(parsed(`- [ ] 1. ${text}`).tasks[0].hold).toBe(hold);
  });

  test.each([" (blocked by 2.1)", " (blocked on task 2.1)", "\n  - Blocked by: 2.1"])("%j is a dependency", (text) => {
    const [{ hold, dependsOn }] = parsed(`- [ ] 1. Pay${text}`).tasks;
    expect([hold, dependsOn]).toEqual([undefined, [{ text: "2.1", key: "2.1" }]]);
  });

  test.each([
    ["  - Colours:\n    - Blocked: red\n", "  - Colours:\n    - Blocked: red\n"],
    ["  - Blocked: keys\n    - asked Ada\n", "  - Note: was Blocked: keys\n    - asked Ada\n"],
    ["  - Blocked: keys\n  _Requirements: 1.1_\n", "  - Note: was Blocked: keys\n  _Requirements: 1.1_\n"],
    ["  - Blocked by: legal\n", ""],
    ["  - Status: blocked\n", ""],
  ])("in %j is lifted, and no other text is lost", async (below, after) => {
    expect((await updated(`- [ ] 1. A\n${below}`, "1", "in_progress")).file).toBe(`- [-] 1. A\n${after}`);
  });

  test("that is lifted is quoted, and one that stays is pointed to", async () => {
    const text = lines("- [ ] 1. A", "  - Blocked: keys", "- [ ] 2. B (blocked)");
    expect((await updated(text, "1", "pending")).reply).toContain("No longer held: kiln#1 (blocked: keys).");
    expect((await updated(text, "2", "pending")).reply).toMatch(/does not lift that.*tasks\.md:3\./);
  });

  test.each([
    ["1", "in_progress"],
    ["1", "skipped"],
    ["1.1..1.2", "blocked"],
    ["2", "done"],
  ])("or a tick is not undone by making %s %s", async (id, status) => {
    const file = lines("- [x] 1.1 A", "- [x] 1.2 B", "- [ ] 2.1 C (deferred)", "- [ ] 2.2 D (cancelled)");
    expect(await updated(file, id, status)).toEqual({
      file,
      reply: expect.stringMatching(/^INVALID_ARGUMENT: Nothing/),
    });
  });
});

describe("boxes in a numbered list", () => {
  test.each([
    ["1. [ ] A\n2. [ ] B\n4. [ ] C\n5. [ ] D\n", "4", "4. [x] C"],
    ["0. [ ] A\n1. [ ] B\n", "1", "1. [x] B"],
    ["1. [ ] A\n   - [ ] a\n2. [ ] B\n", "2", "2. [x] B"],
    ["1. [ ] A\n1. [ ] B\n", "2", "1. [x] B"],
  ])("%j: %s is the task that has that number", async (text, id, line) => {
    expect((await updated(text, id, "done")).file.match(/^.*\[x\].*$/gm)).toEqual([line]);
  });

  test("warn where a number names another task", () => {
    expect(parsed("1. [ ] A\n2. [ ] B\n\nThen:\n\n1. [ ] C\n2. [ ] D\n3. [ ] E\n").doubts).toEqual([
      '8 "E" is numbered 3 but has the id 5, as 3 is the task at line 6.',
    ]);
  });
});
