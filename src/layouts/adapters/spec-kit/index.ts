import { present } from "../../../base/collections.js";
import type { DocumentRef } from "../../../model/documents.js";
import type { Layout } from "../../../model/layout.js";
import { baseName, withoutExtension } from "../../../workspace/paths.js";
import type { Folder } from "../../../workspace/scan.js";
import { DEFAULT_CONVENTIONS } from "../../default-conventions.js";
import { holdsRoleFile, placeInFolder } from "../../spec-folders.js";
import { guide } from "../../steering.js";
import { featuresIn, NAMES } from "./features.js";
import { templatesOf } from "./templates.js";

const COPY_WORD = /^(?:backup|bak|old|orig|copy)\d*$/;
/** Spec Kit's own notes on amending the constitution. */
const STOCK_NOTES = "constitution update checklist";

const wordsOf = (path: string): string[] =>
  withoutExtension(baseName(path))
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** A backup is named as another file is, with a word such as `backup` and perhaps a date or a version. */
function memoryIn(folder: Folder | undefined): DocumentRef[] {
  const paths = folder?.markdown() ?? [];
  const names = new Set(paths.map((path) => wordsOf(path).join(" ")));
  return paths.map((path) => {
    const words = wordsOf(path);
    const name = words.join(" ");
    const original = words.filter((word) => !COPY_WORD.test(word) && !/^(?:v?\d+|md)$/.test(word)).join(" ");
    const isBackup = words.some((word) => COPY_WORD.test(word)) && names.has(original);
    return {
      path,
      role: name === "constitution" ? "constitution" : isBackup || name === STOCK_NOTES ? "other" : "steering",
    };
  });
}

export const specKit: Layout = {
  id: "Spec Kit",
  markers: [".specify", "specs"],
  detect: (base) =>
    base.folder(".specify") !== undefined ||
    (base.folder("specs")?.subfolders() ?? []).some((folder) => holdsRoleFile(folder, NAMES)),
  scan(base) {
    const features = featuresIn(base);
    const memory = memoryIn(base.folder(".specify/memory"));
    const { whole, additions } = templatesOf(base.folder(".specify"));
    return {
      specs: features.specs,
      loose: [...features.loose, ...memory.filter(({ role }) => role === "other")],
      guides: memory.filter(({ role }) => role !== "other").map((ref) => guide(ref)),
      templates: whole,
      conventions: {
        currentSpec: (specs) => specs.find(({ path }) => path === features.current?.path),
        stateLeads: true,
        disagreements: (chosen) => (chosen && chosen.layout.base !== base.path ? [] : features.disagreements(chosen)),
        placeFor: placeInFolder(NAMES, features.newFolder),
        rulesFor: (role, read) =>
          present((additions[role] ?? []).map((path) => read({ path, role: "other" }))).map((document) => ({
            document,
            ranges: [document.whole],
          })),
        branchOf: (spec) => baseName(spec.path),
        numberIn: (branch) => /(?:^|\/)(\d{3})(?:-|$)/.exec(branch)?.[1] ?? DEFAULT_CONVENTIONS.numberIn(branch),
      },
    };
  },
};
