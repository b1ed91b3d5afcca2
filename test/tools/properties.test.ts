import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chunkDocument } from "../../src/markdown/chunker.js";
import { MarkdownDocument } from "../../src/markdown/document.js";
import { open, tokens } from "../support/engine.js";
import { commit, git, project, read, repository, under, write } from "../support/project.js";
import { runs } from "../support/runs.js";
import { KILN, KILN_TASKS, REQUIREMENTS } from "../support/samples.js";

const word = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.constantFrom(
      "kiln",
      "relay",
      "the",
      "glaze",
      "FiringController",
      "1.2",
      "src/a/b.ts",
      "温度传感器",
      "🔥",
      "crème",
    ),
  },
  { weight: 1, arbitrary: fc.stringMatching(/^[a-zA-Z0-9+/]{1,24}$/) },
);
const words = (most) => fc.array(word, { minLength: 1, maxLength: most, size: "max" }).map((each) => each.join(" "));
const rows = (most, wrap) =>
  fc.array(words(8).map(wrap), { minLength: 1, maxLength: most, size: "max" }).map((each) => each.join("\n"));
const block = fc.oneof(
  fc.tuple(fc.integer({ min: 1, max: 4 }), words(4)).map(([level, text]) => `${"#".repeat(level)} ${text}`),
  words(30),
  words(500),
  rows(12, (text) => `- ${text}`),
  rows(60, (text) => `| ${text} |`),
  rows(60, (text) => `  ${text}`).map((code) => `\`\`\`ts\n${code}\n\`\`\``),
  fc.constantFrom("---", "<!-- note -->", "<context>", "</context>"),
);
const markdown = fc
  .array(block, { minLength: 1, maxLength: 14, size: "max" })
  .map((blocks) => `${blocks.join("\n\n")}\n`);
const taskList = fc
  .array(
    fc.tuple(fc.constantFrom(" ", "x", "-", "~", "X"), fc.constantFrom("1.", "2.", "2.1", "3.", "10."), words(12)),
    { minLength: 1, maxLength: 25, size: "max" },
  )
  .map((tasks) =>
    tasks.map(([mark, id, title]) => `- [${mark}] ${id} ${title}\n  - _Requirements: 1.1, 2_\n`).join(""),
  );

test("the chunker loses no line and keeps its bounds", () => {
  fc.assert(
    fc.property(
      fc.oneof(
        markdown,
        markdown.map((text) => `${text}\`\`\`\n${text}`),
      ),
      (text) => {
        const chunks = chunkDocument(new MarkdownDocument("a.md", text));
        expect(
          chunks
            .map(({ body }) => body)
            .join("")
            .replace(/\s/g, ""),
        ).toBe(text.replace(/\s/g, ""));
        for (const chunk of chunks) {
          expect(chunk.overlap.length + chunk.body.length).toBeLessThanOrEqual(2_000);
          expect(chunk.overlap.isWellFormed() && chunk.body.isWellFormed()).toBe(true);
          expect(
            text
              .split("\n")
              .slice(chunk.start - 1, chunk.end)
              .join("\n"),
          ).toContain(chunk.body);
        }
      },
    ),
    runs(150),
  );
});

const BUDGETED = [
  ["get_spec", { name: "kiln" }],
  ["get_spec", { name: "kiln", outline: true }],
  ["get-spec-context", { specName: "kiln" }],
  ["get-steering-context", {}],
  ["get_task", { task_id: "kiln#next" }],
  ["search_specs", { query: "relay glaze" }],
  ...["design", "implementation", "planner", "verifier", "resume"].map((phase) => [
    "get_phase_context",
    { phase, specName: "kiln" },
  ]),
];

const filesOf = (design, tasks) => ({
  ...under(".kiro/specs/kiln", { "requirements.md": REQUIREMENTS, "design.md": design, "tasks.md": tasks }),
  ".kiro/steering/tech.md": design,
});

test("no reply passes its budget", async () => {
  await fc.assert(
    fc.asyncProperty(
      markdown,
      taskList,
      fc.oneof(fc.integer({ min: 50, max: 300 }), fc.integer({ min: 300, max: 3_000 })),
      async (design, tasks, maxTokens) => {
        const { call } = open(filesOf(design, tasks));
        for (const [tool, args] of BUDGETED) {
          const { text } = await call(tool, { ...args, maxTokens });
          expect(tokens(text), `${tool} ${args.phase ?? ""}`).toBeLessThanOrEqual(maxTokens * 1.1);
          expect(text.isWellFormed()).toBe(true);
          if (maxTokens >= 200) expect(text).not.toContain("[cut:");
        }
      },
    ),
    runs(40),
  );
});

