import type { LineRange } from "../base/ranges.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { LimitName } from "../workspace/config.js";
import type { TextEdit } from "../workspace/encoding.js";
import type { Folder } from "../workspace/scan.js";

export const STATUSES = ["pending", "in_progress", "done"] as const;
export type Status = (typeof STATUSES)[number];

export const SPEC_KINDS = ["feature", "subsystem", "contract", "change", "phase"] as const;
export type SpecKind = (typeof SPEC_KINDS)[number];

export const CORE_ROLES = ["requirements", "design", "tasks"] as const;
export type CoreRole = (typeof CORE_ROLES)[number];

export const STEERING_ROLES = ["product", "tech", "structure"] as const;
export type SteeringRole = (typeof STEERING_ROLES)[number];

export const SPEC_TEMPLATES = [...CORE_ROLES, "subsystem", "contract"] as const;
export const TEMPLATES = [...SPEC_TEMPLATES, ...STEERING_ROLES] as const;
export type TemplateName = (typeof TEMPLATES)[number];

export type Role =
  | CoreRole
  | SteeringRole
  /** Bears on the design: a data model, a contract, research. */
  | "reference"
  /** Records finished work. */
  | "summary"
  /** Steering that covers the whole project, and stands in for product, tech or structure. */
  | "charter"
  | "steering"
  /** Says where work stands. */
  | "state"
  /** A note left for whoever takes the work up again. */
  | "handoff"
  | "other";

export interface SizeLimit {
  readonly name: LimitName;
  readonly most: number;
  readonly remedy: string;
  /** The limit counts all documents that share it. */
  readonly shared?: boolean;
}

export interface DocumentRef {
  readonly path: string;
  readonly role: Role;
  readonly archived?: boolean;
  readonly taskFormat?: TaskFormat;
  /** The status of all its tasks, where the layout records that outside the file. */
  readonly taskStatus?: Status;
  /** Why its open tasks are never chosen as next. */
  readonly passedOver?: string;
  readonly lineLimit?: SizeLimit;
  readonly taskLimit?: SizeLimit;
  /** Blanks the lines that are not to be served. */
  readonly extract?: (text: string) => string;
}

export interface Excerpt {
  readonly document: MarkdownDocument;
  readonly ranges: readonly LineRange[];
}

/** Gives undefined, and warns, where a document cannot be read. */
export type Reader = (ref: DocumentRef) => MarkdownDocument | undefined;

/** What governs a spec from outside its folder, such as its part of a roadmap. */
export interface Charter {
  readonly goal: string;
  readonly excerpts: readonly Excerpt[];
  /** Where the ids that its tasks cite are defined. */
  readonly requirements: readonly MarkdownDocument[];
  /** What a task that cites nothing must meet. */
  readonly citations: readonly string[];
  /** The numbers of the specs that it depends on. */
  readonly dependsOn: readonly string[];
}

export interface SpecSource {
  readonly name: string;
  /** Its folder or its one file. The folder of a planned spec does not exist yet. */
  readonly path: string;
  readonly kind: SpecKind;
  readonly documents: readonly DocumentRef[];
  readonly archived?: boolean;
  /** False for a layout's loose tasks, which are held together but are no spec. */
  readonly listed?: boolean;
  /** Without padding. */
  readonly number?: string;
  /** The git branch that the layout makes for it. */
  readonly branch?: string;
  /** Set where the layout knows this apart from tasks. */
  readonly finished?: boolean;
  /** What to do when it is unfinished and has no open task, where that is not to write its next document. */
  readonly nextStep?: string;
  /** It states behaviour alone, so it is not expected to name code. */
  readonly behavioural?: boolean;
  readonly charter?: (read: Reader) => Charter;
}

export interface Spec extends SpecSource {
  readonly home: Home;
}

