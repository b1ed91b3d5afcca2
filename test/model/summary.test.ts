import { expect, test } from "vitest";
import { open } from "../support/engine.js";

const LONG = "The kiln holds each firing at its peak until the cones on every shelf have bent";

test.each([
  [
    "This document gives the requirements for logging each firing of the kiln, so that a potter can repeat a glaze months later. More.",
    "This document gives the requirements for logging each firing of the kiln, so that a potter can repeat a glaze months later.",
  ],
  [
    "The kiln stops on any fault, e.g. A broken probe.\nkilnd then rings.",
    "The kiln stops on any fault, e.g. A broken probe.",
  ],
  [
    "The kiln is wrong in two ways:\n\n- It heats too fast.\n- It is loud.",
    "The kiln is wrong in two ways: It heats too fast.",
  ],
  ["Start it with this command:\n\n```sh\nkilnd\n```", "Kiln"],
  [`${LONG} (all of them; no fewer) — ${"and then it waits, ".repeat(12)}too.`, `${LONG} (all of them; no fewer).`],
])("the summary of %j is whole", async (text, summary) => {
  const { specs } = await open({ "docs/specs/kiln.md": `# Kiln\n\n${text}\n` }).call("list_specs");
  expect(specs[0].summary).toBe(summary);
});