test("every path:start-end holds the text quoted under it", async () => {
  await fc.assert(
    fc.asyncProperty(markdown, taskList, fc.integer({ min: 200, max: 3_000 }), async (design, tasks, maxTokens) => {
      const { root, tracker, call } = open(filesOf(design, tasks));
      let quoted = 0;
      for (const [tool, args] of BUDGETED) {
        const { text } = await call(tool, { ...args, maxTokens });
        const headers = [...text.matchAll(/^(\.kiro\S+\.md):(\d+)-(\d+).*\n/gm)];
        const served = tracker.ledger.entries.at(-1).files;
        for (const [index, header] of headers.entries()) {
          const [, path, start, end] = header;
          const source = read(root, path).split("\n");
          const below = text.slice(header.index + header[0].length, headers[index + 1]?.index);
          // The ledger joins ranges that touch.
          const parts = served
            .filter((part) => part.path === path && part.end >= start && part.start <= end)
            .map((part) => ({ start: Math.max(part.start, start), end: Math.min(part.end, end) }));
          const opening = below
            .replace(/^```ts\n/, "")
            .split("\n")[0]
            .replace(/^…|…$/g, "");
          expect(source.slice(start - 1, end).join("\n")).toContain(opening);
          expect(parts.length).toBeGreaterThan(0);
          // Unless a line was shortened, which is marked, the lines stand there whole and in order.
          if (!/\S…|…\S/.test(below))
            for (const part of parts) expect(below).toContain(source.slice(part.start - 1, part.end).join("\n"));
          quoted++;
        }
      }
      expect(quoted).toBeGreaterThan(0);
    }),
    runs(30),
  );
});

async function pages(call, tool, args) {
  const found = [];
  do found.push(await call(tool, { ...args, cursor: found.at(-1)?.cursor }));
  while (found.at(-1).cursor);
  return found;
}

test("paging yields each task and each character once", async () => {
  await fc.assert(
    fc.asyncProperty(
      markdown,
      taskList,
      taskList,
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 150, max: 900 }),
      async (design, first, second, limit, maxTokens) => {
        const { call } = open({ ...filesOf(design, first), ".kiro/specs/other/tasks.md": second });
        const ids = (replies) => replies.flatMap(({ tasks }) => tasks.map(({ id }) => id)).sort();
        expect(ids(await pages(call, "list_tasks", { limit }))).toEqual(
          ids([await call("list_tasks", { limit: 500 })]),
        );
        const texts = (await pages(call, "get_spec", { name: "design.md", maxTokens })).flatMap(({ passages }) =>
          passages.map(({ text }) => text),
        );
        const content = (text) => text.replace(/```(ts)?|---|[…\s]/g, "");
        expect(content(texts.join("\n"))).toBe(content(design));
      },
    ),
    runs(25),
  );
});

test("update_task changes one mark", async () => {
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  ];
  await fc.assert(
    fc.asyncProperty(
      taskList,
      fc.nat(),
      fc.constantFrom("pending", "in_progress", "done"),
      fc.constantFrom(...encodings),
      async (text, pick, status, encode) => {
        const before = encode(text);
        const { root, call } = open({ [KILN_TASKS]: before });
        const { tasks } = await call("list_tasks");
        const target = tasks[pick % tasks.length];
        await call("update_task", { task_id: target.id, status });
        const after = readFileSync(join(root, KILN_TASKS));
        expect([after.length, after.filter((byte, at) => byte !== before[at]).length]).toEqual([
          before.length,
          Number(target.status !== status || target.flags?.includes("[~]") === true),
        ]);
        expect((await call("list_tasks")).tasks.map((task) => task.status)).toEqual(
          tasks.map((task) => (task === target ? status : task.status)),
        );
      },
    ),
    runs(30),
  );
});

test("after any writes, renames and deletes, a warm engine answers as a fresh one does", async () => {
  const folder = fc.constantFrom(
    ".kiro/specs/kiln",
    ".kiro/specs/kiln/deep",
    ".kiro/specs/b",
    ".spec-workflow/specs/kiln",
    "docs/specs",
  );
  const file = fc.tuple(folder, fc.constantFrom("tasks.md", "design.md", "kiln.md")).map((parts) => parts.join("/"));
  const text = fc
    .tuple(fc.constantFrom(" ", "x"), fc.constantFrom("relay", "relax", "glaze"))
    .map(([mark, noun]) => `- [${mark}] 2. Fit the ${noun}\n`);
  const step = fc.oneof(
    fc.record({ write: file, text }),
    fc.record({ write: file, text }),
    fc.record({ remove: fc.oneof(file, folder) }),
    fc.record({ from: file, to: file }),
    fc.record({ from: folder, to: fc.constant(".kiro/specs/moved") }),
    fc.constant({ wait: 30 }),
  );
  const calls = [
    ["get_task", { task_id: "kiln#2" }],
    ["get_spec", { name: "kiln" }],
    ["list_specs"],
    ["list_tasks"],
    ["search_specs", { query: "relay" }],
    ["search_specs", { query: "glaz" }],
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const root = project({ ...KILN, "specbrief.json": '{"tracking":{"enabled":false}}' });
      const warm = open(root);
      for (const { write: path, text: content, remove, from, to, wait } of steps) {
        if (path) write(root, { [path]: content });
        else if (remove) rmSync(join(root, remove), { recursive: true, force: true });
        else if (wait) await new Promise((done) => setTimeout(done, wait));
        else if (existsSync(join(root, from)) && (to.endsWith(".md") || !existsSync(join(root, to)))) {
          mkdirSync(dirname(join(root, to)), { recursive: true });
          renameSync(join(root, from), join(root, to));
        }
        const fresh = open(root);
        for (const [tool, args] of calls) expect(await warm.text(tool, args)).toBe(await fresh.text(tool, args));
      }
    }),
    runs(25),
  );
});

