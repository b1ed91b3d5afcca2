import { present } from "../../../base/collections.js";
import { holds } from "../../../base/ranges.js";
import { MarkdownDocument } from "../../../markdown/document.js";
import { placeOf } from "../../../markdown/yaml-places.js";
import type { Excerpt } from "../../../model/documents.js";
import { linesOf, type Settings } from "../../settings.js";

/** Keeps the value of `context:` and blanks the rest of config.yaml, so that line numbers stay true. */
export function contextOnly(text: string): string {
  const lines = linesOf(text);
  const place = placeOf(lines, "context");
  if (!place) return "";
  const first = /^[|>]/.test(place.written) ? place.line + 1 : place.start;
  return lines.map((line, index) => (index + 1 >= first && index < place.end ? line : "")).join("\n");
}

/** The lines of `rules:` that are about these artifacts. */
export function rulesOf({ path, text, hash }: Settings, artifacts: readonly string[]): Excerpt {
  const lines = linesOf(text);
  const ranges = present(artifacts.map((id) => placeOf(lines, "rules", id)))
    .filter(({ written }) => written !== "")
    .map(({ start, end }) => ({ start, end }));
  // As markdown, the comments around them would be their headings.
  const alone = lines.map((line, index) => (ranges.some((range) => holds(range, index + 1)) ? line : ""));
  return {
    document: new MarkdownDocument(path, alone.join("\n"), hash),
    ranges: ranges.sort((a, b) => a.start - b.start),
  };
}
