import { present } from "../../base/collections.js";
import type { Layout, LayoutScan } from "../../model/layout.js";
import type { SpecSource } from "../../model/spec.js";
import { baseName, joinPath, withoutExtension } from "../../workspace/paths.js";
import type { Folder } from "../../workspace/scan.js";
import { ARCHIVE, asLoose, kindByName, leadingNumber, numberedSlug, slugOf } from "../spec-folders.js";

const INDEX = /^(?:readme|_?(?:specs?[-_])?index|_?template|agents|claude)\.md$/i;

/** Each of these files below `top` is a spec, but for index files. */
export function flatSpecs(top: Folder, paths: readonly string[]): LayoutScan {
  const specs = paths
    .filter((path) => !INDEX.test(baseName(path)))
    .map((path): SpecSource => {
      const name = withoutExtension(top.path === "" ? path : path.slice(top.path.length + 1));
      const archived = name
        .split("/")
        .slice(0, -1)
        .some((folder) => ARCHIVE.test(folder));
      // A numbered or dated file records one piece of work. The others describe a part of the system as it is.
      const kind = kindByName(name, /^\d+[-_]/.test(baseName(name)) ? "feature" : "subsystem");
      const documents = [{ path, role: "requirements", alsoFills: ["design"], archived } as const];
      return { name, path, kind, archived, documents, number: leadingNumber(baseName(name)), finished: true };
    });
  const numbered = specs.filter((spec) => spec.number && !/^\d{6}/.test(spec.number));
  const width = /^\d+/.exec(baseName(numbered.at(-1)?.name ?? ""))?.[0].length ?? 0;
  const fileOf = (name: string): string =>
    numbered.length * 2 > specs.length
      ? numberedSlug(
          name,
          numbered.map((spec) => spec.name),
          width,
        )
      : slugOf(name);
  return {
    specs,
    loose: asLoose(paths.filter((path) => INDEX.test(baseName(path)))),
    conventions: {
      placeFor: (_role, spec) => (typeof spec === "string" ? joinPath(top.path, `${fileOf(spec)}.md`) : spec.path),
    },
  };
}

function foldersOf(base: Folder): Folder[] {
  const loose = base.folder("specs");
  const holdsSpecs = loose?.markdownNames().some((name) => !INDEX.test(name));
  return present([base.folder("docs/specs"), holdsSpecs ? loose : undefined]);
}

export const flat: Layout = {
  id: "flat",
  markers: ["docs/specs", "specs"],
  detect: (base) => foldersOf(base).length > 0,
  scan(base) {
    const found = foldersOf(base).map((folder) => flatSpecs(folder, folder.allMarkdown()));
    return {
      specs: found.flatMap(({ specs }) => specs),
      loose: found.flatMap(({ loose }) => loose ?? []),
      conventions: found[0]?.conventions,
    };
  },
};
