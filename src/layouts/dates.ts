import { compareText, sortNaturally } from "../base/text.js";
import { baseName } from "../workspace/paths.js";

const LEADING_DATE = /^(\d{4})-?(\d\d)-?(\d\d)(?:[-_]\d{4}(?=[-_]))?(?:[-_]|$)/;

/** `2031-04-09` for a path whose last name starts with that day, with or without dashes. Else it is empty. */
export const dateOf = (path: string): string => LEADING_DATE.exec(baseName(path))?.slice(1).join("-") ?? "";

export const withoutDate = (name: string): string => name.replace(LEADING_DATE, "");

export function newestFirst<T extends { readonly path: string }>(items: readonly T[]): T[] {
  return sortNaturally(items, ({ path }) => baseName(path)).sort((a, b) => compareText(dateOf(b.path), dateOf(a.path)));
}

/** By the user's own clock, as the tools date their files. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
