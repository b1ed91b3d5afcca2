import { readPackageText } from "../base/installation.js";
import { shortHash } from "../base/text.js";
import { MarkdownDocument } from "../markdown/document.js";
import { TEMPLATES, type TemplateName } from "../model/documents.js";
import type { LayoutInstance } from "../model/layout.js";
import type { ProjectSnapshot } from "./snapshot.js";

export interface Template {
  readonly document: MarkdownDocument;
  readonly builtIn: boolean;
}

/** The built-in templates, read once and kept for the life of the process. */
export class TemplateCache {
  private readonly builtIn = new Map(
    TEMPLATES.map((name) => {
      const text = readPackageText(`templates/${name}.md`);
      return [name, new MarkdownDocument(`templates/${name}.md`, text, shortHash(text))];
    }),
  );

  /** The project's own version wins. Given a layout, only its version does. */
  get(name: TemplateName, project?: ProjectSnapshot, layout?: LayoutInstance): Template {
    for (const { templates } of layout ? [layout] : (project?.inventory.layouts ?? [])) {
      const path = templates[name];
      const document = path === undefined ? undefined : project?.read({ path, role: "other" });
      if (document) return { document, builtIn: false };
    }
    return { document: this.builtIn.get(name) as MarkdownDocument, builtIn: true };
  }
}
