import { clip, detached } from "../base/text.js";
import { holdsSecrets } from "./source-files.js";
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

function declares(before: string, after: string): boolean {
  if (COMMENT.test(before) || USE.test(before) || /["'`{]|\/\//.test(before)) return false;
  if (AFTER_KEYWORD.test(before) && !/^ +\w+ *[=(]/.test(after)) return true;
  if (before === "") return /^ *(?::[^=]*)?=[^=]|^\(\) *\{/.test(after);
  const hasModifier = /^\s*(?:public|private|protected|internal|async|override)\s/.test(before);
  const opensBody = /\)[^()=;]*\{\}?\s*$/.test(after) && !/=>|["'`]|\bfunc/.test(after);
  return SIGNATURE_LEAD.test(before) && /^(?:<[^()]*>)?\(/.test(after) && (hasModifier || opensBody);
}

/** Whether a line declares a type, a function or a constant of this name, rather than a variable. */
export function defines(line: string, name: string): boolean {
  const at = placeOfWord(line, name);
  const after = line.slice(at + name.length);
  return DEFINED.exec(line)?.[1] === name || (after.startsWith("(") && declares(line.slice(0, at), after));
}

/** A value may be a secret, and a body is not ours to quote. */
function headOf(line: string): string {
  let depth = 0;
  for (let at = 0; at < line.length; at++) {
    const character = line.charAt(at);
    if (/["`]/.test(character) || (character === "'" && /[=(,] *'$/.test(line.slice(0, at + 1))))
      return `${line.slice(0, at)}…`;
    if (/[(<[]/.test(character)) depth++;
    else if (/[)>\]]/.test(character) && !/[-=]/.test(line.charAt(at - 1))) depth--;
    else if (depth <= 0 && /[{=]/.test(character) && !/^= *(?:async *)?\(/.test(line.slice(at)))
      return line.slice(0, at);
  }
  return line;
}

/** The first line of a file that declares a name, as far as words and punctuation tell. */
export function declarationIn(path: string, source: string, name: string): Declaration | undefined {
  for (const [index, line] of source.split(/\r\n|\r|\n/).entries()) {
    const at = line.length <= MAX_LINE ? placeOfWord(line, name) : -1;
    if (at < 0 || !declares(line.slice(0, at), line.slice(at + name.length))) continue;
    return { path, line: index + 1, text: holdsSecrets(path) ? "" : detached(clip(headOf(line).trim(), 160)) };
  }
  return undefined;
}
