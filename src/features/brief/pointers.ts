import { callTo, raiseBudget } from "../../base/calls.js";
import { inTurns, unique } from "../../base/collections.js";
import { formatRange, holds, lastStartingBy } from "../../base/ranges.js";
import { clip, listSome } from "../../base/text.js";
import type { TaskList } from "../../model/spec.js";
import { unheldIn } from "../../reply/known.js";
import type { Unit } from "../../search/units.js";
import { folderOf, isWithin } from "../../workspace/paths.js";
import type { BriefDraft, Pointer } from "./draft.js";

const FEWEST = 5;
const MOST = 8;
/** A longer section is pointed to by the passage itself. */
const SECTION_LINES = 60;

/** The section's own text, without its subsections and without a start or an end that is quoted already. */
function pointerTo(unit: Unit, quoted: BriefDraft["quoted"]): Pointer {
  const { document } = unit;
  const section = document.sectionAt(unit.start);
  const next = document.sections[lastStartingBy(document.sections, unit.start) + 1];
  const own =
    section &&
    document.trim({ start: section.start, end: Math.min(section.end, (next?.start ?? Number.POSITIVE_INFINITY) - 1) });
  const isShort = section && section !== document.title && section.end - section.start < SECTION_LINES;
  const whole = isShort
    ? document.trim(section)
    : own && own.end - own.start < SECTION_LINES && holds(own, unit.start)
      ? own
      : unit;
  const rest = quoted.rest({ document, ranges: [whole] });
  const { start } = rest[0] ?? whole;
  const { end } = rest.at(-1) ?? whole;
  return { document, path: document.path, start, end, heading: unit.heading };
}

/** What was cut, and then the next best sections: more of them while they are still relevant. */
export function pointersOf({ material, quoted, cut }: BriefDraft): Pointer[] {
  const pointers = [...cut];
  const add = (units: readonly Unit[], most: number): void => {
    for (const unit of units) {
      const isCovered = pointers.some((each) => each.path === unit.document.path && holds(each, unit.start));
      if (pointers.length < most && !isCovered && quoted.rest({ document: unit.document, ranges: [unit] }).length > 0)
        pointers.push(pointerTo(unit, quoted));
    }
  };
  add(inTurns(material.tasks.map(({ design }) => [...design.definitions, ...design.relevant])), MOST);
  add(inTurns(material.tasks.map(({ design }) => design.further)), FEWEST);
  return pointers;
}

/** A pointer to what the caller holds would have it read that again. */
export function beyondHeld(pointers: readonly Pointer[], known: readonly string[]): Pointer[] {
  const keys = new Set(known);
  return pointers.flatMap((pointer) => {
    const rest = unheldIn(pointer.document, pointer, keys);
    return rest[0] ? { ...pointer, start: rest[0].start, end: rest.at(-1)?.end ?? pointer.end } : [];
  });
}

/** Within its spec's folder a path needs no more than its name there. */
export function shortName({ path: home, documents }: TaskList, path: string): string {
  const folder = documents[0]?.path === home ? folderOf(home) : home;
  return isWithin(folder, path) && path !== folder ? path.slice(folder.length + 1) : path;
}

/** The line that says where more is, with as many places as fit. It gives the pointers that it shows. */
export function moreLine(
  draft: BriefDraft,
  pointers: readonly Pointer[],
): { line: string | undefined; shown: Pointer[] } {
  const {
    budget,
    omitted,
    cut,
    material: { list },
  } = draft;
  const places = pointers.map(({ path, heading, ...range }) =>
    `${shortName(list, path)}:${formatRange(range)} ${clip(heading.replace(/^[\d.]+ /, ""), 32)}`.trim(),
  );
  const items = [...unique(omitted), ...places];
  const isCut = ({ path, start }: Pointer): boolean => cut.some((each) => each.path === path && holds(each, start));
  const lacking = items.length - places.length + pointers.filter(isCut).length;
  for (let count = items.length; count > 0; count--) {
    const listed = count < lacking ? listSome(items.slice(0, lacking), count, "; ") : items.slice(0, count).join("; ");
    const line = budget.offer(`More (${callTo("get_spec", { name: list.name, section: "FILE:FROM-TO" })}): ${listed}`);
    if (line) return { line, shown: pointers.slice(0, Math.max(0, count - items.length + places.length)) };
  }
  return { line: lacking > 0 ? budget.charge(`More did not fit: ${raiseBudget()}.`) : undefined, shown: [] };
}
