import * as z from "zod";
import { asFailure } from "../../base/errors.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { BANDS } from "../../tracking/format.js";
import type { ToolCall } from "../wrapper/call.js";

const weighed = z.array(z.object({ path: z.string(), tokens: z.number() }));

const band = z.enum(BANDS.map(({ name }) => name));

export const usageSchema = z.object({
  enabled: z.boolean(),
  calls: z.number(),
  tokens: z.number(),
  window: z.number(),
  band,
  files: z.number(),
  searches: z.number(),
  largest: weighed,
  changed: z.array(z.string()),
  repeated: weighed,
  direct: z.object({ files: z.number(), tokens: z.number(), documentTokens: z.number(), largest: weighed }).optional(),
  real: z.object({ tokens: z.number(), window: z.number(), band }).optional(),
});

/** The ledger's tools work without a project. Where there is one, its tracking settings apply from the first call. */
export async function projectIfUnused(call: ToolCall): Promise<ProjectSnapshot | undefined> {
  if (call.tracker.ledger.project !== undefined) return undefined;
  return call.project().catch((error) => {
    if (asFailure(error).code !== "NO_PROJECT") call.warn(asFailure(error).message);
    return undefined;
  });
}
