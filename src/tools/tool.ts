import type * as z from "zod";
import type { ToolCall } from "./call.js";

export interface Tool<Input extends z.ZodObject = z.ZodObject, Result extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  /** Sent with every listing, so every word costs. */
  readonly description: string;
  readonly input: Input;
  readonly result: Result;
  /** What it changes, if anything. */
  readonly changes?: "project" | "ledger";
  run(args: z.output<Input>, call: ToolCall): Promise<z.output<Result>>;
  render(result: z.output<Result>): string;
}

export function defineTool<Input extends z.ZodObject, Result extends z.ZodObject>(
  tool: Tool<Input, Result>,
): Tool<Input, Result> {
  return tool;
}
