import * as z from "zod";
import { PHASE_BUDGETS, type Phase, phaseContext } from "../context/phases/phase.js";
import { maxTokens, projectPath } from "./schemas.js";
import { defineTool } from "./tool.js";

const phase = z.enum(Object.keys(PHASE_BUDGETS) as Phase[]);

export const getPhaseContext = defineTool({
  name: "get_phase_context",
  description:
    "What one phase or role needs. The first three write that document of specName, new or not. resume: where work stands, after a context reset.",
  input: z.object({ phase, specName: z.string().optional(), maxTokens, projectPath }),
  result: z.object({
    phase,
    specName: z.string().optional(),
    /** Where a writing phase's document goes. */
    target: z.string().optional(),
    included: z.array(z.string()),
    cut: z.array(z.string()),
    missing: z.array(z.string()),
    context: z.string(),
  }),
  async run(args, call) {
    const budgetFor = () => call.budget(args.maxTokens, PHASE_BUDGETS[args.phase], args.phase);
    const { text, passages, ...rest } = await phaseContext(
      await call.project(),
      call.engine.templates,
      args.phase,
      args.specName,
      budgetFor,
    );
    call.serve(passages);
    return { phase: args.phase, ...rest, context: text };
  },
  render: ({ context }) => context,
});
