import { groupBy } from "../base/collections.js";
import type { LineRange } from "../base/ranges.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { folderOf, foldersAbove } from "../workspace/paths.js";
import {
  CORE_ROLES,
  type CoreRole,
  type DocumentRef,
  type Excerpt,
  fills,
  type Reader,
  type Role,
  withRole,
} from "./documents.js";
import type { LayoutInstance } from "./layout.js";

export const SPEC_KINDS = ["feature", "subsystem", "contract", "change", "phase"] as const;
export type SpecKind = (typeof SPEC_KINDS)[number];

/** Documents under a name, as an adapter finds them. */
export interface Named {
  readonly name: string;
  /** Its folder or its one file. The folder of a planned spec does not exist yet. */
  readonly path: string;
  readonly documents: readonly DocumentRef[];
  readonly archived?: boolean;
  /** Its own lines of a document that it shares with others. */
  readonly shares?: LineRange & { readonly path: string };
}

export interface SpecSource extends Named {
  readonly kind: SpecKind;
  /** Without padding. */
  readonly number?: string;
  /** Set where the layout knows this apart from tasks. */
  readonly finished?: boolean;
  /** Kept for some day, outside the order of work. */
  readonly parked?: boolean;
}

/** Requirements and design under a name. */
export interface Spec extends SpecSource {
  readonly layout: LayoutInstance;
  /** It has no documents where the spec has no task file. */
  readonly taskList: TaskList;
}

/** Tasks whose ids and dependencies are read together. Its documents are its task files. */
export interface TaskList extends Named {
  readonly layout: LayoutInstance;
  readonly spec: Spec | undefined;
}

/** What a caller can name: a spec, or a task list that has no spec. */
export type Scope = Spec | TaskList;

export const specOf = (scope: Scope): Spec | undefined => ("taskList" in scope ? scope : scope.spec);
export const taskListOf = (scope: Scope): TaskList => ("taskList" in scope ? scope.taskList : scope);
export const scopeOf = (list: TaskList): Scope => list.spec ?? list;

/** What governs a spec from outside its folder, such as its part of a roadmap. */
export interface InheritedRequirements {
  readonly goal: string;
  readonly excerpts: readonly Excerpt[];
  /** Where the ids that its tasks cite are defined. */
  readonly requirements: readonly MarkdownDocument[];
  /** What a task that cites nothing must meet. */
  readonly citations: readonly string[];
  /** The numbers of the specs that it depends on. */
  readonly dependsOn: readonly string[];
}

export function inheritedBy(scope: Scope, read: Reader): InheritedRequirements | undefined {
  return scope.layout.conventions.inheritedBy(scope, read);
}

/** The layout's loose documents of a role that lie nearest above a spec, as a workstream's own state does. */
export function nearestLoose(scope: Scope, role: Role): DocumentRef[] {
  const byFolder = groupBy(withRole(scope.layout.loose, role), ({ path }) => folderOf(path));
  return (
    foldersAbove(scope.path)
      .map((folder) => byFolder.get(folder))
      .find(Boolean) ?? []
  );
}

/** The first of requirements, design and tasks that a spec lacks, if it is still being written. */
export function missingRole({ documents }: Named): CoreRole | undefined {
  const has = (role: CoreRole): boolean => documents.some((ref) => fills(ref, role));
  return has("tasks") ? undefined : CORE_ROLES.find((role) => !has(role));
}
