import type { LineRange } from "../base/ranges.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { CoreRole, DocumentRef, Doubt, Excerpt, ExtractFrom, Reader, TemplateName } from "./documents.js";
import type { InheritedRequirements, Named, Scope, Spec, TaskList } from "./spec.js";
import type { Dependency, Echo, Task, TaskChange, TaskFile } from "./task.js";

/** What a spec needs where it has no open task. */
export type NextStep =
  | { readonly kind: "write"; readonly role: CoreRole }
  | { readonly kind: "plan" }
  | { readonly kind: "execute"; readonly ref: DocumentRef };

/** A file that a plan promises. */
export interface Artifact {
  readonly path: string;
  /** Texts that it must hold, as written. */
  readonly contains: readonly string[];
  readonly exports: readonly string[];
  readonly minLines: number;
}

/** What a task file says of all its tasks together. */
export interface Plan {
  /** What must be true once it is done. */
  readonly outcomes: readonly LineRange[];
  readonly artifacts?: readonly Artifact[];
  readonly dependsOn: readonly Dependency[];
  /** The paths that it says to read first. */
  readonly includes: readonly string[];
}

/** What belongs to a task, and lies outside its own file. Each list has the most needed first. */
export interface TaskSources {
  readonly text?: readonly Excerpt[];
  readonly criteria?: readonly Excerpt[];
  readonly design?: readonly Excerpt[];
  /** Documents outside its spec in which its design is looked for. */
  readonly background?: readonly MarkdownDocument[];
  /** Where these files disagree with the task's own. */
  readonly doubts?: readonly Doubt[];
}

/** Why tasks that are not marked done may be done all the same. */
export interface Unsure extends Doubt {
  /** The work looks over, so it is taken only where the caller or the git branch names it. */
  readonly looksOver: boolean;
}

/** What a layout may consult to tell how far work has come. */
export interface Evidence {
  readonly extract: ExtractFrom;
  exists(path: string): boolean;
}

export type WorkingPhase = "implementation" | "planner" | "executor" | "verifier";

/** The goal and the plan are cut last, then the other required parts; optional ones get what is left. */
export const Tier = { core: 0, required: 1, optional: 2 } as const;

/** The parts that a phase's reply can be made of. `features/phases/needs.ts` gathers each. */
export type PhasePart =
  | "open tasks"
  | "task in hand"
  | "task lines"
  | "plan"
  | "inputs of the plan"
  | "outcomes of the plans"
  | "promised files"
  | "evidence"
  | "goal"
  | "requirements"
  | "criteria in hand"
  | "design"
  | "main design"
  | "research"
  | "summaries"
  | "earlier work"
  | "product"
  | "steering"
  | "other steering"
  | "state";

export type Need = readonly [part: PhasePart, tier: number];

/** All that differs between layouts once their files are found. An adapter overrides what the default gets wrong. */
export interface Conventions {
  /** Where most of a task's design is: in its spec's documents, in its plan, or in the task alone. */
  readonly designFrom: "spec" | "plan" | "task";
  /** From 0 to 1: how far a document of a spec governs the way in which its tasks are done. */
  designWeight(ref: DocumentRef, scope: Scope): number;
  inheritedBy(scope: Scope, read: Reader): InheritedRequirements | undefined;
  sourcesOf(task: Task, read: Reader): TaskSources;
  planOf(document: MarkdownDocument): Plan;
  /** The documents that a whole spec has. */
  expectedRoles(scope: Scope): readonly CoreRole[];
  /** Whether a spec of a subsystem should name its code, and not only its behaviour. */
  namesCode(spec: Spec): boolean;

  /** A list's files in the order of work. It may look at documents only through `extract`. */
  taskFiles(list: TaskList, extract: ExtractFrom): TaskFile[];
  /** Ids are unique among the files that give the same value. */
  idScope(ref: DocumentRef): string;
  /** Whether a task also goes by an id that is not its own. The id is in lower case, without padding. */
  answersTo(task: Task, id: string): boolean;
  /** Whether a task no longer holds up those that depend on it. */
  satisfies(task: Task): boolean;
  /**
   * What the layout's own tool would take next, best first, once `after` are done too. Undefined where work goes by the
   * order of the list.
   */
  offered(tasks: readonly Task[], after: readonly Task[]): readonly Task[] | undefined;
  /** The other files that a change to a task must reach. */
  echoesOf(task: Task, change: TaskChange): readonly Echo[];
  /** Whether two tasks with the same `parallel` can be done at once. */
  runsBeside(task: Task, other: Task): boolean;
  /** Matches the subject of a commit that names the task in the layout's own way. */
  commitPattern(task: Task): RegExp | undefined;
  /** The git branch that the layout makes for a spec. */
  branchOf(spec: Spec): string | undefined;
  /** The spec number that a branch's name holds. */
  numberIn(branch: string): string | undefined;

  /** The one of these lists without a spec that sets the order of the layout's specs. */
  leadingList(lists: readonly TaskList[]): TaskList | undefined;
  /** The one of these specs that the layout's own state names. */
  currentSpec(specs: readonly Spec[], read: Reader): Spec | undefined;
  /** Whether that state counts before the git branch. */
  readonly stateLeads: boolean;
  /** Where that state disagrees with taking work from `chosen`, or with finding none. */
  disagreements(chosen: Scope | undefined, read: Reader): Doubt[];
  /** For a list that has open tasks or unread ones, where its marks are not the whole record. */
  mayBeDone(list: TaskList, tasks: readonly Task[], evidence: Evidence): Unsure | undefined;
  /** The task at which work goes on, given the first that can start. */
  resumesAt(first: Task, tasks: readonly Task[], read: Reader): Task;
  nextStep(spec: Spec, files: readonly TaskFile[]): NextStep | undefined;
  /** Whether the work of `other` is history to `spec`. */
  precedes(other: Spec, spec: Scope): boolean;
  /** The folder that holds all which the answers about a spec depend on, steering apart. */
  reachOf(scope: Scope): string;

  needs(phase: WorkingPhase, scope?: Scope): readonly Need[];
  /**
   * Where a document goes, for a spec that exists or for a new name. Undefined where there is no place for specs.
   * `branches` are the repository's, which may hold specs that this checkout lacks.
   */
  placeFor(role: CoreRole, spec: Named | string, branches?: readonly string[]): string | undefined;
  /** What the project's configuration asks of whoever writes such a document. */
  rulesFor(role: CoreRole, read: Reader): readonly Excerpt[];
  /** The form of a new document, where the layout would not understand one made from the built-in template. */
  skeletonOf(name: TemplateName): string | undefined;
}
