import { extensionOf } from "./source-files.js";

// Each pattern also ends with its line or its file, so that one left open costs no second pass.
const DOUBLE_QUOTED = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`;
const SINGLE_QUOTED = String.raw`'[^'\\\n]*(?:\\.[^'\\\n]*)*'?`;
const QUOTED = `${DOUBLE_QUOTED}|${SINGLE_QUOTED}`;
const BLOCK = String.raw`/\*[^]*?(?:\*/|$)`;
const SLASHES = String.raw`(?<![:\\])//.*|${BLOCK}`;
const HASH = String.raw`(?<!\S)#.*`;
const MARKUP = "<!--[^]*?(?:-->|$)";
const DOCSTRING = String.raw`(?<=(?:^|:\n)\s{0,40})"""[^]*?(?:"""|$)`;

const SYNTAXES: readonly (readonly [extensions: string, comment: string, text: string])[] = [
  ["py", `${HASH}|${DOCSTRING}`, `"""[^]*?(?:"""|$)|${QUOTED}`],
  ["rb sh bash zsh ps1 pl r jl ex exs nim gd graphql yml yaml toml ini conf cfg properties mk", HASH, QUOTED],
  ["php tf", String.raw`${SLASHES}|(?<!\S)#(?!\[).*`, QUOTED],
  ["sql lua hs", `--.*|${BLOCK}`, QUOTED],
  ["html xml twig erb", MARKUP, DOUBLE_QUOTED],
  ["vue svelte astro", `${MARKUP}|${SLASHES}`, QUOTED],
  ["rs", SLASHES, String.raw`${DOUBLE_QUOTED}|'\\?.'`],
  ["", HASH, QUOTED],
];
const USUAL = ["", SLASHES, `${QUOTED}|\`[^\`]*\`?`] as const;
const INDENTED = /^(?:py|ya?ml|nim|gd)$/;

/** Puts each line's level of nesting for its indentation. A line inside brackets has none. */
function withLevels(code: string): string {
  const indents: number[] = [];
  let brackets = 0;
  return code.replace(/^.+$/gm, (line) => {
    const isContinued = brackets > 0 || line.trim() === "";
    brackets = Math.max(0, brackets + line.split(/[([{]/).length - line.split(/[)\]}]/).length);
    if (isContinued) return line;
    const indent = line.search(/\S/);
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    return `${indents.push(indent)}:${line}`;
  });
}

/** What is left of a file without its comments and its layout. Two versions that give the same behave the same. */
export function essenceOf(path: string, source: string): string {
  const extension = extensionOf(path);
  const [, comment, text] = SYNTAXES.find(([extensions]) => extensions.split(" ").includes(extension)) ?? USUAL;
  const texts: string[] = [];
  const code = source
    .replace(/^\uFEFF|\r/g, "")
    .replace(new RegExp(`${comment}|(${text})`, "g"), (_, quoted?: string) => {
      if (quoted !== undefined) texts.push(quoted);
      return quoted === undefined ? "" : '"';
    });
  const bare = (INDENTED.test(extension) ? withLevels(code) : code).replace(/\s+/g, "").replace(/,(?=[)\]}])/g, "");
  return [bare, ...texts].join("\n");
}
