import { setImmediate as nextTurn } from "node:timers/promises";
import { getOrAdd, sameItems } from "../base/collections.js";
import { asFailure, SpecbriefError } from "../base/errors.js";
import type { Inventory } from "../layouts/inventory.js";
import type { DocumentRef, Reader, Spec, Task, TaskEntry } from "../layouts/model.js";
import { findSpec } from "../layouts/names.js";
import type { Facet, ProjectView } from "../layouts/project-view.js";
import { resolveTasks, TASK_ENTRIES, taskFiles } from "../layouts/tasks/resolve.js";
import { MarkdownDocument } from "../markdown/document.js";
import { CONFIG_FILE } from "../workspace/config.js";
import type { Git } from "../workspace/git.js";
import { isWithin } from "../workspace/paths.js";
import { stillHolds } from "../workspace/stamp.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Catalogue, Entry } from "./catalogue.js";
import type { Project } from "./project.js";

const BUSY_MS = 20;
const NO_TASKS: TaskEntry[] = [];

export interface Caller {
  warn(message: string): void;
  progress(done: number, total: number): void;
}

const resolvedTasks = new WeakMap<Spec, { entries: readonly TaskEntry[][]; tasks: readonly Task[] }>();

/** Checks each file against the disk once a call, and reads it only if what is asked is not known for that version. */
export class View implements ProjectView {
  readonly workspace: Workspace;
  readonly catalogue: Catalogue;
  private readonly checked = new Map<DocumentRef, Entry | SpecbriefError>();
  private readonly opened = new Map<DocumentRef, MarkdownDocument>();
  private readonly focused = new Set<Spec>();
  private concern?: (path: string) => boolean;
  private repository?: { git: Git | undefined };
  private lastBreath = performance.now();

  constructor(
    readonly project: Project,
    readonly inventory: Inventory,
    private readonly caller: Caller,
    private readonly searchPackages: boolean,
  ) {
    this.workspace = project.workspace;
    this.catalogue = project.catalogue;
  }

  get git(): Git | undefined {
    this.repository ??= { git: this.project.git.current() };
    return this.repository.git;
  }

  /** Finds a spec, and makes it the subject of this call. */
  spec(name: string): Spec {
    return this.focusOn(findSpec(this.inventory, name));
  }

  /** Its documents then go to the spec cache, and skipped files elsewhere are not this call's concern. */
  focusOn(spec: Spec): Spec {
    this.focused.add(spec);
    this.concern = (path) => path === CONFIG_FILE || [...this.focused].some((each) => isWithin(each.path, path));
    return spec;
  }

  focusOutsideSpecs(): void {
    this.concern = (path) => !this.inventory.specs.some((spec) => isWithin(spec.path, path));
  }

  /** What the scan skipped, as far as it bears on this call. */
  get problems(): string[] {
    const relevant = this.inventory.problems.filter(
      ({ path }) => this.concern?.(path.toLowerCase() === CONFIG_FILE ? CONFIG_FILE : path) ?? true,
    );
    return relevant.map(({ path, message }) => `${path || "."}: ${message}`);
  }

  readonly read: Reader = (ref) => {
    const found = this.open(ref, true);
    if (!(found instanceof SpecbriefError)) return found;
    this.warn(found.message);
    return undefined;
  };

  require(ref: DocumentRef): MarkdownDocument {
    const found = this.open(ref, true);
    if (found instanceof SpecbriefError) throw found;
    return found;
  }

  facet<T>(ref: DocumentRef, facet: Facet<T>): T | undefined {
    const known = this.vouched(ref)?.facets[facet.name];
    if (known !== undefined) {
      this.project.documents.hits++;
      return known as T;
    }
    const document = this.open(ref, false);
    const entry = this.checked.get(ref);
    if (document instanceof SpecbriefError || entry instanceof SpecbriefError || !entry) {
      if (document instanceof SpecbriefError) this.warn(document.message);
      return undefined;
    }
    if (entry.facets[facet.name] === undefined) {
      entry.facets[facet.name] = facet.compute(document, ref);
      this.catalogue.noteChange();
    }
    return entry.facets[facet.name] as T;
  }

  hashOf(ref: DocumentRef): string | undefined {
    return (this.vouched(ref) ?? this.read(ref))?.hash;
  }

