import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../support/engine.js";
import { lines, project, under } from "../support/project.js";
import { KILN, ROADMAP_PROJECT } from "../support/samples.js";

const doc = "# Title\n\nSome text.\n";
const names = async (files, args) =>
  (await open(files).call("list_specs", args)).specs.map(
    ({ name, kind, archived }) => `${name} ${kind}${archived ? " archived" : ""}`,
  );

test.each([
  [
    "spec-workflow",
    [
      ".spec-workflow/specs/a/design.md",
      ".spec-workflow/archive/specs/a/design.md",
      ".spec-workflow/templates/tasks-template.md",
    ],
    ["a feature", ".spec-workflow/archive/specs/a feature archived"],
  ],
  [
    "Kiro",
    [".kiro/specs/team/README.md", ".kiro/specs/team/rota/design.md", ".kiro/specs/loose.md"],
    ["team/rota feature"],
  ],
  [
    "Spec Kit",
    ["specs/001-a/spec.md", "specs/001-a/contracts/api.md", "specs/002-b/report.md", "specs/loose.md"],
    ["001-a feature", "002-b feature"],
  ],
  [
    "OpenSpec",
    [
      "openspec/specs/cli-archive/spec.md",
      "openspec/changes/x/x/proposal.md",
      "openspec/changes/y/specs/cap/spec.md",
      "openspec/changes/archive/2030-01-01-z/proposal.md",
    ],
    ["x change", "y change", "cli-archive subsystem", "2030-01-01-z change archived"],
  ],
  [
    "flat",
    [
      "docs/specs/README.md",
      "docs/specs/01-a.md",
      "docs/specs/kiln.md",
      "docs/specs/contracts/door.md",
      "specs/b-contract.md",
    ],
    ["01-a feature", "kiln subsystem", "contracts/door contract", "b-contract contract"],
  ],
  ["two layouts", [".kiro/specs/a/design.md", "docs/specs/a.md"], ["a feature", "docs/specs/a subsystem"]],
])("specs of %s", async (_, paths, expected) => {
  expect(await names(Object.fromEntries(paths.map((path) => [path, doc])), { archived: true })).toEqual(expected);
});

test("a GSD phase is a spec with its part of the roadmap, folder or not", async () => {
  expect(await names(ROADMAP_PROJECT)).toEqual(["02-fares phase", "03-refunds phase"]);
  const { text } = await open(ROADMAP_PROJECT).call("get-spec-context", { specName: "2" });
  expect(text).toMatch(/### Requirements.*right fare.*Islanders pay half.*whole pence.*### Tasks/s);
  expect(text).not.toMatch(/cancelled sailings|Bicycles go free/);
});

test("configured folders hold specs and steering, and a wrong setting costs only itself", async () => {
  const config =
    '{ // ours\n "specDirs": ["plans"], "steeringDirs": "rules", "budget": 1, "tracking": { "window": "big" } }';
  const { call } = open({
    "specbrief.json": config,
    "plans/a.md": doc,
    "plans/b/tasks.md": "- [ ] 1. Go",
    "rules/tech.md": "Use stoneware.",
  });
  const { specs, warnings } = await call("list_specs");
  expect(specs.map(({ name }) => name)).toEqual(["b", "a"]);
  expect(warnings).toEqual([
    expect.stringContaining('Did you mean "budgets"'),
    expect.stringContaining('"tracking.window" is ignored'),
  ]);
  expect((await call("get-steering-context")).text).toMatch(/### Technology Context\n.*\nUse stoneware/);
});

test("a project's own template wins, under its layout's name", async () => {
  const { call } = open(
    under(".specify/templates", {
      "plan-template.md": "stock plan",
      "spec-template.md": "stock spec",
      "overrides/spec-template.md": "our spec",
    }),
  );
  const contents = await Promise.all(
    ["design", "requirements", "tech"].map(
      async (template) => (await call("get-template-context", { template })).content,
    ),
  );
  expect(contents).toEqual(["stock plan", "our spec", expect.stringContaining("# Technology")]);
});

test("of OpenSpec's configuration only the context is served", async () => {
  const { text } = open({
    "openspec/specs/a/spec.md": doc,
    "openspec/config.yaml": lines("token: hidden", "context: |", "  We fire to cone six.", "rules: also hidden"),
  });
  expect(await text("get-steering-context")).toContain("openspec/config.yaml:3-3\n  We fire to cone six.");
  expect(await text("search_specs", { query: "hidden" })).toMatch(/^No passage/);
});

test("an unfilled constitution takes a line, and an empty spec says so", async () => {
  const root = project({
    ".specify/memory/constitution.md": lines("# [PROJECT_NAME]", "### [PRINCIPLE_1_NAME]", "[PRINCIPLE_1_TEXT]"),
  });
  mkdirSync(join(root, "specs/001-a"), { recursive: true });
  const { text } = open(root);
  expect(await text("get-steering-context")).toMatch(/still an unfilled template/);
  expect(await text("get-spec-context", { specName: "001" })).toContain("has no documents");
});

test.each([
  ["a heading", { section: "signage" }, /ochre/],
  [
    "a trail",
    { section: "Billing > Acceptance Criteria" },
    /^[^\n]*\n#### Acceptance Criteria\n\n1\. WHEN a firing ends/,
  ],
  ["lines", { section: "design.md:13-13" }, /^\S+:13-13 \(Schedule\)\nA list of ramps.*\nrev/],
  ["a document", { section: "tasks.md" }, /^\S+tasks.md:1-9\n# Tasks/],
  ["an outline", { outline: true }, /- Schedule 11-13/],
  ["a path in another case", { name: ".KIRO\\specs\\kiln\\Design.md" }, /^\S+design.md:1-17/],
  ["no such section", { section: "Signs" }, /^NOT_FOUND: .*Nearest: Signage/],
])("get_spec with %s", async (_, args, expected) => {
  expect(await open(KILN).text("get_spec", { name: "kiln", ...args })).toMatch(expected);
});

test("a rev holds only for the same reply", async () => {
  const { call } = open(KILN);
  const { rev } = await call("get_spec", { name: "kiln", maxTokens: 120 });
  expect((await call("get_spec", { name: "kiln", maxTokens: 120, rev })).text).toBe(`rev: ${rev} unchanged`);
  expect((await call("get_spec", { name: "kiln", rev })).text).toContain("ochre");
});

test("in a cut task list the open tasks come first", async () => {
  const tasks = Array.from({ length: 300 }, (_, n) => `- [${n === 250 ? " " : "x"}] ${n + 1}. Fire load ${n + 1}`);
  const { text, complete } = await open({ ".kiro/specs/a/tasks.md": lines(...tasks) }).call("get-spec-context", {
    specName: "a",
    maxTokens: 400,
  });
  expect(text).toMatch(/- \[ \] 251\..*Not shown.*252-300/s);
  expect(complete).toBe(false);
});
