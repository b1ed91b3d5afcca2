import type { DocumentRef, Extractor } from "./documents.js";
import type { LayoutInstance } from "./layout.js";

/** When a guide applies. */
export interface Inclusion {
  readonly mode: "always" | "fileMatch" | "manual";
  readonly patterns: readonly string[];
  readonly description: string;
  /** Why it may not apply as its author meant. */
  readonly problem?: string;
}

export interface GuideSource {
  readonly ref: DocumentRef;
  /** Steering is written for all work. A decision or a note bears only on work that it is about. */
  readonly kind: "steering" | "decision" | "note";
  readonly inclusion: Extractor<Inclusion>;
}

/** A document that tells how to work in a project, or in some of its files, and belongs to no spec. */
export interface Guide extends GuideSource {
  readonly layout: LayoutInstance;
}
