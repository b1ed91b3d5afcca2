import * as z from "zod";
import { present } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { compact, listSome } from "../base/text.js";
import { warnIfStale } from "../checks/drift.js";
import { assemble, COMPLETE, type QuotedPart, renderGroups } from "../context/reply/assemble.js";
import { wholeDocument } from "../context/reply/fit.js";
import { openTasksFirst } from "../context/reply/orders.js";
import type { View } from "../context/view.js";
import { FACTS } from "../layouts/facts.js";
import { CORE_ROLES, type Spec } from "../layouts/model.js";
import { maxTokens, projectPath, rev, revision } from "./schemas.js";
import { defineTool } from "./tool.js";

const TITLES = { requirements: "Requirements", design: "Design", tasks: "Tasks" };

function partsOf(view: View, spec: Spec): QuotedPart[] {
  const outside = (spec.charter?.(view.read).excerpts ?? []).map((excerpt) => ({
    title: TITLES.requirements,
    excerpt,
  }));
  const own = CORE_ROLES.flatMap((role) =>
    spec.documents.flatMap((ref) => {
      const document = ref.role === role && (!ref.archived || spec.archived) ? view.read(ref) : undefined;
      if (!document) return [];
      const excerpt = wholeDocument(document);
      if (!ref.taskFormat) return { title: TITLES[role], excerpt };
      const tasks = view.tasks(spec).filter((task) => task.ref === ref);
      // Among several task files, the finished ones give way.
      const isDone =
        tasks.length > 0 && tasks.every(({ status }) => status === "done") && view.tasks(spec).length > tasks.length;
      return { title: TITLES[role], excerpt, tier: Number(isDone), order: () => openTasksFirst(excerpt, tasks) };
    }),
  );
  return [...outside, ...own];
}

export const getSpecContext = defineTool({
  name: "get-spec-context",
  description: "A spec's requirements, design and tasks together. Large: to do one task, use get_task.",
  input: z.object({ specName: z.string(), maxTokens, rev, projectPath }),
  result: z.object({
    specName: z.string(),
    /** Which of the three the spec has. */
    documents: z.object({ requirements: z.boolean(), design: z.boolean(), tasks: z.boolean() }),
    context: z.string(),
    sections: z.number(),
    specPath: z.string(),
    complete: z.boolean(),
    ...revision,
  }),
  async run(args, call) {
    const view = await call.project(args.specName);
    const spec = view.spec(args.specName);
    await warnIfStale(view, spec);
    const parts = partsOf(view, spec);
    const others = spec.documents
      .filter(({ role }) => !(role in TITLES))
      .map((ref) => `${ref.path.slice(spec.path.length + 1)} (${compact(view.facet(ref, FACTS)?.tokens ?? 0)})`);

    const budget = call.budget(args.maxTokens, LIMITS.usualReplyTokens, "spec");
    const head = budget.charge(`## Specification Context (Pre-loaded): ${spec.name}`);
    const otherLine = (most: number): string =>
      `Other documents in ${spec.path}/ (tokens; get_spec name=PATH): ${listSome(others, most)}`;
    const listed =
      others.length > 0 ? (budget.offer(otherLine(25), budget.total * 0.85) ?? budget.offer(otherLine(2))) : undefined;
    budget.left -= budget.cost(COMPLETE);
    const { groups, passages, omissions, complete } = assemble(budget, parts);
    call.serve(passages);
    const has = (title: string): boolean => parts.some((part) => part.title === title);
    const lacking =
      spec.documents[0]?.path === spec.path || spec.behavioural
        ? []
        : CORE_ROLES.filter((role) => !spec.documents.some((ref) => ref.role === role) && !has(TITLES[role]));
    const isEmpty = passages.length === 0 && complete;
    const closing = present([
      isEmpty &&
        (others.length > 0 ? "This spec has no requirements, design or tasks." : "This spec has no documents."),
      !isEmpty && lacking.length > 0 && `It has no ${lacking.join(" or ")} document.`,
      listed,
      omissions,
      complete && !isEmpty && COMPLETE,
    ]);
    const { text, ...revised } = call.revise(
      present([head, renderGroups(groups, "\n\n---\n\n"), closing.join("\n")]).join("\n\n"),
      parts.map(({ excerpt }) => excerpt.document),
      args.rev,
    );
    const documents = { requirements: has(TITLES.requirements), design: has(TITLES.design), tasks: has(TITLES.tasks) };
    return {
      specName: spec.name,
      documents,
      context: text,
      sections: groups.length,
      specPath: spec.path,
      complete,
      ...revised,
    };
  },
  render: ({ context }) => context,
});
