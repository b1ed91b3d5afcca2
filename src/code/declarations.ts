import { clip, detached } from "../base/text.js";
import { holdsSecrets } from "./source-files.js";
import { replaceAsides } from "./syntax.js";
import { DECLARING_WORDS, placeOfWord } from "./words.js";

export interface Declaration {
  readonly path: string;
  readonly line: number;
  /** Its first line, short of any body or value. Empty in a file of secrets. */
  readonly text: string;
}

const MAX_LINE = 400;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|--|#(?!define))/;
const USE = /^\s*(?:import|use|from|return|await|new|throw|else|if|while|for|case|yield|go|defer|try|assert)\b/;
const AFTER_KEYWORD = new RegExp(
  `(?:\\b(?:${DECLARING_WORDS.join("|")}|define)\\*? +(?:self\\.)?|^func \\([^()]*\\) )$`,
);
export const DEFINED =
  /\b(?:class|interface|struct|enum|trait|protocol|type|function|func|fn|fun|def|export const|const(?= [A-Z])) (?:\([^()]*\) )?(\w+)/;
/** Modifiers and a type, as before a method in a language that has no word for declaring one. */
const SIGNATURE_LEAD = /^[\w\s<>[\],*&?:@]*$/;
const FUNCTION_VALUE =
  /^ *(?::[^=]*)?= *(?:async\b *)?(?:function\b|(?:\w+|(?:<[^()]*>)?\([^()]*\)[^=()]*) *=>|\( *\{? *$)/;
/** Its value follows its name with no sign between them. */
const BARE_VALUE = /^\s*(?:# *define|\()/;
/** Outside brackets, a value or a body starts here. */
const BODY = /^(?:[{=;"]|:=|<-|,? do\b| \d)/;

function declares(before: string, after: string): boolean {
  if (COMMENT.test(before) || USE.test(before) || /["'`{]|\/\//.test(before)) return false;
  if (AFTER_KEYWORD.test(before) && !/^ +\w+ *[=(]/.test(after)) return true;
  if (before === "") return /^ *(?::[^=]*)?=[^=]|^\(\) *\{/.test(after);
  const hasModifier = /^\s*(?:public|private|protected|internal|async|override)\s/.test(before);
  const opensBody = /\)[^()=;]*\{\}?\s*$/.test(after) && !/=>|["'`]|\bfunc/.test(after);
  return SIGNATURE_LEAD.test(before) && /^(?:<[^()]*>)?\(/.test(after) && (hasModifier || opensBody);
}

/** Whether a line declares this name in any way. */
export function binds(line: string, name: string): boolean {
  const at = line.length <= MAX_LINE ? placeOfWord(line, name) : -1;
  return at >= 0 && declares(line.slice(0, at), line.slice(at + name.length));
}

/** Whether a line declares a type, a function or a constant of this name, rather than a variable. */
export function defines(line: string, name: string): boolean {
  const at = placeOfWord(line, name);
  const after = line.slice(at + name.length);
  const isFunction = after.startsWith("(") || FUNCTION_VALUE.test(after);
  return DEFINED.exec(line)?.[1] === name || (isFunction && declares(line.slice(0, at), after));
}

/** What follows a name, short of its value or body and of the values of its parameters. Any of those may be a secret. */
function signatureOf(after: string, endsAtColon: boolean): string {
  const start = FUNCTION_VALUE.test(after) ? after.indexOf("=") + 1 : 0;
  let signature = after.slice(0, start);
  let depth = 0;
  /** The depth of the parameter whose value is being passed over. */
  let inValue = 0;
  for (let at = start; at < after.length; at++) {
    const character = after.charAt(at);
    if (depth <= 0 && (BODY.test(after.slice(at)) || (endsAtColon && character === ":"))) break;
    if (/[(<[{]/.test(character)) depth++;
    else if (/[)>\]}]/.test(character) && !/[-=]>/.test(after.slice(at - 1, at + 1))) depth--;
    if (depth < inValue || (depth === inValue && character === ",")) inValue = 0;
    if (inValue > 0) continue;
    signature += character === '"' ? "…" : character;
    if (character === "=" && after.charAt(at + 1) !== ">") {
      inValue = depth;
      signature += after.charAt(at + 1) === " " ? " …" : "…";
    }
  }
  return signature;
}

function headOf(line: string, name: string): string {
  const end = placeOfWord(line, name) + name.length;
  // Another name's value may stand before it.
  const lead = line.slice(0, end).replace(/^.*=.*?(?=\b\w+\*? +\w+$)/, "");
  const after = line.slice(end);
  if (BARE_VALUE.test(lead)) return lead + (/^\([\w, .]*\)/.exec(after)?.[0] ?? "");
  return lead + signatureOf(after, /^\s*(?:async )?def /.test(lead));
}

/** The lines of a file with a space for each comment, and a quotation mark for each text. */
function linesOfCode(path: string, lines: readonly string[]): string[] {
  const blank = (aside: string, isComment: boolean): string => (isComment ? " " : '"') + aside.replace(/[^\n]+/g, "");
  return replaceAsides(path, lines.join("\n"), blank).split("\n");
}

/** The first line of a file that declares a name, as far as words and punctuation tell. */
export function declarationIn(path: string, source: string, name: string): Declaration | undefined {
  const lines = source.split(/\r\n|\r|\n/);
  let code: string[] | undefined;
  for (const [index, written] of lines.entries()) {
    if (!binds(written, name)) continue;
    code ??= linesOfCode(path, lines);
    const line = code[index] ?? "";
    if (placeOfWord(line, name) < 0) continue;
    const text = holdsSecrets(path) ? "" : detached(clip(headOf(line, name).trim(), 160));
    return { path, line: index + 1, text };
  }
  return undefined;
}
