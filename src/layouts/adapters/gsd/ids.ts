import { withoutPadding } from "../../../base/text.js";

/** The project code that may stand before an id, as in `ABC-01`. */
export const CODE = String.raw`(?:[A-Z][A-Z\d_]{0,30}-)?`;
/** One part of an id: `7`, `07.1` or `1A`. */
export const PART = String.raw`\d{1,6}(?:[A-Za-z](?![A-Za-z\d]))?(?:\.\d{1,6}){0,4}`;
/** A phase's id. Its first part may be its milestone: `2-01`. */
export const PHASE_ID = String.raw`${PART}(?:-\d\d(?![A-Za-z\d])){0,3}`;

const LEADING = new RegExp(String.raw`^${CODE}(${PART}(?![A-Za-z\d])(?:-${PART}(?![A-Za-z\d])){0,4})`, "i");
const FOLDER = new RegExp(`^${CODE}(${PHASE_ID})(?=[-_ ]|$)`, "i");
const FIRST_PARKED = 999;

/** The form in which ids are compared. */
export const idKey = (id: string): string => withoutPadding(id).toLowerCase();

export const padded = (id: string): string => id.replace(/(?<=^|-)\d(?!\d)/g, "0$&");

/** `ABC-03-02-login` gives `3` and `2`. */
export function leadingParts(text: string): string[] {
  const id = LEADING.exec(text)?.[1];
  return id ? idKey(id).split("-") : [];
}

/** The id as a phase's folder writes it. In `05-12-factor-app` only the roadmap can tell where that ends. */
export function idOfFolder(name: string, isKnown: (key: string) => boolean): string | undefined {
  const id = /^\d{4}-\d\d-\d\d/.test(name) ? undefined : FOLDER.exec(name)?.[1];
  const parts = id?.split("-") ?? [];
  const candidates = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("-"));
  return candidates.find((each) => isKnown(idKey(each))) ?? id;
}

/** GSD keeps its backlog as the phases from 999 on. */
export const isParked = (key: string | undefined): boolean => Number.parseInt(key ?? "", 10) >= FIRST_PARKED;

const sortKey = (key: string): string => key.replace(/\d+/g, (digits) => digits.padStart(6, "0"));

/** `1` comes before `1.1`, and that before `1A` and `2`. */
export const isEarlier = (key: string, than: string): boolean => sortKey(key) < sortKey(than);
