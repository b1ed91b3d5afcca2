import { expect, test } from "vitest";
import { open, tokens } from "../../support/engine.js";
import { lines, under } from "../../support/project.js";

const numbered = (count, text) => Array.from({ length: count }, (_, at) => text(at + 1));
const steps = (name, count) => numbered(count, (step) => `- Step ${step} of ${name} is checked off on the wall chart.`);
const search = (files, query, more = {}) => open(under("docs/specs", files)).call("search_specs", { query, ...more });

/** Five documents that say different things of one subject, each far longer than its matching line. */
const CONES = Object.fromEntries(
  ["ash", "bone", "china", "delft", "earth"].map((name) => [
    `${name}.md`,
    lines(
      `# ${name}`,
      "## Firing",
      `A ${name} load takes one witness cone.`,
      ...numbered(25, (at) => `- ${name} ${name}${at} ${name} shelf ${name} prop ${name} ${name}`),
    ),
  ]),
);

test("the leading hit is given whole, and cited by exactly its lines", async () => {
  const section = ["## Loading", "Leave a finger between pots.", ...steps("loading", 20)];
  const { hits } = await search({ "a.md": lines("# Kiln", "", ...section) }, "finger between pots");
  expect(hits).toMatchObject([{ start: 3, end: 24, whole: true, text: section.join("\n") }]);
});

test("neighbouring sections that do not match stay out", async () => {
  const text = lines("# Kiln", "## Keys", "Ask Ada.", "## Loading", "Leave a finger free.", "## Bins", "Tuesdays.");
  expect((await search({ "a.md": text }, "finger")).hits).toMatchObject([{ start: 4, end: 5, whole: true }]);
});

test("a matching heading brings its subsections, even past the end of its passage", async () => {
  const text = lines(
    "# Kiln",
    "## Intro",
    ...steps("the intro", 30),
    "## Open questions",
    "Two remain.",
    "### Shelves",
    ...steps("shelving", 6),
    "### Props",
    "Are they tall enough?",
    "## Later",
    "No.",
  );
  const [hit] = (await search({ "a.md": text }, "open questions")).hits;
  expect(hit.text).toMatch(/^## Open questions\n.*Are they tall enough\?$/s);
});

test("weaker hits shrink, and each keeps its matching line", async () => {
  const { hits, text } = await search(CONES, "witness cone");
  expect(hits.map(({ whole }) => whole)).toEqual([true, false, false, false, false]);
  for (const hit of hits) expect(hit.text).toContain(`A ${hit.spec} load takes one witness cone.`);
  expect(text.match(/\[excerpt\]/g)).toHaveLength(4);
});

test("a larger budget gives more hits whole", async () => {
  const { hits } = await search(CONES, "witness cone", { maxTokens: 8_000 });
  expect(hits.map(({ whole }) => whole)).toEqual([true, true, true, true, true]);
});

test.each([100, 150, 250, 400, 600])("a budget of %i holds, and the best line is still given", async (maxTokens) => {
  const { hits, omitted, text } = await search(CONES, "witness cone", { maxTokens });
  expect(tokens(text)).toBeLessThanOrEqual(maxTokens);
  expect(hits[0].text).toContain("takes one witness cone.");
  expect(hits.length + omitted).toBe(5);
});

const RULE = "The damper stays shut until the chamber has cooled to eighty degrees.";

test("a line that two hits share is quoted once", async () => {
  const { hits, text } = await search(
    {
      "a.md": lines(RULE, "Gloves hang by the door."),
      "b.md": lines(RULE, "Oil its hinge, or it will stick fast in wet weather."),
    },
    "damper",
  );
  expect(text.split(RULE)).toHaveLength(2);
  expect(hits[1].text).toContain("Oil its hinge");
});

test("a hit with nothing new is named as a copy", async () => {
  const { hits } = await search(
    {
      "a.md": lines("Intro.", "## Damper", RULE, "Gloves for the damper hang by the door, on the left."),
      "b.md": lines(RULE),
    },
    "damper",
  );
  expect(hits).toMatchObject([{ spec: "a", copies: ["b"] }]);
});
