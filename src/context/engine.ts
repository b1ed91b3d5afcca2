import { LRUCache } from "lru-cache";
import { getOrAdd, unique } from "../base/collections.js";
import { SpecbriefError } from "../base/errors.js";
import { listSome } from "../base/text.js";
import { holdsLayout } from "../layouts/inventory.js";
import { MARKERS } from "../layouts/registry.js";
import { Tracker } from "../tracking/tracker.js";
import { type RootCandidate, RootFinder, type RootOptions } from "../workspace/roots.js";
import { Workspace } from "../workspace/workspace.js";
import { removeCache } from "./disk-cache.js";
import { DocumentCache } from "./document-cache.js";
import { Project, type ProjectChange } from "./project.js";
import { TemplateCache } from "./templates.js";
import { type Caller, View } from "./view.js";

const OPEN_PROJECTS = 8;

export interface EngineOptions extends RootOptions {
  /** A server watches its projects and saves its ledger. A command does neither. */
  readonly serving?: boolean;
  readonly clientRoots?: () => Promise<readonly string[]>;
  readonly onChange?: (change: ProjectChange) => void;
  readonly log?: (message: string) => void;
}

export interface Opened {
  readonly view: View;
  readonly found: RootCandidate;
}

/** Holds the caches, the projects in use and the ledger, and gives each call a fresh view of its project. */
export class ContextEngine {
  readonly templates = new TemplateCache();
  readonly documents = new DocumentCache();
  readonly tracker: Tracker;
  private readonly roots: RootFinder;
  private readonly projects = new LRUCache<string, Project>({
    max: OPEN_PROJECTS,
    dispose: (project) => project !== this.pinned && project.close(),
  });
  /** A project with subscribers stays open however many others are used. */
  private pinned?: Project;

  constructor(private readonly options: EngineOptions) {
    this.roots = new RootFinder(options, { markers: MARKERS, holdsLayout });
    this.tracker = new Tracker(options.serving ?? false, options.log ?? (() => undefined));
  }

  /** `specName` says that the call is about that spec alone. */
  async open(projectPath: string | undefined, caller: Caller, specName?: string): Promise<Opened> {
    const clientRoots = this.options.clientRoots ?? (async () => []);
    const candidates = await this.roots.candidates(projectPath, clientRoots, (message) => caller.warn(message));
    for (const found of candidates) {
      const project = this.projectAt(found.path);
      const inventory = await project.inventory(found.searchPackages, specName);
      if (inventory.homes.length > 0) {
        this.tracker.settings = inventory.config.tracking;
        return { view: new View(project, inventory, caller, found.searchPackages), found };
      }
      for (const { path, message } of inventory.problems) caller.warn(`${path || "."}: ${message}`);
    }
    const places = unique(
      candidates.map(
        ({ start, source, searchPackages }) =>
          `${start} (${source}), upward${searchPackages ? " and in its packages" : ""}`,
      ),
    );
    const remedy = "Pass projectPath, or name your spec folders as specDirs in specbrief.json.";
    throw new SpecbriefError(
      "NO_PROJECT",
      `Found none of ${MARKERS.join(", ")} in ${listSome(places, 4, "; ")}. ${remedy}`,
    );
  }

  /** Resolves once changes to the project are seen. */
  async watch({ project }: View): Promise<void> {
    const released = this.pinned;
    this.pinned = project;
    if (released && released !== project && !this.projects.has(released.workspace.root)) released.close();
    await project.watch();
  }

  /** The project at a root, if it is open. */
  known(root: string): Project | undefined {
    return this.pinned?.workspace.root === root ? this.pinned : this.projects.peek(root);
  }

  /** The hash of a file as it is now, or undefined where it cannot be read any more. */
  currentHash(root: string, path: string): string | undefined {
    try {
      return new Workspace(root, this.roots.allowed).read(path).hash;
    } catch {
      return undefined;
    }
  }

  clearCaches(): void {
    this.documents.clear();
    for (const project of [...this.projects.values(), ...(this.pinned ? [this.pinned] : [])]) {
      project.clearCaches();
      removeCache(project.workspace.root);
    }
  }

  /** Saves the ledger and the catalogues, and stops all timers and watchers. */
  close(): void {
    this.tracker.save();
    this.pinned?.close();
    this.projects.clear();
    this.documents.close();
  }

  private projectAt(root: string): Project {
    return this.pinned?.workspace.root === root
      ? this.pinned
      : getOrAdd<string, Project>(this.projects, root, () => this.newProject(root));
  }

  private newProject(root: string): Project {
    const { serving, onChange } = this.options;
    return new Project(
      new Workspace(root, this.roots.allowed),
      this.documents,
      serving ? (change) => onChange?.(change) : undefined,
    );
  }
}
