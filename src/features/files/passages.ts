// Which passages of its governing specs are about a file.

import { getOrAdd, largest, present, unique } from "../../base/collections.js";
import { overlap } from "../../base/ranges.js";
import { dampened } from "../../code/claims.js";
import type { Governor } from "../../code/governance.js";
import { placeMeant } from "../../code/named-files.js";
import type { SourceTree } from "../../code/source-tree.js";
import { pathsIn, symbolsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { ancestry } from "../../markdown/outline.js";
import { fills, type Role } from "../../model/documents.js";
import { requirementsIn } from "../../model/requirements.js";
import type { Spec } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { relevanceOf } from "../../search/relevance.js";
import { type Unit, unitsOf } from "../../search/units.js";
import { baseName, isWithin } from "../../workspace/paths.js";
import { standingOf } from "../checks/standing.js";
import type { Basis, SpecPiece } from "./context.js";
import type { Subject } from "./subject.js";
import { PASSAGES, STANDING } from "./weights.js";

const RECORDS: readonly Role[] = ["other", "summary", "handoff", "state"];

interface NamingUnit {
  readonly unit: Unit;
  readonly paths: readonly string[];
  /** Those in the headings above it. */
  readonly headingPaths: readonly string[];
  readonly symbols: readonly string[];
  readonly weight: number;
}

function namingUnits(document: MarkdownDocument): NamingUnit[] {
  const units = document.derive(unitsOf).filter(({ start }) => document.blockAt(start)?.kind !== "front matter");
  const scenarios = new Set(
    document.derive(requirementsIn).flatMap(({ criteria }) => criteria.map(({ start }) => start)),
  );
  return units.map((unit) => {
    const lines = document.plainLines.slice(unit.start - 1, unit.end).map((line) => line.slice(0, 4_000));
    const headings = ancestry(document.sectionAt(unit.start)).filter((section) => section !== document.title);
    return {
      unit,
      paths: unique(lines.flatMap(pathsIn)),
      headingPaths: headings.flatMap(({ start }) => pathsIn(document.line(start).slice(0, 400))),
      symbols: unique(lines.flatMap(symbolsIn)),
      weight:
        (headings.some(({ start }) => scenarios.has(start)) ? PASSAGES.scenario : 1) /
        Math.sqrt(Math.max(1, document.tokens(unit) / PASSAGES.usualTokens)),
    };
  });
}

interface Scored {
  readonly unit: Unit;
  readonly score: number;
  readonly basis: Basis;
  readonly isByWords: boolean;
}

export class PassageFinder {
  private readonly candidates = new Map<Spec, NamingUnit[]>();

  constructor(
    private readonly project: ProjectSnapshot,
    private readonly tree: SourceTree,
  ) {}

  /** Best first. */
  about(subject: Subject, governors: readonly Governor[]): SpecPiece[] {
    const scored = governors
      .slice(0, PASSAGES.maxSpecs)
      .map((governor, rank) =>
        this.scoredIn(
          governor,
          subject,
          PASSAGES.laterSpec ** rank * STANDING[standingOf(this.project, governor.spec)],
        ),
      );
    const least = largest(scored.flat(), ({ score }) => score) * PASSAGES.minShare;
    const strong = scored
      .flatMap((own) =>
        own
          .filter(({ score }) => score >= least)
          .sort((a, b) => b.score - a.score)
          .slice(0, PASSAGES.maxOfSpec)
          .map((each, rank) => ({ ...each, score: each.score * PASSAGES.laterPassage ** rank })),
      )
      .sort((a, b) => b.score - a.score);

    const surplus = strong.filter(({ isByWords }) => isByWords).slice(PASSAGES.maxByWords);
    const kept = strong.filter((each) => !surplus.includes(each));
    return [...kept, ...this.openingOf(governors[0], kept)].map(({ unit: { document, start, end }, basis }) => ({
      document,
      start,
      end,
      basis,
      files: [subject.path],
    }));
  }

  private scoredIn(governor: Governor, subject: Subject, worth: number): Scored[] {
    const candidates = this.candidatesIn(governor.spec);
    const fits = relevanceOf(
      candidates.map(({ unit }) => unit.terms),
      subject.topic,
    );
    const bestFit = largest(fits, (fit) => fit) || 1;
    const isFolder = this.tree.hasFolder(subject.path);
    const name = baseName(subject.path).toLowerCase();
    const meansIt = (written: string): boolean =>
      (isFolder || written.toLowerCase().endsWith(name)) &&
      isWithin(subject.path, placeMeant(this.tree, governor.spec.layout.base, written) ?? "");
    return candidates.flatMap(({ unit, paths, headingPaths, symbols, weight }, at): Scored[] => {
      const citing = Math.max(
        paths.some(meansIt) ? PASSAGES.cites / Math.sqrt(paths.length) : 0,
        headingPaths.some(meansIt) ? PASSAGES.underHeading : 0,
      );
      const naming = PASSAGES.declared * dampened(symbols.filter((symbol) => subject.declared.has(symbol)).length);
      const isByWords = citing + naming === 0;
      const shared = [...subject.name.keys()].filter((term) => unit.terms.has(term)).length;
      if (isByWords && shared < Math.max(1, subject.name.size * PASSAGES.minNameShare)) return [];
      const score = (citing + naming + (fits[at] ?? 0) / bestFit) * weight * worth;
      const basis = citing > 0 ? "exact citation" : governor.basis === "stated" ? "stated rule" : "inference";
      return [{ unit, score, basis, isByWords }];
    });
  }

  /** A living spec that never speaks of a file of its own still says what it is for. */
  private openingOf(governor: Governor | undefined, found: readonly Scored[]): Pick<Scored, "unit" | "basis">[] {
    if (!governor || found.length > 0) return [];
    const isStated = governor.basis === "stated";
    const [opening] =
      isStated || standingOf(this.project, governor.spec) === "living" ? this.candidatesIn(governor.spec) : [];
    return opening ? [{ unit: opening.unit, basis: isStated ? "stated rule" : "inference" }] : [];
  }

  /** Tasks are listed apart, so their lines are no candidates. */
  private candidatesIn(spec: Spec): NamingUnit[] {
    const { project } = this;
    return getOrAdd(this.candidates, spec, () =>
      spec.documents.flatMap((ref) => {
        if (ref.role === "tasks" && !fills(ref, "design") && !fills(ref, "requirements")) return [];
        const tasks = ref.taskFormat ? project.tasks(spec).filter((task) => task.ref === ref) : [];
        const weight = RECORDS.includes(ref.role) ? PASSAGES.inRecord : 1;
        return present([project.read(ref)])
          .flatMap((document) => document.derive(namingUnits))
          .filter(({ unit }) => !tasks.some(({ entry }) => overlap(entry, unit) > 0))
          .map((each) => ({ ...each, weight: each.weight * weight }));
      }),
    );
  }
}
