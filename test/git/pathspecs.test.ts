import { expect, test } from "vitest";
import { pathspecBatches } from "../../src/git/pathspecs.js";

const many = (count, path) => Array.from({ length: count }, (_, n) => path(n));

test("many paths of one shape share a pattern, and the others are named", () => {
  const lists = many(400, (n) => `[app]/specs/${n}/tasks.md`);
  const cards = many(30, (n) => `board/${n}.md`);
  expect(pathspecBatches([...lists, "TODO*.md", ...cards])).toEqual([
    { paths: lists, pathspecs: [":(glob)\\[app]/specs/*/tasks.md"] },
    { paths: cards, pathspecs: [":(glob)board/*"] },
    { paths: ["TODO*.md"], pathspecs: [":(literal)TODO*.md"] },
  ]);
});

test("paths of no common shape are shared out so that a command line holds them", () => {
  const batches = pathspecBatches(many(250, (n) => `phases/${n}/${n}-PLAN.md`));
  expect(batches.map(({ pathspecs }) => pathspecs.length)).toEqual([100, 100, 50]);
});
