import { expect, test } from "vitest";
import { hasWord, isWord } from "../../src/model/words.js";
import { open } from "../support/engine.js";
import { lines, under } from "../support/project.js";

const spec = (requirements, tasks) =>
  open(under(".kiro/specs/a", { "requirements.md": requirements, "tasks.md": tasks }));
const numbered = (heading, item = (number) => `${number}. `) =>
  lines(
    "# Title",
    ...[1, 2].flatMap((number) => ["", heading(number), "", ...[1, 2].map((at) => `${item(at)}word${number}${at}`)]),
  );
const citedIn = async (requirements, tasks) => {
  const { criteria } = await spec(requirements, tasks).call("get_task", { task_id: "next" });
  return criteria.filter(({ inferred }) => !inferred).flatMap(({ text }) => text.match(/word\d+/g));
};
const ENGLISH = numbered((number) => `### Requirement ${number}`);
const wide = (number) => String.fromCharCode(0xff10 + number);

test.each([
  ["a language that no table has", numbered((number) => `### Vaatimus ${number}: Otsikko`), "_Vaatimukset: 1.2, 2.1_"],
  [
    "a label of several words, in bold",
    numbered((number) => `## Követelmény ${number}`),
    "**Kapcsolódó pontok:** 1.2, 2.1",
  ],
  [
    "wide digits",
    numbered(
      (number) => `### 要件${wide(number)}`,
      (at) => `${wide(at)}．`,
    ),
    "_要件：１．２、２．１_",
  ],
  [
    "underlined headings",
    numbered((number) => `Requirement ${number}: A title\n---------------------`),
    "Requirements: 1.2, 2.1",
  ],
  ["a slash", ENGLISH, "_Requirements: 1.2/2.1_"],
  ["a wrapped line", ENGLISH, "_Requirements: 1.2 (the first\n    sight), Anforderung 2.1_"],
  ["bullets under the label", ENGLISH, "Requirements:\n    - 1.2\n    - 2.1"],
])("citations resolve with %s", async (_, requirements, line) => {
  expect(await citedIn(requirements, `- [ ] 1. Do it\n  - ${line}`)).toEqual(["word12", "word21"]);
});

test.each(["Estimate: 1.2", "_Priority: 2_", "Tuntia: 2", "Kirjasto: 4.7, 9.1", "Note: see _Requirements: 1.2_"])(
  "%s is no citation",
  async (line) => {
    expect(await citedIn(ENGLISH, `- [ ] 1. Do it\n  - ${line}`)).toEqual([]);
  },
);

test("numbered phases are no requirements", async () => {
  const { unresolved } = await spec(
    numbered((number) => `### Phase ${number}`),
    "- [ ] 1. A\n  - _Requirements: 1.2_",
  ).call("get_task", { task_id: "1" });
  expect(unresolved).toEqual(["1.2"]);
});

test("a story is known by its priority, beside requirements of the same shape", async () => {
  const stories = numbered((number) => `### Käyttäjätarina ${number} - Otsikko (Prioriteetti: P${number})`);
  expect(await citedIn(`${stories}\n### Vaatimus 2\n\n1. word99\n`, "- [ ] T001 [US2] Do it")).toEqual([
    "word21",
    "word22",
  ]);
});

test("a title is a citation where it is quoted, whole or by a start that no other has", async () => {
  const scenario = (title, number) => `#### Scenario: ${title}\n- **THEN** word${number}`;
  const requirements = lines(
    "### Requirement: Loans",
    scenario("Expired lots stay hidden", 1),
    scenario("Fresh lots show", 2),
    scenario("Fresh lots lead", 3),
  );
  expect(await citedIn(requirements, '- [ ] 1. Meet "Expired lots" and “Fresh lots”')).toEqual(["word1"]);
});

test("a repeated criterion number is warned of only where that list is cited", async () => {
  const { call } = spec(
    ENGLISH.replace("2. word12", "2. word12\n2. word13\n3. word14"),
    "- [ ] 1. A\n  - _Requirements: 1.3_\n- [ ] 2. B\n  - _Requirements: 2.1_",
  );
  expect((await call("get_task", { task_id: "1" })).text).toMatch(/word14.*Warning: \S+requirements.md:7: /s);
  expect((await call("get_task", { task_id: "2" })).warnings).toBeUndefined();
});

test.each([
  ["### Requirement 2 (out of scope)", []],
  ["## Future requirements\n### Requirement 2", []],
  ["### Requirement 2: Deferred payments", ["uncovered-requirement"]],
])("coverage of %s", async (heading, rules) => {
  const { call } = spec(ENGLISH.replace("### Requirement 2", heading), "- [ ] 1. A\n  - _Requirements: 1_");
  expect((await call("check_specs", { check: "coverage" })).findings.map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  [
    "requirement",
    ["Requirements", "ANFORDERUNGEN", "Требования", "요구사항"],
    ["Request", "Prerequisites", "Required", "Reise"],
  ],
  ["dependsOn", ["Depends on", "Abhängig von", "依赖"], ["Independent", "Dependent", "Unblocked by"]],
  ["blocked", ["Blocked", "bloqueada"], ["Unblocked", "Blocks", "Blocker"]],
  ["deferred", ["deferred", "on hold", "reporté"], ["report", "reported", "household"]],
  ["done", ["Done", "完了"], ["undone", "incomplete", "not done"]],
])("the words for %s leave out their near misses", (kind, words, misses) => {
  expect([...words, ...misses].filter((word) => isWord(word, kind))).toEqual(words);
});

test("a word is found whole inside a text, in scripts with spaces and without", () => {
  expect(
    ["Final checklist", "最終チェックリストです", "Invalidation"].map((text) => hasWord(text, "checklist")),
  ).toEqual([true, true, false]);
});