/** What one layout holds in one folder. */
export interface Contents {
  readonly specs: readonly SpecSource[];
  readonly steering?: readonly DocumentRef[];
  /** Documents that belong to no spec. */
  readonly loose?: readonly DocumentRef[];
  readonly templates?: Partial<Record<TemplateName, string>>;
  /** Where a document goes, for a spec that exists or for a new name. */
  readonly place?: (role: CoreRole, spec: SpecSource | string) => string;
  /** The form of a new document, where the layout would not understand one made from the built-in template. */
  readonly skeletons?: Partial<Record<CoreRole, string>>;
  /** The number of the spec that the layout's state names as current. */
  readonly current?: (read: Reader) => string | undefined;
}

export interface Home extends Contents {
  readonly layout: string;
  /** The package that holds it, or "". */
  readonly base: string;
  readonly folders: readonly string[];
}

export interface Layout {
  readonly id: string;
  /** The folders that it lives in, relative to the project. */
  readonly markers: readonly string[];
  detect(base: Folder): boolean;
  scan(base: Folder): Contents;
}

export interface Dependency {
  /** As written. */
  readonly text: string;
  /** Matches a task's `keys`. */
  readonly key: string;
  /** The number of the spec that holds it, where that may be another. */
  readonly spec?: string;
}

/** A task as its file states it. This is plain data, kept in the catalogue. */
export interface TaskEntry extends LineRange {
  /** Absent where the file gives none. */
  readonly id?: string;
  readonly title: string;
  readonly status: Status;
  /** The file's own mark or word, where it says more than `status`. */
  readonly mark?: string;
  /** Names by which dependencies and children refer to it, beside its id. */
  readonly keys?: readonly string[];
  readonly parentKey?: string;
  readonly dependsOn?: readonly Dependency[];
  readonly optional?: boolean;
  readonly deferred?: boolean;
  /** Tasks that share this can run at the same time. */
  readonly parallel?: string;
  readonly created?: string;
  readonly updated?: string;
  readonly branches?: readonly string[];
}

export interface Task {
  /** `SPEC#ID`, or the task's own id where it has no spec. */
  readonly id: string;
  readonly localId: string;
  readonly status: Status;
  readonly entry: TaskEntry;
  readonly spec: Spec;
  readonly ref: DocumentRef;
  readonly parent: Task | undefined;
  readonly children: readonly Task[];
}

export interface TaskDetails {
  /** The lines that say what to do. */
  readonly body: readonly LineRange[];
  /** Lines that come only with full details. */
  readonly extra: readonly LineRange[];
  /** What still matters in those lines. */
  readonly kept?: { readonly range: LineRange; readonly text: string };
  readonly citations: readonly string[];
  /** Ids in its prose, such as decisions. They count as citations where they resolve. */
  readonly mentions?: readonly string[];
  readonly files: readonly string[];
  /** Criteria in the task's own file. */
  readonly criteria?: readonly LineRange[];
  /** Design in the task's own file. */
  readonly design?: readonly LineRange[];
  readonly description: string;
  readonly notes: string;
  /** Documents and source files to read first. */
  readonly references: readonly string[];
}

export interface TaskFormat {
  readonly id: string;
  /** Each file is one task. */
  readonly wholeFile?: boolean;
  /** Each file is a plan, carried out in one go. */
  readonly plan?: {
    /** What must be true once it is done. */
    outcomes(document: MarkdownDocument): LineRange[];
    dependencies(document: MarkdownDocument): Dependency[];
    /** The paths that it says to read first. */
    includes(document: MarkdownDocument): string[];
  };
  parse(document: MarkdownDocument): TaskEntry[];
  details(document: MarkdownDocument, task: TaskEntry): TaskDetails;
  /** Generated lines that restate the tasks. */
  boilerplate?(document: MarkdownDocument, within?: LineRange): LineRange[];
  /** Matches a commit message that names the task by the layout's own convention. */
  commitPattern?(task: TaskEntry): RegExp;
  /** Throws UNSUPPORTED where the task has no mark of its own. */
  setStatus(document: MarkdownDocument, task: TaskEntry, status: Status): TextEdit;
}
