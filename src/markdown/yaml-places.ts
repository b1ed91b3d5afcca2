import yaml from "js-yaml";
import type { LineRange } from "../base/ranges.js";
import type { Edit } from "../workspace/edits.js";
import { keyOf } from "./fields.js";
import { AS_WRITTEN } from "./yaml.js";

/** Where a value stands. The range runs from the line of its key to its own last line. */
export interface Place extends LineRange {
  /** Where the value begins. Lines count from 1, and columns from 0. */
  readonly line: number;
  readonly column: number;
  /** With its quotes and line breaks. An empty value stands just after its colon. */
  readonly written: string;
  readonly isScalar: boolean;
}

/** The parser's offsets, which take in the space and comments around a node. */
interface Node {
  readonly from: number;
  to: number;
  value: unknown;
  readonly children: Node[];
}

function parseNodes(source: string): Node | undefined {
  const open: Node[] = [{ from: 0, to: 0, value: undefined, children: [] }];
  const listener = (event: string, state: yaml.State): void => {
    if (event === "open") {
      open.push({ from: state.position, to: 0, value: undefined, children: [] });
      return;
    }
    const node = open.pop() as Node;
    node.to = state.position;
    node.value = (state as yaml.State & { result: unknown }).result;
    // The parser first tries a value as the key of a mapping, and so reports it twice.
    const [first] = node.children;
    const isRepeat = first && node.children.length === 1 && first.value === node.value && node.value !== null;
    const isWhole = !isRepeat || /[&!]/.test(source[startOf(source, node)] ?? "");
    open.at(-1)?.children.push(isWhole ? node : first);
  };
  try {
    yaml.safeLoad(source, { ...AS_WRITTEN, listener });
    return open[0]?.children[0];
  } catch {
    return undefined;
  }
}

function startOf(source: string, { from, to }: Node): number {
  const filler = /\s+|#.*/y;
  let at = from;
  for (filler.lastIndex = from; at < to && filler.test(source); ) at = filler.lastIndex;
  return at < to ? at : from;
}

function endOf(source: string, node: Node): number {
  if (node.value === null) return node.from;
  const start = startOf(source, node);
  const last = /[[{]/.test(source[start] ?? "") ? undefined : node.children.at(-1);
  return last ? endOf(source, last) : start + source.slice(start, node.to).trimEnd().length;
}

/** Blanks all but one top-level key and what is under it, so that damage elsewhere does not hide it. */
function entryAlone(lines: readonly string[], name: string): string[] {
  let isInside = false;
  return lines.map((line) => {
    if (/^[^\s#-]|^--/.test(line)) isInside = keyOf(line.split(":")[0]?.replace(/["' ]/g, "") ?? "") === keyOf(name);
    return isInside ? line : "";
  });
}

function placeIn(source: string, top: Node, path: readonly string[]): Place | undefined {
  const colon = /[ \t]*:/y;
  const isKey = ({ value, to }: Node, name: string): boolean => {
    colon.lastIndex = to;
    return typeof value === "string" && keyOf(value) === keyOf(name) && colon.test(source);
  };
  let key = top;
  let node = top;
  for (const name of path) {
    const index = node.children.findIndex((child) => isKey(child, name));
    const value = node.children[index + 1];
    if (index < 0 || !value) return undefined;
    key = node.children[index] as Node;
    node = value;
  }
  const lineAt = (offset: number): number => source.slice(0, offset).split("\n").length;
  const keyEnd = source.indexOf(":", key.to) + 1;
  const from = node.value === null ? keyEnd : startOf(source, node);
  const to = node.value === null ? keyEnd : endOf(source, node);
  return {
    start: lineAt(startOf(source, key)),
    end: lineAt(to),
    line: lineAt(from),
    column: from - (source.lastIndexOf("\n", from - 1) + 1),
    written: source.slice(from, to),
    isScalar: node.value === null || typeof node.value === "string",
  };
}

/** The place of the value at a path of keys, which match as they do in `field`. */
export function placeOf(lines: readonly string[], ...path: readonly [string, ...string[]]): Place | undefined {
  for (const candidate of [lines, entryAlone(lines, path[0])]) {
    const source = candidate.join("\n");
    const top = parseNodes(source);
    if (top) return placeIn(source, top, path);
  }
  return undefined;
}

/** A text as a YAML value on one line, in the given quotes, or in any that it needs. */
export function scalarOf(text: string, quote = ""): string {
  if (quote === '"' || /[\r\n]/.test(text)) return JSON.stringify(text);
  if (quote === "'") return `'${text.replaceAll("'", "''")}'`;
  return yaml.safeDump(text, { lineWidth: -1 }).trimEnd();
}

/** Puts a text in place of a value, in the same quotes. Undefined for a collection, or a value with an anchor or tag. */
export function replaceValue({ line, column, end, written, isScalar }: Place, text: string): Edit[] | undefined {
  if (!isScalar || /^[&!]/.test(written)) return undefined;
  const value = (written === "" ? " " : "") + scalarOf(text, written[0]);
  const first = { line, column, length: written.split("\n")[0]?.length ?? 0, text: value };
  return end > line ? [first, { line: line + 1, remove: end - line, insert: [] }] : [first];
}
