import {
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { clip } from "../base/text.js";
import { missingRole } from "../model/spec.js";
import { matchScopes } from "../project/names.js";
import { getPhaseContext } from "../tools/get-phase-context.js";
import { getTask } from "../tools/get-task.js";
import { kindOfUri, namesOf } from "./resources.js";
import type { Session } from "./session.js";

const MAX_COMPLETIONS = 100;

interface Prompt {
  readonly name: string;
  readonly description: string;
  readonly needsSpec: boolean;
  write(session: Session, spec: string | undefined): Promise<string>;
}

const PROMPTS: readonly Prompt[] = [
  {
    name: "next-task",
    description: "Do the next task, from its brief",
    needsSpec: false,
    async write(session, spec) {
      const { text: brief, result } = await session.reply(getTask, { task_id: spec ? `${spec}#next` : "next" });
      if (result.id === undefined) return brief;
      return `Do the task below. Mark it in progress, meet each of its criteria, check your work, then mark it done.\n\n${brief}`;
    },
  },
  {
    name: "resume",
    description: "Pick up where work stands",
    needsSpec: false,
    write: async (session, spec) =>
      `This is where work stands. Carry on from here.\n\n${(await session.reply(getPhaseContext, { phase: "resume", specName: spec })).text}`,
  },
  {
    name: "write-next-document",
    description: "Write the requirements, design or tasks that a spec lacks",
    needsSpec: true,
    async write(session, name = "") {
      const project = await session.project();
      const [spec] = project ? matchScopes(project.inventory, name) : [];
      const phase = spec ? missingRole(spec) : "requirements";
      if (!phase)
        return `${spec?.name} has its requirements, design and tasks. Its next task is get_task task_id=${spec?.name}#next.`;
      const { text: context } = await session.reply(getPhaseContext, { phase, specName: name });
      return `Write the ${phase} of ${spec?.name ?? name} from the context below. Ask about what it leaves open rather than guess.\n\n${context}`;
    },
  },
];

export function servePrompts(session: Session): void {
  const { server } = session;
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: PROMPTS.map(({ name, description, needsSpec }) => ({
      name,
      description,
      arguments: [{ name: "spec", description: "The spec's name", required: needsSpec }],
    })),
  }));

  server.setRequestHandler(GetPromptRequestSchema, async ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    const spec = params.arguments?.spec?.trim() || undefined;
    if (!prompt) {
      throw new McpError(
        ErrorCode.InvalidParams,
        `NOT_FOUND: No prompt is called "${clip(params.name, 60)}". There is: ${PROMPTS.map(({ name }) => name).join(", ")}.`,
      );
    }
    if (prompt.needsSpec && !spec)
      throw new McpError(
        ErrorCode.InvalidParams,
        "INVALID_ARGUMENT: spec is required. Give the name of a spec, new or not.",
      );
    return {
      description: prompt.description,
      messages: [{ role: "user", content: { type: "text", text: await prompt.write(session, spec) } }],
    };
  });

  server.setRequestHandler(CompleteRequestSchema, async ({ params: { ref, argument } }) => {
    const kind = ref.type === "ref/prompt" ? "spec" : kindOfUri(ref.uri);
    const typed = argument.value.toLowerCase();
    const names = (kind ? namesOf(await session.project(), kind) : []).filter((name) =>
      name.toLowerCase().includes(typed),
    );
    names.sort((a, b) => Number(b.toLowerCase().startsWith(typed)) - Number(a.toLowerCase().startsWith(typed)));
    return {
      completion: {
        values: names.slice(0, MAX_COMPLETIONS),
        total: names.length,
        hasMore: names.length > MAX_COMPLETIONS,
      },
    };
  });
}
