// Just enough of each language to tell its code from its comments and its texts. What is in doubt counts as a text.

import { getOrAdd } from "../base/collections.js";
import { extensionOf } from "./source-files.js";

/** What white space means: little, much in a selector, or that words and lines end there. */
export type Spacing = "free" | "style" | "words";

interface Syntax {
  readonly pattern: RegExp;
  readonly spacing: Spacing;
}

const { raw } = String;
const either = (...patterns: string[]): string => patterns.join("|");
// Each pattern also ends with its line or its file, so that one left open costs no second pass.
const quoted = (mark: string, stop = raw`\n`): string =>
  raw`${mark}[^${mark}\\${stop}]*(?:\\[^][^${mark}\\${stop}]*)*${mark}?`;
const between = (open: string, close: string): string => `${open}[^]*?(?:${close}|(?<open>$))`;

const QUOTED = either(quoted('"'), quoted("'"));
const LONG_QUOTED = either(quoted('"', ""), quoted("'", ""));
const TRIPLE = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
/** A here-document. Elsewhere than in a shell, `<<` before a space is an operator. */
const here = (open: string): string => raw`${open}["']?(?<end>[A-Z_]{2,40})\b[^]*?(?:\n[ \t]*\k<end>\b|$)`;
/** A slash opens a pattern where no value stands before it. */
const REGEX = raw`/(?<=(?:[=(,:;!&|?{[\n]|=>|\breturn|\bcase)[ \t]{0,40}/)(?![/*>])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?`;
const SCRIPT = either(QUOTED, quoted("`", ""), REGEX);
const BLOCK = between(raw`/\*`, raw`\*/`);
const SLASHES = either(raw`(?<![:\\])//.*`, BLOCK);
/** In markup, a star after a word and a slash is a pattern of files. */
const SLASHES_AMID_MARKUP = either(raw`(?<![:\\])//.*`, raw`(?<![\w.])${BLOCK}`);
const HASH = raw`(?<!\S)#(?!!).*`;
const MARKUP = "<!--[^]*?(?:-->|$)";
const DOCSTRING = raw`"""(?<=(?:^|:\n)\s{0,40}""")[^]*?(?:"""|$)`;

type Row = readonly [extensions: string, comment: string, text: string, spacing: Spacing];

const SYNTAXES: readonly Row[] = [
  ["ts mts cts mjs cjs", SLASHES, SCRIPT, "free"],
  ["tsx js jsx", SLASHES_AMID_MARKUP, SCRIPT, "free"],
  [
    "go java kt kts scala groovy swift m mm c h cc cpp cxx hh hpp cu cs fs dart zig sol proto prisma pkl json jsonc",
    SLASHES,
    either(TRIPLE, QUOTED, "`[^`]*`?"),
    "free",
  ],
  ["rs", SLASHES, either(raw`\br(?<marks>#{0,8})"[^]*?(?:"\k<marks>|$)`, quoted('"', ""), raw`'\\?.'`), "free"],
  ["py", either(HASH, DOCSTRING), either(TRIPLE, QUOTED), "free"],
  ["rb pl", either(HASH, between(raw`(?<!.)=begin`, raw`\n=end`)), either(here("<<[~-]?"), QUOTED, REGEX), "free"],
  ["r jl ex exs nim gd graphql toml", HASH, either(TRIPLE, QUOTED), "free"],
  ["php", either(SLASHES_AMID_MARKUP, raw`(?<!\S)#(?!\[).*`), either(here("<<< ?"), QUOTED), "free"],
  ["tf hcl", either(SLASHES, HASH), either(here("<<-?"), QUOTED), "free"],
  ["sql", either("--.*", BLOCK), LONG_QUOTED, "free"],
  ["lua", either(between(raw`--\[\[`, raw`\]\]`), "--.*"), QUOTED, "free"],
  ["hs", either(between(raw`\{-(?!#)`, raw`-\}`), "--.*"), quoted('"'), "free"],
  ["html htm xml xaml plist twig erb", MARKUP, quoted('"'), "free"],
  ["vue svelte astro", either(MARKUP, SLASHES_AMID_MARKUP), SCRIPT, "free"],
  ["css", BLOCK, QUOTED, "style"],
  ["scss less", either(raw`(?<![:(])//.*`, BLOCK), QUOTED, "style"],
  ["sh bash zsh", HASH, either(here("<<-? ?"), raw`\\.`, quoted('"', ""), "'[^']*'?"), "words"],
  ["ps1", either(between("<#", "#>"), HASH), QUOTED, "words"],
  // The empty one is that of `Dockerfile` and `Makefile`.
  ["yml yaml ini conf cfg properties cmake nix dockerfile mk ", HASH, QUOTED, "words"],
];

const UNKNOWN: Row = ["", "(?!)", quoted('"'), "words"];

const compiled = new Map<Row, Syntax>();

export function syntaxOf(path: string): Syntax {
  const extension = extensionOf(path);
  const row = SYNTAXES.find(([extensions]) => extensions.split(" ").includes(extension)) ?? UNKNOWN;
  const [, comment, text, spacing] = row;
  return getOrAdd(compiled, row, () => ({ pattern: new RegExp(`(?<comment>${comment})|${text}`, "g"), spacing }));
}

/** Puts what `replace` gives in the place of each comment and each text. A comment that is never closed is a text. */
export function replaceAsides(
  path: string,
  source: string,
  replace: (aside: string, isComment: boolean) => string,
): string {
  let code = "";
  let end = 0;
  for (const { 0: aside, index, groups } of source.matchAll(syntaxOf(path).pattern)) {
    code += source.slice(end, index) + replace(aside, groups?.comment !== undefined && groups.open === undefined);
    end = index + aside.length;
  }
  return code + source.slice(end);
}
