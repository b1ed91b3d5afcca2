import * as z from "zod";
import { argument } from "../../base/calls.js";
import { escapeControls } from "../../base/controls.js";
import { SpecbriefError } from "../../base/errors.js";
import { clip, likelyMeant } from "../../base/text.js";
import type { Tool } from "./tool.js";

const MAX_ARGUMENT_CHARACTERS = 4_096;

export interface ArgumentSchema {
  readonly type: "string" | "integer" | "boolean" | "array";
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: { readonly type: "string" };
}

export interface InputSchema {
  readonly type: "object";
  readonly properties: Record<string, ArgumentSchema>;
  readonly required?: string[];
}

const schemas = new WeakMap<Tool, InputSchema>();

/** Flat, and without bounds: some clients reject more, and every keyword costs tokens. Errors name the bounds. */
export function inputSchema(tool: Tool): InputSchema {
  let schema = schemas.get(tool);
  if (!schema) {
    const { properties = {}, required } = z.toJSONSchema(tool.input) as Partial<InputSchema>;
    const flat = Object.entries(properties).map(([name, { type, enum: values, items, description }]) => [
      name,
      { type, enum: values, items, description },
    ]);
    schema = { type: "object", properties: Object.fromEntries(flat), required };
    schemas.set(tool, schema);
  }
  return schema;
}

/** What an argument declares beside its schema. */
export function metaOf(tool: Tool, name: string): z.GlobalMeta {
  return (tool.input.shape[name] as z.ZodType | undefined)?.meta() ?? {};
}

function asList(text: string): unknown {
  try {
    if (/^\[\s*["\]]/.test(text)) return JSON.parse(text);
  } catch {
    // Then it is a plain list after all.
  }
  return text.split(",").map((item) => item.trim());
}

/** Clients send numbers and booleans as strings, and a number where a name such as `4` is meant. */
function coerce(value: unknown, { type, enum: values }: ArgumentSchema): unknown {
  if (type === "string" && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (type === "integer") return /^-?\d+(?:\.0*)?$/.test(word) ? Number(word) : value;
  if (type === "boolean") return word === "true" ? true : word === "false" ? false : value;
  if (type === "array") return asList(value.trim());
  return values ? word : value.trim();
}

/** Names are compared, and echoed, in the form that they have once read from the disk. */
function asNames(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => (typeof item === "string" ? escapeControls(item) : item));
  return typeof value === "string" ? escapeControls(value) : value;
}

function complaint({ path, ...issue }: z.core.$ZodIssue, given: Record<string, unknown>): string {
  const value = given[String(path[0])];
  const name = argument(String(path[0]));
  if (value === undefined) return `${name} is required`;
  const got = clip(JSON.stringify(value), 60);
  if (issue.code === "invalid_value") return `${name} must be one of ${issue.values.join(", ")}, not ${got}`;
  if (issue.code === "too_small") return `${name} must be at least ${issue.minimum}, not ${got}`;
  if (issue.code === "too_big") return `${name} must be at most ${issue.maximum}, not ${got}`;
  const kinds: Record<string, string> = {
    number: "a whole number",
    int: "a whole number",
    boolean: "true or false",
    array: "a list of strings",
  };
  const expected =
    issue.code === "invalid_type" && path.length === 1 ? (kinds[issue.expected] ?? "a string") : "a list of strings";
  return `${name} must be ${expected}, not ${got}`;
}

export function parseArguments(tool: Tool, raw: Record<string, unknown>): Record<string, unknown> {
  const { properties } = inputSchema(tool);
  const names = Object.keys(properties);
  const misuse = (cause: string): SpecbriefError =>
    new SpecbriefError(
      "INVALID_ARGUMENT",
      `${cause} ${tool.name} takes ${names.join(", ") || "no arguments"}.`,
      `${cause} Add --help for usage.`,
    );
  const given: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(raw)) {
    if (value === null || value === undefined || (typeof value === "string" && value.trim() === "")) continue;
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    // Prompts written for other servers pass projectPath to every tool.
    if (!schema && name === "projectPath") continue;
    if (!schema) {
      const meant = likelyMeant(name, names);
      throw misuse(`"${clip(name, 40)}" is not an argument${meant ? `; did you mean ${meant}?` : "."}`);
    }
    if (
      typeof value === "string" &&
      schema.type === "string" &&
      name !== "query" &&
      value.length > MAX_ARGUMENT_CHARACTERS
    ) {
      throw new SpecbriefError("TOO_LARGE", `${name} is over the limit of 4,096 characters. Shorten it.`);
    }
    given[name] = metaOf(tool, name).isProse ? coerce(value, schema) : asNames(coerce(value, schema));
  }
  const parsed = tool.input.safeParse(given);
  if (parsed.success) return parsed.data;
  const complaints = new Set(parsed.error.issues.map((issue) => complaint(issue, given)));
  throw misuse(`${[...complaints].join("; ")}.`);
}
