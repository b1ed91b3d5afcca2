import { onOneLine } from "../base/controls.js";

export type FieldValue = string | FieldValue[] | Fields;
export type Fields = { [key: string]: FieldValue };

export const keyOf = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** The value at a path of keys. Letter case, `-` and `_` in keys make no difference. */
export function field(value: FieldValue | undefined, ...path: readonly string[]): FieldValue | undefined {
  let current = value;
  for (const name of path) {
    if (typeof current !== "object" || Array.isArray(current)) return undefined;
    current = Object.entries(current).find(([key]) => keyOf(key) === keyOf(name))?.[1];
  }
  return current;
}

/** On one line. An unquoted `Cache: added` parses as an object, so objects turn back into such text. */
export function asText(value: FieldValue | undefined): string {
  if (value === undefined || typeof value === "string") return onOneLine(value?.trim() ?? "");
  if (Array.isArray(value)) return value.map(asText).join(", ");
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${asText(item)}`)
    .join(", ");
}

export function asItems(value: FieldValue | undefined): FieldValue[] {
  if (value === undefined || value === "") return [];
  return Array.isArray(value) ? value : [value];
}

export function asList(value: FieldValue | undefined): string[] {
  return asItems(value).map(asText).filter(Boolean);
}
