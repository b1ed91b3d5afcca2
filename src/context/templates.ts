import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../base/installation.js";
import { shortHash } from "../base/text.js";
import { type Home, TEMPLATES, type TemplateName } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { MarkdownDocument } from "../markdown/document.js";

export interface Template {
  readonly document: MarkdownDocument;
  readonly builtIn: boolean;
}

/** The built-in templates, read once and kept for the life of the process. */
export class TemplateCache {
  private readonly builtIn = new Map(
    TEMPLATES.map((name) => {
      const text = readFileSync(join(PACKAGE_ROOT, "templates", `${name}.md`), "utf8");
      return [name, new MarkdownDocument(`templates/${name}.md`, text, shortHash(text))];
    }),
  );

  /** The project's own version wins. Given a home, only that layout's version does. */
  get(name: TemplateName, view?: ProjectView, home?: Home): Template {
    for (const { templates } of home ? [home] : (view?.inventory.homes ?? [])) {
      const path = templates?.[name];
      const document = path === undefined ? undefined : view?.read({ path, role: "other" });
      if (document) return { document, builtIn: false };
    }
    return { document: this.builtIn.get(name) as MarkdownDocument, builtIn: true };
  }
}
