import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { causeOf, SpecbriefError } from "../base/errors.js";
import { folderOf } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";

/** A client's configuration file. Edits keep its other entries, its comments and its layout. */
export class JsonFile {
  text: string;
  readonly original: string | undefined;
  private readonly hasBom: boolean = false;

  /** Throws, before anything is written, where the file cannot be understood or leads out of the project. */
  constructor(
    private readonly workspace: Workspace,
    readonly path: string,
  ) {
    const exists = (each: string): boolean =>
      lstatSync(workspace.absolute(each), { throwIfNoEntry: false }) !== undefined;
    if (folderOf(path) !== "" && exists(folderOf(path))) workspace.realFile(folderOf(path));
    if (exists(path)) {
      const { text, encoding, bomBytes } = workspace.read(path);
      if (encoding !== "utf-8") throw this.refusal("it is not UTF-8");
      [this.original, this.hasBom] = [text, bomBytes > 0];
    }
    const isBlank = stripComments(this.original ?? "").trim() === "";
    this.text = isBlank ? `${this.original?.trim() ? `${this.original.trimEnd()}\n` : ""}{}\n` : (this.original ?? "");
    if (this.tree().type !== "object") throw this.refusal("it does not hold a JSON object");
  }

  get isChanged(): boolean {
    return this.isEmptied
      ? this.original !== undefined && this.original.trim() !== "" && this.text !== this.original
      : this.text !== this.original;
  }

  get isEmptied(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.text);
  }

  get(path: JSONPath): unknown {
    const node = findNodeAtLocation(this.tree(), path);
    return node && getNodeValue(node);
  }

  list(path: JSONPath): unknown[] {
    const value = this.get(path) ?? [];
    if (Array.isArray(value)) return value;
    throw this.refusal(`${path.join(".")} is not a list`);
  }

  set(path: JSONPath, value: unknown): void {
    if (!isDeepStrictEqual(this.get(path), value)) this.edit(path, value, false);
  }

  append(path: JSONPath, value: unknown): void {
    this.edit([...path, this.list(path).length], value, true);
  }

  /** Removes a value, and then each container above it that is left with nothing in it. */
  remove(path: JSONPath): void {
    const found = findNodeAtLocation(this.tree(), path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    if (!node?.parent) return;
    // jsonc-parser's own removal takes neighbouring comments with it.
    const siblings = node.parent.children ?? [];
    const before = siblings[siblings.indexOf(node) - 1];
    const comma = this.commaAfter(node) ?? (before && this.commaAfter(before));
    const lead = /(?:\r?\n)?[ \t]*$/.exec(this.text.slice(Math.max(0, node.offset - 200), node.offset))?.[0] ?? "";
    const end = node.offset + node.length;
    const endsLine = /^,?[ \t]*\r?\n/.test(this.text.slice(end, end + 200));
    const start = node.offset - (endsLine || !lead.includes("\n") ? lead.length : 0);
    const cuts = [
      { offset: start, length: end - start },
      ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
    ];
    this.text = applyEdits(
      this.text,
      cuts.map((cut) => ({ ...cut, content: "" })),
    );
    const container = path.length > 1 ? findNodeAtLocation(this.tree(), path.slice(0, -1)) : undefined;
    if (container && /^.\s*.$/s.test(this.text.slice(container.offset, container.offset + container.length)))
      this.remove(path.slice(0, -1));
  }

  save(): void {
    const target =
      this.original === undefined ? this.workspace.absolute(this.path) : this.workspace.realFile(this.path);
    try {
      mkdirSync(dirname(target), { recursive: true });
      if (this.isEmptied && !lstatSync(this.workspace.absolute(this.path)).isSymbolicLink()) rmSync(target);
      else writeFileAtomic.sync(target, (this.hasBom ? "\uFEFF" : "") + this.text);
    } catch (error) {
      throw new SpecbriefError(
        "IO_ERROR",
        `${this.path} could not be written: ${causeOf(error)}. Mend that, and run setup again.`,
      );
    }
  }

  private commaAfter({ offset, length }: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private edit(path: JSONPath, value: unknown, isArrayInsertion: boolean): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = {
      insertSpaces: !indent.includes("\t"),
      tabSize: indent.length,
      eol: this.text.includes("\r\n") ? "\r\n" : "\n",
    };
    try {
      this.text = applyEdits(this.text, modify(this.text, path, value, { formattingOptions, isArrayInsertion }));
    } catch {
      throw this.refusal(`${path.slice(0, -1).join(".")} is not of the kind that its client expects`);
    }
  }

  private tree(): Node {
    const errors: ParseError[] = [];
    const tree = parseTree(this.text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (tree && !error) return tree;
    const line = this.text.slice(0, error?.offset).split("\n").length;
    throw this.refusal(`it is not valid JSON (${error ? printParseErrorCode(error.error) : "empty"} at line ${line})`);
  }

  private refusal(why: string): SpecbriefError {
    return new SpecbriefError("IO_ERROR", `${this.path} is left as it is: ${why}. Mend it, and run setup again.`);
  }
}
