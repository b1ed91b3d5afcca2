import { dirname } from "node:path";
import { causeOf, SpecbriefError, systemCode } from "../base/errors.js";
import { inSeconds, LIMITS } from "../base/limits.js";
import { clip } from "../base/text.js";

const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;

/** Settings with which a repository's own configuration could run a program, or change what we parse. */
const SAFE_SETTINGS: Record<string, string> = {
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  "color.ui": "false",
  "log.showSignature": "false",
  "log.showRoot": "true",
  "log.follow": "false",
  "i18n.logOutputEncoding": "UTF-8",
};

export interface GitOptions {
  readonly input?: string;
  /** Settings whose names come from the repository. They go by the environment, where `=` in a name is safe. */
  readonly settings?: Record<string, string>;
  /** Exit status 1 is an answer, not a failure. */
  readonly mayFindNothing?: boolean;
  readonly timeoutMs?: number;
}

/** The warning for an answer that does without git. */
export function withoutGit(error: unknown): string {
  return `git's history is left out: ${causeOf(error)}.`;
}

function environment(settings: Record<string, string>): NodeJS.ProcessEnv {
  // A git hook that runs specbrief passes these on, and they would point every call at that repository.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, ...env } = process.env;
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(settings)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return {
    ...env,
    GIT_CONFIG_COUNT: String(count),
    // A partial clone would otherwise fetch what it lacks, over the network or through a helper.
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
  };
}

/** Runs git without a shell, and gives its output. */
export async function runGit(folder: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  const { spawn } = await import("node:child_process");
  const safe = Object.entries(SAFE_SETTINGS).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  const timeoutMs = options.timeoutMs ?? LIMITS.gitMilliseconds;
  return new Promise((resolve, reject) => {
    // Windows looks for a program in the working directory first, so that must not be the project.
    const child = spawn("git", ["--no-pager", "-C", folder, ...safe, ...args], {
      cwd: dirname(process.execPath),
      env: environment(options.settings ?? {}),
      windowsHide: true,
    });
    const stop = (): boolean => child.kill("SIGKILL");
    const settle = (): void => {
      clearTimeout(timer);
      process.off("exit", stop);
    };
    const fail = (why: string, code: "IO_ERROR" | "TIMEOUT" = "IO_ERROR"): void => {
      settle();
      stop();
      child.stdout?.destroy();
      child.stderr?.destroy();
      reject(new SpecbriefError(code, why));
    };
    const timer = setTimeout(() => fail(`git did not answer in ${inSeconds(timeoutMs)}`, "TIMEOUT"), timeoutMs);
    process.setMaxListeners(0).on("exit", stop);

    const output: Buffer[] = [];
    let size = 0;
    let complaint = "";
    child.on("error", (error) => fail(systemCode(error) === "ENOENT" ? "git is not installed" : error.message));
    child.stdout?.on("data", (chunk: Buffer) => {
      output.push(chunk);
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) fail(`git ${args[0]} printed over 128 MB`);
    });
    child.stderr?.on("data", (chunk: Buffer) => {
      complaint = (complaint + chunk).slice(0, 1000);
    });
    child.on("close", (status) => {
      settle();
      if (status === 0 || (status === 1 && options.mayFindNothing)) resolve(Buffer.concat(output).toString());
      else fail(`git ${args[0]} failed: ${clip(complaint.trim().split("\n")[0] || `status ${status}`, 200)}`);
    });
    // git may exit before it reads its input; its status then tells why.
    child.stdin?.on("error", () => undefined).end(options.input);
  });
}
