// The units of a document, with the paths and names that each holds.

import { getOrAdd, unique } from "../../base/collections.js";
import type { LineRange } from "../../base/ranges.js";
import { pathsIn, symbolsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { ancestry } from "../../markdown/outline.js";
import type { DocumentRef, Extractor } from "../../model/documents.js";
import { requirementsIn } from "../../model/requirements.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { Terms } from "../../search/relevance.js";
import { unitsOf } from "../../search/units.js";
import { PASSAGES } from "./weights.js";

export interface NamingUnit extends LineRange {
  readonly document: MarkdownDocument;
  readonly terms: Terms;
  readonly paths: readonly string[];
  /** Those in the headings above it. */
  readonly headingPaths: readonly string[];
  readonly symbols: readonly string[];
  readonly weight: number;
}

type Stored = Omit<NamingUnit, "document" | "terms"> & { readonly terms: [string, number][] };

function storedUnits(document: MarkdownDocument): Stored[] {
  const units = document.derive(unitsOf).filter(({ start }) => document.blockAt(start)?.kind !== "front matter");
  const scenarios = new Set(
    document.derive(requirementsIn).flatMap(({ criteria }) => criteria.map(({ start }) => start)),
  );
  return units.map((unit) => {
    const lines = document.plainLines.slice(unit.start - 1, unit.end).map((line) => line.slice(0, 4_000));
    const headings = ancestry(document.sectionAt(unit.start)).filter((section) => section !== document.title);
    return {
      start: unit.start,
      end: unit.end,
      terms: [...unit.terms],
      paths: unique(lines.flatMap(pathsIn)),
      headingPaths: headings.flatMap(({ start }) => pathsIn(document.line(start).slice(0, 400))),
      symbols: unique(lines.flatMap(symbolsIn)),
      weight:
        (headings.some(({ start }) => scenarios.has(start)) ? PASSAGES.scenario : 1) /
        Math.sqrt(Math.max(1, document.tokens(unit) / PASSAGES.usualTokens)),
    };
  });
}

/** In the catalogue, since each hook is a new process. As JSON, the units of other documents cost it nothing to load. */
const NAMING_UNITS: Extractor<string> = {
  name: "naming-units",
  compute: (document) => JSON.stringify(storedUnits(document)),
};

const parsed = new WeakMap<MarkdownDocument, NamingUnit[]>();

export function namingUnits(project: ProjectSnapshot, ref: DocumentRef): NamingUnit[] {
  const document = project.read(ref);
  if (!document) return [];
  return getOrAdd(parsed, document, () => {
    const stored: Stored[] = JSON.parse(project.extract(ref, NAMING_UNITS) ?? "[]");
    return stored.map((unit) => ({ ...unit, document, terms: new Map(unit.terms) }));
  });
}
