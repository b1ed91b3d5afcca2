import type { FSWatcher } from "chokidar";
import { causeOf } from "../base/errors.js";
import { isMarkdown, isWithin, toProjectPath } from "./paths.js";
import type { Workspace } from "./workspace.js";

export interface FileEvent {
  readonly path: string;
  /** A document came or went, rather than changed. */
  readonly structural: boolean;
}

export type WatcherState = "off" | "starting" | "on" | `failed: ${string}`;

/** Reports changes to markdown in a project's layout folders. Answers never depend on it: it may be late or dead. */
export class Watcher {
  state: WatcherState = "off";
  private watcher?: FSWatcher;
  private running?: { folders: string; ready: Promise<void> };

  constructor(
    private readonly workspace: Workspace,
    private readonly onEvent: (event: FileEvent) => void,
  ) {}

  /** Resolves once changes are seen, or once watching has failed. */
  watch(folders: readonly string[]): Promise<void> {
    if (this.running?.folders !== folders.join()) {
      this.close();
      const running = { folders: folders.join(), ready: Promise.resolve() };
      this.running = running;
      running.ready = this.start(folders, () => this.running === running).catch((error) => this.fail(error));
    }
    return this.running?.ready ?? Promise.resolve();
  }

  close(): void {
    this.running = undefined;
    this.stop("off");
  }

  private async start(folders: readonly string[], isWanted: () => boolean): Promise<void> {
    this.state = "starting";
    const { watch } = await import("chokidar");
    if (!isWanted()) return;
    const { root } = this.workspace;
    const matters = (path: string): boolean =>
      !path.includes("node_modules") && folders.some((folder) => isWithin(folder, path) || isWithin(path, folder));
    // Watching from the root, with all else ignored, also sees a layout folder that is deleted and made again.
    const outside = folders.filter((folder) => folder.startsWith("..")).map((path) => this.workspace.absolute(path));
    const watcher = watch([root, ...outside], {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: (path, stats) =>
        !matters(toProjectPath(root, path)) ||
        (!!stats && !stats.isDirectory() && !(stats.isFile() && isMarkdown(path))),
    });
    this.watcher = watcher;
    watcher.on("all", (event, path) =>
      this.onEvent({ path: toProjectPath(root, path), structural: event !== "change" }),
    );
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
    [this.watcher, this.state] = [undefined, state];
    watcher?.close().catch(() => undefined);
    // Scans that are still under way may raise more errors, and an unheard one would end the process.
    watcher?.on("error", () => undefined);
  }
}
