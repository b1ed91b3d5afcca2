import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { onTestFinished } from "vitest";
import { ContextEngine } from "../../src/context/engine.js";
import { invoke } from "../../src/tools/invoke.js";
import { TOOLS } from "../../src/tools/registry.js";
import { project } from "./project.js";

export const tokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;

/** The tools in this process, on a folder or on new files. `call` throws on a failure, and `attempt` does not. */
export function open(rootOrFiles, options = {}) {
  const root = typeof rootOrFiles === "string" ? rootOrFiles : project(rootOrFiles);
  const engine = new ContextEngine({ roots: [root], allowed: [], ...options });
  onTestFinished(() => engine.close());
  const attempt = (name, args = {}) =>
    invoke(
      engine,
      TOOLS.find((tool) => tool.name === name),
      args,
    );
  const call = async (name, args) => {
    const outcome = await attempt(name, args);
    if (!outcome.ok) throw new Error(outcome.text);
    return { ...outcome.result, text: outcome.text };
  };
  return { root, engine, attempt, call, text: async (name, args) => (await attempt(name, args)).text };
}
