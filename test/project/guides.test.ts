import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Workspace } from "../../src/workspace/workspace.js";
import { open, tokens } from "../support/engine.js";
import { project, repository, under, write } from "../support/project.js";

const TASKS = { ".kiro/specs/kiln/tasks.md": "- [ ] 1. Light the burner\n  - File: src/gas/burner.ts\n" };
const brief = (tools, args) => tools.text("get_task", { task_id: "kiln#1", ...args });
const steering = (tools, ...files) => tools.text("get-steering-context", { files });
const record = (title, status, decision) => `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${decision}\n`;
const scoped = (field) => `---\n${field}\n---\nKeep the damper shut.\n`;

describe("rule files", () => {
  test.each([
    [".claude/rules/deep/a.md", scoped('paths:\n  - "src/**/*.ts"'), "src/a/b.ts", "lib/b.ts"],
    [".cursor/rules/a.mdc", scoped("globs: *.py, db/*.{sql,prisma}"), "db/a.prisma", "db/a.ts"],
    [".cursor/rules/a.mdc", scoped('globs: "*.go", "*.py"'), "deep/a.py", "a.ts"],
    [".github/instructions/a.instructions.md", scoped('applyTo: "*.py"'), "a.py", "deep/a.py"],
    [".windsurf/rules/a.md", scoped("trigger: glob\nglobs: **/*.css"), "web/a.css", "web/a.ts"],
    [".clinerules/a.md", scoped('paths: ["web/**"]'), "web/a.css", "api/a.css"],
    ["api/AGENTS.md", "Keep the damper shut.\n", "api/new/a.ts", "apiary/a.ts"],
    ["api/.cursor/rules/a.mdc", scoped("globs: v1/*.ts"), "api/v1/a.ts", "v1/a.ts"],
  ])("%s is quoted only for its files", async (path, text, inside, outside) => {
    const tools = open({ ...TASKS, [path]: text });
    expect(await steering(tools, inside)).toContain("damper");
    expect(await steering(tools, outside)).not.toContain("damper");
  });

  test.each([
    ["CLAUDE.md", "Keep the damper shut.\n"],
    [".cursorrules", "Keep the damper shut.\n"],
    [".claude/rules/a.md", "Keep the damper shut.\n"],
    [".cursor/rules/a.mdc", scoped("globs: **/*.ts\nalwaysApply: true")],
    [".github/instructions/a.instructions.md", scoped('applyTo: "**"')],
  ])("%s is always on, so it is named and not quoted", async (path, text) => {
    const tools = open({ ...TASKS, [path]: text });
    for (const reply of [await steering(tools, "src/a.ts"), await brief(tools)]) {
      expect(reply).toContain(path);
      expect(reply).not.toContain("damper");
    }
    expect(await tools.text("get_spec", { name: path })).toContain("damper");
  });

  test("a page about agents and a fixture's rules are not this project's rules", async () => {
    const tools = open({ ...TASKS, "docs/agents.md": "damper\n", "test/fixtures/AGENTS.md": "damper\n" });
    expect(await steering(tools, "docs/a.ts", "test/fixtures/a.ts")).toContain("no steering documents");
  });

  test("one text under several names counts once", async () => {
    const text = "# Gas\n\nKeep the damper shut.\nPurge the line first.\n";
    const tools = open({
      ...TASKS,
      "AGENTS.md": "# Rules\n\nWear gloves.\nWear goggles.\n",
      "GEMINI.md": "Read AGENTS.md.\n",
      "src/AGENTS.md": text,
      "src/CLAUDE.md": "@AGENTS.md\n",
      ".cursor/rules/gas.mdc": `---\nglobs: src/**\n---\n${text.replaceAll("\n", "\r\n")}`,
    });
    symlinkSync("AGENTS.md", join(tools.root, "CLAUDE.md"));
    const { text: reply, alwaysOn } = await tools.call("get-steering-context", { files: ["src/a.ts"] });
    expect(reply.match(/damper/g)).toHaveLength(1);
    expect(reply).not.toContain("@AGENTS.md");
    expect(alwaysOn).toEqual(["AGENTS.md"]);
    expect((await tools.call("search_specs", { query: "goggles" })).hits).toMatchObject([{ copies: ["CLAUDE.md"] }]);
  });

  test("imports are followed inside the project, and not from code", async () => {
    const tools = open({
      ...TASKS,
      "CLAUDE.md": "See @docs/style.md.\nNot `@docs/code.md`, @../outside.md or @~/mine.md\n",
      "docs/style.md": "Wear gloves.\n\n@more.md and @../CLAUDE.md\n",
      "docs/more.md": "Wear goggles.\n",
      "docs/code.md": "Wear boots.\n",
      "../outside.md": "Wear a hat.\n",
    });
    const { alwaysOn } = await tools.call("get-steering-context");
    expect(alwaysOn).toEqual(["CLAUDE.md", "docs/style.md", "docs/more.md"]);
  });

  test("a long rule gives a brief the part about its task, and a pointer that leads to the rest", async () => {
    const filler = Array.from({ length: 60 }, (_, n) => `## Glaze ${n}\n\nStir bucket ${n} for a whole minute.\n`);
    const rule = [...filler, "## Burner\n\nLight the burner with the damper shut.\n"].join("\n");
    const tools = open({ ...TASKS, "src/gas/AGENTS.md": rule });
    const { text, pointers } = await tools.call("get_task", { task_id: "kiln#1", maxTokens: 500 });
    expect(text).toContain("damper");
    expect(tokens(text)).toBeLessThanOrEqual(500);
    const [{ path, start, end }] = pointers;
    expect(await tools.text("get_spec", { name: "kiln", section: `${path}:${start}-${end}` })).toContain("bucket 59");
  });

  test("a rule that is added, edited or removed shows in the next call", async () => {
    const tools = open(repository({ ...TASKS, "src/gas/burner.ts": "" }));
    const replies = async () => [await brief(tools), await tools.text("search_specs", { query: "keep" })];
    for (const reply of await replies()) expect(reply).not.toContain("AGENTS.md");
    for (const word of ["damper", "hatch"]) {
      write(tools.root, { "src/gas/AGENTS.md": `Keep the ${word} shut.\n` });
      for (const reply of await replies()) expect(reply).toContain(word);
    }
    rmSync(join(tools.root, "src/gas/AGENTS.md"));
    for (const reply of await replies()) expect(reply).not.toContain("AGENTS.md");
  });

  test("a brief looks for rules only above its files", async () => {
    const tools = open({ ...TASKS, "src/gas/AGENTS.md": "Keep the damper shut.\n", "src/clay/AGENTS.md": "Wedge.\n" });
    const stat = vi.spyOn(Workspace.prototype, "stat");
    expect(await brief(tools)).toContain("damper");
    expect(stat.mock.calls.flat().filter((path) => path.includes("clay"))).toEqual([]);
    stat.mockRestore();
  });

  test("a search that the specs answer looks further down only in a project that shows a guide", async () => {
    const files = { ...TASKS, "src/gas/AGENTS.md": "Light the burner with care.\n" };
    const paths = async (more, all) => {
      const { hits } = await open(repository({ ...files, ...more })).call("search_specs", { query: "burner", all });
      return hits.map(({ path }) => path);
    };
    expect(await paths({})).not.toContain("src/gas/AGENTS.md");
    expect(await paths({}, true)).toContain("src/gas/AGENTS.md");
    expect(await paths({ "AGENTS.md": "Wear gloves.\n" })).toContain("src/gas/AGENTS.md");
  });

  test("guides draw no lint", async () => {
    const sloppy = "# Old\n\n- [ ] TODO see `src/gone.ts`\n\n```\nleft open\n";
    const findings = async (files) => (await open(repository(files)).call("check_specs")).findings;
    const files = { ...TASKS, "src/a.ts": "" };
    expect(await findings({ ...files, "AGENTS.md": sloppy, "docs/adr/0001-a.md": sloppy })).toEqual(
      await findings(files),
    );
  });
});

