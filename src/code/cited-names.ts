import { getOrAdd } from "../base/collections.js";
import { detached } from "../base/text.js";
import type { Block } from "../markdown/blocks.js";
import { hasFileExtension, isCompound } from "../markdown/code-names.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { asText, field } from "../markdown/fields.js";
import type { Extractor } from "../model/documents.js";
import { isAboutElsewhen, isDisowned } from "./wording.js";

/** A name that a document writes as code. */
export interface CitedName {
  readonly name: string;
  /** The lines that present it as existing. */
  readonly lines: number[];
  /** The lines that have it only as an example, a parameter, a denial or a plan. */
  readonly asides: number[];
  /** The runs of names in which it stands as a declaration would: as a call, a member, or at the head of an item. */
  readonly declaredIn: number[];
}

export interface CitedNames {
  readonly names: readonly CitedName[];
  /** The names of each paragraph, list, table or fence. */
  readonly runs: readonly (readonly string[])[];
  /** Names that it somewhere denies, proposes, or tells to remove. */
  readonly disowned: readonly string[];
  /** It says that it describes what is yet to be. */
  readonly isDraft: boolean;
}

const MAX_NAMES = 5_000;
const MAX_LINE = 2_000;
const STATUS_LINES = 15;
const DRAFT = /^\W*(?:draft|propos|planned|planning|target|future|rfc|wip|idea|concept|not (?:yet )?(?:impl|start))/i;
const CODE = /`([^`]+)`|\b\w+\(\)/g;
const MAY_BE_COMPOUND = /\b\w[a-z\d]*[A-Z_]\w*/g;
const PLACEHOLDER =
  /^_|_$|^(?:my|your|some|foo|bar|example|sample)(?:_|[A-Z])|^My[A-Z]|(?:abc|xyz|def|xxx)\d+$|_(?:abc|xyz|xxx)$/;
const RUN_END = /[\s"'`(),:=]/;
const SAMPLE = /\b(?:examples?|usage|samples?)\b/i;
const KEYWORD = /\b(?:func|function|fn|def|class|struct|interface|trait|enum|protocol) (?:\([^()]*\) )?$/;
const TYPE_WORD = /^`? (?:struct|class|interface|enum|trait|protocol|function|method)\b/;
const HEAD_OF_ITEM = /^\s*(?:[-*+]|\d+[.)]|\|) *\**`$/;

/** Whether a word in code is part of a path, a placeholder or a pattern. */
function isNoName(word: string, before: string, after: string): boolean {
  const run = `${before.slice(-120).split(RUN_END).at(-1)}${word}${after.split(RUN_END, 1)[0]}`;
  const isDotFile = run === `.${word}` && !after.startsWith("(");
  const isSlot = /(?:\{|(?<!\w)<\/?)$/.test(before) && /^[}>]/.test(after);
  const isPattern = /[\\%*]$/.test(before) || after.startsWith("*");
  return run.includes("/") || hasFileExtension(run) || isDotFile || isSlot || isPattern || PLACEHOLDER.test(word);
}

/** Whether it is an argument, a receiver or a variable, whose name is the writer's own choice. */
function isLocal(word: string, before: string, after: string): boolean {
  const opening = before.lastIndexOf("(");
  const isArgument = opening > before.lastIndexOf(")") && /[\w>]/.test(before.charAt(opening - 1));
  const isVariable = /(?:\$|\b(?:let|var|val|const|mut) )$/.test(before) || /^(?:\.|->)\w/.test(after);
  return /^[a-z]/.test(word) && !after.startsWith("(") && (isArgument || isVariable);
}

interface Use {
  readonly name: string;
  readonly role: "declared" | "named" | "local" | "disowned";
}

