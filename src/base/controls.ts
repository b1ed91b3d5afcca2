// A line break in a name would let it pass for a line of ours, such as a warning.

const CONTROL = /[^\P{Cc}\0]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const ESCAPED = /⟨U\+([0-9A-F]{4})⟩/g;

/** Writes a control character as `⟨U+000A⟩`, which can be passed back. */
export function escapeControls(name: string): string {
  return name.replace(CONTROL, (found) => `⟨U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

/** Only what `escapeControls` writes is restored, so no escape can stand for a slash or a dot. */
export function restoreControls(name: string): string {
  if (!name.includes("⟨")) return name;
  return name.replace(ESCAPED, (written, code: string) => {
    const character = String.fromCharCode(Number.parseInt(code, 16));
    return escapeControls(character) === written ? character : written;
  });
}

/** For prose, whose line breaks are only white space. */
export function onOneLine(text: string): string {
  return escapeControls(text.replace(/[\t-\r\u0085\u2028\u2029]+/g, " "));
}
