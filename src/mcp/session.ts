import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ErrorCode, McpError, RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { asFailure, causeOf } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import type { ServerFlags } from "../base/server-flags.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import type { ProjectChange } from "../project/state.js";
import { type InvokeOptions, invoke, type Outcome, type Success } from "../tools/wrapper/invoke.js";
import type { Runtime } from "../tools/wrapper/runtime.js";
import type { Tool } from "../tools/wrapper/tool.js";

export function log(message: string): void {
  process.stderr.write(`specbrief: ${message}\n`);
}

/** One client's use of the engine, which is only loaded once a request needs it. */
export class Session {
  onChange: (change: ProjectChange) => void = () => undefined;
  private loading?: Promise<Runtime>;
  private loaded?: Runtime;
  private roots?: Promise<string[]>;

  constructor(
    readonly server: Server,
    private readonly flags: ServerFlags,
  ) {
    server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
      this.roots = undefined;
    });
  }

  runtime(): Promise<Runtime> {
    this.loading ??= Promise.all([import("../tools/wrapper/runtime.js"), import("node:v8")]).then(
      ([{ Runtime }, v8]) => {
        // A burst of indexing would otherwise grow the young heap by some 30 MB, which the process then keeps.
        v8.setFlagsFromString("--semi-space-growth-factor=1");
        const clientRoots = (): Promise<string[]> => (this.roots ??= this.askForRoots());
        this.loaded = new Runtime({
          ...this.flags,
          serving: true,
          clientRoots,
          onChange: (change) => this.onChange(change),
          log,
        });
        return this.loaded;
      },
    );
    return this.loading;
  }

  async call(tool: Tool, args: Record<string, unknown>, options?: InvokeOptions): Promise<Outcome> {
    return invoke(await this.runtime(), tool, args, options);
  }

  /** A tool's reply, for a resource or a prompt. These have no error results, so a failure is a protocol error. */
  async reply(tool: Tool, args: Record<string, unknown>): Promise<Success> {
    const outcome = await this.call(tool, args);
    if (outcome.ok) return outcome;
    throw new McpError(
      outcome.code === "IO_ERROR" || outcome.code === "TIMEOUT" ? ErrorCode.InternalError : ErrorCode.InvalidParams,
      outcome.text,
    );
  }

  /** Undefined where there is no project. */
  async project(): Promise<ProjectSnapshot | undefined> {
    try {
      return (await (await this.runtime()).engine.open(undefined, { warn: () => undefined, progress: () => undefined }))
        .project;
    } catch (error) {
      const { code, message } = asFailure(error);
      if (code === "NO_PROJECT") return undefined;
      throw new McpError(ErrorCode.InternalError, `${code}: ${message}`);
    }
  }

  close(): void {
    this.loaded?.close();
  }

  private async askForRoots(): Promise<string[]> {
    if (!this.server.getClientCapabilities()?.roots) return [];
    try {
      const { roots } = await this.server.listRoots(undefined, { timeout: LIMITS.rootsMilliseconds });
      return roots.map(({ uri }) => fileURLToPath(uri));
    } catch (error) {
      log(`the client's roots are ignored: ${causeOf(error)}`);
      return [];
    }
  }
}
