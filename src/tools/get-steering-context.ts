import * as z from "zod";
import { present } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { assemble, COMPLETE, type QuotedPart, renderGroups } from "../context/reply/assemble.js";
import { remainder, wholeDocument } from "../context/reply/fit.js";
import { describeCondition, isPlaceholder, steeringFor, steeringTitle } from "../context/steering.js";
import { maxTokens, projectPath, rev, revision } from "./schemas.js";
import { defineTool } from "./tool.js";

export const getSteeringContext = defineTool({
  name: "get-steering-context",
  description: "The project's steering: product, tech, structure and conventions.",
  input: z.object({
    files: z.array(z.string()).max(1_000).optional().describe("Source paths; adds the steering for them"),
    maxTokens,
    rev,
    projectPath,
  }),
  result: z.object({
    /** Which of the three the project has. */
    documents: z.object({ product: z.boolean(), tech: z.boolean(), structure: z.boolean() }),
    context: z.string(),
    sections: z.number(),
    complete: z.boolean(),
    ...revision,
  }),
  async run(args, call) {
    const view = await call.project();
    view.focusOutsideSpecs();
    const steering = steeringFor(
      view,
      (args.files ?? []).map((path) => view.workspace.projectPath(path.slice(0, 1_000))),
    );
    const unfilled: string[] = [];
    const parts = steering.flatMap(({ ref, applies }): QuotedPart[] => {
      const document = applies ? view.read(ref) : undefined;
      if (document?.derive(isPlaceholder)) unfilled.push(`${ref.path} is still an unfilled template.`);
      if (!document || document.derive(isPlaceholder)) return [];
      // The front matter only says when the document applies.
      const ranges = remainder(
        wholeDocument(document),
        document.blocks.filter(({ kind }) => kind === "front matter"),
      );
      return [{ title: steeringTitle(ref), excerpt: { document, ranges } }];
    });

    const budget = call.budget(args.maxTokens, LIMITS.usualReplyTokens, "steering");
    const head = budget.charge("## Steering Documents Context (Pre-loaded)");
    const conditional = steering.filter(({ applies }) => !applies).map(describeCondition);
    const lead = "Conditional, not included (pass files, or get_spec name=PATH):";
    const listed = budget.takeLines(
      [...unfilled, ...(conditional.length > 0 ? [lead, ...conditional] : [])],
      parts.length > 0 ? budget.total * 0.7 : 30,
    );
    const unlisted = conditional.filter((line) => !listed.includes(line)).length;
    const rest = unlisted > 0 ? budget.charge(`${unlisted} more conditional documents (raise maxTokens).`) : undefined;
    budget.left -= budget.cost(COMPLETE);
    const { groups, passages, omissions, complete } = assemble(budget, parts);
    call.serve(passages);
    const closing = present([
      steering.length === 0 && "This project has no steering documents.",
      ...listed,
      rest,
      omissions,
      complete && passages.length > 0 && COMPLETE,
    ]);
    const body = present([head, renderGroups(groups, "\n\n---\n\n"), closing.join("\n")]).join("\n\n");
    const { text, ...revised } = call.revise(
      body,
      parts.map(({ excerpt }) => excerpt.document),
      args.rev,
    );
    const has = (role: string): boolean => steering.some(({ ref }) => ref.role === role);
    const documents = { product: has("product"), tech: has("tech"), structure: has("structure") };
    return { documents, context: text, sections: groups.length, complete, ...revised };
  },
  render: ({ context }) => context,
});
