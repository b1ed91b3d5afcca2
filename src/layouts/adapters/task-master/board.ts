// What tasks.json holds, and where.

import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lastStartingBy } from "../../../base/ranges.js";
import type { MarkdownDocument } from "../../../markdown/document.js";

export const DEFAULT_TAG = "master";

/** A task or a subtask. */
export interface Item {
  readonly tag: string;
  readonly id: string;
  readonly parent: Item | undefined;
  /** The values of its keys. */
  readonly values: ReadonlyMap<string, Node>;
}

export interface Board {
  readonly tags: readonly { readonly name: string; readonly line: number; readonly end: number }[];
  /** In file order, each parent before its subtasks. */
  readonly items: readonly Item[];
  /** Set where the file is not JSON. The rest is then what could still be read. */
  readonly damage: { readonly line: number; readonly cause: string } | undefined;
  /** The lines of what stands among the tasks and has no id. */
  readonly unread: readonly number[];
  placeAt(offset: number): { line: number; column: number };
}

function valuesOf(node: Node | undefined): Map<string, Node> {
  const pairs = node?.type === "object" ? (node.children ?? []) : [];
  return new Map(pairs.flatMap(({ children: [key, value] = [] }) => (value ? [[key?.value, value]] : [])));
}

export const elementsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);

/** Ids are numbers or strings. */
export const textOf = (node: Node | undefined): string =>
  node?.type === "string" || node?.type === "number" ? String(node.value).trim() : "";

/** The line of a value's key. */
export const lineOf = (board: Pick<Board, "placeAt">, node: Node | undefined): number =>
  board.placeAt(node?.parent?.offset ?? 0).line;

function parse(text: string): { top?: Node; fault?: { offset: number; cause: string } } {
  const errors: ParseError[] = [];
  try {
    const top = parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    const cause = first && printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
    return { top, fault: first && { offset: first.offset, cause: cause?.toLowerCase() ?? "" } };
  } catch (error) {
    if (error instanceof RangeError) return { fault: { offset: 0, cause: "it is nested too deeply" } };
    throw error;
  }
}

function readBoard(source: MarkdownDocument): Board {
  let next = 0;
  const lines = source.lines.map((line) => {
    const start = next;
    next += line.length + 1;
    return { start };
  });
  const placeAt = (offset: number): { line: number; column: number } => {
    const index = Math.max(0, lastStartingBy(lines, offset));
    return { line: index + 1, column: offset - (lines[index]?.start ?? 0) };
  };
  const { top, fault } = parse(source.text());
  const keys = valuesOf(top);
  const untagged = keys.get("tasks");
  const lists =
    untagged?.type === "array"
      ? [{ name: DEFAULT_TAG, node: untagged, tasks: untagged }]
      : [...keys]
          .map(([name, node]) => ({ name, node, tasks: valuesOf(node).get("tasks") }))
          .filter(({ tasks }) => tasks?.type === "array");

  const items: Item[] = [];
  const unread: number[] = [];
  const add = (tag: string, node: Node, parent?: Item): void => {
    const values = valuesOf(node);
    const own = textOf(values.get("id"));
    if (own === "") {
      unread.push(placeAt(node.offset).line);
      return;
    }
    const item = { tag, id: parent && !own.includes(".") ? `${parent.id}.${own}` : own, parent, values };
    items.push(item);
    for (const child of parent ? [] : elementsOf(values.get("subtasks"))) add(tag, child, item);
  };
  for (const { name, tasks } of lists) for (const node of elementsOf(tasks)) add(name, node);
  if (lists.length === 0 && (top?.type !== "object" || keys.size > 0)) unread.push(1);
  return {
    tags: lists.map(({ name, node }) => ({
      name,
      line: lineOf({ placeAt }, node),
      end: placeAt(node.offset + node.length).line,
    })),
    items,
    damage: fault && { line: placeAt(fault.offset).line, cause: fault.cause },
    unread,
    placeAt,
  };
}

export const boardOf = ({ source }: MarkdownDocument): Board => source.derive(readBoard);

/** As full ids. On a subtask, a value without a dot names a sibling. */
export const dependenciesOf = ({ parent, values }: Item): string[] =>
  elementsOf(values.get("dependencies"))
    .map(textOf)
    .map((text) => (parent && !text.includes(".") ? `${parent.id}.${text}` : text));

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Each text follows a label, so that nothing in it can open a heading or a fence of the view. */
const LABELS = {
  description: "Description: ",
  details: "Details:\n",
  testStrategy: "Test strategy:\n",
  status: "Status: ",
  priority: "Priority: ",
};

const TEXTS = ["description", "details", "testStrategy"];

/** The tasks as markdown: a heading at each id, and each text decoded on the line of its key. */
export function boardView(source: MarkdownDocument): string[] {
  const board = boardOf(source);
  const lines = source.lines.map(() => "");
  const put = (line: number, text: string): void => {
    lines[line - 1] += lines[line - 1] ? `\n${text}` : text;
  };
  // A line that is a heading can hold nothing else, so a title that shares its line with a text is only bold.
  const shared = new Set(
    board.items.flatMap(({ values }) =>
      TEXTS.filter((key) => textOf(values.get(key))).map((key) => lineOf(board, values.get(key))),
    ),
  );
  const title = (line: number, marks: string, text: string): void =>
    put(line, shared.has(line) ? `**${oneLine(text)}**` : `${marks} ${oneLine(text)}`);
  for (const { name, line } of board.tags) title(line, "#", name);
  for (const item of board.items) {
    const { id, parent, values } = item;
    title(lineOf(board, values.get("id")), parent ? "###" : "##", `Task ${id}: ${textOf(values.get("title"))}`);
    for (const [key, label] of Object.entries(LABELS)) {
      const text = textOf(values.get(key));
      if (text !== "") put(lineOf(board, values.get(key)), label + text.replace(/\r\n?/g, "\n"));
    }
    const needs = dependenciesOf(item);
    if (needs.length > 0) put(lineOf(board, values.get("dependencies")), oneLine(`Depends on: ${needs.join(", ")}`));
  }
  return lines;
}
