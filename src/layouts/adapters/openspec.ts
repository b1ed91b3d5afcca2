import { present } from "../../base/collections.js";
import { asText, field } from "../../markdown/fields.js";
import { placeOf } from "../../markdown/yaml-places.js";
import { CORE_ROLES, type DocumentRef } from "../../model/documents.js";
import type { Layout } from "../../model/layout.js";
import { type SpecSource, specOf } from "../../model/spec.js";
import { baseName, joinPath } from "../../workspace/paths.js";
import type { Folder } from "../../workspace/scan.js";
import { linesOf, readSettings } from "../settings.js";
import {
  asLoose,
  byRole,
  folderSpecs,
  kindByName,
  placeInFolder,
  type RoleNames,
  slugOf,
  templatesIn,
} from "../spec-folders.js";
import { guide } from "../steering.js";

const CHANGE_NAMES: RoleNames = { requirements: ["proposal.md"], design: ["design.md"], tasks: ["tasks.md"] };
const CAPABILITY_ROLES: Record<string, DocumentRef["role"]> = { "spec.md": "requirements", "design.md": "design" };

const PROPOSAL_SKELETON = `## Why
[The problem, in a few sentences.]

## What Changes
- [Each change that a user will notice.]

Beside it, in specs/[capability]/spec.md:

## ADDED Requirements
### Requirement: [Name]
The system SHALL [behaviour].
#### Scenario: [Name]
- **WHEN** [event]
- **THEN** [response]`;

/** A capability's folder may hold further capabilities. */
function capabilities(group: Folder, prefix: string): SpecSource[] {
  return group.subfolders().flatMap((folder) => {
    const name = joinPath(prefix, folder.name);
    const documents = folder
      .markdown()
      .map((path) => ({ path, role: CAPABILITY_ROLES[baseName(path).toLowerCase()] ?? "other" }));
    const own = {
      name,
      path: folder.path,
      kind: kindByName(name, "subsystem"),
      documents: byRole(documents),
    };
    return [...(documents.length > 0 ? [own] : []), ...capabilities(folder, name)];
  });
}

/** Keeps the value of `context:` and blanks the rest of config.yaml, so that line numbers stay true. */
function contextOnly(text: string): string {
  const lines = linesOf(text);
  const place = placeOf(lines, "context");
  if (!place) return "";
  const first = /^[|>]/.test(place.written) ? place.line + 1 : place.start;
  return lines.map((line, index) => (index + 1 >= first && index < place.end ? line : "")).join("\n");
}

function changeName(name: string): string {
  const parts = name.replace(/^archive\//i, "").split("/");
  // A change is sometimes nested in a second folder of its own name.
  return (parts.length === 2 && parts[0]?.endsWith(parts[1] ?? "") ? parts.slice(0, 1) : parts).join("/");
}

export const openSpec: Layout = {
  id: "OpenSpec",
  markers: ["openspec"],
  detect: (base) => (base.folder("openspec/specs") ?? base.folder("openspec/changes")) !== undefined,
  scan(base) {
    const home = base.folder("openspec");
    const current = home?.folder("specs");
    const changes = folderSpecs(home?.folder("changes"), {
      names: CHANGE_NAMES,
      kind: "change",
      isSpec: (folder) => folder.folder("specs") !== undefined,
      roleOf: (inner) => (/^specs\/.*spec\.md$/.test(inner) ? "requirements" : undefined),
    });
    const config = readSettings(home, "config.yaml", "config.yml");
    const schema = asText(field(config?.fields, "schema")) || "spec-driven";
    const project = home?.file("project.md");
    const extras = (home?.subfolders() ?? []).filter(({ name }) => !/^(?:specs|changes|schemas)$/i.test(name));
    return {
      specs: [
        ...changes.specs.map((spec) => ({ ...spec, name: changeName(spec.name) })),
        ...(current ? capabilities(current, "") : []),
      ],
      loose: [
        ...changes.loose,
        ...asLoose([...(current?.markdown() ?? []), ...extras.flatMap((folder) => folder.allMarkdown())]),
      ],
      guides: present<DocumentRef>([
        project !== undefined && { path: project, role: "constitution" },
        config &&
          field(config.fields, "context") !== undefined && {
            path: config.path,
            role: "constitution",
            servedPart: contextOnly,
          },
      ]).map((ref) => guide(ref)),
      templates: templatesIn([home?.folder(`schemas/${schema}/templates`)], (name) =>
        name === "requirements" ? "proposal.md" : name === "subsystem" ? "spec.md" : `${name}.md`,
      ),
      conventions: {
        // A capability is one document, and states behaviour alone.
        expectedRoles: (scope) => (specOf(scope)?.kind === "change" ? CORE_ROLES : []),
        namesCode: ({ kind }) => kind === "change",
        skeletonOf: (role) => (role === "requirements" ? PROPOSAL_SKELETON : undefined),
        placeFor: placeInFolder(CHANGE_NAMES, (name) => joinPath(base.path, `openspec/changes/${slugOf(name)}`)),
      },
    };
  },
};
