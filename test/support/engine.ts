import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { onTestFinished } from "vitest";
import { TOOLS } from "../../src/tools/registry.js";
import { invoke } from "../../src/tools/wrapper/invoke.js";
import { Runtime } from "../../src/tools/wrapper/runtime.js";
import { project } from "./project.js";

export const tokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;

/** The tools in this process, on a folder or on new files. `call` throws on a failure, and `attempt` does not. */
export function open(rootOrFiles, options = {}) {
  const root = typeof rootOrFiles === "string" ? rootOrFiles : project(rootOrFiles);
  const runtime = new Runtime({ roots: [root], allowed: [], ...options });
  onTestFinished(() => runtime.close());
  const attempt = (name, args = {}) =>
    invoke(
      runtime,
      TOOLS.find((tool) => tool.name === name),
      args,
    );
  const call = async (name, args) => {
    const outcome = await attempt(name, args);
    if (!outcome.ok) throw new Error(outcome.text);
    return { ...outcome.result, text: outcome.text };
  };
  return {
    root,
    engine: runtime.engine,
    tracker: runtime.tracker,
    attempt,
    call,
    text: async (name, args) => (await attempt(name, args)).text,
  };
}
