import { getOrAdd } from "../base/collections.js";
import { expandBraces, splitPatterns } from "../base/glob.js";
import { detached } from "../base/text.js";
import { pathsIn, symbolsIn, treePaths } from "../markdown/code-names.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { asList, field } from "../markdown/fields.js";
import type { Extractor } from "../model/documents.js";
import { isAboutElsewhen, presentsPath } from "./wording.js";

export interface Mention {
  readonly text: string;
  /** The lines that present a path as existing: not as gone, as yet to come, or as one to avoid. */
  readonly lines: number[];
  /** How often, and how prominently, it is named. */
  weight: number;
  /** It stands only in code samples, or on lines that give examples. */
  isSample: boolean;
}

export interface Mentions {
  readonly paths: Mention[];
  /** Class, function and dotted module names. */
  readonly symbols: Mention[];
  /** From front matter. */
  readonly parties: string[];
}

const MAX_MENTIONS = 5_000;
const OPENING_LINES = 15;
const REFERS_ELSEWHERE =
  /\b(?:see|see also|related|depends on|dependencies|used by|consumers?|leverage|out of scope|not covered)\b/i;
const EXAMPLE = /\b(?:e\.g|example|such as)\b/i;
/** A line of prose without one of these holds no path and no name. */
const NAME_SIGN = /[/\\`_]|[.:][A-Za-z]|[A-Za-z\d][A-Z]/;
const MODULE = /\b[a-z_][a-z\d_]{1,40}(?:(?:\.|::)[a-z_][a-z\d_]{1,40}){1,8}\b/g;

const listed = (document: MarkdownDocument, ...keys: string[]): string[] =>
  keys
    .flatMap((key) => asList(field(document.frontMatter.fields, key)))
    .flatMap(splitPatterns)
    .slice(0, 500)
    .map(detached);

/** The patterns of `covers` in a document's front matter. */
export const COVERS: Extractor<string[]> = { name: "covers", compute: (document) => listed(document, "covers") };

export const MENTIONS: Extractor<Mentions> = {
  name: "mentions",
  compute(document, ref) {
    const paths = new Map<string, Mention>();
    const symbols = new Map<string, Mention>();
    const note = (found: Map<string, Mention>, text: string, weight: number, line?: number, isSample = false): void => {
      if (found.size >= MAX_MENTIONS && !found.has(text)) return;
      const mention = getOrAdd(found, text, () => ({ text: detached(text), lines: [], weight: 0, isSample }));
      mention.weight += weight;
      mention.isSample &&= isSample;
      if (line !== undefined) mention.lines.push(line);
    };
    const generated = new Uint8Array(document.lines.length + 1);
    for (const { start, end } of ref.taskFormat?.boilerplate?.(document) ?? []) generated.fill(1, start, end + 1);

    for (const { kind, start, end } of document.blocks) {
      const tree = kind === "fence" ? treePaths(document.plainLines.slice(start, end)) : [];
      const presented = (path: string, line: number): number | undefined =>
        presentsPath(document.line(line).slice(0, 4_000), path) && !document.trailAt(start).some(isAboutElsewhen)
          ? line
          : undefined;
      for (const { path, index } of tree) note(paths, path, 1, presented(path, start + index + 1));
      if (tree.length > 1) continue;
      for (let number = start; number <= end; number++) {
        const line = generated[number] ? "" : document.line(number).slice(0, 4_000);
        if (kind === "front matter" && /^\s*covers:/.test(line)) continue;
        const isOpening = number <= OPENING_LINES && !ref.taskFormat;
        if (kind !== "fence" && !NAME_SIGN.test(line)) continue;
        const prominence = kind === "heading" ? 3 : kind === "fence" ? 0.5 : isOpening ? 2 : 1;
        const weight = prominence * (REFERS_ELSEWHERE.test(line) ? 0.3 : 1);
        const named = pathsIn(line).flatMap((path) =>
          path.includes("{") ? (path.includes(",") && expandBraces(path)) || [] : path,
        );
        for (const path of named)
          note(paths, path, weight, presented(path, number), kind === "fence" || EXAMPLE.test(line));
        const rest = named.reduce((text, path) => (path.includes("/") ? text.replace(path, " ") : text), line);
        const declared =
          kind === "fence" ? /\b(?:class|interface|struct|enum|trait|protocol) (\w{3,80})/.exec(line)?.[1] : undefined;
        if (declared) note(symbols, declared, 2);
        const modules = (/[.:][a-z_]/.test(rest) && rest.match(MODULE)) || [];
        for (const symbol of [...symbolsIn(rest), ...modules]) note(symbols, symbol, weight);
      }
    }
    return {
      paths: [...paths.values()],
      symbols: [...symbols.values()],
      parties: listed(document, "parties", "between"),
    };
  },
};
