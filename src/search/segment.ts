import { sum } from "../base/collections.js";
import type { LineRange } from "../base/ranges.js";
import { CHUNK_CHARACTERS, type Chunk, chunkDocument } from "../markdown/chunker.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { DocumentRef, Extractor } from "../model/documents.js";
import { withoutExtension } from "../workspace/paths.js";
import { invert, type Postings } from "./postings.js";
import { FIELD_SHIFT, Field } from "./token.js";
import { runsOf } from "./tokenizer.js";
import type { Vocabulary } from "./vocabulary.js";

/** The numbers kept for each passage: first line, last line, the end of its tokens, and its length in words. */
export const PASSAGE_FIELDS = 4;

/**
 * One document's part of the search index. Segments share nothing but the vocabulary, so an edit replaces one and no
 * more. The postings find passages; the words in order rank them and pick their lines without reading the file.
 */
export interface Segment {
  /** The words of its path and title, then of each passage. */
  readonly tokens: Uint32Array;
  readonly nameLength: number;
  readonly passages: Uint32Array;
  /** The words in all its passages. */
  readonly length: number;
  readonly postings: Postings;
}

export function segmentExtractor(vocabulary: Vocabulary): Extractor<Segment> {
  return { name: "segment", compute: (document, ref) => buildSegment(vocabulary, document, ref) };
}

export function passageRange({ passages }: Segment, passage: number): LineRange {
  return { start: passages[passage * PASSAGE_FIELDS] ?? 1, end: passages[passage * PASSAGE_FIELDS + 1] ?? 1 };
}

export function passageTokens({ tokens, passages, nameLength }: Segment, passage: number): Uint32Array {
  const from = passage === 0 ? nameLength : passages[(passage - 1) * PASSAGE_FIELDS + 2];
  return tokens.subarray(from, passages[passage * PASSAGE_FIELDS + 2]);
}

/** Sections are read with those under and beside them, as a requirement is with its criteria, up to a chunk's size. */
function passagesOf(document: MarkdownDocument): Chunk[][] {
  const passages: Chunk[][] = [];
  for (const chunk of chunkDocument(document)) {
    const [first] = passages.at(-1) ?? [];
    const joins =
      first &&
      chunk.trail.length >= first.trail.length &&
      first.trail.slice(0, -1).every((title, depth) => chunk.trail[depth] === title) &&
      document.length({ start: first.start, end: chunk.end }) <= CHUNK_CHARACTERS;
    if (joins) passages.at(-1)?.push(chunk);
    else passages.push([chunk]);
  }
  return passages;
}

/** Reused from one document to the next, so that indexing leaves less garbage. */
let scratch: Uint32Array = new Uint32Array(1 << 14);

function grown(tokens: Uint32Array): Uint32Array {
  const larger = new Uint32Array(tokens.length * 2);
  larger.set(tokens);
  return larger;
}

function buildSegment(vocabulary: Vocabulary, document: MarkdownDocument, ref: DocumentRef): Segment {
  const passages: number[] = [];
  let count = 0;
  const push = (token: number): void => {
    if (count === scratch.length) scratch = grown(scratch);
    scratch[count++] = token;
  };
  const add = (text: string, field: number): void => {
    for (const run of runsOf(text)) for (const id of vocabulary.encode(run)) push(id | (field << FIELD_SHIFT));
  };
  const fields = new Uint8Array(document.lines.length + 1);
  for (const { kind, start } of document.blocks) if (kind === "heading") fields[start] = Field.heading;
  // The title counts for every passage, through the name, and so not again for the first.
  if (document.title) fields[document.title.start] = Field.boilerplate;
  for (const { start, end } of ref.taskFormat?.boilerplate?.(document) ?? [])
    fields.fill(Field.boilerplate, start, end + 1);

  add(`${withoutExtension(ref.path).split("/").slice(-3).join(" ")} ${document.title?.title ?? ""}`, Field.context);
  const nameLength = count;
  for (const chunks of passagesOf(document)) {
    const first = chunks[0];
    const last = chunks.at(-1);
    if (!first || !last) continue;
    add(`${first.trail.map((title) => title.slice(0, 200)).join(" ")} ${first.overlap}`, Field.context);
    const bodyStart = count;
    const lines =
      chunks.length === 1 && first.start === first.end ? [first.body] : document.lines.slice(first.start - 1, last.end);
    for (const [index, line] of lines.entries()) {
      add(line, fields[first.start + index] ?? Field.body);
      push(0);
    }
    passages.push(first.start, last.end, count, count - bodyStart - lines.length);
  }
  const tokens = scratch.slice(0, count);
  const column = (offset: number): number[] => passages.filter((_, at) => at % PASSAGE_FIELDS === offset);
  const postings = invert(tokens, [nameLength, ...column(2)]);
  return {
    tokens,
    nameLength,
    passages: new Uint32Array(passages),
    length: sum(column(3), (words) => words),
    postings,
  };
}
