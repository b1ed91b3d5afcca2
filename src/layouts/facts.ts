import type { LineRange } from "../base/ranges.js";
import { clip, detached } from "../base/text.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { asList, asText, field } from "../markdown/fields.js";
import { plainText } from "../markdown/outline.js";
import { SPEC_KINDS, type Spec, type SpecKind } from "./model.js";
import type { Facet, ProjectView } from "./project-view.js";

export interface Facts {
  readonly tokens: number;
  readonly summary: string;
  /** From front matter. */
  readonly kind: SpecKind | undefined;
}

export const FACTS: Facet<Facts> = {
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
  const opening = (introduction && paragraph(introduction, false)) || paragraph(document.whole, true);
  return firstSentence(stated || named || opening || document.title?.title || "");
}

/** Without the words with which introductions lead up to their subject. */
export function firstSentence(text: string, length = 110): string {
  const lead = /^This (?:document|spec|specification|feature)\b[^.]{0,50}?\b(?:requirements|design) (?:for|of|to) /i;
  const sentence = /^.{25,}?(?:\.(?= [A-Z])|。)/.exec(text.slice(0, 400))?.[0] ?? text;
  return clip(sentence.replace(lead, "").replace(/\s+/g, " "), length);
}

export function kindOf(view: ProjectView, spec: Spec): SpecKind {
  const [first] = spec.documents;
  return (first && view.facet(first, FACTS)?.kind) ?? spec.kind;
}

export function specSummary(view: ProjectView, spec: Spec): string {
  const goal = spec.charter?.(view.read).goal;
  if (goal) return firstSentence(goal);
  for (const ref of spec.documents) {
    const summary = view.facet(ref, FACTS)?.summary;
    if (summary) return summary;
  }
  return "";
}

/** When a steering document applies. */
export interface Inclusion {
  readonly mode: "always" | "fileMatch" | "manual";
  readonly patterns: readonly string[];
  readonly description: string;
}

export const INCLUSION: Facet<Inclusion> = {
  name: "inclusion",
  compute({ frontMatter: { fields, refused } }) {
    const stated = asText(field(fields, "inclusion")).toLowerCase().replace(/[-_ ]/g, "");
    const patterns = asList(field(fields, "fileMatchPattern")).flatMap(splitPatterns).map(detached);
    const always = !refused && (stated === "" || stated === "always");
    const mode = always ? "always" : stated === "filematch" ? "fileMatch" : "manual";
    return { mode, patterns, description: detached(clip(asText(field(fields, "description")), 120)) };
  },
};

/** `a/*.ts, b/*.{c,h}` is two patterns. */
export function splitPatterns(text: string): string[] {
  if (text.length > 2_000) return [text];
  return (text.match(/(?:\{[^{}]*\}|[^,|])+/g) ?? []).map((pattern) => pattern.trim()).filter(Boolean);
}
