import { groupBy, present } from "../../base/collections.js";
import { listSome } from "../../base/text.js";
import { CITED_NAMES } from "../../code/cited-names.js";
import { sourceOf } from "../../code/source.js";
import type { DocumentRef } from "../../model/documents.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { Passage } from "../../reply/passage.js";
import { baseName, joinPath } from "../../workspace/paths.js";
import { isWarnedOf, type Rule } from "./finding.js";
import { citedPaths, missingPaths } from "./missing-paths.js";
import { missingSymbols } from "./missing-symbols.js";
import { type HeldDocument, heldAt } from "./standing.js";

const MAX_NAMED = 5;

/** What was found of one version of a document at one HEAD, and spares later calls the search. */
interface Cleared {
  readonly version: readonly unknown[];
  /** Names and paths that are absent and no finding, as those still to be written are. */
  readonly absent: Set<string>;
  /** The file that a shortened path stands for. */
  readonly places: Map<string, string>;
}

const clearedByRef = new WeakMap<DocumentRef, Cleared>();

function clearedOf(project: ProjectSnapshot, { ref, spec }: HeldDocument): Cleared {
  const version = [
    project.git,
    project.inventory.config,
    project.extract(ref, CITED_NAMES),
    spec && project.tasks(spec),
  ];
  const known = clearedByRef.get(ref);
  if (known?.version.every((part, index) => part === version[index])) return known;
  const cleared = { version, absent: new Set<string>(), places: new Map<string, string>() };
  clearedByRef.set(ref, cleared);
  return cleared;
}

/** Checks one file for each name or path in view. Only where that fails does it run the rules. */
async function deadIn(
  project: ProjectSnapshot,
  document: HeldDocument,
  passages: readonly Passage[],
): Promise<string[]> {
  const { workspace, inventory } = project;
  const source = sourceOf(project);
  const { absent, places } = clearedOf(project, document);
  // A snippet may show only part of a line, and a drawn tree only the end of a path.
  const lineInView = (text: string, lines: readonly number[] = []): number | undefined =>
    lines.find((line) =>
      passages.some(
        (passage) =>
          passage.served.some(({ start, end }) => start <= line && line <= end) &&
          passage.text.includes(baseName(text.replace(/\/$/, ""))),
      ),
    );
  const isOpen = (text: string, lines: readonly number[]): boolean =>
    !absent.has(text) && lineInView(text, lines) !== undefined;
  const warns = (rule: Rule, minor = false): boolean => isWarnedOf(inventory.config, rule, minor);

  const cited = warns("missing-symbol") ? (project.extract(document.ref, CITED_NAMES)?.names ?? []) : [];
  const inView = cited
    .filter(({ name, lines, asides }) =>
      isOpen(name, lines.length === 0 && document.standing === "living" ? asides : lines),
    )
    .map(({ name }) => name);
  const existing = await source.existing(inView);
  const names = inView.filter((name) => !existing.has(name));
  const paths = (warns("missing-path") ? citedPaths(project, document) : [])
    .filter(
      ({ text, lines }) => isOpen(text, lines) && !workspace.stat(places.get(text) ?? joinPath(document.base, text)),
    )
    .map(({ text }) => text);

  // The task that excuses one may be in any spec, and finished at any time, so such a one is never cleared.
  const excused = new Set<string>();
  // check_specs says what could not be compared.
  const comparison = { skip: () => undefined, excuse: (text: string) => void excused.add(text) };
  const found = [
    ...(names.length > 0 ? await missingSymbols(project, [document], comparison) : []),
    ...(paths.length > 0 ? await missingPaths(project, [document], comparison) : []),
  ].filter(({ rule, minor }) => rule !== "unknown-path" && warns(rule, minor));
  const dead = new Map(found.map((each) => [each.symbol ?? each.files?.[0], each]));
  // The rule has judged all the document's names, which spares its other passages a look at every source file.
  const judged = names.length > 0 ? cited.map(({ name }) => name) : [];
  const standing = await source.existing(judged);
  for (const name of judged) if (!standing.has(name) && !dead.has(name) && !excused.has(name)) absent.add(name);
  for (const path of paths.filter((each) => !dead.has(each) && !excused.has(each))) {
    const [place] = (await source.tree()).resolve(path);
    if (place === undefined) absent.add(path);
    else places.set(path, place);
  }
  return [...names, ...paths].flatMap((text) => {
    const finding = dead.get(text);
    const line = finding && lineInView(text, finding.lines);
    if (!finding || line === undefined) return [];
    const successor = finding.successor && `${finding.symbol ? "perhaps" : "now"} ${finding.successor}`;
    return `${text} (${present([`line ${line}`, successor]).join(", ")})`;
  });
}

/** For each document of these passages, a line on the names and paths in them that the code does not have. */
export async function deadMentions(project: ProjectSnapshot, passages: readonly Passage[]): Promise<string[]> {
  if (passages.length === 0 || !(await sourceOf(project).hasCode())) return [];
  const lines: string[] = [];
  for (const [path, own] of groupBy(passages, (passage) => passage.path)) {
    const document = heldAt(project, path);
    const dead = document ? await deadIn(project, document, own) : [];
    if (dead.length > 0) lines.push(`${path} cites what the code does not have: ${listSome(dead, MAX_NAMED)}.`);
  }
  return lines;
}
