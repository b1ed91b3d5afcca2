import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { SpecbriefError } from "../base/errors.js";
import { clip, nearest } from "../base/text.js";
import { TOOLS } from "../tools/registry.js";
import { inputSchema } from "../tools/wrapper/arguments.js";
import type { Tool } from "../tools/wrapper/tool.js";
import type { Session } from "./session.js";

const PROGRESS_EVERY_MS = 200;

function definitionOf(tool: Tool, structured: boolean): object {
  const { effects } = tool;
  const hints =
    effects.changes === "nothing"
      ? { readOnlyHint: true }
      : { destructiveHint: effects.destructive, idempotentHint: effects.idempotent };
  const annotations = { ...hints, openWorldHint: false };
  const definition = { name: tool.name, description: tool.description, inputSchema: inputSchema(tool), annotations };
  if (!structured) return definition;
  const { $schema, ...outputSchema } = z.toJSONSchema(tool.result.extend({ warnings: z.array(z.string()).optional() }));
  return { ...definition, outputSchema };
}

const failure = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

function refusal(name: string, offered: readonly Tool[]): CallToolResult {
  if (TOOLS.some((tool) => tool.name === name)) {
    return failure(
      `UNSUPPORTED: ${name} is switched off by --read-only or --tools. Start the server without that flag.`,
    );
  }
  const names = offered.map((tool) => tool.name);
  throw new SpecbriefError(
    "NOT_FOUND",
    `No tool is called "${clip(name, 60)}". Nearest: ${nearest(name, names, 3).join(", ")}.`,
  );
}

export function serveTools(session: Session, offered: readonly Tool[], structured: boolean): void {
  session.handle(ListToolsRequestSchema, () => ({
    tools: offered.map((tool) => definitionOf(tool, structured)),
  }));
  session.handle(CallToolRequestSchema, async ({ params }, { sendNotification, signal }): Promise<CallToolResult> => {
    const tool = offered.find(({ name }) => name === params.name);
    if (!tool) return refusal(params.name, offered);
    const progressToken = params._meta?.progressToken;
    let reportedAt = 0;
    let reported = 0;
    let isOpen = true;
    const progress = (done: number, total: number): void => {
      // Progress may only rise, and must stop with the reply although indexing can go on.
      if (progressToken === undefined || !isOpen || done <= reported || Date.now() - reportedAt < PROGRESS_EVERY_MS)
        return;
      reportedAt = Date.now();
      reported = done;
      const notification = { progressToken, progress: done, total, message: "Indexing documents" };
      sendNotification({ method: "notifications/progress", params: notification }).catch(() => undefined);
    };
    const outcome = await session.call(tool, params.arguments ?? {}, { progress, signal, isTextOnly: !structured });
    isOpen = false;
    if (!outcome.ok) return failure(outcome.text);
    return {
      content: [{ type: "text", text: outcome.text }],
      ...(structured && { structuredContent: outcome.result }),
    };
  });
}
