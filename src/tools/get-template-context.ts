import * as z from "zod";
import { asFailure, SpecbriefError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { assemble } from "../context/reply/assemble.js";
import { wholeDocument } from "../context/reply/fit.js";
import { SPEC_TEMPLATES, STEERING_ROLES, TEMPLATES } from "../layouts/model.js";
import { projectPath } from "./schemas.js";
import { defineTool } from "./tool.js";

const TYPES = { spec: SPEC_TEMPLATES, steering: STEERING_ROLES };

export const getTemplateContext = defineTool({
  name: "get-template-context",
  description: "The template for a spec or steering document. The project's own version wins.",
  input: z.object({ template: z.enum(TEMPLATES), templateType: z.enum(["spec", "steering"]).optional(), projectPath }),
  result: z.object({
    templateType: z.enum(["spec", "steering"]),
    template: z.string(),
    content: z.string(),
    /** The project path of the file that was loaded, or `built-in`. */
    loaded: z.string(),
    context: z.string(),
  }),
  async run({ template, templateType, projectPath: named }, call) {
    const type = STEERING_ROLES.some((role) => role === template) ? "steering" : "spec";
    if (templateType && templateType !== type) {
      const remedy = `The ${templateType} templates are ${TYPES[templateType].join(", ")}.`;
      throw new SpecbriefError("INVALID_ARGUMENT", `${template} is a ${type} template. ${remedy}`);
    }
    const view = await call.project().catch((error) => {
      if (asFailure(error).code !== "NO_PROJECT") throw error;
      if (named) call.warn(`${asFailure(error).message} The built-in template is given.`);
    });
    view?.focusOutsideSpecs();
    const { document, builtIn } = call.engine.templates.get(template, view ?? undefined);
    const content = document.text();
    const found = { templateType: type, template, content } as const;
    if (builtIn) return { ...found, loaded: "built-in", context: content };
    const { groups, passages, omissions } = assemble(call.budget(undefined, LIMITS.usualReplyTokens), [
      { title: "", excerpt: wholeDocument(document) },
    ]);
    call.serve(passages);
    const context = [groups[0]?.text || `${document.path} is empty.`, omissions].filter(Boolean).join("\n\n");
    return { ...found, loaded: document.path, context };
  },
  render: ({ context }) => context,
});
