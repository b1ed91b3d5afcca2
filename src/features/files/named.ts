import { Governance } from "../../code/governance.js";
import { MENTIONS } from "../../code/mentions.js";
import { statedRoutes } from "../../code/routing.js";
import { sourceOf } from "../../code/source.js";
import { active } from "../../layouts/inventory.js";
import type { Spec } from "../../model/spec.js";
import { guidanceFor } from "../../project/guidance.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { baseName } from "../../workspace/paths.js";
import type { FileContext } from "./context.js";
import { PassageFinder } from "./passages.js";
import { nameOf, subjectOf } from "./subject.js";

/** The specs that a rule gives the file to, or that cite a file of its name. */
async function specsNaming(project: ProjectSnapshot, path: string): Promise<Spec[]> {
  const specs = active(project.inventory.specs);
  await project.prepare(
    specs.flatMap(({ documents }) => documents),
    MENTIONS,
  );
  const stated = new Set(statedRoutes(project, specs).flatMap(({ spec, matches }) => (matches(path) ? [spec] : [])));
  const name = baseName(path).toLowerCase();
  const cites = ({ documents }: Spec): boolean =>
    documents.some((ref) =>
      project.extract(ref, MENTIONS)?.paths.some(({ text }) => baseName(text).toLowerCase() === name),
    );
  return specs.filter((spec) => stated.has(spec) || cites(spec));
}

/** As much of one file's context as can hold more than inference. It spares weighing every spec and task. */
export async function gatherNamedContext(project: ProjectSnapshot, path: string): Promise<FileContext> {
  const files = [path];
  const [tree, specs] = await Promise.all([sourceOf(project).tree(), specsNaming(project, path)]);
  const governors = (await Governance.among(project, tree, specs)).withContracts(path);
  const { rules, decisions } = guidanceFor(project, files);
  return {
    files: [{ path, exists: project.workspace.stat(path) !== undefined, governors }],
    passages: governors.length > 0 ? new PassageFinder(project, tree).about(subjectOf(project, path), governors) : [],
    rules: rules.map(({ excerpt }) => ({ ...excerpt, basis: "scoped rule", files })),
    decisions: decisions.flatMap(({ excerpt, isStated }) =>
      isStated ? { ...excerpt, basis: "exact citation", files } : [],
    ),
    tasks: [],
    topic: nameOf(path),
  };
}