test("after any changes of configuration, roles and git, a warm engine answers as a fresh one does", async () => {
  const config = (settings) => ({ "specbrief.json": JSON.stringify({ tracking: { enabled: false }, ...settings }) });
  const start = {
    ...config({}),
    "docs/specs/pump/design.md": "The board switches a relay in `src/pump/relay.ts`.\n",
    "docs/specs/pump/tasks.md":
      "- [~] 1. Fit it\n  - _Prompt: Role: relay expert | Task: relay relay_\n- [ ] 2. Test it\n",
    "docs/specs/valve.md": "# Valve\n\nIt opens slowly.\n",
    "specs/001-tank/tasks.md": "- [ ] T001 Weld the relay box\n",
    "src/pump/relay.ts": "export const on = 0;\n",
  };
  const changes = {
    "spec folders": (root) => write(root, config({ specDirs: ["docs/specs"] })),
    "steering folders": (root) => write(root, config({ steeringDirs: ["docs/specs/pump"] })),
    covers: (root) => write(root, config({ covers: { "src/pump/**": "valve" } })),
    "no settings": (root) => write(root, config({})),
    "covers in front matter": (root) =>
      write(root, { "docs/specs/valve.md": "---\ncovers: [src/pump/**]\n---\n# Valve\n" }),
    "a routing table": (root) => write(root, { "CLAUDE.md": "| Files | Spec |\n|-|-|\n| `src/pump/*` | — |\n" }),
    "a tick": (root) => write(root, { "specs/001-tank/tasks.md": "- [x] T001 Weld the relay box\n- [ ] T002 Paint\n" }),
    "a commit of code": (root, turn) =>
      commit(root, { "src/pump/relay.ts": `export const on = ${turn + 1};\n` }, "Do task 2"),
    "a commit of all": (root) => commit(root, {}),
    "a branch": (root, turn) => git(root, ["switch", "-c", `${turn}/001-tank`]),
    "a reset": (root) => git(root, ["reset", "--hard", git(root, ["rev-list", "--max-parents=0", "HEAD"])]),
  };
  const calls = [
    ["get_task", { task_id: "next" }],
    ["list_tasks"],
    ["search_specs", { query: "relay" }],
    ["get_spec", { name: "valve" }],
    ["get_spec", { name: "docs/specs/pump/design.md" }],
    ["list_specs", { file: "src/pump/relay.ts" }],
    ["get-steering-context"],
    ["check_specs", { check: "drift" }],
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...Object.keys(changes)), { minLength: 4, maxLength: 6 }),
      async (names) => {
        const root = repository(start);
        const warm = open(root);
        for (const [turn, name] of names.entries()) {
          changes[name](root, turn);
          // Only a file that has settled is trusted without being read again.
          await new Promise((settled) => setTimeout(settled, 30));
          const fresh = open(root);
          for (const [tool, args] of calls)
            expect(await warm.text(tool, args), name).toBe(await fresh.text(tool, args));
        }
      },
    ),
    runs(5),
  );
}, 180_000);
