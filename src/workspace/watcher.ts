import type { FSWatcher, MatchFunction } from "chokidar";
import { causeOf } from "../base/errors.js";
import { isMarkdown, isWithin, toProjectPath } from "./paths.js";
import type { Workspace } from "./workspace.js";

export interface FileEvent {
  readonly path: string;
}

/** What is served, by project paths. */
export interface Watched {
  /** All markdown in these. */
  readonly folders: readonly string[];
  /** Documents that are not markdown, or lie elsewhere. */
  readonly files: readonly string[];
  /** Files and folders that are served through a link, and where they really are. */
  readonly links: readonly { path: string; real: string }[];
}

export type WatcherState = "off" | "starting" | "on" | `failed: ${string}`;

/** Reports changes to what a project serves. Answers never depend on it: it may be late or dead. */
export class Watcher {
  state: WatcherState = "off";
  private watcher?: FSWatcher;
  private running?: { key: string; ready: Promise<void> };

  constructor(
    private readonly workspace: Workspace,
    private readonly onEvent: (event: FileEvent) => void,
  ) {}

  /** Resolves once changes are seen, or once watching has failed. */
  watch(watched: Watched): Promise<void> {
    const key = JSON.stringify(watched);
    if (this.running?.key !== key) {
      this.close();
      const running = { key, ready: Promise.resolve() };
      this.running = running;
      running.ready = this.start(watched, () => this.running === running).catch((error) => this.fail(error));
    }
    return this.running?.ready ?? Promise.resolve();
  }

  close(): void {
    this.running = undefined;
    this.stop("off");
  }

  private async start({ folders, files, links }: Watched, isWanted: () => boolean): Promise<void> {
    this.state = "starting";
    const { watch } = await import("chokidar");
    if (!isWanted()) return;
    const { root } = this.workspace;
    const places = [...folders, ...files, ...links.map(({ real }) => real)];
    const matters = (path: string, stats: Parameters<MatchFunction>[1]): boolean =>
      !path.includes("node_modules") &&
      places.some((place) => isWithin(place, path) || isWithin(path, place)) &&
      (!stats ||
        stats.isDirectory() ||
        stats.isSymbolicLink() ||
        (stats.isFile() && (isMarkdown(path) || places.includes(path))));
    // Watching from the root, with all else ignored, also sees a layout folder that is deleted and made again.
    const outside = places.filter((place) => place.startsWith("..")).map((path) => this.workspace.absolute(path));
    const watcher = watch([root, ...outside], {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: (path, stats) => !matters(toProjectPath(root, path), stats),
    });
    this.watcher = watcher;
    watcher.on("all", (_event, absolute) => {
      const changed = toProjectPath(root, absolute);
      this.onEvent({ path: changed });
      for (const { path, real } of links)
        if (isWithin(real, changed)) this.onEvent({ path: path + changed.slice(real.length) });
    });
    await new Promise<void>((resolve) => {
      watcher.on("ready", resolve);
      // Closing drops the listeners, so a waiter is not left hanging on a watcher that was replaced.
      setTimeout(resolve, 5_000).unref();
      watcher.on("error", (error) => resolve(this.fail(error)));
    });
    if (this.watcher === watcher) this.state = "on";
  }

  private fail(error: unknown): void {
    this.stop(`failed: ${causeOf(error)}`);
  }

  private stop(state: WatcherState): void {
    const { watcher } = this;
    this.watcher = undefined;
    this.state = state;
    watcher?.close().catch(() => undefined);
    // Scans that are still under way may raise more errors, and an unheard one would end the process.
    watcher?.on("error", () => undefined);
  }
}
