import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open, tokens } from "../../support/engine.js";
import { commit, git, lines, repository, write } from "../../support/project.js";

const TASKS = ".kiro/specs/ferry/tasks.md";
const FERRY = {
  [TASKS]: lines(
    "- [ ] 1. Charge fares through `TicketBook` and `FERRY_API_KEY`",
    "  - Change `deck/ramp.ts`, and read `.env`",
    "  - Create `src/deck/fares.ts`, `cmd/toll/main.ts` and `db/<stamp>_fares/up.sql`",
    "  - Answer `/api/fares` with `response.json`, as `old/hull/winch.ts` does",
  ),
  "src/deck/ramp.ts": "export const ramp = 1;\n",
  "src/deck/winch.ts": "export const winch = 1;\n",
  "src/office/book.ts": '\nexport class TicketBook {\n  motto = "plimsoll";\n}\n',
  "src/secrets.ts": 'export const FERRY_API_KEY = "made-up-bollard";\n',
};

const codeOf = async (text, args = {}) =>
  /^## Code\n(.*?)(?:\n\n|\nknown)/ms.exec(await text("get_task", { task_id: "ferry#1", ...args }))?.[1];

test("says where each path stands and where each name is declared, with no body and no secret", async () => {
  expect((await codeOf(open(repository(FERRY)).text)).split("\n")).toEqual([
    "Exists: src/deck/ramp.ts",
    "New: src/deck/fares.ts",
    "New, with no folder cmd/: cmd/toll/main.ts",
    "New, with no folder old/: old/hull/winch.ts (but src/deck/winch.ts exists)",
    "src/office/book.ts:2 export class TicketBook",
    "src/secrets.ts:1 FERRY_API_KEY",
  ]);
});

test("follows a name that moves", async () => {
  const { root, text } = open(repository(FERRY));
  await codeOf(text);
  rmSync(join(root, "src/office/book.ts"));
  write(root, { "src/purser.ts": "export class TicketBook {}\n" });
  expect(await codeOf(text)).toContain("src/purser.ts:1");
});

test("is absent where the project has no source", async () => {
  expect(await open({ [TASKS]: FERRY[TASKS] }).text("get_task", { task_id: "ferry#1" })).not.toContain("## Code");
});

test("says why a task looks done, within a small budget too", async () => {
  const root = repository({ [TASKS]: "- [ ] 1. Lower the ramp in `src/ramp.ts`\n", "src/ramp.ts": "up();\n" });
  commit(root, { "src/ramp.ts": "down();\n" }, "Lower it (ferry#1)");
  const brief = await open(root).text("get_task", { task_id: "ferry#1", maxTokens: 200 });
  expect(brief).toMatch(/looks done.*Lower it/);
  expect(tokens(brief)).toBeLessThanOrEqual(200);
});

test("tells a path that was moved or deleted from one that is new", async () => {
  const files = { "src/old.ts": "1", "src/ramp.ts": "up();", "src/in/bell.ts": "ring();", "src/horn.ts": "honk();" };
  const root = repository({ ...files, "src/hull.ts": "" }, "2021-01-01T10:00:00Z");
  git(root, ["rm", "-q", "src/old.ts"]);
  commit(root, {}, "Tidy", "2021-01-02T10:00:00Z");
  const task = "- [ ] 1. Oil `src/ramp.ts`, `bell.ts` and `src/horn.ts`, create `src/old.ts`, delete `src/never.ts`\n";
  commit(root, { [TASKS]: task }, "Plan", "2021-01-03T10:00:00Z");
  git(root, ["mv", "src/ramp.ts", "src/gate.ts"]);
  git(root, ["rm", "-q", "src/in/bell.ts"]);
  const hash = commit(root, {}, "Refit", "2021-01-04T10:00:00Z").slice(0, 7);
  rmSync(join(root, "src/horn.ts"));
  expect((await codeOf(open(root).text)).split("\n", 4)).toEqual([
    "Moved: src/ramp.ts (now src/gate.ts)",
    `Gone: src/in/bell.ts (in ${hash} Refit), src/horn.ts (in uncommitted work)`,
    "New: src/old.ts",
    "Not there: src/never.ts",
  ]);
});