function usesInProse(line: string): Use[] {
  if (!line.includes("`") && !line.includes("()")) return [];
  return [...line.matchAll(CODE)].flatMap(({ 0: whole, 1: span, index }) => {
    const code = span ?? whole;
    const lead = line.slice(0, index + (span ? 1 : 0));
    const rest = line.slice(lead.length + code.length);
    return [...code.matchAll(/\w+/g)].flatMap(({ 0: name, index: at }): Use[] => {
      const before = code.slice(0, at);
      const after = code.slice(at + name.length);
      const isCall = after.startsWith("(") && /^[\w.:>-]*$/.test(before);
      const isPlainName = name.length > 3 && (isCall || (name === code && /^[A-Z][a-z]/.test(name)));
      if (!(isCompound(name) || isPlainName) || isNoName(name, before, after)) return [];
      if (isDisowned(lead, rest)) return [{ name, role: "disowned" }];
      if (isLocal(name, before, after)) return [{ name, role: "local" }];
      const isDeclared =
        isCall ||
        KEYWORD.test(before) ||
        /\b[A-Z]\w+::$/.test(before) ||
        (name === code && (HEAD_OF_ITEM.test(lead) || TYPE_WORD.test(rest)));
      return [{ name, role: isDeclared ? "declared" : "named" }];
    });
  });
}

function usesInFence(line: string): Use[] {
  const code = line.replace(/(?:^|\s)(?:\/\/|#\s).*/, "");
  return [...code.matchAll(MAY_BE_COMPOUND)].flatMap(({ 0: name, index }): Use[] => {
    const before = code.slice(0, index);
    const after = code.slice(index + name.length);
    if (!isCompound(name) || isNoName(name, before, after)) return [];
    return [{ name, role: isLocal(name, before, after) ? "local" : KEYWORD.test(before) ? "declared" : "named" }];
  });
}

function isDraft(document: MarkdownDocument): boolean {
  const opening = document.plainLines.slice(0, STATUS_LINES);
  const stated = opening.map((line) => /^\W{0,8}status\W{0,3}[:|](.*)/i.exec(line.slice(0, 200))?.[1]).find(Boolean);
  return DRAFT.test(asText(field(document.frontMatter.fields, "status")) || (stated ?? ""));
}

function isRead(document: MarkdownDocument, { kind, start }: Block): boolean {
  const isDrawing = kind === "fence" && /mermaid|plantuml|diff/.test(document.line(start));
  return kind !== "front matter" && kind !== "comment" && !isDrawing;
}

export const CITED_NAMES: Extractor<CitedNames> = {
  name: "cited names",
  compute(document) {
    const names = new Map<string, CitedName>();
    const disowned = new Set<string>();
    const locals = new Set<string>();
    const runs: Set<string>[] = [];
    let previous: Block | undefined;
    for (const block of document.blocks.filter((each) => isRead(document, each))) {
      const { kind, start, end } = block;
      if (kind !== "item" || previous?.kind !== "item") runs.push(new Set());
      previous = block;
      const trail = document.trailAt(start);
      const isElsewhen = trail.some(isAboutElsewhen);
      const isSample = trail.some((title) => SAMPLE.test(title));
      for (let line = start; line <= end && names.size < MAX_NAMES; line++) {
        const text = document.line(line).slice(0, MAX_LINE).replaceAll("\\_", "_");
        for (const use of kind === "fence" ? usesInFence(text) : usesInProse(text)) {
          const role = isElsewhen ? "disowned" : use.role;
          const name = detached(use.name);
          const cited = getOrAdd(names, name, () => ({ name, lines: [], asides: [], declaredIn: [] }));
          if (role === "disowned" || role === "local") {
            (role === "local" ? locals : disowned).add(name);
            cited.asides.push(line);
            continue;
          }
          cited.lines.push(line);
          if (isCompound(name)) runs.at(-1)?.add(name);
          if (isCompound(name) && role === "declared" && !isSample) cited.declaredIn.push(runs.length - 1);
        }
      }
    }
    // The prose around a signature speaks of its parameters.
    const settled = [...names.values()].map((each) =>
      locals.has(each.name) && each.declaredIn.length === 0
        ? { ...each, lines: [], asides: [...each.lines, ...each.asides].sort((a, b) => a - b) }
        : each,
    );
    return { names: settled, runs: runs.map((run) => [...run]), disowned: [...disowned], isDraft: isDraft(document) };
  },
};
