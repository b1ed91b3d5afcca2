import { present, unique } from "../base/collections.js";
import { clip, detached } from "../base/text.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { asItems, asList, asText, type FieldValue, field } from "../markdown/fields.js";
import { plainText } from "../markdown/outline.js";
import type { Extractor } from "./documents.js";
import { firstSentence, summaryOf } from "./summary.js";

/** What one summary says that finished work left behind. */
export interface Digest {
  readonly headline: string;
  readonly provides: string[];
  readonly affects: string[];
  readonly patterns: string[];
  readonly decisions: string[];
  readonly stack: string[];
  readonly files: string[];
  readonly tags: string[];
}

const GRAPH_KEYS = ["dependency-graph", "dependencies", "depends"];

function decisionText(item: FieldValue): string {
  const pick = (...keys: string[]): string => present(keys.map((key) => asText(field(item, key))))[0] ?? "";
  const what = pick("decision", "choice", "what");
  const why = pick("rationale", "reason", "why");
  return what ? present([what, why]).join(": ") : asText(item);
}

/** Summaries lead with one bold sentence. */
function headlineOf(document: MarkdownDocument): string {
  const line = document.plainLines.find((each) =>
    /^(?:\*\*)?One-liner|^\*\*[^*]{30,}\*\*\s*$/i.test(each.slice(0, 600)),
  );
  return line ? firstSentence(plainText(line).replace(/^One-liner:? ?/i, ""), 160) : summaryOf(document);
}

export const DIGEST: Extractor<Digest> = {
  name: "digest",
  compute(document) {
    const { fields } = document.frontMatter;
    const tidy = (items: readonly string[]): string[] =>
      unique(items.map((item) => detached(clip(item.replace(/\s+/g, " "), 300))));
    const lists = (...values: (FieldValue | undefined)[]): string[] => tidy(values.flatMap(asList));
    const graph = (key: string): string[] =>
      lists(field(fields, key), ...GRAPH_KEYS.map((parent) => field(fields, parent, key)));
    const files = field(fields, "key-files") ?? field(fields, "file_tracking", "key_files") ?? field(fields, "files");
    const stack = field(fields, "tech-stack");
    return {
      headline: detached(headlineOf(document)),
      provides: graph("provides"),
      affects: graph("affects"),
      patterns: lists(field(fields, "patterns-established"), field(stack, "patterns")),
      decisions: tidy([field(fields, "key-decisions"), field(fields, "decisions")].flatMap(asItems).map(decisionText)),
      stack: lists(Array.isArray(stack) ? stack : field(stack, "added")),
      files: Array.isArray(files) ? lists(files) : lists(field(files, "created"), field(files, "modified")),
      tags: lists(field(fields, "subsystem"), field(fields, "tags")),
    };
  },
};