describe("decisions", () => {
  test("a record ends when one in force supersedes it, and not when a proposal would", async () => {
    const tools = open({
      ...TASKS,
      "docs/adr/0001-wood.md": record("Wood", "Accepted", "`src/gas/burner.ts` burns beech."),
      "docs/adr/0002-gas.md": record("Fuel", "Accepted\n\nSupersedes ADR-1", "`src/gas/` burns propane."),
      "docs/adr/0003-sun.md": record("Sun", "Proposed\n\nSupersedes ADR-2", "`src/gas/` burns nothing."),
    });
    const reply = await brief(tools);
    expect(reply).toContain("propane");
    expect(reply).not.toMatch(/beech|nothing/);
    const { hits } = await tools.call("search_specs", { query: "burns" });
    expect(hits.map(({ standing }) => standing)).toEqual([undefined, "proposed", "superseded by docs/adr/0002-gas.md"]);
    expect(await tools.text("get_spec", { name: "docs/adr/0001-wood.md" })).toMatch(/Warning: .* not in force/);
  });

  test("a decision bears on a task by its title or by being cited, and only within its package", async () => {
    const tools = open({
      ".kiro/specs/kiln/tasks.md": "- [ ] 1. Light the burner\n  - As in ADR-0003\n  - File: src/gas/burner.ts\n",
      "doc/architecture/decisions/0001-a.md": record("Use a ring burner", "Accepted", "Twelve jets."),
      "doc/architecture/decisions/0002-b.md": record(
        "Buy clay by the ton",
        "Accepted",
        "All of `src/` uses stoneware.",
      ),
      "doc/architecture/decisions/0003-c.md": record("Safety", "Accepted", "Two valves."),
      "shop/docs/adr/0001-a.md": record("Use a ring burner", "Accepted", "For the kettle."),
    });
    const reply = await brief(tools);
    expect(reply).toMatch(/Two valves[\s\S]*Twelve jets/);
    expect(reply).not.toMatch(/stoneware|kettle/);
  });

  test("a scope in the front matter decides, and a folder that is only an example does not", async () => {
    const affecting = (pattern) => `---\naffects:\n  - type: path\n    pattern: "${pattern}"\n---\n`;
    const tools = open({
      ...TASKS,
      "docs/adr/0001-a.md": affecting("src/**") + record("Safety", "Accepted", "Two valves."),
      "docs/adr/0002-b.md": affecting("shop/**") + record("Prices", "Accepted", "Unlike `src/gas/`, round up."),
      "docs/adr/0003-c.md": `${record("Notes", "Accepted", "Write in ink.")}\n## Consequences\n\nTry \`src/gas/\`.\n`,
    });
    const reply = await brief(tools);
    expect(reply).toContain("Two valves");
    expect(reply).not.toMatch(/round up|ink/);
  });

  test("a long outcome is never quoted without its start", async () => {
    const details = Array.from({ length: 40 }, (_, n) => `Light burner ${n} in \`src/gas/burner.ts\` with care.\n`);
    const outcome = ["We chose propane.\n", "### Details\n", ...details].join("\n");
    const tools = open({ ...TASKS, "docs/adr/0001-a.md": record("Fuel", "Accepted", outcome) });
    const context = await tools.text("get_file_context", { files: ["src/gas/burner.ts"], maxTokens: 400 });
    for (const reply of [await brief(tools), context]) {
      expect(reply).toContain("We chose propane");
      expect(reply).toContain("docs/adr/0001-a.md:");
      expect(reply.match(/with care/g)?.length ?? 0).toBeLessThan(20);
    }
  });

  test("a hit among the options says so, and brings the outcome", async () => {
    const options = Array.from({ length: 30 }, (_, n) => `Shelf ${n} stays cold through the long night.`).join("\n");
    const text = `# Fuel\n\n## Options\n\nPeat.\n\n## Context\n\n${options}\n\n## Decision\n\nPropane.\n`;
    const reply = await open({ ...TASKS, "docs/adr/0001-fuel.md": text }).text("search_specs", { query: "peat" });
    expect(reply).toMatch(/not chosen[\s\S]*Peat[\s\S]*Propane/);
  });

  test("a folder that adr-tools or Log4brains names is read, but none outside the project", async () => {
    const tools = open({
      ...TASKS,
      ".adr-dir": "../elsewhere\n",
      ".log4brains.yml": "project:\n  adrFolder: ./notes/why\n",
      "notes/why/20310409-fuel.md": record("Fuel", "Accepted", "Propane."),
      "notes/why/template.md": record("Fuel", "Accepted", "Sample."),
      "../elsewhere/0001-fuel.md": record("Fuel", "Accepted", "Peat."),
    });
    const { hits } = await tools.call("search_specs", { query: "fuel" });
    expect(hits.map(({ path }) => path)).toEqual(["notes/why/20310409-fuel.md"]);
  });

  test("Backlog.md's decisions are quoted without their options, and not once rejected", async () => {
    const decision = (status, body) => `---\ntitle: Burner fuel\nstatus: ${status}\n---\n${body}\n`;
    const tools = open(
      under("backlog", {
        "config.yml": "project_name: kiln\n",
        "tasks/task-1 - Burner.md": "---\nid: task-1\ntitle: Light the burner\nstatus: To Do\n---\n",
        "decisions/decision-1 - Burner.md": decision("rejected", "## Decision\n\nBeech."),
        "decisions/decision-2 - Burner.md": decision("accepted", "## Decision\n\nPropane.\n\n## Alternatives\n\nPeat."),
      }),
    );
    for (const reply of [await steering(tools), await brief(tools, { task_id: "next" })]) {
      expect(reply).toContain("Propane");
      expect(reply).not.toMatch(/Beech|Peat|decision-1/);
    }
  });
});

