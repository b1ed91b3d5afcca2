import { present } from "../base/collections.js";
import { type Passage, renderPassages } from "./passage.js";

/** One titled part of a reply. */
export interface ReplySection {
  readonly title?: string;
  /** Lines of ours that stand before the passages. They are always sent. */
  readonly lead?: readonly string[];
  readonly passages?: readonly Passage[];
  /** Lines of ours that a caller need see only once. */
  readonly once?: readonly string[];
  /** Lines of ours that end it. They are always sent. */
  readonly lines?: readonly string[];
}

export function passagesIn(sections: readonly ReplySection[]): Passage[] {
  return sections.flatMap(({ passages = [] }) => passages);
}

/** A section with nothing under its title is left out. */
export function renderSections(sections: readonly ReplySection[]): string {
  const paragraphs = sections.map(({ title, lead = [], passages = [], lines = [], once = [] }) => {
    const body = present([...lead, renderPassages(passages), ...once, ...lines]);
    return body.length > 0 && present([title, ...body]).join("\n");
  });
  return present(paragraphs).join("\n\n");
}
