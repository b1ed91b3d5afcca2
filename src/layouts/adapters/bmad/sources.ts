// What a story rests on: its section of an epics file, and the sections that its notes name.

import { unique } from "../../../base/collections.js";
import { type LineRange, subtractRanges } from "../../../base/ranges.js";
import { withoutPadding } from "../../../base/text.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { resolveCitations } from "../../../model/citations.js";
import type { TaskSources } from "../../../model/conventions.js";
import type { DocumentRef, Excerpt, Reader } from "../../../model/documents.js";
import { indexRequirements } from "../../../model/requirements.js";
import { wordsOnly } from "../../../model/titles.js";
import { criteriaOf, notesOf, openTasksOf, statementOf, withoutComments } from "./story.js";

const SOURCE = /\[Source: ?`?([^\s`#[\]]{1,200}\.md)`?([^[\]\n]{0,200})\]/g;
const STORY_HEADING = /^[^\p{L}]*Story (\d+\.\d+[a-z]?)\b/iu;
const IDS = /\bN?FR-?\d+(?: ?[-–] ?(?:N?FR-?)?\d+)?/g;
const MAX_SOURCES = 12;
/** A longer section is a place to read, and no passage. */
const SOURCE_TOKENS = 700;

export const sharedWords = (text: string, other: string): number => {
  const words = new Set(wordsOnly(text).split(" "));
  return wordsOnly(other)
    .split(" ")
    .filter((word) => words.has(word)).length;
};

/** Two epics files can each have a story of this number, so the title decides. */
export function epicSources(id: string, title: string, epics: readonly MarkdownDocument[]): TaskSources | undefined {
  const [found] = epics
    .flatMap((document) => document.sections.map((section) => ({ document, section })))
    .filter(({ section }) => withoutPadding(STORY_HEADING.exec(section.title)?.[1] ?? "") === withoutPadding(id))
    .sort((a, b) => sharedWords(title, b.section.title) - sharedWords(title, a.section.title));
  if (!found) return undefined;
  const { document, section } = found;
  const label = document.blocksIn(section).find(({ start }) => /^\W*Acceptance Criteria/i.test(document.line(start)));
  const criteria = label ? [document.trim({ start: label.start, end: section.end })] : [];
  const epic = /^\W*Epic\b/i.test(section.parent?.title ?? "") ? section.parent : undefined;
  const first = epic && document.sections.find(({ parent }) => parent === epic);
  const goal = epic && first ? [{ start: epic.start, end: first.start - 1 }] : [];
  return {
    text: [{ document, ranges: withoutComments(document, subtractRanges([section], criteria)) }],
    criteria: [{ document, ranges: criteria }],
    design: [{ document, ranges: withoutComments(document, goal) }],
  };
}

function named(document: MarkdownDocument, place: string): LineRange[] {
  const ids = place.match(IDS);
  if (ids) return resolveCitations(indexRequirements([document]), ids).found;
  const wanted = wordsOnly(place.split(/[#→>]/).at(-1) ?? "");
  const fits = [(title: string) => title === wanted, (title: string) => ` ${title} `.includes(` ${wanted} `)];
  const section = fits.map((test) => document.sections.find(({ title }) => test(wordsOnly(title)))).find(Boolean);
  // The story's file says all that its section of the epics does.
  return wanted === "" || !section || /^\W*(?:Story|Epic) \d/i.test(section.title) ? [] : [document.trim(section)];
}

/** A source's path runs from the top or from `docs/`, or is a bare name. */
function sourcesNamedIn(text: string, documents: readonly DocumentRef[], read: Reader): Excerpt[] {
  const sources = [...text.matchAll(SOURCE)].map(
    ([, path = "", place = ""]) => `/${path.replace(/^[./]+\//, "").toLowerCase()} ${place}`,
  );
  return unique(sources)
    .slice(0, MAX_SOURCES)
    .flatMap((source) => {
      const path = source.slice(0, source.indexOf(" "));
      const ref = documents.find((each) => `/${each.path.toLowerCase()}`.endsWith(path));
      const document = ref && read(ref);
      const ranges = document ? named(document, source.slice(path.length)) : [];
      return document ? { document, ranges: ranges.filter((range) => document.tokens(range) <= SOURCE_TOKENS) } : [];
    })
    .filter(({ ranges }) => ranges.length > 0);
}

/** A story's notes, then what `citing` and they name. A list of references is replaced by what it names. */
export function designOf(
  document: MarkdownDocument,
  citing: string,
  documents: readonly DocumentRef[],
  read: Reader,
): Excerpt[] {
  const notes = document.derive(notesOf);
  const lists = document.sections.filter(({ title }) => /^References$/i.test(title));
  const text = [citing, ...notes.map((range) => document.text(range))].join("\n");
  return [
    { document, ranges: withoutComments(document, subtractRanges(notes, lists)) },
    ...sourcesNamedIn(text, documents, read),
    { document, ranges: withoutComments(document, lists) },
  ].filter(({ ranges }) => ranges.length > 0);
}

export function storySources(document: MarkdownDocument, documents: readonly DocumentRef[], read: Reader): TaskSources {
  const tasks = openTasksOf(document);
  const parts = [...document.derive(statementOf), ...tasks];
  const criteria = document.derive(criteriaOf);
  // A story that was written by hand may have none of the usual parts.
  const ranges = parts.length > 0 ? parts : subtractRanges([document.whole], [...criteria, ...notesOf(document)]);
  return {
    text: [
      {
        document,
        ranges: withoutComments(
          document,
          ranges.toSorted((a, b) => a.start - b.start),
        ),
      },
    ],
    criteria: [{ document, ranges: withoutComments(document, criteria) }],
    design: designOf(document, tasks.map((range) => document.text(range)).join("\n"), documents, read),
  };
}
