import { SpecbriefError } from "../base/errors.js";
import { clip, listSome, nearest, withoutPadding } from "../base/text.js";
import { baseName, withoutExtension } from "../workspace/paths.js";
import type { Inventory } from "./inventory.js";
import type { DocumentRef, Spec } from "./model.js";

const tidy = (name: string): string =>
  name
    .trim()
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/^\.\/|\/$/g, "")
    .toLowerCase();

/** The specs that a name may mean, by the closest kind of match that finds any. Active ones hide archived ones. */
export function matchSpecs({ specs, specsByName }: Inventory, given: string): Spec[] {
  const exact = specsByName.get(given);
  if (exact) return [exact];
  const wanted = tidy(given);
  const stem = wanted.replace(/\.md$/, "");
  const number = /^(?:phase ?)?(\d+(?:\.\d+)*)$/.exec(wanted)?.[1];
  const tiers: ((name: string, spec: Spec) => boolean)[] = [
    (name) => name === stem,
    (_, { path, documents }) =>
      tidy(path) === wanted || (wanted.includes("/") && documents.some((ref) => tidy(ref.path) === wanted)),
    (_, spec) => number !== undefined && spec.number === withoutPadding(number),
    // The slug after a number or a date is a name too.
    (name, { path }) =>
      `/${name}`.endsWith(`/${stem}`) ||
      baseName(name).replace(/^[\d.-]+[-_]/, "") === stem ||
      tidy(path).endsWith(`/${wanted}`),
    (name) => number === undefined && name.endsWith(`-${stem}`),
  ];
  for (const fits of tiers) {
    const found = specs.filter((spec) => fits(tidy(spec.name), spec));
    const active = found.filter((spec) => !spec.archived);
    if (found.length > 0) return active.length > 0 ? active : found;
  }
  return [];
}

export function findSpec(inventory: Inventory, name: string): Spec {
  const found = matchSpecs(inventory, name);
  if (found[0] && found.length === 1) return found[0];
  if (found.length > 1)
    throw ambiguous(
      name,
      found.map((spec) => spec.name),
    );
  const names = inventory.specs.filter((spec) => spec.listed !== false).map((spec) => spec.name);
  const hint =
    names.length > 0
      ? `Nearest: ${nearest(name, names).join(", ")}. list_specs shows all.`
      : "The project has no specs yet.";
  throw new SpecbriefError("NOT_FOUND", `No spec is called "${clip(name, 100)}". ${hint}`);
}

export function ambiguous(name: string, candidates: readonly string[]): SpecbriefError {
  return new SpecbriefError(
    "AMBIGUOUS",
    `"${clip(name, 100)}" fits several. Use one of: ${listSome(candidates, 12, "; ")}.`,
  );
}

/** The documents at a project path, or else whose path ends with it. */
export function matchDocuments({ documents, documentsByPath }: Inventory, path: string): DocumentRef[] {
  const exact = documentsByPath.get(path);
  if (exact) return [exact];
  const wanted = tidy(path);
  const same = documents.filter((ref) => tidy(ref.path) === wanted);
  const found =
    same.length > 0
      ? same
      : documents.filter((ref) =>
          [ref.path, withoutExtension(ref.path)].some((each) => tidy(each).endsWith(`/${wanted}`)),
        );
  const active = found.filter((ref) => !ref.archived);
  return active.length > 0 ? active : found;
}
