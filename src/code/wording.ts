// How a spec speaks of a name or a path that it does not claim to exist.

import { escapePattern } from "../base/text.js";

const DENIED = /\b(?:not|no|never|neither|nor|without|cannot|instead of|rather than|preferred (?:over|to))\b|n['’]t\b/i;
const FORMER =
  /\b(?:removed|deleted|dropped|renamed|replaces|replacing|supersedes|former(?:ly)?|previous(?:ly)?|old|legacy|obsolete|retired|was|were)\b|^[^A-Za-z]*(?:T\d+\W+)?(?:remove|delete|drop|rename|replace|move)\b/i;
const MOVING =
  /\b(?:removed|deleted|renamed|moved|replaced|replaces|formerly|no longer)\b|^[^A-Za-z]*(?:T\d+\W+)?(?:remove|delete|rename|move)\b/i;
const EXAMPLE = /\b(?:e\.g|for example|for instance|such as|like)\b/gi;
const PROPOSED =
  /\b(?:might|could|will (?:add|be|have|introduce)|propos\w+|planned|future|todo|tbd|consider)\b|\bnew \W*$/i;
const SAID_AFTER =
  /^[^.;,]{0,60}?\b(?:(?:is|are|was|were|been|be) (?:now )?(?:removed|deleted|dropped|renamed|replaced|gone|retired|absent)|no longer|not (?:yet|exist|be (?:present|defined))|to be (?:added|created|written))\b|^\W{0,4}\((?:new|planned|future|removed|proposed|todo)\b|^\W{0,3}(?:→|->|=>)/i;
const ELSEWHEN =
  /^(?:[\d.]+ )?\W*(?:future|planned|proposed|proposals?|roadmap|ideas|open questions|out of scope|non-goals|alternatives?|rejected|removed|change ?log|(?:change |revision |version )?history|migrat(?:ion|ing) (?:from|guide|notes)|todo|next steps)\b|\((?:future|planned|proposed|removed)\b/i;
/** A denial reaches this many characters, and not past the end of its clause. */
const DENIAL_REACH = 80;
const MAX_LINE = 4_000;

/** Whether the words around a mention deny it, propose it, give it as an example, or put it in the past. */
export function isDisowned(before: string, after: string): boolean {
  const sentence = before
    .replace(/`[^`]*`/g, "``")
    .slice(-400)
    .split(/(?<!\be\.g|\bi\.e)[.;!?] /)
    .at(-1) as string;
  const clause = sentence.split(/, (?:but|so|and|then|which|the)\b|[—–|]|\) /).at(-1) as string;
  return (
    DENIED.test(
      clause
        .slice(-DENIAL_REACH)
        .split(/, (?=[a-z]+ing\b|with\b|via\b)/)
        .at(-1) as string,
    ) ||
    FORMER.test(clause) ||
    PROPOSED.test(clause) ||
    clause.search(EXAMPLE) >= 0 ||
    SAID_AFTER.test(after.slice(0, 200))
  );
}

/** Whether a heading opens a part about what was, or what may be. */
export function isAboutElsewhen(title: string): boolean {
  return ELSEWHEN.test(title.slice(0, 200));
}

/** Whether a line presents a path that it names as one that exists. A path that is an example must exist too. */
export function presentsPath(line: string, path: string): boolean {
  const at = line.indexOf(path);
  if (MOVING.test(line)) return false;
  return at < 0 || !isDisowned(line.slice(0, at).replace(EXAMPLE, ""), line.slice(at + path.length));
}

/** Whether a line has a name or a path itself, not a longer one that holds it, and presents it as existing. */
export function presentsWhole(line: string, text: string): boolean {
  const plain = line.slice(0, MAX_LINE).replaceAll("\\_", "_");
  if (!plain.includes(text)) return false;
  const whole = new RegExp(String.raw`(?<!\w[/-]?)${escapePattern(text)}(?!\w)`, "g");
  const isName = /^\w+$/.test(text);
  return [...plain.matchAll(whole)].some(({ index }) =>
    isName ? !isDisowned(plain.slice(0, index), plain.slice(index + text.length)) : presentsPath(plain, text),
  );
}
