import { argument, raiseBudget } from "../../base/calls.js";
import { present, sum } from "../../base/collections.js";
import { clip, listSome } from "../../base/text.js";
import type { Excerpt } from "../../model/documents.js";
import type { Budget } from "../../reply/budget.js";
import { makeCursor, readCursor } from "../../reply/cursor.js";
import { costOf } from "../../reply/fit.js";
import { listOmitted } from "../../reply/omissions.js";
import { type Passage, renderPassages } from "../../reply/passage.js";
import { taskLine } from "../../reply/task-lines.js";
import { type PageOffset, readPage } from "./pages.js";
import { outlineLines } from "./sections.js";
import type { Citing, Reading } from "./target.js";

const CURSOR_TOKENS = 22;

export interface RenderedPage {
  readonly text: string;
  readonly passages: Passage[];
  readonly next: string | undefined;
}

function outlinePage(budget: Budget, excerpts: readonly Excerpt[], [offset]: PageOffset, basis: string): RenderedPage {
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
  from: PageOffset,
  isFirst: boolean,
  basis: string,
): RenderedPage {
  const fitsWhole = isFirst && sum(excerpts, (excerpt) => costOf(budget, excerpt)) <= budget.left;
  const outlineRoom = isFirst && !fitsWhole && budget.total >= 110 ? Math.min(budget.total / 5, 700) : 0;
  const { passages, rest, next } = readPage(
    budget,
    excerpts,
    from,
    fitsWhole ? Number.MAX_SAFE_INTEGER : budget.left - outlineRoom - CURSOR_TOKENS,
  );
  const outline =
    outlineRoom > 0
      ? listOmitted(budget, rest, outlineRoom, `The rest (${argument("section", "HEADING")} or FILE:FROM-TO):`)
      : "";
  return {
    text: present([renderPassages(passages), outline]).join("\n\n"),
    passages,
    next: next && makeCursor(next, basis),
  };
}

function citingLines({ requirements, tasks, isPlanned }: Citing): string[] {
  const names = listSome(
    requirements.map(({ id }) => clip(id, 40)),
    4,
  );
  if (tasks.length > 0) return [`Tasks that cite ${names}:`, ...tasks.map((task) => taskLine(task))];
  return isPlanned ? [`No task cites ${names}.`] : [];
}

export interface PageRequest {
  readonly section?: string;
  readonly outline?: boolean;
  readonly cursor?: string;
}

export function renderReading(
  { name, excerpts, citing }: Reading,
  { section, outline, cursor }: PageRequest,
  budget: Budget,
): RenderedPage {
  const basis = [name, section, outline, ...excerpts.map(({ document }) => document.hash)].join();
  const isFirst = cursor === undefined;
  const [at = 0, line = 0, column = 0] = isFirst ? [] : readCursor(cursor, () => basis);
  const wanted = isFirst && citing ? citingLines(citing) : [];
  const tasks = budget.takeLines(wanted, budget.total * 0.7);
  if (tasks.length < wanted.length) tasks.push(budget.charge(`More tasks cite it: ${raiseBudget()}.`));
  const from: PageOffset = [at, line, column];
  const page = outline ? outlinePage(budget, excerpts, from, basis) : textPage(budget, excerpts, from, isFirst, basis);
  const empty = excerpts.length > 0 ? `${name} is empty.` : `${name} has no documents.`;
  const more = page.next && `Read on: ${argument("cursor", page.next)}`;
  return { ...page, text: present([page.text || empty, tasks.join("\n"), more]).join("\n\n") };
}
