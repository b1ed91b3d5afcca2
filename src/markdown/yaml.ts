import yaml from "js-yaml";
import { clip } from "../base/text.js";
import type { Fields, FieldValue } from "./fields.js";

export interface Yaml {
  readonly fields: Fields;
  /** Why it could not be read as YAML. The fields then hold what could be read line by line. */
  readonly problem?: string;
  /** Where the problem is, counted from 1. */
  readonly line?: number;
}

const MAX_VALUES = 20_000;
const MAX_DEPTH = 12;

// With the failsafe schema every scalar stays the text that was written, so `01.10` does not become 1.1.
export const AS_WRITTEN = { schema: yaml.FAILSAFE_SCHEMA };

/** Reads a set of keys and values. It never throws. */
export function readYaml(
  lines: readonly string[],
  load = (source: string): unknown => yaml.safeLoad(source, AS_WRITTEN),
): Yaml {
  try {
    const fields = plain(load(lines.join("\n")) ?? {}, { left: MAX_VALUES }, 0);
    if (typeof fields === "string" || Array.isArray(fields)) throw new Error("it is not a set of keys and values");
    return { fields };
  } catch (error) {
    const problem = clip(error instanceof Error ? (error.message.split("\n")[0] ?? "") : "", 120).replace(/:$/, "");
    const { mark } = error as { mark?: { line: number } };
    return { fields: readLoosely(lines), problem, line: mark && mark.line + 1 };
  }
}

/** Copies parsed YAML within a budget, because aliases can make a few lines stand for billions of values. */
function plain(value: unknown, budget: { left: number }, depth: number): FieldValue {
  if (--budget.left < 0 || depth > MAX_DEPTH) throw new Error("its aliases or nesting expand too far");
  if (Array.isArray(value)) return value.map((item) => plain(item, budget, depth + 1));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, budget, depth + 1)]));
  }
  const text = String(value ?? "");
  budget.left -= text.length >> 6;
  return text === "null" || text === "~" ? "" : text;
}

function unquote(text: string): string {
  const quote = text[0];
  const close = quote === '"' || quote === "'" ? text.lastIndexOf(quote) : 0;
  return close > 0 ? text.slice(1, close) : (text.split(" #")[0] ?? "").trim();
}

function looseValue(text: string): FieldValue {
  if (!text.startsWith("[") || !text.endsWith("]")) return unquote(text);
  const items = text.slice(1, -1).match(/(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map((item) => unquote(item.trim())).filter(Boolean);
}

/** Reads `key: value` and list lines, nested by indentation, from text that is not valid YAML. */
function readLoosely(lines: readonly string[]): Fields {
  const root: Fields = Object.create(null);
  const open: { indent: number; owner: Fields; key: string }[] = [];
  for (const line of lines) {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    const isItem = text.startsWith("- ");
    const pair = isItem ? null : /^["']?([\w-]{1,80})["']?\s?:(?:\s(.*))?$/s.exec(text);
    if (!isItem && !pair) continue;
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(isItem)) open.pop();
    const parent = open.at(-1);
    const held = parent?.owner[parent.key];
    if (isItem || Array.isArray(held)) {
      const item = unquote(isItem ? text.slice(2).trim() : text);
      if (Array.isArray(held)) held.push(item);
      else if (parent) parent.owner[parent.key] = [item];
    } else if (pair?.[1] && open.length < MAX_DEPTH) {
      const owner: Fields = !parent ? root : typeof held === "object" ? held : Object.create(null);
      if (parent) parent.owner[parent.key] = owner;
      owner[pair[1]] = looseValue(pair[2]?.trim() ?? "");
      if (!pair[2]?.trim()) open.push({ indent, owner, key: pair[1] });
    }
  }
  return root;
}