  async prepare<T>(refs: readonly DocumentRef[], facet: Facet<T>): Promise<(T | undefined)[]> {
    this.catalogue.load();
    const { documents } = this.project;
    const values: (T | undefined)[] = [];
    for (const ref of refs) {
      const { hits } = documents;
      values.push(this.facet(ref, facet));
      // Reading the clock costs as much as a document that is already known.
      const wasKnown = documents.hits > hits && values.length % 256 !== 0;
      if (wasKnown || performance.now() - this.lastBreath < BUSY_MS) continue;
      this.caller.progress(values.length, refs.length);
      await this.breathe();
    }
    return values;
  }

  tasks(spec: Spec): readonly Task[] {
    const refs = taskFiles(spec);
    const entries = refs.map((ref) => this.facet(ref, TASK_ENTRIES) ?? NO_TASKS);
    const known = resolvedTasks.get(spec);
    if (known && sameItems(known.entries, entries)) return known.tasks;
    const tasks = resolveTasks(
      spec,
      refs.map((ref, index) => ({ ref, entries: entries[index] ?? [] })),
    );
    resolvedTasks.set(spec, { entries, tasks });
    return tasks;
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.lastBreath < BUSY_MS) return;
    await nextTurn();
    this.lastBreath = performance.now();
  }

  async widen(): Promise<View> {
    // What goes wrong in other specs is no news to a call about one.
    const quiet = {
      warn: () => undefined,
      progress: (done: number, total: number) => this.caller.progress(done, total),
    };
    return new View(this.project, await this.project.inventory(this.searchPackages), quiet, this.searchPackages);
  }

  warn(message: string): void {
    this.caller.warn(message);
  }

  /** The catalogue's entry, if the file's stamp shows that it still holds. */
  private vouched(ref: DocumentRef): Entry | undefined {
    const checked = this.checked.get(ref);
    if (checked) return checked instanceof SpecbriefError ? undefined : checked;
    const entry = this.catalogue.entries.get(ref.path);
    return entry && stillHolds(entry.stamp, this.workspace.stat(ref.path)) ? this.accept(ref, entry) : undefined;
  }

  private accept(ref: DocumentRef, entry: Entry): Entry {
    this.checked.set(ref, entry);
    if (entry.notice) this.warn(entry.notice);
    return entry;
  }

  /** `keeps` is false while indexing, which would otherwise pass every document through the caches. */
  private open(ref: DocumentRef, keeps: boolean): MarkdownDocument | SpecbriefError {
    const earlier = this.opened.get(ref) ?? this.checked.get(ref);
    if (earlier instanceof MarkdownDocument || earlier instanceof SpecbriefError) return earlier;
    const { documents, steering } = this.project;
    const owner = this.inventory.owners.get(ref);
    const [file, specKey] = [this.workspace.absolute(ref.path), owner && this.workspace.absolute(owner.path)];
    const cached = (hash: string): MarkdownDocument | undefined => {
      const own = steering.get(ref.path);
      const found = own?.hash === hash ? own : documents.get(specKey, file, hash);
      // Nested projects name the same file differently.
      return found?.path === ref.path ? found : undefined;
    };
    try {
      const entry = this.vouched(ref);
      const known = entry && cached(entry.hash);
      documents[known ? "hits" : "misses"]++;
      const document = known ?? this.load(ref, cached);
      if (!keeps) return document;
      if (!owner && this.inventory.steering.includes(ref)) steering.set(ref.path, document);
      else
        documents.keep(
          owner?.listed !== false && owner && this.focused.has(owner) ? specKey : undefined,
          file,
          document,
        );
      return getOrAdd(this.opened, ref, () => document);
    } catch (error) {
      const failure = asFailure(error);
      this.checked.set(ref, failure);
      return failure;
    }
  }

  private load(ref: DocumentRef, cached: (hash: string) => MarkdownDocument | undefined): MarkdownDocument {
    const { text, hash, stamp, encoding } = this.workspace.read(ref.path);
    const document = cached(hash) ?? new MarkdownDocument(ref.path, ref.extract?.(text) ?? text, hash);
    let entry = this.catalogue.entries.get(ref.path);
    if (entry?.hash !== hash) {
      const { refused, problem } = document.frontMatter;
      const causes = [
        encoding === "windows-1252" && "is not UTF-8, and was read as Windows-1252.",
        refused && `its front matter is ignored: ${problem}.`,
      ].filter(Boolean);
      entry = { stamp, hash, notice: causes.length > 0 ? `${ref.path}: ${causes.join(" ")}` : undefined, facets: {} };
      this.catalogue.entries.set(ref.path, entry);
    } else if (stamp.settled && !stillHolds(entry.stamp, stamp)) this.catalogue.noteChange();
    entry.stamp = stamp;
    this.accept(ref, entry);
    return document;
  }
}
