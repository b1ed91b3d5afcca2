// Only a marker changes a task's standing, and not a word that its title is about.

import type { MarkdownDocument } from "../../../markdown/document.js";
import { HOLDS, type Hold } from "../../../model/task.js";
import { anyWord, isWord } from "../../../model/words.js";
import type { LineField } from "./labels.js";
import { isObstacle } from "./named-ids.js";

type Standing = Hold | "optional";

const STANDINGS: readonly Standing[] = [...HOLDS, "optional"];
const CANDIDATE = new RegExp(anyWord(...STANDINGS), "giu");
const EMPHASIS = String.raw`[*_\s\p{Extended_Pictographic}\uFE0F]*`;
const OPENS = new RegExp(String.raw`(?:(^(?:\[\w+\]\s*)*)|([(（])|([[【])|([—–.。:]|\s-))${EMPHASIS}$`, "u");
/** What may follow a marker's word: nothing, a stop, or the start of its reason. */
const CLOSES =
  /^[*_]*(?:\s*(?:$|[)）\]】:：;(（—–]|\.(?!\w)|\s-\s)|\s(?:to|until|for|because|since|in favou?r|pending)\s)/i;

const BLOCKED_BY = new RegExp(String.raw`^${anyWord("blockedBy")}[*_]* ([^)）\]】]*)`, "iu");

/** What stands in the way, in a text that opens as "blocked on API keys" does. */
function obstacleIn(document: MarkdownDocument, text: string): string | undefined {
  const named = BLOCKED_BY.exec(text)?.[1];
  return named !== undefined && isObstacle(document, named) ? named : undefined;
}

function isMarker(document: MarkdownDocument, before: string, word: string, after: string): boolean {
  const closes = CLOSES.test(after) || obstacleIn(document, word + after) !== undefined;
  const [opening, start, round, square] = OPENS.exec(before.slice(-80)) ?? [];
  const isShouted =
    /^\p{Lu}/u.test(word) && /(?:\*\*|__)$/.test(before) && !/\b(?:to|as|is|or|and|the)\W*$/i.test(before);
  if (opening === undefined) return isShouted && /^[*_]+\s*(?:$|[:(—–]|-\s)/.test(after);
  if (square) return closes || after.startsWith(",");
  if (round) {
    // `(deferred, see below)` gives a reason, and `(cancelled, shipped)` is a list.
    const rest = after.slice(after.search(/[)）]|$/) + 1);
    const standsApart =
      OPENS.exec(before.slice(0, -opening.length))?.[1] !== undefined || !/^[*_]*\s?\p{Ll}/u.test(rest);
    return standsApart && (closes || /^, [^\s,)]+ (?!or |and )/.test(after));
  }
  if (start !== undefined)
    return /^[*_]*\s*(?:[:：—–]|\s-\s)/.test(after) || (isShouted && word === word.toUpperCase());
  return closes && (!opening.startsWith(":") || word === word.toUpperCase());
}

/** The markers in a task's title. */
export function markersIn(document: MarkdownDocument, title: string): Set<Standing> {
  const text = title.slice(0, 2_000).replace(/`[^`]*`|"[^"]*"/g, "x");
  const found = new Set<Standing>();
  for (const { 0: word, index } of text.matchAll(CANDIDATE)) {
    const standing = STANDINGS.find((each) => isWord(word, each));
    if (standing && isMarker(document, text.slice(0, index), word, text.slice(index + word.length)))
      found.add(standing);
  }
  return found;
}

const GROUP = new RegExp(
  String.raw`^[^\p{L}]*(${anyWord(...STANDINGS)})(?: (?:${anyWord("task")}|items|work|to\b.*))?$|[(（](${anyWord(...STANDINGS)})[)）]$`,
  "iu",
);

/** What a heading such as "Deferred" or "Polish (optional)" makes of the tasks under it. */
export function markerOfGroup(title: string): Standing | undefined {
  const [, alone, bracketed] = GROUP.exec(title.slice(0, 200)) ?? [];
  const word = alone ?? bracketed;
  return word === undefined ? undefined : STANDINGS.find((each) => isWord(word, each));
}

/** `Blocked: why`, `Blocked by legal` or `Status: blocked` under a task. */
export function holdOf(
  document: MarkdownDocument,
  { label, value }: LineField,
): { hold: Hold; reason?: string } | undefined {
  if (label === "blocked" || label === "skipped")
    return isWord(value, "none") ? undefined : { hold: label, reason: value };
  if (label === "blockedBy")
    return isObstacle(document, value) ? { hold: "blocked", reason: value.replace(/ \|$/, "") } : undefined;
  const obstacle = label === undefined ? obstacleIn(document, value) : undefined;
  if (obstacle) return { hold: "blocked", reason: obstacle };
  const hold = label === "status" ? HOLDS.find((each) => markersIn(document, `(${value})`).has(each)) : undefined;
  return hold && { hold };
}
