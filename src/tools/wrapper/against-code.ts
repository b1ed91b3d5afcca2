import { causeOf } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { within } from "../../base/waiting.js";
import { deadMentions } from "../../features/checks/served.js";
import type { ToolCall } from "./call.js";
import type { Tool } from "./tool.js";

type Values = Record<string, unknown>;

/** The comparison ends by this share of a call's time, so that it never costs the answer. */
const SHARE_OF_CALL = 0.7;

const notCompared = (why: string): string[] => [
  `These passages were not compared with the code: ${why.replace(/\.$/, "")}.`,
];

/** Reading a large project's source or history goes on after this has given up, so a later call finds it done. */
async function compare({ opened, passages }: ToolCall, deadline: number): Promise<string[]> {
  if (!opened) return [];
  const comparing = deadMentions(opened.project, passages).catch((error) => notCompared(causeOf(error)));
  // A comparison that has little to read is always waited for.
  const left = Math.max(LIMITS.compareMilliseconds / 10, deadline - performance.now());
  return within(comparing, left, () => notCompared("it is still being read"));
}

/**
 * Runs a tool, and warns of the names and paths in its passages that the code does not have. Where there are any, it
 * runs the tool again, so that the reply makes room for the warning and its `rev` covers it.
 */
export async function runAgainstCode(tool: Tool, args: Values, call: ToolCall): Promise<Values> {
  const latest = performance.now() + LIMITS.callMilliseconds * SHARE_OF_CALL;
  const first = await tool.run(args, call);
  if (call.passages.length === 0) return first;
  const deadline = Math.min(latest, performance.now() + LIMITS.compareMilliseconds);
  call.deadMentions = await compare(call, deadline);
  if (call.deadMentions.length === 0 || tool.effects.changes !== "nothing") return first;
  const texts = (): string => call.passages.map(({ text }) => text).join();
  const before = texts();
  const second = await tool.run(args, call);
  if (texts() !== before) call.deadMentions = await compare(call, deadline);
  return second;
}
