import * as z from "zod";
import { STATUSES } from "../layouts/model.js";

const STATUS_ALIASES: Record<string, string> = {
  todo: "pending",
  to_do: "pending",
  need_to_be_done: "pending",
  complete: "done",
  completed: "done",
  inprogress: "in_progress",
};

export const projectPath = z.string().optional();
export const maxTokens = z.number().int().min(50).optional();
export const cursor = z.string().optional();
export const rev = z.string().optional().describe("From an earlier reply; says if unchanged");
export const archived = z.boolean().optional();

export const status = z.preprocess((value) => {
  const word = String(value).toLowerCase().replace(/[- ]/g, "_");
  return typeof value !== "string" ? value : Object.hasOwn(STATUS_ALIASES, word) ? STATUS_ALIASES[word] : word;
}, z.enum(STATUSES));

export const passage = z.object({
  path: z.string(),
  start: z.number(),
  end: z.number(),
  trail: z.string(),
  text: z.string(),
});

/** The fields of a reply that quotes documents. */
export const revision = { rev: z.string(), unchanged: z.boolean() };

export const totals = z.object({ pending: z.number(), in_progress: z.number(), done: z.number() });

export const taskSummary = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(STATUSES),
  created_at: z.string(),
  updated_at: z.string(),
  file: z.string(),
  line: z.number(),
  /** Such as `optional`, `deferred`, `archived`, or the file's own mark. */
  flags: z.array(z.string()).optional(),
});

export const taskDetails = z.object({
  description: z.string(),
  notes: z.string(),
  planning_references: z.array(z.string()),
  branches: z.array(z.string()),
  commits: z.array(z.object({ hash: z.string(), time: z.string(), subject: z.string() })),
});
