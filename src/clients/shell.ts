// A command line for sh, Git Bash and PowerShell alike, as long as its first word needs no quotes.

const BARE = /^[\w@%+=:,./-]+$/;
const WORD = /([\w@%+=:,./-]+|"[^"$`\\!]*"|'[^']*'(?:\\''[^']*')*)(?: |$)/gy;

export const needsQuotes = (word: string): boolean => !BARE.test(word);

function quoted(word: string): string {
  if (!needsQuotes(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

export function shellLine(words: readonly string[], platform = process.platform): string {
  return words.map((word) => quoted(platform === "win32" ? word.replaceAll("\\", "/") : word)).join(" ");
}

/** The words of a line that is one command and no more. Any other line has none. */
export function wordsOf(line: string): string[] {
  const words = [...line.matchAll(WORD)].map((match) => match[1] ?? "");
  if (words.join(" ") !== line) return [];
  return words.map((word) => (BARE.test(word) ? word : word.slice(1, -1).replaceAll("'\\''", "'")));
}
