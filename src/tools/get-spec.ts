import * as z from "zod";
import { present, sum } from "../base/collections.js";
import { warnIfStale } from "../checks/drift.js";
import { citingTasks, type Position, readPage, targetNamed } from "../context/reading.js";
import type { Budget } from "../context/reply/budget.js";
import { makeCursor, readCursor } from "../context/reply/cursor.js";
import { costOf } from "../context/reply/fit.js";
import { listOmitted } from "../context/reply/omissions.js";
import { type Passage, plainPassage, renderPassages } from "../context/reply/passage.js";
import { outlineLines, selectSection } from "../context/sections.js";
import type { Excerpt } from "../layouts/model.js";
import { indexRequirements } from "../layouts/requirements.js";
import { requirementsOf } from "../layouts/spec-requirements.js";
import { cursor, maxTokens, passage, projectPath, rev, revision } from "./schemas.js";
import { defineTool } from "./tool.js";

const USUAL_TOKENS = 8_000;
const CURSOR_TOKENS = 22;

interface Reading {
  readonly text: string;
  readonly passages: Passage[];
  readonly next: string | undefined;
}

function outlinePage(budget: Budget, excerpts: readonly Excerpt[], [offset]: Position, basis: string): Reading {
  const lines = outlineLines(budget, excerpts).slice(offset);
  const shown = lines.slice(0, Math.max(1, budget.takeLines(lines, CURSOR_TOKENS).length));
  return {
    text: shown.join("\n"),
    passages: [],
    next: shown.length < lines.length ? makeCursor([offset + shown.length, 0, 0], basis) : undefined,
  };
}

function textPage(
  budget: Budget,
  excerpts: readonly Excerpt[],
  from: Position,
  isFirst: boolean,
  basis: string,
): Reading {
  const fitsWhole = isFirst && sum(excerpts, (excerpt) => costOf(budget, excerpt)) <= budget.left;
  const outlineRoom = isFirst && !fitsWhole && budget.total >= 110 ? Math.min(budget.total / 5, 700) : 0;
  const { passages, rest, next } = readPage(
    budget,
    excerpts,
    from,
    fitsWhole ? Number.MAX_SAFE_INTEGER : budget.left - outlineRoom - CURSOR_TOKENS,
  );
  const outline =
    outlineRoom > 0 ? listOmitted(budget, rest, outlineRoom, "The rest (section=HEADING or FILE:FROM-TO):") : "";
  return {
    text: present([renderPassages(passages), outline]).join("\n\n"),
    passages,
    next: next && makeCursor(next, basis),
  };
}

export const getSpec = defineTool({
  name: "get_spec",
  description: "Read a spec or one document, or just a section or its outline.",
  input: z.object({
    name: z.string().describe("Spec name or document path"),
    section: z.string().optional().describe("Heading, requirement id (2.1, FR-004) or lines (design.md:10-40)"),
    outline: z.boolean().optional(),
    maxTokens,
    cursor,
    rev,
    projectPath,
  }),
  result: z.object({
    name: z.string(),
    content: z.string(),
    passages: z.array(passage),
    /** The tasks that cite the requirement that `section` names. */
    citedBy: z.array(z.string()).optional(),
    cursor: z.string().optional(),
    ...revision,
  }),
  async run(args, call) {
    const view = await call.project(args.name);
    const { spec, name, excerpts: whole } = targetNamed(view, args.name);
    if (spec) await warnIfStale(view, spec);
    const index = () =>
      spec?.name === name ? requirementsOf(view, spec).index : indexRequirements(whole.map(({ document }) => document));
    const { excerpts, requirements } =
      args.section === undefined ? { excerpts: whole, requirements: [] } : selectSection(whole, index(), args.section);
    const citing = spec && requirements.length > 0 ? citingTasks(view, spec, requirements) : undefined;

    const sources = excerpts.map(({ document }) => document);
    const basis = [name, args.section, args.outline, ...sources.map(({ hash }) => hash)].join();
    const [at = 0, line = 0, column = 0] = args.cursor === undefined ? [] : readCursor(args.cursor, () => basis);
    const budget = call.budget(args.maxTokens, USUAL_TOKENS, "spec");
    const tasks = args.cursor === undefined ? budget.takeLines(citing?.lines ?? [], budget.total * 0.7) : [];
    const unlisted = args.cursor === undefined ? (citing?.lines.length ?? 0) - tasks.length : 0;
    if (unlisted > 0) tasks.push(budget.charge("More tasks cite it: raise maxTokens."));
    const from: Position = [at, line, column];
    const { text, passages, next } = args.outline
      ? outlinePage(budget, excerpts, from, basis)
      : textPage(budget, excerpts, from, args.cursor === undefined, basis);
    call.serve(passages);

    const empty = sources.length > 0 ? `${name} is empty.` : `${name} has no documents.`;
    const body = present([text || empty, tasks.join("\n"), next && `Read on: cursor=${next}`]).join("\n\n");
    const { text: content, ...revised } = call.revise(body, sources, args.rev);
    return {
      name,
      content,
      passages: revised.unchanged ? [] : passages.map(plainPassage),
      citedBy: citing?.ids,
      cursor: next,
      ...revised,
    };
  },
  render: ({ content }) => content,
});
