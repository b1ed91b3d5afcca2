import { asFailure } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import type { ProjectChange } from "../project/state.js";
import type { Session } from "./session.js";

/** One save raises several events, so notifications wait a moment and go out once. */
const SETTLE_MS = 30;
/** Between two looks it rests this many times as long as a look took, so a large project is looked at less often. */
const REST_FACTOR = 200;
const LONGEST_REST_MS = 30_000;

/** Tells whether a change to a path bears on a resource. */
export type Concern = (path: string) => boolean;

interface Resources {
  urisIn(project: ProjectSnapshot | undefined): string[];
  /** Throws where the project has no such resource. */
  concernOf(project: ProjectSnapshot, uri: string): Concern;
}

/**
 * Tells the client when its subscribed resources change, and when the list differs from the one that it was given.
 * It also looks at intervals, as no watcher sees a first spec, a new layout or a new package.
 */
export class Notifier {
  private readonly subscriptions = new Map<string, { root: string; concerns: Concern }>();
  private changes: ProjectChange[] = [];
  private listed?: string;
  private next?: { timer: NodeJS.Timeout; isSoon: boolean };

  constructor(
    private readonly session: Session,
    private readonly resources: Resources,
  ) {
    session.onChange = (change) => {
      if (change && this.subscriptions.size > 0) this.changes.push(change);
      this.lookIn(SETTLE_MS, true);
    };
  }

  noteListed(uris: readonly string[]): void {
    this.listed = uris.join();
    this.lookIn(LIMITS.listLookMilliseconds);
  }

  /** Resolves once changes are seen. */
  async subscribe(project: ProjectSnapshot, uri: string): Promise<void> {
    this.subscriptions.set(uri, { root: project.workspace.root, concerns: this.resources.concernOf(project, uri) });
    await (await this.session.runtime()).engine.watch(project);
    this.lookIn(LIMITS.listLookMilliseconds);
  }

  unsubscribe(uri: string): void {
    this.subscriptions.delete(uri);
  }

  private lookIn(milliseconds: number, isSoon = false): void {
    if (this.listed === undefined && this.subscriptions.size === 0) return;
    if (this.next && (this.next.isSoon || !isSoon)) return;
    clearTimeout(this.next?.timer);
    this.next = { timer: setTimeout(() => this.look(), milliseconds).unref(), isSoon };
  }

  private async look(): Promise<void> {
    this.next = undefined;
    const started = performance.now();
    let rest = LONGEST_REST_MS;
    try {
      const project = await this.session.project();
      const uris = this.listed === undefined ? undefined : this.resources.urisIn(project).join();
      rest = Math.min(rest, (performance.now() - started) * REST_FACTOR);
      if (uris !== this.listed) {
        this.listed = uris;
        await this.session.server.sendResourceListChanged();
      }
      await this.tellSubscribers(project);
    } catch (error) {
      // The client's next request reports a project that cannot be read. A bug is logged here.
      asFailure(error);
    }
    this.lookIn(Math.max(rest, LIMITS.listLookMilliseconds));
  }

  private async tellSubscribers(project: ProjectSnapshot | undefined): Promise<void> {
    const changes = this.changes.splice(0);
    for (const [uri, { root, concerns }] of [...this.subscriptions]) {
      const hasMoved = project !== undefined && project.workspace.root !== root;
      if (!hasMoved && !changes.some((change) => change.root === root && concerns(change.path))) continue;
      if (hasMoved) await (await this.session.runtime()).engine.watch(project);
      if (!this.subscriptions.has(uri)) continue;
      if (project)
        this.subscriptions.set(uri, { root: project.workspace.root, concerns: this.renewed(project, uri) ?? concerns });
      await this.session.server.sendResourceUpdated({ uri });
    }
  }

  /** Undefined for a resource that is gone. It may come back where it was. */
  private renewed(project: ProjectSnapshot, uri: string): Concern | undefined {
    try {
      return this.resources.concernOf(project, uri);
    } catch {
      return undefined;
    }
  }
}