describe("other markdown", () => {
  const FILES = {
    ...TASKS,
    ".gitignore": "scratch/\n",
    "handbook/glaze.md": "# Glaze\n\nCeladon needs iron.\n",
    "scratch/glaze.md": "# Glaze\n\nCeladon needs luck.\n",
  };

  test("a search that finds little names it, and all adds what git does not ignore", async () => {
    const tools = open(repository(FILES));
    expect(await tools.text("search_specs", { query: "celadon" })).toContain("Not searched: handbook/ (1). all: true");
    expect(await tools.text("search_specs", { query: "light burner" })).not.toContain("Not searched");
    const { hits, notSearched } = await tools.call("search_specs", { query: "celadon", all: true });
    expect([hits.map(({ path }) => path), notSearched]).toEqual([["handbook/glaze.md"], undefined]);
  });

  test("get_spec reads it by path, but not what git ignores, even through a link", async () => {
    const tools = open(repository({ ...FILES, "tasks.md": "Sweep the yard.\n" }));
    symlinkSync(join("..", "scratch", "glaze.md"), join(tools.root, "handbook/mine.md"));
    expect(await tools.text("get_spec", { name: "handbook/glaze.md" })).toContain("iron");
    expect(await tools.text("get_spec", { name: "tasks.md" })).toContain("Sweep");
    for (const name of ["scratch/glaze.md", "handbook/mine.md", ".gitignore"])
      expect(await tools.text("get_spec", { name })).toMatch(/^NOT_FOUND/);
  });
});

describe("a project of guides alone", () => {
  test.each(["AGENTS.md", "docs/adr/0001-a.md", "packages/kiln/docs/adr/0001-a.md"])(
    "is a git work tree with %s, from any folder of it",
    async (path) => {
      const files = { [path]: "Keep the damper shut.\n", "src/a.ts": "" };
      const search = (root) => open(join(root, "src")).text("search_specs", { query: "damper" });
      expect(await search(repository(files))).toContain(`${path}:1-1`);
      expect(await search(project(files))).toMatch(/^NO_PROJECT/);
    },
  );

  test("lists nothing, and advises no new spec, as it has no place for one", async () => {
    const tools = open(repository({ "AGENTS.md": "Keep the damper shut.\n" }));
    expect((await tools.call("list_specs")).specs).toEqual([]);
    expect((await tools.call("list_tasks")).tasks).toEqual([]);
    expect(await brief(tools, { task_id: "next" })).toContain("only rule files or decision records");
  });
});
