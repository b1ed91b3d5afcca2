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
  /** From front matter. */
  readonly kind: SpecKind | undefined;
}

export const DOCUMENT_SUMMARY: Extractor<DocumentSummary> = {
  name: "facts",
  compute(document) {
    const type = asText(field(document.frontMatter.fields, "type")).toLowerCase();
    const kind = SPEC_KINDS.find((each) => each === type);
    return { tokens: document.tokens(), summary: detached(summaryOf(document)), kind };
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
    return found && plainText(document.text(found));
  };
  const opening =
    (introduction && paragraph(introduction, false)) || goalOf(document) || paragraph(document.whole, true);
  return firstSentence(stated || named || opening || document.title?.title || "");
}

/** Without the words with which introductions lead up to their subject. */
export function firstSentence(text: string, length = 110): string {
  const lead = /^This (?:document|spec|specification|feature)\b[^.]{0,50}?\b(?:requirements|design) (?:for|of|to) /i;
  const sentence = /^.{25,}?(?:\.(?= [A-Z])|。)/.exec(text.slice(0, 400))?.[0] ?? text;
  return clip(sentence.replace(lead, "").replace(/\s+/g, " "), length);
}
