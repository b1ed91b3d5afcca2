import {
  ClientRequestSchema,
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  JSONRPCRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import { inBytes, LIMITS } from "../base/limits.js";
import { clip } from "../base/text.js";

/** Why a message is not passed on. Without an id it is only logged, as nobody waits for an answer. */
export interface Refusal {
  readonly id: RequestId | null | undefined;
  readonly code: number;
  readonly reason: string;
}

const REQUESTS = new Map<unknown, z.ZodType>(
  ClientRequestSchema.options.map((schema) => [schema.shape.method.value, schema]),
);

const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d{0,14}|"[ !#-[\]-~]{0,200}")`;
const PLAIN_MEMBER = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"\\]{0,200}"`;
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${PLAIN_MEMBER}\s*,\s*){0,2}${ID}\s*,`);
const TRAILING_ID = new RegExp(String.raw`,\s*${ID}\s*(?:,\s*${PLAIN_MEMBER}\s*){0,2}\}\s*$`);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function idToAnswer(value: unknown): Refusal["id"] {
  if (!isObject(value)) return null;
  const isResponse = !("method" in value) && ("result" in value || "error" in value);
  const isNotification = typeof value.method === "string" && !("id" in value);
  if (isResponse || isNotification) return undefined;
  return typeof value.id === "string" || typeof value.id === "number" ? value.id : null;
}

function complaintOf(error: z.ZodError | undefined): string {
  const issues = (error?.issues ?? []).slice(0, 3);
  return clip(
    issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message)).join("; "),
    300,
  );
}

/** Some clients write null for what they leave out. */
function dropNulls(message: Record<string, unknown>): void {
  if (message.params === null) delete message.params;
  const { params } = message;
  if (isObject(params)) for (const name of Object.keys(params)) if (params[name] === null) delete params[name];
}

function check(value: unknown): JSONRPCMessage | Refusal {
  if (isObject(value)) dropNulls(value);
  const { data: message } = JSONRPCMessageSchema.safeParse(value);
  if (!message) {
    const reason = `Not a JSON-RPC message. ${complaintOf(JSONRPCRequestSchema.safeParse(value).error)}.`;
    return { id: idToAnswer(value), code: ErrorCode.InvalidRequest, reason };
  }
  if (!("method" in message && "id" in message)) return message;
  // The SDK would answer bad parameters with an internal error and a dump of its validator.
  const error = REQUESTS.get(message.method)?.safeParse(message).error;
  return error
    ? { id: message.id, code: ErrorCode.InvalidParams, reason: `INVALID_ARGUMENT: ${complaintOf(error)}.` }
    : message;
}

/** What one line of input holds. */
export function readLine(line: string): (JSONRPCMessage | Refusal)[] {
  const text = line.trim();
  if (text === "") return [];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return [{ id: null, code: ErrorCode.ParseError, reason: "Not JSON. Send each message on one line." }];
  }
  if (!Array.isArray(value) || value.length === 0) return [check(value)];
  const reason = "Batches are not supported. Send each message on a line of its own.";
  return value.map((member) => ({ id: idToAnswer(member), code: ErrorCode.InvalidRequest, reason }));
}

/** Of a line over the limit only the two ends are kept, and its id is at one of them. */
export function refuseLongLine(start: string, end: string): Refusal {
  const id = (LEADING_ID.exec(start) ?? TRAILING_ID.exec(end))?.[1];
  return {
    id: id === undefined ? null : JSON.parse(id),
    code: ErrorCode.InvalidRequest,
    reason: `TOO_LARGE: The message is over the limit of ${inBytes(LIMITS.messageBytes)}. Send less.`,
  };
}
