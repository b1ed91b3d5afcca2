import { groupBy, sum } from "../base/collections.js";
import type { LineRange } from "../base/ranges.js";
import type { Excerpt } from "../model/documents.js";
import type { Budget } from "./budget.js";
import { costOf, fit } from "./fit.js";
import { listOmitted } from "./omissions.js";
import { type Passage, renderPassages } from "./passage.js";

interface PartBase {
  /** Parts with the same title stand under one heading. */
  readonly title: string;
  /** Lower tiers are cut last. */
  readonly tier?: number;
}

export interface QuotedPart extends PartBase {
  readonly excerpt: Excerpt;
  /** Its pieces, most wanted first, for when it must be cut. */
  readonly order?: () => readonly LineRange[];
}

/** Lines that we wrote, most wanted first. */
export interface WrittenPart extends PartBase {
  readonly lines: readonly string[];
  /** Says how to get the lines that did not fit. */
  readonly rest: (count: number) => string;
}

export type Part = QuotedPart | WrittenPart;

export interface Group {
  readonly title: string;
  readonly text: string;
  readonly state: "whole" | "cut" | "left out";
}

export interface Assembly {
  readonly groups: Group[];
  readonly passages: Passage[];
  /** Lists what did not fit. Empty where all did. */
  readonly omissions: string;
  readonly complete: boolean;
}

interface Filled {
  readonly text: string;
  readonly passages: readonly Passage[];
  readonly omitted?: Excerpt;
  readonly isCut: boolean;
}

/** What each less important part is left with, as a share of the budget, so that it is cut rather than dropped. */
const FLOOR_SHARE = 0.06;
/** A smaller share would buy a header and little else. */
const USEFUL_TOKENS = 70;
const HEADING_TOKENS = 4;

function fillQuoted(budget: Budget, { excerpt, order }: QuotedPart, room: number): Filled | undefined {
  const { passages, omitted } = fit(budget, excerpt, room, order);
  const hasContent = (passage: Passage): boolean =>
    excerpt.document.blocksIn(passage).some(({ kind }) => kind !== "heading" && kind !== "tag");
  const isCut = omitted.ranges.length > 0;
  return isCut && !passages.some(hasContent) ? undefined : { text: renderPassages(passages), passages, omitted, isCut };
}

function fill(budget: Budget, part: Part, room: number): Filled {
  if ("excerpt" in part)
    return (
      budget.attempt(() => fillQuoted(budget, part, room)) ?? {
        text: "",
        passages: [],
        omitted: part.excerpt,
        isCut: true,
      }
    );
  const fitsWhole = sum(part.lines, (line) => budget.cost(line)) <= room;
  const lines = budget.takeLines(
    part.lines,
    budget.left - room + (fitsWhole ? -1 : budget.cost(part.rest(part.lines.length))),
  );
  const missing = part.lines.length - lines.length;
  const rest = missing > 0 ? budget.offer(part.rest(missing)) : undefined;
  return { text: [...lines, ...(rest ? [rest] : [])].join("\n"), passages: [], isCut: missing > 0 };
}

interface Sized {
  readonly part: Part;
  readonly heading: number;
  readonly size: number;
  readonly tier: number;
}

function fillByTier(budget: Budget, sized: readonly Sized[], allFit: boolean): Map<Part, Filled> {
  const filled = new Map<Part, Filled>();
  const queue = sized.toSorted((a, b) => a.tier - b.tier || a.size - b.size);
  for (const [tier, peers] of groupBy(queue, (each) => each.tier)) {
    const floors = sum(
      queue.filter((each) => each.tier > tier),
      ({ size }) => Math.min(size, budget.total * FLOOR_SHARE),
    );
    const kept = allFit ? 0 : Math.min(floors, budget.left * 0.4);
    for (const [index, { part, heading, size }] of peers.entries()) {
      const available = budget.left - kept;
      const share = allFit ? size : Math.min(available, Math.max(USEFUL_TOKENS, available / (peers.length - index)));
      const result = fill(budget, part, share - heading);
      if (result.text !== "") budget.spend(heading);
      filled.set(part, result);
    }
  }
  return filled;
}

/** Shares a budget between parts: tier by tier, and within a tier the small ones whole first. */
export function assemble(budget: Budget, parts: readonly Part[]): Assembly {
  const titles = groupBy(parts, ({ title }) => title);
  const sized = parts.map((part) => {
    const heading = titles.get(part.title)?.[0] === part ? budget.cost(part.title) + HEADING_TOKENS : 0;
    const size = "excerpt" in part ? costOf(budget, part.excerpt) : sum(part.lines, (line) => budget.cost(line));
    return { part, heading, size: size + heading + 0.01, tier: part.tier ?? 0 };
  });
  const allFit = sum(sized, ({ size }) => size) <= budget.left;
  const reserved = allFit ? 0 : Math.min(budget.total / 5, 70 + budget.total * 0.04, Math.max(0, budget.left));
  const filled = budget.holding(reserved, () => fillByTier(budget, sized, allFit));
  const results = parts.flatMap((part) => filled.get(part) ?? []);
  const groups = [...titles].map(([title, members]): Group => {
    const own = members.flatMap((part) => filled.get(part) ?? []);
    const text = own
      .map((each) => each.text)
      .filter(Boolean)
      .join("\n\n");
    return { title, text, state: !own.some(({ isCut }) => isCut) ? "whole" : text === "" ? "left out" : "cut" };
  });
  return {
    groups,
    passages: results.flatMap(({ passages }) => passages),
    omissions: listOmitted(
      budget,
      results.flatMap(({ omitted }) => omitted ?? []),
      Math.min(budget.total / 5, budget.left),
    ),
    complete: !results.some(({ isCut }) => isCut),
  };
}

export function renderGroups(groups: readonly Group[], separator = "\n\n"): string {
  return groups
    .filter(({ text }) => text !== "")
    .map(({ title, text }) => `### ${title}\n${text}`)
    .join(separator);
}
