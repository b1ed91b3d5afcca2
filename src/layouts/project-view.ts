import type { MarkdownDocument } from "../markdown/document.js";
import type { Git } from "../workspace/git.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Inventory } from "./inventory.js";
import type { DocumentRef, Reader, Spec, Task } from "./model.js";

/** Plain data worked out from one document. The catalogue keeps it until the document changes. */
export interface Facet<T> {
  readonly name: string;
  compute(document: MarkdownDocument, ref: DocumentRef): T;
}

/** A project as one call sees it: all that it gives was checked against the disk during that call. */
export interface ProjectView {
  readonly workspace: Workspace;
  readonly inventory: Inventory;
  /** Undefined outside a repository. */
  readonly git: Git | undefined;
  readonly read: Reader;
  /** Like `read`, but throws what went wrong. */
  require(ref: DocumentRef): MarkdownDocument;
  facet<T>(ref: DocumentRef, facet: Facet<T>): T | undefined;
  hashOf(ref: DocumentRef): string | undefined;
  /** Works a facet out for many documents, and lets other calls run meanwhile. */
  prepare<T>(refs: readonly DocumentRef[], facet: Facet<T>): Promise<(T | undefined)[]>;
  tasks(spec: Spec): readonly Task[];
  /** Waits for other calls if this one has kept the process busy. */
  breathe(): Promise<void>;
  /** The same project with every folder checked, for a call that began with one spec. */
  widen(): Promise<ProjectView>;
  warn(message: string): void;
}
