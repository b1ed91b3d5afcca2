import type { LineRange } from "../base/ranges.js";
import { clip, detached } from "../base/text.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { asText, field } from "../markdown/fields.js";
import { plainText } from "../markdown/outline.js";
import type { Extractor } from "./documents.js";
import { SPEC_KINDS, type SpecKind } from "./spec.js";

export interface DocumentSummary {
  readonly tokens: number;
  readonly summary: string;
}

export const DOCUMENT_SUMMARY: Extractor<DocumentSummary> = {
  name: "facts",
  compute: (document) => ({ tokens: document.tokens(), summary: detached(summaryOf(document)) }),
};

/** What the front matter's `type` says. */
export const STATED_KIND: Extractor<SpecKind | null> = {
  name: "kind",
  compute(document) {
    const type = asText(field(document.frontMatter.fields, "type")).toLowerCase();
    return SPEC_KINDS.find((each) => each === type) ?? null;
  },
};

const INTRODUCTION =
  /^(?:\d+\. )?(?:<objective>|<domain>|introduction|overview|summary|purpose|goal|why|概要|概述|简介|はじめに)/i;
const LABELLED = /^(?:[-*] )?(?:\*\*[^*]{1,40}(?:\*\*[:：]|[:：]\*\*)|[\p{L} ]{1,20}[:：])/u;

const GOAL = /^\*\*Goal(?::\*\*|\*\*:) *(?=\S)/i;

/** A paragraph labelled as the goal, right under the title. */
function goalOf(document: MarkdownDocument): string | undefined {
  const end = document.sections.find((section) => section !== document.title)?.start ?? document.lines.length;
  const goal = document.blocksIn({ start: 1, end }).find(({ start }) => GOAL.test(document.line(start)));
  return goal && plainText(document.text(goal).replace(GOAL, "").split("\n**")[0] ?? "");
}

/** A paragraph that ends in a colon goes on in the list below it. Without one, it says nothing by itself. */
function completed(document: MarkdownDocument, paragraph: LineRange): string | undefined {
  const text = plainText(document.text(paragraph));
  if (!/[:：]$/.test(firstSentence(text))) return text;
  const [next] = document.blocksIn({ start: paragraph.end + 1, end: paragraph.end + 2 });
  return next?.kind === "item" ? `${text} ${plainText(document.text(next).replace(/^\s*\S+\s+/, ""))}` : undefined;
}

export function summaryOf(document: MarkdownDocument): string {
  const { fields } = document.frontMatter;
  const stated = asText(field(fields, "description") ?? field(fields, "summary"));
  const named = /^Feature Specification[:：] ?(.+)/i.exec(document.title?.title ?? "")?.[1];
  const introduction = document.sections.find((section) => INTRODUCTION.test(section.title));
  const paragraph = (range: LineRange, skipLabelled: boolean): string | undefined => {
    const found = document.blocksIn(range).find(({ kind, start }) => {
      const line = document.line(start).trim();
      return kind === "text" && !/^[>[!<_@]/.test(line) && !(skipLabelled && LABELLED.test(line));
    });
    return found && completed(document, found);
  };
  const opening =
    (introduction && paragraph(introduction, false)) || goalOf(document) || paragraph(document.whole, true);
  return firstSentence(stated || named || opening || document.title?.title || "");
}

/** The stop of an abbreviation, an initial or an ellipsis ends no sentence. */
const SENTENCE = /^.{25,}?(?:(?<!\b(?:e\.g|i\.e|etc|vs|cf|incl|approx|[A-Z])|\.)[.!?](?= )|[。！？])/;

/** Up to a break between clauses that no bracket holds. */
const CLAUSE = /^(?:[^()]|\([^()]*\)){60,}?(?= — |[;:] )/;

/** One that runs past `length` ends with its first clause, or failing that is cut. */
export function firstSentence(text: string, length = 240): string {
  const start = text.slice(0, 600).replace(/\s+/g, " ");
  const sentence = SENTENCE.exec(start)?.[0] ?? start;
  const clause = sentence.length > length && CLAUSE.exec(sentence)?.[0];
  return clip(clause ? `${clause}.` : sentence, length);
}
