import * as z from "zod";
import { groupBy, present } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { formatRange } from "../base/ranges.js";
import { clip, count, listSome } from "../base/text.js";
import { TRACKING_OFF } from "../context/usage.js";
import { type Entry, entrySchema } from "../tracking/format.js";
import { projectIfUnused } from "./ledger-shared.js";
import { defineTool } from "./tool.js";

const USUAL_LIMIT = 20;

export function timelineLine({ time, tool, query, error, files, tokens }: Entry): string {
  const places = [...groupBy(files, ({ path }) => path)].map(
    ([path, parts]) => `${path}:${listSome(parts.map(formatRange), 3, ",")}`,
  );
  const facts = [
    new Date(time).toISOString().slice(11, 19),
    tool,
    query !== undefined && `"${clip(query, 80)}"`,
    error,
    `${tokens} tokens`,
  ];
  return present(facts).join(" ") + (places.length > 0 ? `: ${listSome(places, 4)}` : "");
}

export const getContextTimeline = defineTool({
  name: "get_context_timeline",
  description: "What this server has sent, call by call.",
  input: z.object({ limit: z.number().int().min(1).max(500).optional() }),
  result: z.object({ entries: z.array(entrySchema), total: z.number(), enabled: z.boolean() }),
  async run({ limit = USUAL_LIMIT }, call) {
    await projectIfUnused(call);
    const { ledger, settings } = call.engine.tracker;
    const latest = ledger.entries.slice(-limit);
    const fitting = call
      .budget(undefined, LIMITS.usualReplyTokens * 0.9)
      .takeLines(latest.toReversed().map(timelineLine), 40).length;
    call.limit = LIMITS.usualReplyTokens;
    return { entries: latest.slice(latest.length - fitting), total: ledger.calls, enabled: settings.enabled };
  },
  render({ entries, total, enabled }) {
    if (!enabled) return TRACKING_OFF;
    if (total === 0) return "Nothing has been sent yet.";
    const head = `${entries.length < total ? `The last ${entries.length} of ` : ""}${count(total, "call")}, oldest first (UTC):`;
    const lines = entries.map((entry, at) =>
      at > 0 && entry.period !== entries[at - 1]?.period ? `(cleared)\n${timelineLine(entry)}` : timelineLine(entry),
    );
    return [head, ...lines].join("\n");
  },
});
