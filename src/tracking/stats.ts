import { getOrAdd, groupBy, sum } from "../base/collections.js";
import { overlap } from "../base/ranges.js";
import { active } from "../layouts/inventory.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { type Entry, isOfProject, type StoredLedger, totalsOf } from "./format.js";

const LISTED = 10;

interface SectionUse {
  readonly path: string;
  readonly line: number;
  readonly title: string;
  /** The replies and reads that held some of it. */
  times: number;
}

export interface LedgerStats {
  readonly ledgers: number;
  /** The tokens of the project's documents that specbrief quoted, and that the agent read by itself. */
  readonly sent: number;
  readonly direct: number;
  readonly sections: SectionUse[];
  readonly neverRead: string[];
  readonly readDirectly: { spec: string; direct: number; sent: number }[];
  readonly emptySearches: { query: string; times: number }[];
}

/** A ledger holds lines and no text, so they are laid over the documents as those are now. */
function sectionsRead(project: ProjectSnapshot, entries: readonly Entry[]): SectionUse[] {
  const uses = new Map<string, SectionUse>();
  for (const { files } of entries) {
    for (const [path, ranges] of groupBy(files, (file) => file.path)) {
      const ref = project.inventory.documentsByPath.get(path);
      const sections = (ref && project.read(ref))?.sections ?? [];
      for (const [index, { start, end, title }] of sections.entries()) {
        const ownText = { start: start + 1, end: Math.min(end, (sections[index + 1]?.start ?? end + 1) - 1) };
        if (ranges.some((range) => overlap(range, ownText) > 0) && ownText.end > ownText.start)
          getOrAdd(uses, `${path}:${start}`, () => ({ path, line: start, title, times: 0 })).times++;
      }
    }
  }
  return [...uses.values()].sort((a, b) => b.times - a.times).slice(0, LISTED);
}

/** What a project's ledgers say, taken together. Those of other projects may be among `all`. */
export function ledgerStats(project: ProjectSnapshot, all: readonly StoredLedger[]): LedgerStats {
  const { root } = project.workspace;
  const ledgers = all.filter((ledger) => isOfProject(ledger, root));
  const entries = ledgers.flatMap((ledger) => ledger.entries).filter((entry) => entry.project === root);
  const totals = ledgers.flatMap(totalsOf).filter((total) => total.project === root);
  const byPath = groupBy(totals, ({ path }) => path);
  const tokensOf = (documents: readonly { path: string }[]): { sent: number; direct: number } => {
    const own = documents.flatMap(({ path }) => byPath.get(path) ?? []);
    return { sent: sum(own, ({ sent }) => sent), direct: sum(own, ({ direct }) => direct) };
  };
  const specs = active(project.inventory.specs).map(({ name, documents }) => ({ spec: name, ...tokensOf(documents) }));
  const fruitless = entries.filter(({ query, error, files }) => query !== undefined && !error && files.length === 0);
  return {
    ledgers: ledgers.length,
    ...tokensOf(project.inventory.documents),
    sections: sectionsRead(project, entries),
    neverRead: specs.filter(({ sent, direct }) => sent + direct === 0).map(({ spec }) => spec),
    readDirectly: specs.filter(({ direct }) => direct > 0).sort((a, b) => b.direct - a.direct),
    emptySearches: [...groupBy(fruitless, ({ query = "" }) => query)]
      .map(([query, same]) => ({ query, times: same.length }))
      .sort((a, b) => b.times - a.times),
  };
}
